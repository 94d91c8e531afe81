#include "views/cores/HeatmapPlot.h"

#include "model/query/Names.h"
#include "model/query/SampleFilter.h"
#include "views/common/FunctionMenu.h"
#include "views/common/Input.h"
#include "views/common/Strings.h"
#include "views/common/Theme.h"
#include "views/cores/HeatmapMargins.h"

#include <bit>

namespace calor {
namespace {

/// Lightness runs one way from end to end, so the scale reads without colour vision.
QCPColorGradient gradientFor(const QPalette& palette)
{
    const std::array<QRgb, 4> stops = isDark(palette)
        ? std::array<QRgb, 4>{0x4b1d6b, 0xb5375a, 0xf3862b, 0xfbe9a0}
        : std::array<QRgb, 4>{0xfde8a8, 0xf6a03c, 0xcc4431, 0x5c1a4f};
    QCPColorGradient gradient;
    gradient.setColorStopAt(0, palette.alternateBase().color());
    for (std::size_t stop = 0; stop < stops.size(); ++stop)
        gradient.setColorStopAt(0.1 + 0.3 * static_cast<double>(stop), stops[stop]);
    return gradient;
}

QRect cellsBetween(const std::pair<QPoint, QPoint>& corners)
{
    return QRect::span(corners.first, corners.second);
}

} // namespace

HeatmapPlot::HeatmapPlot(Exploration& exploration)
    : ThemedPlot("cores")
    , m_exploration(exploration)
    , m_map(new QCPColorMap(xAxis2, yAxis))
    , m_legend(new QCPColorScale(this))
    , m_duration(toSeconds(exploration.extent()))
    , m_time(0, m_duration)
    , m_shown{.slice = exploration.slice(), .rows = coreRowsOf(exploration.profile())}
{
    setAccessibleName("Heatmap of the cores");
    xAxis->setVisible(false);
    yAxis->setVisible(false);
    yAxis->setRangeReversed(true);
    showTimeOn(*xAxis2);
    xAxis2->setTickLength(0, 3);
    axisRect()->setAutoMargins(QCP::msNone);
    plotLayout()->addElement(0, 1, m_legend);
    plotLayout()->setColumnSpacing(0);
    m_legend->setBarWidth(12);
    m_legend->setAutoMargins(QCP::msNone);
    m_legend->setRangeDrag(false);
    m_legend->setRangeZoom(false);
    m_map->setColorScale(m_legend);
    m_map->setInterpolate(false);
    new PlotDrawing(*this, "overlay", [this](QPainter& painter) { paintOverlay(painter); });

    addFocusAction("Show all", {Qt::Key_Home}, [this] { resetZoom(); });
    connect(&exploration, &Exploration::selectionChanged, this, &HeatmapPlot::redraw);
    connect(&exploration, &Exploration::profileChanged, this, &HeatmapPlot::followGrowth);
    if (const SharedScale* scale = exploration.sharedScale()) {
        connect(scale, &SharedScale::heatmapMarginChanged, this, &HeatmapPlot::placeAxes);
        connect(scale, &SharedScale::changed, this, [this, scale] {
            showTime({toSeconds(scale->visible().start), toSeconds(scale->visible().end)});
        });
    }
    resetZoom();
}

void HeatmapPlot::followGrowth()
{
    const double before = std::exchange(m_duration, toSeconds(m_exploration.extent()));
    m_asked.reset();
    showTime(m_time.size() >= before ? QCPRange(0, m_duration) : m_time);
}

void HeatmapPlot::setColumns(Columns columns)
{
    m_columns = columns;
    follow();
}

void HeatmapPlot::setUse(CoreUse use)
{
    m_use = std::move(use);
    redraw();
}

TimeRange HeatmapPlot::visibleTime() const
{
    return {std::llround(m_time.lower * second), std::llround(m_time.upper * second)};
}

void HeatmapPlot::showTime(QCPRange seconds)
{
    m_time = seconds;
    if (m_shown.columns == Columns::Time)
        xAxis2->setRange(m_time);
    follow();
    redraw();
}

HeatmapPlot::Wanted HeatmapPlot::wanted() const
{
    Wanted wanted{m_columns, m_exploration.slice()->selection};
    if (m_columns != Columns::Time)
        return wanted;
    wanted.selection.time.reset();
    wanted.selection.cpus.clear();
    // A cell of fewer samples would show their noise, and one of fewer pixels could not be pointed at.
    constexpr Nanoseconds periodsInCell = 4;
    constexpr int pixelsInCell = 3;
    const Nanoseconds duration = m_exploration.extent();
    const TimeRange visible = visibleTime();
    const auto width = std::max(static_cast<Nanoseconds>(std::bit_ceil(static_cast<std::uint64_t>(
                                    visible.length() * pixelsInCell / std::max(this->width(), 100)))),
                                periodsInCell * periodOf(m_exploration.profile(), wanted.selection.metric));
    // Whole pages of cells, so that most steps of a pan ask for the grid that is already there.
    constexpr Nanoseconds page = 128;
    const Nanoseconds first = std::max<Nanoseconds>(visible.start / width / page - 1, 0) * page;
    const Nanoseconds end =
        std::min((visible.end / width / page + 2) * page, std::max<Nanoseconds>(duration / width + 1, 2));
    wanted.bins = {first * width, width, static_cast<std::size_t>(end - first)};
    return wanted;
}

void HeatmapPlot::follow()
{
    const Wanted now = wanted();
    if (!isVisible() || std::exchange(m_asked, now) == now)
        return;
    m_task.start(
        [slice = m_exploration.slice(), now] { return HeatmapCells::of(slice, now.columns, now.bins); },
        [this](HeatmapCells shown) { show(std::move(shown)); });
}

void HeatmapPlot::show(HeatmapCells shown)
{
    const bool hasOtherColumns =
        shown.columns != m_shown.columns || shown.grid.ids.size() != m_shown.grid.ids.size();
    if (shown.grid.bins != m_shown.grid.bins)
        m_marked.reset();
    if (shown.rows.size() != m_shown.rows.size()) {
        m_marked.reset();
        yAxis->setRange(0, static_cast<double>(shown.rows.size()));
    }
    m_shown = std::move(shown);
    const CoreGrid& cells = m_shown.grid;
    const Slice& slice = *m_shown.slice;
    const bool isTime = slice.unit() == "ns";
    const bool isShareOfCell = isTime && m_shown.columns == Columns::Time;
    const Nanoseconds elapsed = elapsedIn(*slice.profile, slice.selection);
    const double scale = isTime
        ? (slice.isCpuTime() ? 100 : 1) / static_cast<double>(isShareOfCell ? cells.bins.width : elapsed)
        : 1;

    // QCustomPlot takes the size of a cell from the distance between the first and the last, so it needs two.
    const int columns = std::max(static_cast<int>(cells.columnCount), 2);
    const int rows = std::max(static_cast<int>(m_shown.rows.size()), 2);
    m_map->data()->setSize(columns, rows);
    m_map->data()->fill(0);
    m_map->data()->setRange({std::midpoint(m_shown.coordinateOf(0), m_shown.coordinateOf(1)),
                             std::midpoint(m_shown.coordinateOf(columns - 1), m_shown.coordinateOf(columns))},
                            {0.5, rows - 0.5});
    double highest = isTime && !slice.isCpuTime() ? 0.01 : 1;
    for (std::size_t row = 0; row < m_shown.rows.size(); ++row) {
        for (std::size_t column = 0; column < cells.columnCount; ++column) {
            const double value = m_shown.costAt(row, column) * scale;
            m_map->data()->setCell(static_cast<int>(column), static_cast<int>(row), value);
            highest = std::max(highest, value);
        }
    }
    m_map->setDataRange(
        {0, slice.isCpuTime() && (isShareOfCell || m_exploration.sharedScale() != nullptr) ? 100 : highest});
    const char* busyLabel = slice.profile->devices.empty() ? "% of a CPU" : "% busy";
    const char* stretchLabel =
        slice.selection.metric == slice.profile->waitMetric ? "Threads waiting" : "Operations running";
    const char* timeLabel = slice.isCpuTime() ? busyLabel : stretchLabel;
    m_legend->setLabel(isTime ? timeLabel : toQt(titleOf(slice.profile->metrics[slice.selection.metric])));
    if (hasOtherColumns) {
        m_marked.reset();
        xAxis2->setRange(m_shown.columns == Columns::Time ? m_time : wholeWidth());
    }
    placeAxes();
    Q_EMIT gridChanged();
}

void HeatmapPlot::placeAxes()
{
    const int line = fontMetrics().height();
    const int top = (m_shown.columns == Columns::Time ? 1 : 2) * line + 10;
    xAxis2->setVisible(m_shown.columns == Columns::Time);
    int left = HeatmapMargins::leftWidth(m_shown.rows, fontMetrics());
    if (SharedScale* scale = m_exploration.sharedScale()) {
        scale->widenHeatmapMargin(left);
        left = scale->heatmapMargin();
    }
    axisRect()->setMargins({left, top, HeatmapMargins::useWidth(fontMetrics()), 8});
    m_legend->setMargins({0, top, 7 * fontMetrics().averageCharWidth() + line, 8});
    redraw();
}

void HeatmapPlot::applyPalette()
{
    m_map->setGradient(gradientFor(palette()));
    ThemedPlot::applyPalette();
    placeAxes();
}

void HeatmapPlot::resizeEvent(QResizeEvent* event)
{
    ThemedPlot::resizeEvent(event);
    follow();
}

/// It asks for nothing while it is hidden.
void HeatmapPlot::showEvent(QShowEvent* event)
{
    ThemedPlot::showEvent(event);
    follow();
}

QCPRange HeatmapPlot::wholeWidth() const
{
    return {0,
            m_shown.columns == Columns::Time
                ? m_duration
                : static_cast<double>(std::max<std::size_t>(grid().columnCount, 1))};
}

void HeatmapPlot::resetZoom()
{
    xAxis2->setRange(wholeWidth());
    yAxis->setRange(0, static_cast<double>(std::max<std::size_t>(m_shown.rows.size(), 1)));
    keepInBounds();
}

void HeatmapPlot::keepInBounds()
{
    xAxis2->setRange(xAxis2->range().bounded(0, wholeWidth().upper));
    yAxis->setRange(
        yAxis->range().bounded(0, static_cast<double>(std::max<std::size_t>(m_shown.rows.size(), 1))));
    if (m_shown.columns == Columns::Time)
        m_time = xAxis2->range();
    if (SharedScale* scale = m_exploration.sharedScale())
        scale->show(visibleTime());
    follow();
    redraw();
}

QPoint HeatmapPlot::cellAt(QPoint position) const
{
    const double column = (xAxis2->pixelToCoord(position.x()) - m_shown.coordinateOf(0))
        / (m_shown.coordinateOf(1) - m_shown.coordinateOf(0));
    const auto within = [](double value, std::size_t count) {
        return static_cast<int>(std::clamp(value, 0.0, static_cast<double>(count - 1)));
    };
    return {within(column, grid().columnCount),
            within(yAxis->pixelToCoord(position.y()), m_shown.rows.size())};
}

QRectF HeatmapPlot::pixelsOf(const QRect& cells) const
{
    const auto corner = [this](int column, int row) {
        return QPointF(xAxis2->coordToPixel(m_shown.coordinateOf(column)), yAxis->coordToPixel(row));
    };
    return {corner(cells.left(), cells.top()), corner(cells.right() + 1, cells.bottom() + 1)};
}

QPoint HeatmapPlot::centreOf(std::size_t row, std::size_t column) const
{
    return pixelsOf({static_cast<int>(column), static_cast<int>(row), 1, 1}).center().toPoint();
}

void HeatmapPlot::select(const QRect& cells)
{
    if (cells.size() == QSize(1, 1))
        m_exploration.chooseFunction(m_shown.functionIn(cells.topLeft(), *m_exploration.slice()));
    m_exploration.select(m_shown.narrowed(m_exploration.selection(), cells));
}

QString HeatmapPlot::tipAt(QPoint position) const
{
    const QRect area = axisRect()->rect();
    if (m_shown.isEmpty() || position.y() > area.bottom() || position.x() > axisRect()->outerRect().right())
        return {};
    const QPoint cell = cellAt(position);
    if (position.y() < area.top())
        return plainTip(m_shown.columnName(cell.x()));
    return plainTip(area.contains(position) ? m_shown.describeCell(cell, *m_exploration.slice())
                                            : m_shown.describeRow(cell.y(), m_use),
                    Wrap::Never);
}

void HeatmapPlot::paintOverlay(QPainter& painter) const
{
    const QRect area = axisRect()->rect();
    const QRectF first = pixelsOf({0, 0, 1, 1});
    painter.setFont(font());
    painter.setClipRect(area);
    for (const Gap& gap : m_exploration.profile().gaps) {
        if (gap.kind == GapKind::Paused && m_shown.columns == Columns::Time)
            painter.fillRect(QRectF(QPointF(xAxis2->coordToPixel(toSeconds(gap.start)), area.top()),
                                    QPointF(xAxis2->coordToPixel(toSeconds(gap.end)), area.bottom()))
                                 & area,
                             pauseBrush(palette()));
    }
    const Selection& selection = m_exploration.selection();
    QRegion inside;
    QRectF band = area;
    if (selection.time && m_shown.columns == Columns::Time) {
        band.setLeft(std::max(xAxis2->coordToPixel(toSeconds(selection.time->start)), band.left()));
        band.setRight(std::clamp(xAxis2->coordToPixel(toSeconds(selection.time->end)), band.left() + 1,
                                 band.left() + area.width() + 1));
    }
    for (int row = 0; row < std::ssize(m_shown.rows); ++row) {
        if (selection.cpus.empty()
            || (!m_shown.rows[row].device && std::ranges::count(selection.cpus, m_shown.rows[row].cpu) > 0))
            inside += QRectF(band.left(), first.top() + row * first.height(), band.width(), first.height())
                          .toAlignedRect();
    }
    QColor veil = palette().base().color();
    veil.setAlphaF(0.6F);
    for (const QRect& outside : QRegion(area) - inside)
        painter.fillRect(outside, veil);
    painter.setPen(QPen(palette().link(), 2));
    if (m_marked)
        painter.drawRect(pixelsOf(cellsBetween(*m_marked)));
    else if (selection.time || !selection.cpus.empty())
        painter.drawRect(inside.boundingRect());

    const HeatmapMargins margins{painter, palette(),   m_shown.rows,
                                 area,    first.top(), std::max(first.height(), 0.01)};
    margins.paintRows();
    margins.paintUse(m_use, *m_exploration.slice());
    std::vector<std::string> names;
    std::vector<double> edges{first.left()};
    for (int column = 0; column < std::ssize(grid().ids); ++column) {
        names.push_back(m_shown.columnName(column));
        edges.push_back(xAxis2->coordToPixel(column + 1));
    }
    margins.paintColumns(names, edges);
}

void HeatmapPlot::mousePressEvent(QMouseEvent* event)
{
    if (m_shown.isEmpty() || !axisRect()->rect().contains(event->pos()))
        return;
    if (startsPan(*event))
        m_panning = event->pos();
    else if (event->button() == Qt::LeftButton)
        m_marked = {cellAt(event->pos()), cellAt(event->pos())};
    redraw();
}

void HeatmapPlot::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (const auto function = m_exploration.chosenFunction();
        function && axisRect()->rect().contains(event->pos()))
        m_exploration.show(View::Source, function);
}

void HeatmapPlot::mouseMoveEvent(QMouseEvent* event)
{
    if (m_panning) {
        const QPoint from = *std::exchange(m_panning, event->pos());
        xAxis2->moveRange(xAxis2->pixelToCoord(from.x()) - xAxis2->pixelToCoord(event->pos().x()));
        yAxis->moveRange(yAxis->pixelToCoord(from.y()) - yAxis->pixelToCoord(event->pos().y()));
        keepInBounds();
    } else if (m_marked && event->buttons().testFlag(Qt::LeftButton)) {
        m_marked->second = cellAt(event->pos());
        redraw();
    }
}

void HeatmapPlot::mouseReleaseEvent(QMouseEvent* event)
{
    m_panning.reset();
    if (const auto marked = std::exchange(m_marked, std::nullopt);
        marked && event->button() == Qt::LeftButton)
        select(cellsBetween(*marked));
    redraw();
}

void HeatmapPlot::zoom(QCPAxis* axis, double notches, double around)
{
    const double smallest = axis == yAxis || m_shown.columns != Columns::Time ? 1 : 1e-3;
    axis->scaleRange(std::max(std::pow(zoomStep, -notches), smallest / axis->range().size()), around);
    keepInBounds();
}

void HeatmapPlot::wheelEvent(QWheelEvent* event)
{
    const QPointF position = event->position();
    const bool isRows = position.x() < axisRect()->left() || event->modifiers().testFlag(Qt::ControlModifier);
    zoom(isRows ? yAxis : xAxis2, notchesOf(*event).y(),
         isRows ? yAxis->pixelToCoord(position.y()) : xAxis2->pixelToCoord(position.x()));
}

void HeatmapPlot::keyPressEvent(QKeyEvent* event)
{
    const int key = m_shown.isEmpty() ? 0 : event->key();
    if (key >= Qt::Key_Left && key <= Qt::Key_Down) {
        const QPoint step = std::array<QPoint, 4>{{{-1, 0}, {0, -1}, {1, 0}, {0, 1}}}.at(key - Qt::Key_Left);
        const QPoint to = m_marked ? m_marked->second + step : cellAt(axisRect()->center());
        const QPoint cell(std::clamp(to.x(), 0, static_cast<int>(grid().columnCount) - 1),
                          std::clamp(to.y(), 0, static_cast<int>(m_shown.rows.size()) - 1));
        m_marked = {m_marked && event->modifiers().testFlag(Qt::ShiftModifier) ? m_marked->first : cell,
                    cell};
        redraw();
    } else if ((key == Qt::Key_Return || key == Qt::Key_Space) && m_marked) {
        select(cellsBetween(*m_marked));
    } else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        zoom(xAxis2, key == Qt::Key_Minus ? -1 : 1,
             m_marked ? m_shown.coordinateOf(m_marked->second.x()) : xAxis2->range().center());
    } else {
        ThemedPlot::keyPressEvent(event);
    }
}

void HeatmapPlot::contextMenuEvent(QContextMenuEvent* event)
{
    const bool isOnCell = !m_shown.isEmpty() && axisRect()->rect().contains(event->pos());
    popUpMenu(*this, event->globalPos(), m_exploration,
              isOnCell ? m_shown.functionIn(cellAt(event->pos()), *m_exploration.slice()) : std::nullopt);
}

} // namespace calor

#include "moc_HeatmapPlot.cpp"
