#include "views/common/CostTable.h"

#include "model/formats/Csv.h"
#include "views/common/CostCell.h"
#include "views/common/FunctionMenu.h"
#include "views/common/Layouts.h"
#include "views/common/Saving.h"

#include <QClipboard>
#include <QContextMenuEvent>
#include <QGuiApplication>
#include <QHeaderView>
#include <QPainter>

#include <cmath>

namespace calor {

CostTable::CostTable(Exploration& exploration, Choose choose)
    : m_exploration(exploration)
    , m_choose(choose)
{
    setItemDelegate(new CostDelegate(this));
    setUniformRowHeights(true);
    setRootIsDecorated(false);
    setExpandsOnDoubleClick(false);
    setAllColumnsShowFocus(true);
    setSelectionMode(ExtendedSelection);
    header()->setStretchLastSection(false);
    header()->setSectionsMovable(false);
    connect(this, &QTreeView::activated, this, &CostTable::activate);

    const auto add = [this](const char* text, QKeySequence::StandardKey key,
                            const std::function<void()>& slot) {
        addAction(text, key, this, slot)->setShortcutContext(Qt::WidgetShortcut);
    };
    add("Copy as CSV", QKeySequence::Copy,
        [this] { QGuiApplication::clipboard()->setText(toCsv(selectionModel()->hasSelection())); });
    add("Save table as CSV…", QKeySequence::Save,
        [this] { saveTextAs(*this, "table", [this] { return toCsv(); }); });
}

void CostTable::setEmptyText(const QString& text)
{
    m_emptyText = text;
    viewport()->update();
}

void CostTable::fitHeightTo(int rows)
{
    setFixedHeight(header()->sizeHint().height() + rows * (fontMetrics().height() + 6) + 2 * frameWidth());
}

QByteArray CostTable::toCsv(bool onlySelected) const
{
    std::string csv;
    const auto addLine = [&](const std::string& depth, const auto& cell) {
        csv += rootIsDecorated() ? depth + ',' : "";
        for (int column = 0; column < model()->columnCount(); ++column)
            csv += cell(column) + (column + 1 < model()->columnCount() ? ',' : '\n');
    };
    addLine("Depth", [&](int column) {
        return csvText(model()->headerData(column, Qt::Horizontal).toString().toStdString());
    });
    for (QModelIndex row = model()->index(0, 0); row.isValid(); row = indexBelow(row)) {
        if (onlySelected && !selectionModel()->isSelected(row))
            continue;
        int depth = 0;
        for (QModelIndex parent = row.parent(); parent.isValid(); parent = parent.parent())
            ++depth;
        addLine(std::to_string(depth), [&](int column) {
            const QModelIndex cell = row.siblingAtColumn(column);
            const QVariant number = cell.data(cell.data(CostRole).isValid() ? CostRole : NumberRole);
            if (number.typeId() == QMetaType::Double)
                return std::isfinite(number.toDouble()) ? fmt::format("{:.15g}", number.toDouble()) : "";
            return number.isValid() ? std::to_string(number.toLongLong())
                                    : csvText(cell.data().toString().toStdString());
        });
    }
    return QByteArray::fromStdString(csv);
}

void CostTable::activate(const QModelIndex& index)
{
    const auto function = idIn<FunctionId>(index, FunctionRole);
    const auto line = idIn<LocationId>(index, LocationRole);
    if (function && m_choose == Choose::WhenActivated && !line)
        m_exploration.followCallTo(*function);
    else if (function && m_choose != Choose::Never)
        m_exploration.show(View::Source, function, line);
    else if (const auto module = idIn<ModuleId>(index, ModuleRole))
        m_exploration.addTransform({.kind = Transform::Kind::OnlyModule, .module = *module});
    else if (const auto region = idIn<StringId>(index, RegionRole))
        m_exploration.selectRegion(*region);
}

void CostTable::contextMenuEvent(QContextMenuEvent* event)
{
    const QModelIndex index =
        event->reason() == QContextMenuEvent::Mouse ? indexAt(event->pos()) : currentIndex();
    popUpMenu(*this, event->globalPos(), m_exploration, idIn<FunctionId>(index, FunctionRole),
              idIn<ModuleId>(index, ModuleRole));
}

void CostTable::paintEvent(QPaintEvent* event)
{
    QTreeView::paintEvent(event);
    if (model() != nullptr && model()->rowCount() == 0) {
        QPainter painter(viewport());
        paintMessage(painter, *viewport(), m_emptyText);
    }
}

void CostTable::selectionChanged(const QItemSelection& selected, const QItemSelection& deselected)
{
    QTreeView::selectionChanged(selected, deselected);
    if (m_choose != Choose::WhenCurrent || selected.empty())
        return;
    if (const auto function = idIn<FunctionId>(selected.front().topLeft(), FunctionRole))
        m_exploration.chooseFunction(function);
}

} // namespace calor

#include "moc_CostTable.cpp"
