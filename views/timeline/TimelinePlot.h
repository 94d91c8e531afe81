#pragma once

#include "views/plots/ThemedPlot.h"
#include "views/timeline/TimelineScene.h"

namespace calor {

/// The overview, the time axis and the lanes, with all that the mouse and the keys do to them.
class TimelinePlot final : public ThemedPlot {
    Q_OBJECT

public:
    TimelinePlot(Exploration& exploration, QScrollBar& scrollBar);

    void arrange(const LaneList::Arrangement& arrangement);
    void showRange(TimeRange range);
    [[nodiscard]] TimelineScene scene() const;
    [[nodiscard]] QString tipAt(QPoint position) const override { return scene().tipAt(position); }
    /// The height at which all lanes are in sight.
    [[nodiscard]] int fullHeight() const { return lanesTop() + m_list.height() + 2; }

Q_SIGNALS:
    void lanesReady();

protected:
    void applyPalette() override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    struct Drag {
        enum class Kind : std::uint8_t { Select, Pan, MoveFrame };

        Kind kind;
        QPoint from;
        TimeScale scale;
        int scrolled;
        bool hasMoved = false;
        TimeRange selected;
    };

    void addActions();
    /// A view of the whole run grows with it.
    void followProfile();
    [[nodiscard]] int lanesTop() const;
    /// Lays out, asks for the pictures that are now in sight, and draws.
    void follow();
    void zoom(double factor, Nanoseconds around);
    void pan(double views);
    void clickHeader(const LaneRow& row, int x, bool adds);
    void toggleSelected(const Place& place, bool adds);
    void moveCursor(int rows);

    Exploration& m_exploration;
    QScrollBar& m_scrollBar;
    LaneList m_list;
    LanePictures m_pictures;
    MetricId m_metric{}; ///< That the lanes are ordered by.
    Nanoseconds m_duration = 0;
    TimeRange m_visible;
    std::optional<Drag> m_drag;
    std::optional<std::size_t> m_cursor;
    LatestTask m_contentTask;
};

} // namespace calor
