#pragma once

#include "model/query/Slice.h"
#include "model/store/Database.h"

namespace calor {

/// What can be said of a result without holding its samples or all of its stacks.
struct Summary {
    /// The plain tables, and one summed sample for each frame that ran, on a stack of that frame alone. Self
    /// costs and counts are right in it; callers, times and places are not.
    SharedProfile leaves;
    IdVector<MetricId, std::vector<CostRow>> functions;

    /// Of the first metric, with the true totals in its functions.
    [[nodiscard]] Slice whole() const;
};

/// A recorder begins its stacks afresh now and then, so they fall into parts that share nothing. Taking one
/// part at a time, memory does not grow with the length of the run. Throws StoreFailure.
[[nodiscard]] Summary summarise(Database& database, std::uint32_t smallestPart = 1 << 19);
/// Of all of a result, with its rows settled.
[[nodiscard]] Summary summarise(const Batch& batch);

} // namespace calor
