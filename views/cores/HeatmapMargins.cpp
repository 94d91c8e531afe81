#include "views/cores/HeatmapMargins.h"

#include "model/base/Text.h"
#include "views/common/Strings.h"
#include "views/common/Theme.h"

#include <QPainter>

#include <bit>
#include <cmath>
#include <numeric>

namespace calor {
namespace {

constexpr int marginGap = 6;

int widest(std::span<const CoreRow> rows, std::string CoreRow::* text, const QFontMetrics& metrics)
{
    const auto longest =
        std::ranges::max_element(rows, {}, [&](const CoreRow& row) { return (row.*text).size(); });
    if (longest == rows.end() || ((*longest).*text).empty())
        return 0;
    return std::min(metrics.horizontalAdvance(toQt((*longest).*text)), 26 * metrics.averageCharWidth())
        + 2 * marginGap;
}

} // namespace

int HeatmapMargins::leftWidth(std::span<const CoreRow> rows, const QFontMetrics& metrics)
{
    return widest(rows, &CoreRow::group, metrics) + widest(rows, &CoreRow::name, metrics) + marginGap;
}

void HeatmapMargins::paintRows() const
{
    const QFontMetrics metrics = painter.fontMetrics();
    const int groupWidth = widest(rows, &CoreRow::group, metrics);
    const auto step = std::bit_ceil(static_cast<std::size_t>(std::ceil(metrics.height() / rowHeight)));
    painter.setClipRect(0, area.top() - metrics.height() / 2, area.right(), area.height() + metrics.height());
    for (std::size_t row = 0, groupStart = 0; row < rows.size(); ++row) {
        const QRectF band = bandOf(row, groupWidth, area.left() - groupWidth - marginGap);
        const bool isInSight = band.center().y() >= area.top() - 1 && band.center().y() <= area.bottom();
        painter.setPen(palette.placeholderText().color());
        if (isInSight && row % step == 0)
            painter.drawText(band, Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip,
                             toQt(rows[row].name));
        if (isInSight && row > 0 && rows[row].startsCore && rowHeight >= marginGap)
            painter.fillRect(QRectF(area.left(), band.top(), area.width(), 1), palette.base());
        if (row + 1 < rows.size() && rows[row + 1].group == rows[row].group)
            continue;
        const QRectF group = (bandOf(groupStart, marginGap, groupWidth - marginGap)
                              | bandOf(row, marginGap, groupWidth - marginGap))
            & QRectF(0, area.top(), area.left(), area.height());
        painter.setPen(palette.text().color());
        if (groupWidth > 0 && group.height() >= metrics.height())
            painter.drawText(group, Qt::AlignVCenter,
                             fitName(rows[row].group, metrics, groupWidth - marginGap));
        if (row + 1 < rows.size() && isInSight) {
            painter.fillRect(QRectF(marginGap, band.bottom(), groupWidth - marginGap, 1),
                             palette.placeholderText());
            painter.fillRect(QRectF(area.left(), band.bottom(), area.width(), 1), palette.placeholderText());
        }
        groupStart = row + 1;
    }
}

void HeatmapMargins::paintUse(const CoreUse& use, const Slice& slice) const
{
    if (use.costs.empty())
        return;
    const QFontMetrics metrics = painter.fontMetrics();
    const QRect column(area.right() + marginGap, area.top(), useWidth(metrics) - 2 * marginGap,
                       area.height());
    const bool isTime = slice.isCpuTime();
    const Cost full = std::max<Cost>(isTime ? use.elapsed : std::ranges::max(use.costs), 1);
    const Cost all = std::max<Cost>(std::reduce(use.costs.begin(), use.costs.end()), 1);
    painter.setClipping(false);
    painter.setPen(palette.placeholderText().color());
    painter.drawText(
        QRect(column.left(), area.top() - metrics.height() - 3, column.width(), metrics.height()),
        Qt::AlignRight, isTime ? "Busy" : "Share");
    painter.setClipRect(column);
    painter.fillRect(column, palette.alternateBase());
    painter.setPen(palette.text().color());
    for (std::size_t row = 0; row < rows.size(); ++row) {
        const std::optional<DeviceId> device = rows[row].device;
        // The use may be of an earlier state of a live result than the rows.
        if (device ? indexOf(*device) >= use.busyTimes.size() : indexOf(rows[row].cpu) >= use.costs.size())
            continue;
        const Cost cost = device ? use.busyTimes[*device] : use.costs[rows[row].cpu];
        const double inset =
            rowHeight >= marginGap ? std::max(1.0, (rowHeight - 2 * metrics.height()) / 2) : 0;
        const QRectF band = bandOf(row, column.left(), column.width()).adjusted(0, inset, 0, -inset);
        painter.fillRect(QRectF(band.topLeft(),
                                QSizeF(band.width() * static_cast<double>(std::min(cost, full))
                                           / static_cast<double>(full),
                                       band.height())),
                         heatColor(palette, 0.5));
        if (rowHeight >= metrics.height())
            painter.drawText(band.adjusted(3, 0, 0, 0), Qt::AlignVCenter | Qt::TextDontClip,
                             toQt(isTime ? formatShare(std::min(cost, full), full)
                                         : formatShare(std::min(cost, all), all)));
    }
}

void HeatmapMargins::paintColumns(std::span<const std::string> names, std::span<const double> edges) const
{
    if (names.empty())
        return;
    const QFontMetrics metrics = painter.fontMetrics();
    const double width = edges[1] - edges[0];
    const auto step = static_cast<std::size_t>(std::ceil(8 * metrics.averageCharWidth() / width));
    painter.setClipRect(0, 0, area.right() + marginGap, area.top());
    // Names take turns on two lines, which gives each twice the room.
    for (std::size_t column = 0; column < names.size(); column += step) {
        const double left = std::max<double>(edges[column], area.left());
        if (edges[column + 1] <= area.left() || left >= area.right())
            continue;
        const int top = area.top() - 2 - metrics.height() * (column / step % 2 == 0 ? 2 : 1);
        const double room = std::min(2 * width * static_cast<double>(step) - marginGap, area.right() - left);
        painter.fillRect(QRectF(left, top + 2, 1, area.top() - top - 2), palette.mid());
        painter.setPen(palette.text().color());
        painter.drawText(QRectF(left + 3, top, room, metrics.height()), Qt::AlignVCenter,
                         fitName(names[column], metrics, static_cast<int>(room)));
    }
}

} // namespace calor
