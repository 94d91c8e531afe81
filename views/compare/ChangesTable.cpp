#include "views/compare/ChangesTable.h"

#include "views/common/CostCell.h"
#include "views/common/Sorting.h"
#include "views/common/Strings.h"

#include <QHeaderView>

namespace calor {

class ChangesTable::Model final : public QAbstractTableModel {
public:
    Model(ChangesTable& table, std::vector<ChangePart> shown)
        : QAbstractTableModel(&table)
        , parts(std::move(shown))
        , m_joint(table.exploration())
    {
    }

    void setContent(Content later)
    {
        beginResetModel();
        content = std::move(later);
        sortRows();
        endResetModel();
    }

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(content.rows.size());
    }
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(parts.size()) + (content.showsModules ? 2 : 1);
    }

    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        const auto part = partAt(section);
        if (role == Qt::TextAlignmentRole)
            return static_cast<int>(Qt::AlignVCenter
                                    | (part && part != ChangePart::Verdict ? Qt::AlignRight : Qt::AlignLeft));
        if (role == Qt::ToolTipRole && (part == ChangePart::Low || part == ChangePart::High))
            return "Of the interval in which the true change lies";
        if (role != Qt::DisplayRole || orientation != Qt::Horizontal)
            return {};
        if (part)
            return titleOf(*part);
        return section == 0 ? content.title : "Module";
    }

    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override
    {
        return index.isValid() ? dataOf(content.rows[index.row()], index.column(), role) : QVariant();
    }

    void sort(int column, Qt::SortOrder order) override
    {
        m_sorting = {column, order};
        setContent(std::move(content));
    }

    Content content;
    const std::vector<ChangePart> parts;

private:
    [[nodiscard]] std::optional<ChangePart> partAt(int column) const
    {
        return column > 0 && column <= std::ssize(parts) ? std::optional(parts[column - 1]) : std::nullopt;
    }

    [[nodiscard]] QVariant dataOf(const ChangeRow& row, int column, int role) const
    {
        if (role == FunctionRole)
            return row.function ? indexOf(*row.function) : QVariant();
        if (role == ModuleRole)
            return row.module && !row.function ? indexOf(*row.module) : QVariant();
        if (const auto part = partAt(column))
            return changeCellData(row.change, content.comparison->unit(), *part, role);
        if (role == Qt::DisplayRole)
            return toQt(column == 0 ? row.name : content.comparison->joint->modules[*row.module].name);
        if (role == Qt::DecorationRole && column == 0 && row.module)
            return m_joint.colors().of(*row.module);
        return role == Qt::ToolTipRole && column == 0 ? plainTip(row.name) : QVariant();
    }

    void sortRows()
    {
        const int column = m_sorting.first;
        if (column < 0 || column >= columnCount({}))
            return;
        sortRowsBy(content.rows, m_sorting.second, [&](const ChangeRow& row) {
            const QVariant number = dataOf(row, column, NumberRole);
            return std::pair(number.toDouble(),
                             number.isValid() ? QString() : dataOf(row, column, Qt::DisplayRole).toString());
        });
    }

    const Exploration& m_joint;
    std::pair<int, Qt::SortOrder> m_sorting{-1, Qt::DescendingOrder};
};

ChangesTable::ChangesTable(Exploration& joint, std::vector<ChangePart> parts)
    : CostTable(joint, Choose::WhenCurrent)
    , m_model(new Model(*this, std::move(parts)))
{
    setModel(m_model);
    header()->setSortIndicator(-1, Qt::DescendingOrder);
    setSortingEnabled(true);
    connect(&joint, &Exploration::functionChanged, this, &ChangesTable::markFunction);
    connect(header(), &QHeaderView::sortIndicatorChanged, this, &ChangesTable::markFunction,
            Qt::QueuedConnection);
}

void ChangesTable::setContent(Content content)
{
    m_model->setContent(std::move(content));
    fitColumns();
    markFunction();
}

void ChangesTable::markFunction()
{
    const std::vector<ChangeRow>& rows = m_model->content.rows;
    const auto function = exploration().chosenFunction();
    if (const QModelIndexList chosen = selectionModel()->selectedRows();
        !chosen.empty() && rows[chosen.front().row()].function == function)
        return;
    if (const auto row = std::ranges::find(rows, function, &ChangeRow::function);
        function && row != rows.end())
        selectionModel()->select(m_model->index(static_cast<int>(row - rows.begin()), 0),
                                 QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    else
        clearSelection();
}

void ChangesTable::scrollToFunction()
{
    if (const QModelIndexList rows = selectionModel()->selectedRows(); !rows.empty())
        scrollTo(rows.front(), PositionAtCenter);
}

void ChangesTable::resizeEvent(QResizeEvent* event)
{
    CostTable::resizeEvent(event);
    fitColumns();
}

void ChangesTable::fitColumns()
{
    const bool asShares = m_model->content.comparison && m_model->content.comparison->asShares();
    header()->setSectionResizeMode(0, QHeaderView::Stretch);
    for (int column = 1; column < header()->count(); ++column)
        header()->resizeSection(column,
                                column > std::ssize(m_model->parts)
                                    ? width() / 5
                                    : fontMetrics().horizontalAdvance(asShares ? "−88.8 points" : "−88.8 ms")
                                        + 22);
}

} // namespace calor

#include "moc_ChangesTable.cpp"
