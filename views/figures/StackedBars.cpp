#include "views/figures/StackedBars.h"

#include "model/base/Text.h"
#include "views/common/ModuleColors.h"
#include "views/common/Strings.h"
#include "views/common/Theme.h"

#include <numeric>

namespace calor {

namespace {

constexpr int stackedMargin = 8;

} // namespace

StackedBars::StackedBars(const QString& pictureName, std::vector<Part> parts)
    : ThemedPlot(pictureName)
    , m_parts(std::move(parts))
{
    setContextMenuPolicy(Qt::ActionsContextMenu);
    setMinimumSize(120, 40);
    plotLayout()->clear();
    new PlotDrawing(*this, "main", [this](QPainter& painter) { paint(painter); });
}

void StackedBars::setBars(std::vector<Bar> bars, std::string unit)
{
    m_unit = std::move(unit);
    m_bars = std::move(bars);
    redraw();
}

std::vector<QRect> StackedBars::legendAreas() const
{
    const int line = fontMetrics().height();
    std::vector<QRect> areas;
    for (QPoint next(stackedMargin, stackedMargin); const Part& part : m_parts) {
        const QSize size(fontMetrics().horizontalAdvance(part.name) + line, line);
        if (!areas.empty() && next.x() + size.width() > width())
            next = {stackedMargin, next.y() + line};
        areas.emplace_back(next, size);
        next.rx() += size.width() + line;
    }
    return areas;
}

QRect StackedBars::barsArea() const
{
    const int line = fontMetrics().height();
    QRect area =
        rect().adjusted(fontMetrics().horizontalAdvance(toQt(m_bars.back().label)) + 2 * stackedMargin,
                        legendAreas().back().bottom() + stackedMargin, -stackedMargin, -line - stackedMargin);
    area.setHeight(static_cast<int>(
        std::clamp<std::int64_t>(std::ssize(m_bars) * 2 * line, 1, std::max(area.height(), 1))));
    return area;
}

std::size_t StackedBars::lineCount() const
{
    return std::min<std::size_t>(m_bars.size(), barsArea().height());
}

const StackedBars::Bar& StackedBars::barOfLine(std::size_t line) const
{
    const auto firstOf = [&, lines = lineCount()](std::size_t own) {
        return m_bars.begin() + static_cast<std::ptrdiff_t>(own * m_bars.size() / lines);
    };
    return *std::ranges::max_element(firstOf(line), firstOf(line + 1), {},
                                     [](const Bar& bar) { return bar.times.front(); });
}

const StackedBars::Bar* StackedBars::barAt(QPoint position) const
{
    if (m_bars.empty() || position.y() < barsArea().top() || position.y() > barsArea().bottom())
        return nullptr;
    return &barOfLine((position.y() - barsArea().top()) * lineCount() / barsArea().height());
}

void StackedBars::paint(QPainter& painter) const
{
    if (m_bars.empty())
        return;
    painter.setFont(font());
    painter.setPen(palette().text().color());
    const int text = fontMetrics().height();
    const auto colourOf = [this](std::size_t part) { return ModuleColors::ofSlot(m_parts[part].colourSlot); };
    for (std::size_t part = 0; const QRect& entry : legendAreas()) {
        painter.fillRect(entry.left(), entry.center().y() - text / 4, text * 3 / 5, text * 3 / 5,
                         colourOf(part));
        painter.drawText(entry.translated(text, 0), Qt::AlignVCenter, m_parts[part++].name);
    }
    const QRect area = barsArea();
    Nanoseconds longest = 1;
    for (const Bar& bar : m_bars)
        longest = std::max(longest, std::reduce(bar.times.begin(), bar.times.end()));
    const QRect scale(area.left(), area.bottom() + 3, area.width(), text);
    painter.drawText(scale, Qt::AlignLeft, "0");
    painter.drawText(scale, Qt::AlignRight, toQt(formatCost(longest, m_unit)));

    const std::size_t lines = lineCount();
    const auto topOf = [&](std::size_t line) {
        return area.top() + static_cast<int>(line * area.height() / lines);
    };
    const int gap = area.height() / static_cast<int>(lines) > 5 ? 2 : 0;
    int labelled = 0;
    for (std::size_t line = 0; line < lines; ++line) {
        const Bar& bar = barOfLine(line);
        QRectF piece(area.left(), topOf(line), 0, topOf(line + 1) - topOf(line) - gap);
        for (std::size_t part = 0; const Nanoseconds time : bar.times) {
            piece = {piece.right(), piece.top(), area.width() * toSeconds(time) / toSeconds(longest),
                     piece.height()};
            painter.fillRect(piece,
                             blend(palette().base().color(), colourOf(part++), bar.isDimmed ? 0.3 : 1));
        }
        if (const int top = static_cast<int>(piece.center().y()) - text / 2; top >= labelled) {
            labelled = top + (piece.height() + gap >= text ? 0 : 2 * text);
            painter.drawText(QRect(0, top, area.left() - stackedMargin, text), Qt::AlignRight,
                             toQt(m_bars[line * m_bars.size() / lines].label));
        }
    }
}

QString StackedBars::tipAt(QPoint position) const
{
    const Bar* bar = barAt(position);
    if (bar == nullptr)
        return {};
    std::string text = bar->title + (lineCount() < m_bars.size() ? ", the busiest in this line" : "");
    for (std::size_t part = 0; const Nanoseconds time : bar->times)
        text += fmt::format("\n{}: {}", m_parts[part++].name, formatCost(time, m_unit));
    return plainTip(text + (bar->rank ? "\nClick to select it" : ""));
}

void StackedBars::mousePressEvent(QMouseEvent* event)
{
    if (const Bar* bar = barAt(event->pos());
        bar != nullptr && bar->rank && event->button() == Qt::LeftButton)
        Q_EMIT rankClicked(*bar->rank, event->modifiers().testFlag(Qt::ControlModifier));
}

} // namespace calor

#include "moc_StackedBars.cpp"
