#pragma once

#include <Qt>

#include <algorithm>
#include <vector>

namespace calor {

/// Equal rows keep their order. Each key is made once, since some are costly.
template <class Row, class KeyOf>
void sortRowsBy(std::vector<Row>& rows, Qt::SortOrder order, KeyOf keyOf)
{
    std::vector<std::pair<std::invoke_result_t<KeyOf, const Row&>, Row>> keyed;
    keyed.reserve(rows.size());
    for (Row& row : rows) {
        auto key = keyOf(row);
        keyed.emplace_back(std::move(key), std::move(row));
    }
    std::ranges::stable_sort(keyed, [order](const auto& left, const auto& right) {
        return order == Qt::AscendingOrder ? left.first < right.first : right.first < left.first;
    });
    std::ranges::transform(keyed, rows.begin(), [](auto& entry) { return std::move(entry.second); });
}

} // namespace calor
