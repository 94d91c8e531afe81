#include "views/tree/CallTreeView.h"

#include "views/common/CostCell.h"
#include "views/common/CostTable.h"
#include "views/common/Layouts.h"
#include "views/tree/BranchModel.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QPushButton>
#include <QScrollBar>

namespace calor {

CallTreeView::CallTreeView(Exploration& exploration)
    : SliceView(exploration)
    , m_direction(new QComboBox)
    , m_model(new BranchModel(exploration, this))
    , m_tree(new CostTable(exploration, CostTable::Choose::WhenCurrent))
{
    m_direction->setObjectName("direction");
    m_direction->addItems({"Top-down", "Bottom-up"});
    m_tree->setObjectName("callTree");
    m_tree->setModel(m_model);
    m_tree->setFrameShape(QFrame::NoFrame);
    m_tree->setRootIsDecorated(true);
    m_tree->setTreePosition(m_model->nameColumn());
    m_tree->setIndentation(fontMetrics().height() * 3 / 4);
    m_tree->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    for (int column = 0; column < m_model->nameColumn(); ++column)
        m_tree->setColumnWidth(
            column, CostDelegate::costWidth(fontMetrics()) * (exploration.profile().jointness ? 4 : 5) / 5);
    m_tree->header()->setStretchLastSection(true);
    connect(m_tree, &QTreeView::expanded, this, &CallTreeView::makeRoomFor);

    const auto expandFromCurrent = [this] {
        goTo(expandHotPath(m_tree->selectionModel()->hasSelection()
                               ? m_tree->currentIndex().siblingAtColumn(0)
                               : QModelIndex()));
    };
    m_tree->addAction("Expand the hot path", QKeySequence("Ctrl+H"), this, expandFromCurrent);
    auto* expand = new QPushButton(exploration.profile().jointness ? "Follow the largest change"
                                                                   : "Expand the hot path");
    expand->setObjectName("expandHotPath");
    expand->setToolTip("From the selected row, or from the top (Ctrl+H)");
    connect(expand, &QPushButton::clicked, this, expandFromCurrent);
    auto* collapse = new QPushButton("Collapse all");
    connect(collapse, &QPushButton::clicked, m_tree, [this] {
        m_tree->clearSelection();
        m_tree->collapseAll();
    });

    QHBoxLayout* tools = layOut(*this, m_tree);
    tools->addWidget(m_direction);
    tools->addWidget(expand);
    tools->addWidget(collapse);
    tools->addStretch();
    connect(m_direction, &QComboBox::currentIndexChanged, this, &CallTreeView::invalidate);
    connect(&exploration, &Exploration::searchChanged, this, [this, &exploration] {
        m_sought = exploration.matches();
        invalidate();
    });
}

void CallTreeView::reveal(std::optional<LocationId> /*line*/)
{
    m_sought = std::make_shared<const IdVector<FunctionId, char>>(
        onlyFunction(exploration().profile(), exploration().function()));
    invalidate();
}

void CallTreeView::refresh()
{
    const SharedSlice slice = exploration().slice();
    const auto direction = static_cast<Direction>(m_direction->currentIndex());
    auto sought = m_sought && m_sought->size() == slice->profile->functions.size() ? m_sought : nullptr;
    // A change can lie under callers whose own totals hardly moved.
    const bool opensAtChange = slice->contrast && m_shownDirection < 0 && !sought;
    const bool selects = !opensAtChange || exploration().chosenFunction();
    if (opensAtChange)
        sought = std::make_shared<const IdVector<FunctionId, char>>(
            onlyFunction(*slice->profile, exploration().function()));
    m_task.start(
        [slice, direction, sought] {
            return std::pair(firstBranches(*slice, direction),
                             sought ? branchPathTo(*slice, direction, *sought) : Path());
        },
        [this, slice, direction, selects](std::pair<std::vector<Branch>, Path> found) {
            const bool isSameTree =
                std::exchange(m_shownDirection, static_cast<int>(direction)) == static_cast<int>(direction);
            const std::vector<Path> expanded = isSameTree ? expandedPaths() : std::vector<Path>();
            const int scrolled = isSameTree ? m_tree->verticalScrollBar()->value() : 0;
            m_sought.reset();
            m_tree->setEmptyText(emptiness());
            m_model->reset(slice, direction, std::move(found.first));
            m_tree->header()->setStretchLastSection(true);
            bool hasExpanded = false;
            for (const Path& path : expanded) {
                const QModelIndex index = m_model->follow(path);
                m_tree->expand(index);
                hasExpanded |= index.isValid();
            }
            if (!found.second.empty()) {
                goTo(m_model->follow(found.second), selects);
            } else if (!hasExpanded && direction == Direction::TopDown) {
                m_tree->scrollTo(expandHotPath({}));
            } else {
                m_tree->doItemsLayout();
                m_tree->verticalScrollBar()->setValue(scrolled);
            }
        });
}

QModelIndex CallTreeView::expandHotPath(QModelIndex from)
{
    if (!from.isValid())
        from = m_model->index(0, 0, {});
    // The first step is always taken, so that asking again goes on where the path forked.
    for (bool isFirst = true; from.isValid() && m_model->hasChildren(from); isFirst = false) {
        m_tree->expand(from);
        const QModelIndex child = m_model->index(0, 0, from);
        const Branch& branch = m_model->branchAt(from);
        const Branch& next = m_model->branchAt(child);
        const bool continues = exploration().profile().jointness
            ? std::abs(next.change.amount()) >= std::abs(branch.change.amount()) / 2
            : continuesHotPath(branch.self, branch.total, next.total);
        if (!isFirst && !continues)
            break;
        from = child;
    }
    return from;
}

void CallTreeView::goTo(const QModelIndex& index, bool selects)
{
    for (QModelIndex parent = index.parent(); parent.isValid(); parent = parent.parent())
        m_tree->expand(parent);
    m_tree->selectionModel()->setCurrentIndex(index,
                                              selects ? QItemSelectionModel::ClearAndSelect
                                                      | QItemSelectionModel::Rows
                                                      : QItemSelectionModel::NoUpdate);
    m_tree->scrollTo(index, QAbstractItemView::PositionAtCenter);
}

/// In a deep tree the indentation alone would fill the column.
void CallTreeView::makeRoomFor(const QModelIndex& index)
{
    const int needed = static_cast<int>(pathOf(index).size()) * m_tree->indentation()
        + 40 * fontMetrics().averageCharWidth();
    if (needed > m_tree->columnWidth(m_model->nameColumn())) {
        m_tree->header()->setStretchLastSection(false);
        m_tree->setColumnWidth(m_model->nameColumn(), needed);
    }
}

CallTreeView::Path CallTreeView::pathOf(QModelIndex index) const
{
    Path path;
    for (; index.isValid(); index = index.parent())
        path.push_back(m_model->branchAt(index).function);
    std::ranges::reverse(path);
    return path;
}

std::vector<CallTreeView::Path> CallTreeView::expandedPaths() const
{
    std::vector<Path> paths;
    for (QModelIndex row = m_model->index(0, 0, {}); row.isValid(); row = m_tree->indexBelow(row)) {
        if (m_tree->isExpanded(row))
            paths.push_back(pathOf(row));
    }
    return paths;
}

} // namespace calor

#include "moc_CallTreeView.cpp"
