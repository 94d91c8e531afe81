#include "views/diagram/DiagramCanvas.h"

#include "views/common/ChangeCell.h"
#include "views/common/Input.h"
#include "views/common/Layouts.h"
#include "views/common/Strings.h"
#include "views/common/Theme.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include <cmath>
#include <numeric>

namespace calor {
namespace {

/// Text stays readable down to this scale.
constexpr double readableScale = 0.78;
/// Text that is a little smaller still is better than nodes cut by the edge.
constexpr double shrinkingToFit = 0.8;
constexpr double diagramZoomStep = 1.2;

} // namespace

DiagramCanvas::DiagramCanvas(const QString& pictureName, Meaning meaning)
    : m_meaning(std::move(meaning))
{
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleName(pictureName);
    addAction(makeFocusAction(*this, "Fit", {Qt::Key_Home}, [this] { fit(0); }));
    addAction(makeFocusAction(*this, "Zoom in", {Qt::Key_Plus, Qt::Key_Equal},
                              [this] { zoom(diagramZoomStep, rect().center()); }));
    addAction(makeFocusAction(*this, "Zoom out", {Qt::Key_Minus},
                              [this] { zoom(1 / diagramZoomStep, rect().center()); }));
    addSavePictureAction(*this, pictureName, [this] { return picture(); });
}

Picture DiagramCanvas::picture() const
{
    const QRect bounds = m_diagram.bounds.toAlignedRect().united({0, 0, 1, 1});
    return {bounds.width(), bounds.height(), [this, bounds](QPaintDevice& device) {
                QPainter painter(&device);
                painter.translate(-bounds.topLeft());
                painter.fillRect(bounds, palette().base());
                paintDiagram(painter);
            }};
}

void DiagramCanvas::setDiagram(Result<Diagram> diagram, const QString& emptyText)
{
    m_message = diagram ? emptyText : toQt(diagram.error().message);
    m_diagram = std::move(diagram).value_or(Diagram());
    m_isMoved = false;
    fit(readableScale);
}

void DiagramCanvas::fit(double smallest)
{
    update();
    if (m_diagram.nodes.empty())
        return;
    const QRectF& bounds = m_diagram.bounds;
    const double whole = std::min({width() / bounds.width(), height() / bounds.height(), 1.0});
    m_scale = whole >= smallest * shrinkingToFit ? whole : smallest;
    centreOn(std::ranges::max_element(m_diagram.nodes, {}, &Diagram::Node::heat)->box.center());
}

/// As near to the middle as leaves no room unused.
void DiagramCanvas::centreOn(QPointF point)
{
    const QRectF& bounds = m_diagram.bounds;
    const auto within = [this](double value, double low, double high, int pixels) {
        const double half = pixels / m_scale / 2;
        return high - low <= 2 * half ? std::midpoint(low, high) : std::clamp(value, low + half, high - half);
    };
    const QPointF centre(within(point.x(), bounds.left(), bounds.right(), width()),
                         within(point.y(), bounds.top(), bounds.bottom(), height()));
    m_offset = QRectF(rect()).center() - centre * m_scale;
    update();
}

void DiagramCanvas::bringIntoView(const std::function<bool(std::uint32_t)>& isWanted)
{
    const auto node = std::ranges::find_if(m_diagram.nodes, isWanted, &Diagram::Node::id);
    if (node != m_diagram.nodes.end() && !QRectF(rect()).contains(transform().mapRect(node->box)))
        centreOn(node->box.center());
    update();
}

void DiagramCanvas::zoom(double factor, QPointF around)
{
    const double scale = std::clamp(m_scale * factor, 0.02, 4.0);
    m_offset = around - (around - m_offset) * scale / m_scale;
    m_scale = scale;
    m_isMoved = true;
    update();
}

void DiagramCanvas::paintEdge(QPainter& painter, const Diagram::Edge& edge) const
{
    const QColor color =
        edge.isHot ? alarmColor(palette()) : blend(palette().base().color(), palette().text().color(), 0.55);
    const double width = 1 + 4 * std::sqrt(edge.weight);
    painter.strokePath(edge.path,
                       QPen(color, width, edge.isDashed ? Qt::DashLine : Qt::SolidLine, Qt::FlatCap));
    QLineF side = edge.head.normalVector();
    side.setLength(width / 2 + 2.5);
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawPolygon(QPolygonF({edge.head.p2(), side.p2(), side.pointAt(-1)}));
    painter.setPen(palette().text().color());
    painter.drawText(QRectF(edge.labelCentre, QSizeF()), Qt::AlignCenter | Qt::TextDontClip, edge.label);
}

void DiagramCanvas::paintNode(QPainter& painter, const Diagram::Node& node) const
{
    constexpr double stripeWidth = 5;
    const bool isChosen = m_meaning.isChosen(node.id);
    if (m_meaning.isMatch && m_meaning.isMatch(node.id))
        painter.fillRect(node.box.adjusted(-5, -5, 5, 5), matchColor(palette()));
    painter.fillRect(node.box,
                     node.change ? changeColor(palette(), *node.change) : heatColor(palette(), node.heat));
    if (node.stripe.isValid())
        painter.fillRect(QRectF(node.box.topLeft(), QSizeF(stripeWidth, node.box.height())), node.stripe);
    painter.setPen(isChosen ? QPen(palette().link(), 3) : QPen(palette().placeholderText(), 1));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(node.box);
    painter.setPen(palette().text().color());
    painter.drawText(node.box.adjusted(stripeWidth, 0, 0, 0), Qt::AlignCenter | Qt::TextDontClip,
                     node.lines.join('\n'));
}

void DiagramCanvas::paintDiagram(QPainter& painter) const
{
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(font());
    for (const Diagram::Edge& edge : m_diagram.edges)
        paintEdge(painter, edge);
    for (const Diagram::Node& node : m_diagram.nodes)
        paintNode(painter, node);
}

void DiagramCanvas::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    if (m_diagram.nodes.empty())
        paintMessage(painter, *this, m_message);
    painter.setTransform(transform());
    paintDiagram(painter);
}

void DiagramCanvas::resizeEvent(QResizeEvent* /*event*/)
{
    if (!m_isMoved)
        fit(readableScale);
}

std::optional<std::uint32_t> DiagramCanvas::idUnder(QPointF position) const
{
    const auto node = std::ranges::find_if(m_diagram.nodes, [&](const Diagram::Node& candidate) {
        return transform().mapRect(candidate.box).contains(position);
    });
    return node == m_diagram.nodes.end() ? std::nullopt : std::optional(node->id);
}

const Diagram::Node* DiagramCanvas::chosenNode() const
{
    const auto node = std::ranges::find_if(m_diagram.nodes, m_meaning.isChosen, &Diagram::Node::id);
    return node == m_diagram.nodes.end() ? nullptr : &*node;
}

bool DiagramCanvas::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const auto id = idUnder(help->pos());
    QToolTip::showText(help->globalPos(), id ? m_meaning.tip(*id) : QString(), this);
    return true;
}

void DiagramCanvas::mousePressEvent(QMouseEvent* event)
{
    m_grabbed = event->position() - m_offset;
    if (const auto id = idUnder(event->position()); id && event->button() == Qt::LeftButton)
        Q_EMIT chosen(*id);
}

void DiagramCanvas::mouseMoveEvent(QMouseEvent* event)
{
    m_offset = event->position() - m_grabbed;
    m_isMoved = true;
    update();
}

void DiagramCanvas::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (const auto id = idUnder(event->position()))
        Q_EMIT activated(*id);
}

void DiagramCanvas::wheelEvent(QWheelEvent* event)
{
    zoom(std::pow(diagramZoomStep, notchesOf(*event).y()), event->position());
}

void DiagramCanvas::keyPressEvent(QKeyEvent* event)
{
    const Diagram::Node* from = chosenNode();
    const int key = m_diagram.nodes.empty() ? 0 : event->key();
    if (key == Qt::Key_Return && from != nullptr) {
        Q_EMIT activated(from->id);
        return;
    }
    if (key < Qt::Key_Left || key > Qt::Key_Down) {
        QWidget::keyPressEvent(event);
        return;
    }
    // The nearest node in that direction, where going sideways counts double.
    const QPointF direction =
        std::array<QPointF, 4>{{{-1, 0}, {0, -1}, {1, 0}, {0, 1}}}.at(key - Qt::Key_Left);
    const auto distance = [&](const Diagram::Node& node) {
        if (from == nullptr)
            return -node.heat;
        const QPointF way = node.box.center() - from->box.center();
        const double ahead = QPointF::dotProduct(way, direction);
        const double otherwise = &node == from ? 1e8 : 1e9;
        return ahead > 1 ? ahead + 2 * (way - ahead * direction).manhattanLength() : otherwise;
    };
    const std::uint32_t id = std::ranges::min_element(m_diagram.nodes, {}, distance)->id;
    Q_EMIT chosen(id);
    bringIntoView([id](std::uint32_t other) { return other == id; });
}

void DiagramCanvas::contextMenuEvent(QContextMenuEvent* event)
{
    const Diagram::Node* current = chosenNode();
    const bool isByKey = event->reason() != QContextMenuEvent::Mouse && current != nullptr;
    Q_EMIT menuRequested(event->globalPos(), isByKey ? current->id : idUnder(event->pos()));
}

} // namespace calor

#include "moc_DiagramCanvas.cpp"
