#include "views/figures/FigureModel.h"

#include "views/common/CostCell.h"
#include "views/common/Sorting.h"
#include "views/common/Strings.h"

namespace calor {

void FigureModel::setTable(FigureTable table)
{
    beginResetModel();
    m_table = std::move(table);
    m_highest.assign(m_table.columns.size(), 1);
    for (const FigureTable::Row& row : m_table.rows) {
        for (std::size_t column = 0; column < m_highest.size(); ++column) {
            if (const auto* number = std::get_if<std::int64_t>(&row.cells[column]))
                m_highest[column] = std::max(m_highest[column], *number);
        }
    }
    // Columns such as self_min and self_max are to be compared, so they share a scale.
    const auto familyOf = [&](std::size_t column) {
        const FigureTable::Column& own = m_table.columns[column];
        return own.name.substr(0, own.name.find('_')) + own.unit;
    };
    for (std::size_t column = 0; column < m_highest.size(); ++column) {
        for (std::size_t other = 0; other < m_highest.size(); ++other)
            m_highest[column] =
                std::max(m_highest[column], familyOf(other) == familyOf(column) ? m_highest[other] : 0);
    }
    endResetModel();
}

int FigureModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_table.rows.size());
}

int FigureModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_table.columns.size());
}

QVariant FigureModel::data(const QModelIndex& index, int role) const
{
    const FigureTable::Row& row = m_table.rows[index.row()];
    const FigureTable::Cell& cell = row.cells[index.column()];
    const auto* whole = std::get_if<std::int64_t>(&cell);
    const auto* fraction = std::get_if<double>(&cell);
    if (role == Qt::DisplayRole)
        return toQt(m_table.textOf(row, index.column()));
    if (role == Qt::ToolTipRole && std::holds_alternative<std::string>(cell))
        return plainTip(std::get<std::string>(cell));
    if (role == FunctionRole && row.function)
        return indexOf(*row.function);
    if (role == NumberRole && (whole != nullptr || fraction != nullptr))
        return whole != nullptr ? QVariant(qint64{*whole}) : QVariant(*fraction);
    if (role == BarRole && whole != nullptr && m_table.columns[index.column()].unit != "rank"
        && m_table.columns[index.column()].unit != "number")
        return static_cast<double>(*whole) / static_cast<double>(m_highest[index.column()]);
    return {};
}

QVariant FigureModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section < 0 || section >= std::ssize(m_table.columns))
        return {};
    const FigureTable::Column& column = m_table.columns[section];
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>(
            Qt::AlignVCenter
            | (column.unit == "text" || column.unit == "shape" ? Qt::AlignLeft : Qt::AlignRight));
    if (role == Qt::InitialSortOrderRole)
        return column.unit == "text" || column.unit == "rank" ? Qt::AscendingOrder : Qt::DescendingOrder;
    if (role == Qt::ToolTipRole && !column.meaning.empty())
        return toQt(column.meaning);
    return role == Qt::DisplayRole ? toQt(column.title) : QVariant();
}

void FigureModel::sort(int column, Qt::SortOrder order)
{
    if (column < 0 || column >= std::ssize(m_table.columns))
        return;
    beginResetModel();
    // A column of SQL may hold whole numbers and fractions, which must sort among each other.
    using SortKey = std::variant<std::monostate, long double, std::string>;
    sortRowsBy(m_table.rows, order, [column](const FigureTable::Row& row) {
        const FigureTable::Cell& cell = row.cells[column];
        if (const auto* whole = std::get_if<std::int64_t>(&cell))
            return SortKey(static_cast<long double>(*whole));
        if (const auto* fraction = std::get_if<double>(&cell))
            return SortKey(static_cast<long double>(*fraction));
        const auto* text = std::get_if<std::string>(&cell);
        return text != nullptr ? SortKey(*text) : SortKey();
    });
    endResetModel();
}

} // namespace calor
