#include "views/counters/CounterPlot.h"

#include "model/query/SelectionParts.h"
#include "views/common/Layouts.h"
#include "views/common/Strings.h"

namespace calor {
namespace {

/// `1.5M`, as counts a second run into the billions.
class CountTicker final : public QCPAxisTicker {
    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override
    {
        for (const auto& [size, letter] : {std::pair(1e12, "T"), {1e9, "G"}, {1e6, "M"}, {1e3, "k"}}) {
            if (std::abs(tick) >= size)
                return QString::number(tick / size) + letter;
        }
        return QString::number(tick);
    }
};

} // namespace

CounterPlot::CounterPlot(Exploration& exploration)
    : ThemedPlot("counter")
    , m_exploration(exploration)
{
    setObjectName("counterPlot");
    setContextMenuPolicy(Qt::ActionsContextMenu);
    setMinimumHeight(7 * fontMetrics().height());
    showTimeOn(*xAxis);
    yAxis->setTicker(QSharedPointer<CountTicker>::create());
    yAxis->ticker()->setTickCount(3);
    addGraph()->setLineStyle(QCPGraph::lsStepLeft);
    graph()->setAntialiased(false);
    new PlotDrawing(*this, "overlay", [this](QPainter& painter) { paintSelection(painter); });
}

void CounterPlot::setColumn(const CounterTable& overTime, const Bins& bins, std::string_view columnName)
{
    const std::size_t column = overTime.columnNamed(columnName).value_or(0);
    m_column = overTime.columns[column];
    m_bins = bins;
    double factor = m_column.unit == "%" ? 100 : 1;
    QString unit = toQt(m_column.unit);
    if (!m_column.formula) {
        factor = 1 / (m_column.unit == "ns" ? static_cast<double>(bins.width) : toSeconds(bins.width));
        unit = m_column.unit == "ns" ? "CPUs" : unit + " a second";
    }
    m_values.clear();
    graph()->data()->clear();
    double highest = 0;
    for (std::uint32_t bin = 0; bin < bins.count; ++bin) {
        m_values.push_back(overTime.valueAt(bin, column));
        highest = std::fmax(highest, m_values.back() * factor);
        // The second point ends the step where no other follows.
        for (const Nanoseconds time : {bins.startOf(bin), bins.startOf(bin + 1) - 1})
            graph()->addData(toSeconds(time), m_values.back() * factor);
    }
    yAxis->setLabel(unit);
    yAxis->setRange(0, highest > 0 ? highest * 1.08 : 1);
    xAxis->setRange(0, toSeconds(m_exploration.profile().duration));
    redraw();
}

QString CounterPlot::tipAt(QPoint position) const
{
    const auto bin = static_cast<std::size_t>(timeAt(position.x()) / m_bins.width);
    if (bin >= m_values.size() || std::isnan(m_values[bin]))
        return {};
    return plainTip(fmt::format("{}: {} in {}", m_column.name, m_column.format(m_values[bin]),
                                nameOf(TimeRange{m_bins.startOf(bin), m_bins.startOf(bin + 1)})));
}

Nanoseconds CounterPlot::timeAt(int x) const
{
    return std::clamp<Nanoseconds>(std::llround(xAxis->pixelToCoord(x) * second), 0,
                                   m_exploration.profile().duration);
}

std::optional<TimeRange> CounterPlot::dragged() const
{
    if (!m_drag || std::abs(m_drag->first - m_drag->second) < 3)
        return std::nullopt;
    const auto [start, end] = std::minmax({timeAt(m_drag->first), timeAt(m_drag->second)});
    return start < end ? std::optional(TimeRange{start, end}) : std::nullopt;
}

void CounterPlot::paintSelection(QPainter& painter) const
{
    if (std::ranges::all_of(m_values, [](double value) { return std::isnan(value); }) && !m_values.empty())
        paintMessage(painter, *this, "There is too little of this here to draw it over time.");
    const std::optional<TimeRange> time = m_drag ? dragged() : m_exploration.selection().time;
    if (!time)
        return;
    QColor veil = palette().base().color();
    veil.setAlpha(170);
    const QRectF area = axisRect()->rect();
    painter.fillRect(
        QRectF(area.topLeft(), QPointF(xAxis->coordToPixel(toSeconds(time->start)), area.bottom())), veil);
    painter.fillRect(
        QRectF(QPointF(xAxis->coordToPixel(toSeconds(time->end)), area.top()), area.bottomRight()), veil);
}

void CounterPlot::mousePressEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton)
        m_drag = {event->pos().x(), event->pos().x()};
}

void CounterPlot::mouseMoveEvent(QMouseEvent* event)
{
    if (!m_drag)
        return;
    m_drag->second = event->pos().x();
    redraw();
}

void CounterPlot::mouseReleaseEvent(QMouseEvent* /*event*/)
{
    const std::optional<TimeRange> time = dragged();
    if (std::exchange(m_drag, std::nullopt))
        m_exploration.selectTime(time);
    redraw();
}

void CounterPlot::applyPalette()
{
    QColor color = ModuleColors::ofSlot(1);
    graph()->setPen(QPen(color, 1));
    color.setAlpha(70);
    graph()->setBrush(color);
    ThemedPlot::applyPalette();
}

} // namespace calor
