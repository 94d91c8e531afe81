#pragma once

#include "views/common/Exploration.h"
#include "views/cores/HeatmapCells.h"
#include "views/plots/ThemedPlot.h"

namespace calor {

/// CPUs as rows against time, functions or threads, with each CPU's use beside its row.
///
/// A row's coordinate is its position, and a column's its position or, by time, its seconds.
class HeatmapPlot final : public ThemedPlot {
    Q_OBJECT

public:
    using Columns = HeatmapCells::Columns;

    explicit HeatmapPlot(Exploration& exploration);

    void setColumns(Columns columns);
    /// Asks for the grid of the current slice, unless it has it.
    void follow();
    void setUse(CoreUse use);

    [[nodiscard]] const CoreGrid& grid() const { return m_shown.grid; }
    [[nodiscard]] QPoint centreOf(std::size_t row, std::size_t column) const;
    [[nodiscard]] QString tipAt(QPoint position) const override;

Q_SIGNALS:
    void gridChanged();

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
    /// All that a grid depends on.
    struct Wanted {
        Columns columns = Columns::Time;
        Selection selection;
        Bins bins;

        bool operator==(const Wanted&) const = default;
    };

    [[nodiscard]] Wanted wanted() const;
    void show(HeatmapCells shown);
    void followGrowth();
    [[nodiscard]] TimeRange visibleTime() const;
    void showTime(QCPRange seconds);
    void placeAxes();
    void resetZoom();
    void keepInBounds();
    void zoom(QCPAxis* axis, double notches, double around);
    [[nodiscard]] QCPRange wholeWidth() const;
    /// As (column, row), the nearest one if the position is outside.
    [[nodiscard]] QPoint cellAt(QPoint position) const;
    [[nodiscard]] QRectF pixelsOf(const QRect& cells) const;
    void select(const QRect& cells);
    void paintOverlay(QPainter& painter) const;

    Exploration& m_exploration;
    QCPColorMap* m_map;
    QCPColorScale* m_legend;
    Columns m_columns = Columns::Time;
    double m_duration; ///< In seconds.
    QCPRange m_time;
    std::optional<Wanted> m_asked;
    HeatmapCells m_shown;
    CoreUse m_use;
    /// The cells being dragged over, or under the keyboard's cursor: from the first to the second.
    std::optional<std::pair<QPoint, QPoint>> m_marked;
    std::optional<QPoint> m_panning;
    LatestTask m_task{LatestTask::Stale::Deliver};
};

} // namespace calor
