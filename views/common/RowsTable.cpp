#include "views/common/RowsTable.h"

#include "model/base/File.h"
#include "model/query/Names.h"
#include "views/common/CostCell.h"
#include "views/common/MixBar.h"
#include "views/common/Sorting.h"
#include "views/common/Strings.h"
#include "views/common/Tips.h"

#include <QGuiApplication>
#include <QHeaderView>

namespace calor {

namespace {

bool isCost(RowsTable::Column column)
{
    using enum RowsTable::Column;
    return column == Self || column == Total || column == SecondOpinion;
}

bool sortsByNumber(RowsTable::Column column)
{
    return isCost(column) || column == RowsTable::Column::Mix || column == RowsTable::Column::Counter;
}

} // namespace

class RowsTable::Model final : public QAbstractTableModel {
public:
    Model(const Exploration& exploration, QObject* parent)
        : QAbstractTableModel(parent)
        , m_exploration(exploration)
    {
    }

    [[nodiscard]] const Content& content() const { return m_content; }

    void setContent(Content content)
    {
        beginResetModel();
        m_content = std::move(content);
        std::erase(m_content.columns, Column::Counter);
        m_firstCounter = m_content.columns.size();
        m_content.columns.resize(
            m_firstCounter + (m_content.counters ? m_content.counters->columns.size() : 0), Column::Counter);
        sortRows();
        endResetModel();
    }

    [[nodiscard]] const CounterTable::Column& counterAt(int position) const
    {
        return m_content.counters->columns[position - m_firstCounter];
    }

    [[nodiscard]] QString longestCounterAt(int position) const
    {
        double largest = 0;
        for (const CounterTable::Row& row : m_content.counters->rows)
            largest = std::fmax(largest, row.values[position - m_firstCounter]);
        return toQt(counterAt(position).format(largest) + "88");
    }

    void setMixes(Mixes mixes) { m_content.mixes = std::make_shared<const Mixes>(std::move(mixes)); }

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_content.rows.size());
    }
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_content.columns.size());
    }

    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        if (orientation != Qt::Horizontal || static_cast<std::size_t>(section) >= m_content.columns.size())
            return {};
        const Column column = m_content.columns[section];
        if (role == Qt::TextAlignmentRole)
            return static_cast<int>(
                Qt::AlignVCenter
                | (isCost(column) || column == Column::Counter ? Qt::AlignRight : Qt::AlignLeft));
        if (role == Qt::InitialSortOrderRole)
            return sortsByNumber(column) ? Qt::DescendingOrder : Qt::AscendingOrder;
        if (column == Column::Counter && role == Qt::ToolTipRole)
            return plainTip(counterAt(section).title() + "\n" + counterAt(section).explanation());
        if (column == Column::Counter)
            return role == Qt::DisplayRole ? toQt(counterAt(section).title()) : QVariant();
        const bool byKind = m_content.key == Key::InstructionKind;
        const std::array tips{
            "",
            "In its own code",
            "In its own code and all that it calls",
            "",
            "",
            "The self cost by what the sampled blocks work on. It sorts by scalar floating point.",
            "The widest arithmetic or copying in the loop, without its inner loops",
            byKind ? "With each sample charged to the instruction before it"
                   : "In blocks that work at this width"};
        if (role == Qt::ToolTipRole)
            return tips.at(static_cast<std::size_t>(column));
        if (role != Qt::DisplayRole)
            return {};
        const std::array titles{"",       "Self",         "Total",    "Module",
                                "Source", "Instructions", "Works on", byKind ? "One earlier" : "By block"};
        if (column != Column::Name)
            return titles.at(static_cast<std::size_t>(column));
        return m_content.nameTitle.isEmpty() ? titleOf(m_content.key) : m_content.nameTitle;
    }

    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override
    {
        if (!index.isValid())
            return {};
        const CostRow& row = m_content.rows[index.row()];
        const Column column = m_content.columns[index.column()];
        const auto function = functionOfRow(*m_content.slice->profile, m_content.key, row.id);
        if (role == FunctionRole)
            return function ? indexOf(*function) : QVariant();
        if (role == LocationRole && m_content.key == Key::Loop)
            return loopOf(row).location ? indexOf(*loopOf(row).location) : QVariant();
        for (const auto& [idRole, key] :
             {std::pair(ModuleRole, Key::Module), {LocationRole, Key::Line}, {RegionRole, Key::Region}}) {
            if (role == idRole)
                return m_content.key == key ? row.id : QVariant();
        }
        if (column == Column::Counter)
            return counterData(row, index.column(), role);
        if (isCost(column))
            return costCellData(*m_content.slice, costOf(row, column), role);
        if (column == Column::Mix)
            return mixData(row, role);
        if (role == Qt::DisplayRole)
            return toQt(textOf(row, column));
        if (role == InlinedRole)
            return column == Column::Name && m_content.key == Key::Function
                && m_exploration.profile().isOnlyInlined[row.id] != 0;
        if (role == Qt::ToolTipRole)
            return tipOf(row);
        if (role == Qt::DecorationRole && column == Column::Name && m_content.key == Key::Module)
            return m_exploration.colors().of(idAt<ModuleId>(row.id));
        if (role == Qt::DecorationRole && column == Column::Name
            && (m_content.key == Key::Function || m_content.key == Key::Loop))
            return m_exploration.colorOf(function);
        return {};
    }

    void sort(int column, Qt::SortOrder order) override
    {
        beginResetModel();
        m_sorting = {column, order};
        sortRows();
        endResetModel();
    }

private:
    [[nodiscard]] const Loop& loopOf(const CostRow& row) const
    {
        return CodeMap::of(*m_content.slice->profile).loops[row.id];
    }

    [[nodiscard]] const Mix* mixAt(std::uint32_t id) const
    {
        return m_content.mixes && m_content.mixes->contains(id) ? &m_content.mixes->at(id) : nullptr;
    }

    [[nodiscard]] Cost costOf(const CostRow& row, Column column) const
    {
        if (column == Column::SecondOpinion)
            return mixAt(0) != nullptr ? mixAt(0)->secondOpinionOn(m_content.key, row.id) : 0;
        if (column == Column::Mix)
            return mixAt(row.id) != nullptr ? mixAt(row.id)->inScalarFloats : 0;
        return column == Column::Self ? row.self : row.total;
    }

    [[nodiscard]] QVariant counterData(const CostRow& row, int position, int role) const
    {
        const double value = m_content.counters->valueAt(row.id, position - m_firstCounter);
        if (role == Qt::DisplayRole)
            return toQt(counterAt(position).format(value));
        return role == NumberRole ? value : QVariant();
    }

    [[nodiscard]] QVariant mixData(const CostRow& row, int role) const
    {
        const Mix* mix = mixAt(row.id);
        if (mix != nullptr && role == MixRole)
            return QVariant::fromValue(static_cast<void*>(const_cast<Mix*>(mix)));
        if (mix != nullptr && role == Qt::ToolTipRole)
            return calor::tipOf(*mix, QGuiApplication::palette());
        return mix != nullptr && role == Qt::DisplayRole ? calor::textOf(*mix) : QVariant();
    }

    [[nodiscard]] std::string textOf(const CostRow& row, Column column) const
    {
        const Profile& profile = *m_content.slice->profile;
        const auto id = functionOfRow(profile, m_content.key, row.id);
        if (column == Column::Name || !id) {
            const std::string name = nameOf(profile, m_content.key, row.id);
            return m_content.key == Key::Line && profile.locations[row.id].source
                ? std::string(fileNameOf(name))
                : name;
        }
        if (column == Column::Use)
            return loopOf(row).use.describe();
        const Function& function = profile.functions[*id];
        if (column == Column::Module)
            return profile.modules[function.module].name;
        return function.source ? withLine(fileNameOf(profile.sources[*function.source].path), function.line)
                               : "";
    }

    [[nodiscard]] QString tipOf(const CostRow& row) const
    {
        const Profile& profile = *m_content.slice->profile;
        if (m_content.key == Key::Function)
            return functionTip(*m_content.slice, idAt<FunctionId>(row.id), {}, {});
        return plainTip(m_content.key == Key::Module ? profile.modules[row.id].path
                                                     : nameOf(profile, m_content.key, row.id));
    }

    void sortRows()
    {
        const int position = m_sorting.first;
        if (static_cast<std::size_t>(position) >= m_content.columns.size())
            return;
        const Column column = m_content.columns[position];
        sortRowsBy(
            m_content.rows, m_sorting.second, [&](const CostRow& row) -> std::pair<double, std::string> {
                if (column == Column::Counter)
                    return {std::fmax(m_content.counters->valueAt(row.id, position - m_firstCounter), -1),
                            ""};
                if (sortsByNumber(column))
                    return {static_cast<double>(costOf(row, column)), ""};
                return {0, textOf(row, column)};
            });
    }

    const Exploration& m_exploration;
    Content m_content;
    std::size_t m_firstCounter = 0;
    std::pair<int, Qt::SortOrder> m_sorting{-1, Qt::DescendingOrder};
};

RowsTable::RowsTable(Exploration& exploration, Choose choose)
    : CostTable(exploration, choose)
    , m_model(new Model(exploration, this))
    , m_choose(choose)
{
    setModel(m_model);
    header()->setSortIndicator(-1, Qt::DescendingOrder);
    setSortingEnabled(true);
    connect(&exploration, &Exploration::functionChanged, this, &RowsTable::markFunction);
    connect(header(), &QHeaderView::sortIndicatorChanged, this, &RowsTable::markFunction,
            Qt::QueuedConnection);
}

void RowsTable::setContent(Content content)
{
    const std::vector<Column> before = m_model->content().columns;
    const Key keyBefore = m_model->content().key;
    m_model->setContent(std::move(content));
    if (m_model->content().columns != before || m_model->content().key != keyBefore
        || std::ranges::count(before, Column::Counter) > 0)
        fitColumns();
    markFunction();
}

void RowsTable::setMixes(const SharedSlice& slice, Key key, Mixes mixes)
{
    if (m_model->content().slice != slice || m_model->content().key != key)
        return;
    m_model->setMixes(std::move(mixes));
    const int sorted = header()->sortIndicatorSection();
    if (sorted >= 0 && sorted < std::ssize(m_model->content().columns)
        && m_model->content().columns[sorted] >= Column::Mix)
        setContent(m_model->content());
    viewport()->update();
}

void RowsTable::markFunction()
{
    const Content& content = m_model->content();
    const auto function = exploration().chosenFunction();
    if (m_choose != Choose::WhenCurrent || content.key != Key::Function)
        return;
    const auto row =
        function ? std::ranges::find(content.rows, indexOf(*function), &CostRow::id) : content.rows.end();
    if (row == content.rows.end())
        clearSelection();
    else if (const QModelIndex index = m_model->index(static_cast<int>(row - content.rows.begin()), 0);
             !selectionModel()->isSelected(index))
        selectionModel()->select(index, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
}

void RowsTable::resizeEvent(QResizeEvent* event)
{
    CostTable::resizeEvent(event);
    fitColumns();
}

void RowsTable::fitColumns()
{
    const std::vector<Column>& columns = m_model->content().columns;
    const bool hasCounters = std::ranges::count(columns, Column::Counter) > 0;
    int rest = viewport()->width();
    for (int position = 1; position < std::ssize(columns); ++position) {
        const Column column = columns[position];
        int size =
            sortsByNumber(column) ? CostDelegate::costWidth(fontMetrics()) : width() / (hasCounters ? 9 : 6);
        if (column == Column::Counter)
            size = std::max(fontMetrics().horizontalAdvance(toQt(m_model->counterAt(position).title())) + 28,
                            fontMetrics().horizontalAdvance(m_model->longestCounterAt(position)) + 20);
        header()->setSectionResizeMode(position, QHeaderView::Interactive);
        header()->resizeSection(position, size);
        rest -= size;
    }
    // Many counters make the table scroll, rather than squeeze out the names.
    const Key key = m_model->content().key;
    const int narrowest = fontMetrics().averageCharWidth() * (key == Key::Cpu ? 10 : 32);
    const bool scrolls = hasCounters && (rest < narrowest || key == Key::Cpu);
    if (!columns.empty())
        header()->setSectionResizeMode(0, scrolls ? QHeaderView::Interactive : QHeaderView::Stretch);
    if (scrolls)
        header()->resizeSection(0, narrowest);
}

} // namespace calor

#include "moc_RowsTable.cpp"
