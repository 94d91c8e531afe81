#include "views/flame/FlameCanvas.h"

#include "model/query/Contrast.h"
#include "views/common/ChangeCell.h"
#include "views/common/FlameBoxes.h"
#include "views/common/FunctionMenu.h"
#include "views/common/Layouts.h"
#include "views/common/Saving.h"
#include "views/common/Tips.h"

#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

namespace calor {

FlameCanvas::FlameCanvas(Exploration& exploration)
    : m_exploration(exploration)
{
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleName("Flame graph");
    connect(&exploration, &Exploration::functionChanged, viewport(), qOverload<>(&QWidget::update));
    addSavePictureAction(*this, "flame", [this] {
        // Thousands of rows would take seconds to write, and no viewer shows them.
        constexpr int mostRows = 150;
        const int scrolled = verticalScrollBar()->value();
        const int height = std::min(fullHeight(), mostRows * rowHeight());
        const int top = std::min(scrolled, fullHeight() - height);
        return Picture{viewport()->width(), height,
                       [this, height, shift = scrolled - top](QPaintDevice& device) {
                           QPainter painter(&device);
                           painter.fillRect(0, 0, viewport()->width(), height, palette().base());
                           painter.translate(0, shift);
                           painter.setFont(font());
                           paintBoxes(painter, -shift, height - shift);
                       }};
    });
}

void FlameCanvas::setGraph(Graph graph, const QString& emptyText)
{
    const bool isNewPlace =
        !m_graph.slice || m_graph.slice->tree != graph.slice->tree || m_graph.zoomed != graph.zoomed;
    m_graph = std::move(graph);
    m_emptyText = emptyText;
    fitScrollBar();
    if (isNewPlace) {
        m_cursor = m_graph.zoomed;
        if (const QRectF box = rectOf(*cursorBox()); box.top() < 0 || box.bottom() > viewport()->height())
            verticalScrollBar()->setValue(verticalScrollBar()->value() + static_cast<int>(box.top())
                                          - 3 * rowHeight());
    }
    viewport()->update();
}

int FlameCanvas::fullHeight() const
{
    return m_graph.boxes.empty() ? 1 : static_cast<int>(m_graph.boxes.back().depth + 1) * rowHeight();
}

void FlameCanvas::fitScrollBar()
{
    // Room to spare keeps a box under the mouse when zooming makes the graph shallower.
    verticalScrollBar()->setRange(
        0,
        std::max(fullHeight() - viewport()->height(),
                 std::min(verticalScrollBar()->value(), fullHeight() - rowHeight())));
    verticalScrollBar()->setPageStep(viewport()->height());
    verticalScrollBar()->setSingleStep(rowHeight());
}

QRectF FlameCanvas::rectOf(const FlameBox& box) const
{
    const double scale =
        viewport()->width() / static_cast<double>(std::max<Cost>(m_graph.boxes.front().end, 1));
    return {static_cast<double>(box.start) * scale,
            static_cast<double>(static_cast<int>(box.depth) * rowHeight() - verticalScrollBar()->value()),
            static_cast<double>(box.end - box.start) * scale, static_cast<double>(rowHeight())};
}

const FlameBox* FlameCanvas::boxAt(QPointF position) const
{
    const auto box = std::ranges::find_if(
        m_graph.boxes, [&](const FlameBox& candidate) { return rectOf(candidate).contains(position); });
    return box == m_graph.boxes.end() ? nullptr : &*box;
}

const FlameBox* FlameCanvas::cursorBox() const
{
    const auto box = std::ranges::find(m_graph.boxes, m_cursor, &FlameBox::node);
    return box == m_graph.boxes.end() ? m_graph.boxes.data() : &*box;
}

void FlameCanvas::paintBoxes(QPainter& painter, double top, double bottom) const
{
    if (!m_graph.slice)
        return;
    const FlameBoxPainter boxes(painter, palette(), m_exploration, *m_graph.slice);
    for (const FlameBox& box : m_graph.boxes) {
        const QRectF area = rectOf(box);
        if (area.top() > bottom)
            break;
        if (area.bottom() >= top)
            boxes.paint(area, box.node, box.node < m_graph.zoomed);
    }
}

void FlameCanvas::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(viewport());
    if (!m_emptyText.isEmpty()) {
        paintMessage(painter, *viewport(), m_emptyText);
        return;
    }
    paintBoxes(painter, 0, viewport()->height());
    if (hasFocus() && m_cursor != NodeId::Root) {
        painter.setPen(QPen(palette().text(), 2));
        painter.drawRect(rectOf(*cursorBox()).adjusted(1, 1, -1, -1));
    }
}

void FlameCanvas::resizeEvent(QResizeEvent* /*event*/)
{
    fitScrollBar();
}

bool FlameCanvas::viewportEvent(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QAbstractScrollArea::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    if (const FlameBox* box = boxAt(help->pos()); box != nullptr && box->node != NodeId::Root) {
        const Slice& slice = *m_graph.slice;
        const QString costs = slice.contrast
            ? changesTip({slice.contrast->ofSelf(box->node), slice.contrast->ofTotal(box->node)},
                         slice.contrast->unit())
            : costsTip(slice, slice.self(box->node), slice.total(box->node));
        QToolTip::showText(help->globalPos(), functionTip(slice, slice.functionOf(box->node), {}, {}) + costs,
                           viewport(), rectOf(*box).toAlignedRect());
    }
    return true;
}

void FlameCanvas::moveCursorTo(const FlameBox& box)
{
    m_cursor = box.node;
    m_exploration.chooseFunction(m_graph.slice->functionOf(box.node));
    const QRect area = rectOf(box).toRect();
    verticalScrollBar()->setValue(verticalScrollBar()->value() + std::min(area.top(), 0)
                                  + std::max(area.bottom() - viewport()->height(), 0));
    viewport()->update();
}

void FlameCanvas::mousePressEvent(QMouseEvent* event)
{
    if (const FlameBox* box = boxAt(event->position()); box != nullptr && event->button() == Qt::LeftButton) {
        moveCursorTo(*box);
        Q_EMIT zoomRequested(m_cursor);
    }
}

void FlameCanvas::mouseDoubleClickEvent(QMouseEvent* event)
{
    const FlameBox* box = boxAt(event->position());
    if (const auto function = box != nullptr ? m_graph.slice->functionOf(box->node) : std::nullopt)
        m_exploration.show(View::Source, function);
}

const FlameBox* FlameCanvas::neighbourOf(const FlameBox& box, int key) const
{
    const auto isNeighbour = [&](const FlameBox& other) {
        const CallTree& tree = *m_graph.slice->tree;
        if (key == Qt::Key_Up || key == Qt::Key_Down)
            return &other != &box
                && (key == Qt::Key_Up ? tree.parents[box.node] == other.node
                                      : tree.parents[other.node] == box.node);
        return other.depth == box.depth && &other - &box == (key == Qt::Key_Left ? -1 : 1);
    };
    const auto found = std::ranges::find_if(m_graph.boxes, isNeighbour);
    return found == m_graph.boxes.end() ? &box : &*found;
}

void FlameCanvas::keyPressEvent(QKeyEvent* event)
{
    const int key = m_graph.boxes.empty() ? 0 : event->key();
    if (key >= Qt::Key_Left && key <= Qt::Key_Down)
        moveCursorTo(*neighbourOf(*cursorBox(), key));
    else if (key == Qt::Key_Return || key == Qt::Key_Space || key == Qt::Key_Escape)
        Q_EMIT zoomRequested(key == Qt::Key_Escape ? NodeId::Root : cursorBox()->node);
    else
        QAbstractScrollArea::keyPressEvent(event);
}

void FlameCanvas::contextMenuEvent(QContextMenuEvent* event)
{
    const FlameBox* box = event->reason() == QContextMenuEvent::Mouse ? boxAt(event->pos()) : cursorBox();
    popUpMenu(*this, event->globalPos(), m_exploration,
              box != nullptr ? m_graph.slice->functionOf(box->node) : std::nullopt);
}

} // namespace calor

#include "moc_FlameCanvas.cpp"
