#include "views/source/ListingTable.h"

#include "views/common/CostCell.h"
#include "views/common/Strings.h"
#include "views/common/Theme.h"
#include "views/common/Tips.h"

#include <QHeaderView>
#include <QPainter>
#include <QScrollBar>

#include <cmath>

namespace calor {
namespace {

class HeatScrollBar final : public QScrollBar {
public:
    explicit HeatScrollBar(const ListingTable& table)
        : m_table(table)
    {
    }

protected:
    void paintEvent(QPaintEvent* event) override
    {
        QScrollBar::paintEvent(event);
        QPainter painter(this);
        const QRectF groove = rect().adjusted(2, width(), -2, -width());
        for (const auto& [place, heat] : m_table.heatMarks())
            painter.fillRect(QRectF(groove.left(), groove.top() + place * groove.height() - 1,
                                    2 + (groove.width() - 2) * std::sqrt(heat), 2),
                             alarmColor(palette()));
    }

private:
    const ListingTable& m_table;
};

class PinnedHeader final : public QHeaderView {
public:
    PinnedHeader()
        : QHeaderView(Qt::Horizontal)
    {
    }

protected:
    void paintEvent(QPaintEvent* event) override
    {
        QHeaderView::paintEvent(event);
        QPainter painter(viewport());
        for (int column = 0; offset() > 0 && column <= ListingTable::FirstOwnColumn; ++column) {
            painter.save();
            paintSection(&painter, {sectionPosition(column), 0, sectionSize(column), height()}, column);
            painter.restore();
        }
    }
};

} // namespace

class ListingTable::Model final : public QAbstractTableModel {
public:
    Model(ListingTable& table, QStringList titles)
        : QAbstractTableModel(&table)
        , m_table(table)
        , m_titles(std::move(titles))
    {
    }

    using QAbstractTableModel::beginResetModel;
    using QAbstractTableModel::endResetModel;

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_table.m_costs.size());
    }
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_titles.size());
    }

    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        if (role == Qt::TextAlignmentRole)
            return static_cast<int>(Qt::AlignVCenter
                                    | (section <= FirstOwnColumn ? Qt::AlignRight : Qt::AlignLeft));
        return role == Qt::DisplayRole && orientation == Qt::Horizontal ? m_titles.value(section)
                                                                        : QVariant();
    }

    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override
    {
        if (!index.isValid())
            return {};
        if (role == Qt::BackgroundRole && std::ranges::binary_search(m_table.m_lit, index.row()))
            return blend(m_table.palette().base().color(), m_table.palette().highlight().color(), 0.55);
        if (const auto function = m_table.exploration().function(); function && role == FunctionRole)
            return indexOf(*function);
        const RowCost& cost = m_table.m_costs[index.row()];
        if (role == Qt::ToolTipRole)
            return m_table.tipAt(index.row())
                + (cost.total > 0 ? costsTip(*m_table.m_slice, cost.self, cost.total) : QString());
        if (index.column() >= FirstOwnColumn)
            return role == Qt::DisplayRole ? m_table.textAt(index.row(), index.column()) : QVariant();
        return costCellData(*m_table.m_slice, index.column() == SelfColumn ? cost.self : cost.total, role);
    }

private:
    const ListingTable& m_table;
    QStringList m_titles;
};

class ListingTable::Delegate final : public CostDelegate {
public:
    explicit Delegate(ListingTable& table)
        : CostDelegate(&table)
        , m_table(table)
    {
    }

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option,
                                 const QModelIndex& /*index*/) const override
    {
        return {0, option.fontMetrics.height() + 3};
    }

protected:
    void paintText(QPainter& painter, const QStyleOptionViewItem& option,
                   const QModelIndex& index) const override
    {
        painter.setFont(m_font);
        painter.setPen(option.palette.text().color());
        m_table.paintCell(painter, option.rect, index.row(), index.column());
    }

private:
    const ListingTable& m_table;
    QFont m_font = codeFont();
};

ListingTable::ListingTable(Exploration& exploration, QStringList ownTitles)
    : CostTable(exploration, Choose::Never)
    , m_model(new Model(*this, QStringList{"Self", "Total"} + std::move(ownTitles)))
{
    setHeader(new PinnedHeader);
    setModel(m_model);
    setItemDelegate(new Delegate(*this));
    setVerticalScrollBar(new HeatScrollBar(*this));
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setHorizontalScrollMode(ScrollPerPixel);
    setFrameShape(NoFrame);
    // Qt would also scroll sideways, to the cell that was clicked.
    setAutoScroll(false);
}

void ListingTable::setRows(SharedSlice slice, std::vector<RowCost> costs, const std::function<void()>& change)
{
    m_model->beginResetModel();
    m_slice = std::move(slice);
    m_costs = std::move(costs);
    m_lit.clear();
    change();
    m_model->endResetModel();
    verticalScrollBar()->update();
}

std::vector<std::pair<double, double>> ListingTable::heatMarks() const
{
    std::vector<std::pair<double, double>> marks;
    const auto highest =
        m_costs.empty() ? 0 : static_cast<double>(std::ranges::max(m_costs, {}, &RowCost::total).total);
    for (std::size_t row = 0; row < m_costs.size(); ++row) {
        if (m_costs[row].total > 0)
            marks.emplace_back((static_cast<double>(row) + 0.5) / static_cast<double>(m_costs.size()),
                               static_cast<double>(m_costs[row].total) / highest);
    }
    return marks;
}

void ListingTable::lightUp(std::vector<int> rows)
{
    m_lit = std::move(rows);
    clearSelection();
    viewport()->update();
    if (m_lit.empty())
        return;
    const QModelIndex hottest =
        m_model->index(std::ranges::max(m_lit, {}, [this](int row) { return m_costs[row].total; }), 0);
    if (!viewport()->rect().contains(QPoint(0, visualRect(hottest).center().y())))
        scrollTo(hottest, PositionAtCenter);
}

void ListingTable::goTo(int row)
{
    if (row < 0 || row >= std::ssize(m_costs))
        return;
    lightUp({row});
    // In the last rows in sight, it would show nothing of what follows it.
    if (const QModelIndex index = m_model->index(row, 0);
        visualRect(index).bottom() + 2 * visualRect(index).height() > viewport()->height())
        scrollTo(index, PositionAtCenter);
    m_isGoing = true;
    setCurrentIndex(m_model->index(row, 0));
    m_isGoing = false;
}

void ListingTable::currentChanged(const QModelIndex& current, const QModelIndex& previous)
{
    CostTable::currentChanged(current, previous);
    if (!current.isValid() || m_isGoing)
        return;
    m_lit.clear();
    const int scrolled = horizontalScrollBar()->value();
    scrollTo(current);
    horizontalScrollBar()->setValue(scrolled);
    viewport()->update();
    Q_EMIT rowChosen(current.row());
}

void ListingTable::drawRow(QPainter* painter, const QStyleOptionViewItem& option,
                           const QModelIndex& index) const
{
    CostTable::drawRow(painter, option, index);
    QStyleOptionViewItem cell = option;
    cell.state.setFlag(QStyle::State_Selected, selectionModel()->isSelected(index));
    cell.showDecorationSelected = true;
    for (int column = 0; header()->offset() > 0 && column <= FirstOwnColumn; ++column) {
        cell.rect = {header()->sectionPosition(column), option.rect.top(), columnWidth(column),
                     option.rect.height()};
        painter->fillRect(cell.rect, palette().base());
        itemDelegate()->paint(painter, cell, index.siblingAtColumn(column));
        if (column == FirstOwnColumn)
            painter->fillRect(cell.rect.right(), cell.rect.top(), 1, cell.rect.height(), palette().mid());
    }
}

void ListingTable::scrollContentsBy(int right, int down)
{
    CostTable::scrollContentsBy(right, down);
    if (right != 0) {
        viewport()->update();
        header()->viewport()->update();
    }
}

int ListingTable::letterWidth() const
{
    return QFontMetrics(codeFont()).horizontalAdvance('0');
}

void ListingTable::setLastColumnWidth(int pixels)
{
    m_lastColumnWidth = pixels;
    const int last = header()->count() - 1;
    setColumnWidth(last, std::max(pixels, viewport()->width() - header()->sectionPosition(last)));
}

void ListingTable::resizeEvent(QResizeEvent* event)
{
    CostTable::resizeEvent(event);
    // In a narrow pane the code needs the room more than the amounts do.
    const bool isNarrow = width() < 110 * letterWidth();
    for (const int column : {SelfColumn, TotalColumn})
        setColumnWidth(column,
                       isNarrow ? CostDelegate::narrowCostWidth(fontMetrics())
                                : CostDelegate::costWidth(fontMetrics()));
    setLastColumnWidth(m_lastColumnWidth);
}

/// Qt makes the first row current here, which is no choice of the user's.
void ListingTable::focusInEvent(QFocusEvent* event)
{
    m_isGoing = true;
    CostTable::focusInEvent(event);
    m_isGoing = false;
}

} // namespace calor

#include "moc_ListingTable.cpp"
