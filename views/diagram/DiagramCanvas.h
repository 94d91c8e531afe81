#pragma once

#include "views/common/Saving.h"
#include "views/diagram/Diagram.h"

#include <QWidget>

namespace calor {

/// Shows a laid-out diagram. Dragging pans, the wheel zooms, and the arrow keys go from node to node.
class DiagramCanvas final : public QWidget {
    Q_OBJECT

public:
    /// What the owner knows about the nodes, by their ids.
    struct Meaning {
        std::function<QString(std::uint32_t)> tip;
        std::function<bool(std::uint32_t)> isChosen;
        std::function<bool(std::uint32_t)> isMatch;
    };

    DiagramCanvas(const QString& pictureName, Meaning meaning);

    /// The message stands in for a diagram that is empty.
    void setDiagram(Result<Diagram> diagram, const QString& emptyText);
    [[nodiscard]] const Diagram& diagram() const { return m_diagram; }
    [[nodiscard]] QTransform transform() const
    {
        return {m_scale, 0, 0, m_scale, m_offset.x(), m_offset.y()};
    }
    /// All of it, whatever is in sight.
    [[nodiscard]] Picture picture() const;
    /// Pans to the first node that this holds for, unless it is in sight.
    void bringIntoView(const std::function<bool(std::uint32_t)>& isWanted);

Q_SIGNALS:
    void chosen(std::uint32_t id);
    void activated(std::uint32_t id);
    void menuRequested(const QPoint& position, std::optional<std::uint32_t> id);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void paintDiagram(QPainter& painter) const;
    void paintEdge(QPainter& painter, const Diagram::Edge& edge) const;
    void paintNode(QPainter& painter, const Diagram::Node& node) const;
    /// All of it, unless that takes a scale well below `smallest`; then what lies around the hottest node.
    void fit(double smallest);
    void zoom(double factor, QPointF around);
    void centreOn(QPointF point);
    [[nodiscard]] std::optional<std::uint32_t> idUnder(QPointF position) const;
    [[nodiscard]] const Diagram::Node* chosenNode() const;

    Meaning m_meaning;
    Diagram m_diagram;
    QString m_message;
    double m_scale = 1;
    QPointF m_offset;
    QPointF m_grabbed;
    bool m_isMoved = false;
};

} // namespace calor
