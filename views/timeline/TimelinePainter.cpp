#include "views/timeline/TimelinePainter.h"

#include "model/base/Text.h"
#include "model/query/SampleFilter.h"
#include "views/common/FlameBoxes.h"
#include "views/common/Strings.h"
#include "views/common/Theme.h"

#include <QPainter>
#include <QPalette>

namespace calor {
namespace {

QColor withAlpha(QColor color, float alpha)
{
    color.setAlphaF(alpha);
    return color;
}

class TimelinePainter {
public:
    TimelinePainter(QPainter& painter, const QPalette& palette, const TimelineScene& scene)
        : m_painter(painter)
        , m_palette(palette)
        , m_scene(scene)
        , m_profile(scene.exploration.profile())
        , m_area(scene.lanes.area)
    {
    }

    void paint()
    {
        paintOverview();
        m_painter.setClipRect(m_area);
        if (m_scene.list.isByCore())
            groupGapsInSight();
        for (const LaneRow& row : m_scene.rowsInSight())
            paintLane(row);
        paintArrows();
        if (!m_scene.list.isByCore())
            paintGaps(m_scene.lanes, m_area.top(), std::min(m_area.height(), m_scene.list.height()),
                      m_profile.gaps);
        paintSelection(m_scene.lanes);
        if (m_scene.list.isFiltered() && m_scene.list.rows().empty()) {
            m_painter.setPen(m_palette.placeholderText().color());
            m_painter.drawText(m_area, Qt::AlignCenter, "No lane matches the filter.");
        }

        m_painter.setClipRect(0, m_area.top(), m_area.right() + 1, m_area.height());
        const SampleFilter filter(m_profile, m_scene.exploration.selection());
        for (const LaneRow& row : m_scene.rowsInSight())
            paintHeader(row, filter);
    }

private:
    void paintOverview()
    {
        const TimeScale& scale = m_scene.overview;
        m_painter.setPen(m_palette.placeholderText().color());
        m_painter.drawText(QRect(0, scale.area.top(), scale.area.left() - 8, scale.area.height()),
                           Qt::AlignRight | Qt::AlignVCenter, "Whole run");
        m_painter.setClipRect(scale.area);
        m_painter.fillRect(scale.area, m_palette.alternateBase());
        paintImage(m_scene.pictures.overview(), &LanePictures::Drawn::images, Place(), scale,
                   scale.area.top(), scale.area.height());
        paintGaps(scale, scale.area.top(), scale.area.height(), m_profile.gaps);
        paintSelection(scale);
        if (m_scene.lanes.range != scale.range) {
            m_painter.setPen(QPen(m_palette.text(), 2));
            m_painter.drawRect(
                scale.rectOf(m_scene.lanes.range, scale.area.top() + 1, scale.area.height() - 2));
        }
    }

    void paintImage(const LanePictures::Drawn& drawn, std::map<Place, QImage> LanePictures::Drawn::* kind,
                    const Place& place, const TimeScale& scale, double top, double height)
    {
        const auto image = (drawn.*kind).find(place);
        const TimeRange shown{std::max(scale.range.start, drawn.bins.start),
                              std::min(scale.range.end, drawn.bins.range().end)};
        if (image == (drawn.*kind).end() || shown.length() <= 0)
            return;
        const auto binOf = [&](Nanoseconds time) {
            return static_cast<double>(time - drawn.bins.start) / static_cast<double>(drawn.bins.width);
        };
        m_painter.drawImage(
            scale.rectOf(shown, top, height), image->second,
            QRectF(QPointF(binOf(shown.start), 0), QPointF(binOf(shown.end), image->second.height())));
    }

    void paintLane(const LaneRow& row)
    {
        const int top = m_scene.topOf(row);
        switch (row.kind) {
        case LaneRow::Kind::Samples:
            paintSamples(row, top);
            break;
        case LaneRow::Kind::Chart:
            paintChart(row, top);
            break;
        case LaneRow::Kind::Spans:
            paintSpans(row, top);
            break;
        case LaneRow::Kind::Counter:
            paintCounter(row, top);
        }
    }

    void paintSamples(const LaneRow& row, int top)
    {
        const LanePictures::Drawn& drawn = m_scene.pictures.lanes();
        const int strip = row.place.kind == Place::Kind::Thread && m_profile.waitMetric ? row.height / 6 : 0;
        const int height = row.height - 3 - strip;
        m_painter.fillRect(m_scene.lanes.rectOf(lifeOf(row.place), top + 2, row.height - 3),
                           withAlpha(m_palette.text().color(), 0.05F));
        paintImage(drawn, &LanePictures::Drawn::images, row.place, m_scene.lanes, top + 2, height);
        paintImage(drawn, &LanePictures::Drawn::states, row.place, m_scene.lanes, top + 2 + height, strip);
        if (row.place.kind == Place::Kind::Cpu) {
            paintGaps(m_scene.lanes, top, row.height, m_pauses);
            paintGaps(m_scene.lanes, top, row.height, m_gapsOfCpu[idAt<CpuId>(row.place.id)]);
        }
    }

    [[nodiscard]] TimeRange lifeOf(const Place& place) const
    {
        const auto of = [&](const auto& task) {
            return TimeRange{task.start, task.end.value_or(m_profile.duration)};
        };
        if (place.kind == Place::Kind::Thread)
            return of(m_profile.threads[place.id]);
        return place.kind == Place::Kind::Process ? of(m_profile.processes[place.id])
                                                  : m_scene.overview.range;
    }

    void paintChart(const LaneRow& row, int top)
    {
        const LanePictures::Drawn& drawn = m_scene.pictures.lanes();
        const auto chart = drawn.charts.find(row.place);
        if (chart == drawn.charts.end())
            return;
        const int level = m_scene.list.levelHeight();
        const FlameBoxPainter boxes(m_painter, m_palette, m_scene.exploration, *drawn.slice);
        for (const FlameBox& box : chart->second.boxes) {
            const QRectF area =
                m_scene.lanes.rectOf({box.start, box.end}, top + static_cast<int>(box.depth) * level, level);
            if (area.intersects(m_area))
                boxes.paint(area, box.node);
        }
        for (const Nanoseconds time : chart->second.sampleTimes)
            m_painter.fillRect(m_scene.lanes.rectOf({time, time}, top - 4, 7), m_palette.text());
    }

    void paintSpans(const LaneRow& row, int top)
    {
        constexpr int narrowestLabelled = 28;
        const int level = m_scene.list.levelHeight();
        m_painter.setPen(m_palette.text().color());
        for (const SpanPiece& piece : m_scene.piecesOf(row, m_scene.lanes.range)) {
            const auto slot = static_cast<std::uint8_t>(
                piece.count > 1 ? ModuleColors::slotCount
                                : indexOf(piece.first->name) % ModuleColors::freeSlots + 1);
            const QRectF area =
                m_scene.lanes.rectOf(piece.time, top + 2 + static_cast<int>(piece.level) * level, level - 1);
            m_painter.fillRect(area.adjusted(0, 0, area.width() > 4 ? -1 : 0, 0),
                               blend(m_palette.base().color(), ModuleColors::ofSlot(slot), 0.6));
            if (area.width() >= narrowestLabelled)
                m_painter.drawText(area.adjusted(3, 0, 0, 0), Qt::AlignVCenter,
                                   fitName(m_profile.strings[piece.first->name].text, m_painter.fontMetrics(),
                                           static_cast<int>(area.width()) - 6));
        }
    }

    void paintCounter(const LaneRow& row, int top)
    {
        const auto highest = static_cast<double>(
            std::max<std::int64_t>(m_scene.list.content()->spans.highestValue(row.lane), 1));
        const QColor color = blend(m_palette.base().color(), m_palette.link().color(), 0.45);
        for (const SpanPiece& piece : m_scene.piecesOf(row, m_scene.lanes.range)) {
            const double height = std::ceil((row.height - 3) * static_cast<double>(piece.highest) / highest);
            m_painter.fillRect(m_scene.lanes.rectOf(piece.time, top + row.height - 1 - height, height),
                               color);
        }
    }

    void paintArrows()
    {
        constexpr double pixelsApart = 16;
        constexpr double headLength = 6;
        const auto pointOf = [&](const LaneRow& row, Nanoseconds time) {
            return QPointF(m_scene.lanes.xOf(time),
                           m_scene.topOf(row) + row.height - m_scene.list.levelHeight() / 2.0);
        };
        QList<QLineF> lines;
        for (const LaneRow& row : m_scene.rowsInSight()) {
            if (row.kind != LaneRow::Kind::Spans)
                continue;
            for (const Arrow& arrow : m_scene.list.content()->spans.arrowsFrom(
                     row.lane, m_scene.lanes.range,
                     std::llround(pixelsApart * m_scene.lanes.timePerPixel()))) {
                const LaneRow* target = m_scene.list.rowOf(arrow.toLane);
                if (target == nullptr)
                    continue;
                const QLineF back(pointOf(*target, arrow.toTime), pointOf(row, arrow.fromTime));
                lines << back;
                for (const double turn : {-25.0, 25.0})
                    lines << QLineF::fromPolar(headLength, back.angle() + turn).translated(back.p1());
            }
        }
        m_painter.setPen(QPen(m_palette.placeholderText(), 0));
        m_painter.drawLines(lines);
    }

    void groupGapsInSight()
    {
        for (const Gap& gap : m_profile.gaps) {
            if (gap.end >= m_scene.lanes.range.start && gap.start <= m_scene.lanes.range.end)
                (gap.kind == GapKind::Paused ? m_pauses : m_gapsOfCpu[gap.cpu]).push_back(gap);
        }
    }

    void paintGaps(const TimeScale& scale, double top, double height, std::span<const Gap> gaps)
    {
        QRectF last;
        for (const Gap& gap : gaps) {
            const QRectF area = scale.rectOf({gap.start, gap.end}, top, height);
            if (area.isEmpty() || last.adjusted(-1, 0, 1, 0).contains(area))
                continue;
            last = area;
            if (gap.kind == GapKind::Paused) {
                m_painter.fillRect(area, pauseBrush(m_palette));
                continue;
            }
            const QColor color = gap.kind == GapKind::Lost ? alarmColor(m_palette) : m_palette.text().color();
            m_painter.fillRect(
                area, QBrush(color, gap.kind == GapKind::Lost ? Qt::BDiagPattern : Qt::Dense6Pattern));
            m_painter.fillRect(QRectF(area.left(), top, std::max(area.width(), 2.0), 3), color);
        }
    }

    void paintSelection(const TimeScale& scale)
    {
        if (!m_scene.selected)
            return;
        const auto [start, end] = *m_scene.selected;
        const auto band = [&](TimeRange time) {
            return scale.rectOf(time, scale.area.top(), scale.area.height());
        };
        for (const TimeRange outside : {TimeRange{0, start}, TimeRange{end, m_scene.overview.range.end}})
            m_painter.fillRect(band(outside), withAlpha(m_palette.base().color(), 0.65F));
        for (const Nanoseconds edge : {start, end})
            m_painter.fillRect(band({edge, edge}).adjusted(-0.5, 0, 0.5, 0), m_palette.link());
    }

    [[nodiscard]] bool isSelected(const LaneRow& row, const SampleFilter& filter) const
    {
        const Selection& selection = m_scene.exploration.selection();
        const auto allows = [&](ThreadId thread) { return filter.allows(thread); };
        if (row.place.kind == Place::Kind::Cpu)
            return !selection.cpus.empty() && filter.allows(idAt<CpuId>(row.place.id));
        if (row.place.kind == Place::Kind::Host)
            return std::ranges::count(selection.hosts, idAt<HostId>(row.place.id)) > 0;
        if (selection.threads.empty() && selection.ranks.empty())
            return false;
        return row.place.kind == Place::Kind::Thread
            ? allows(idAt<ThreadId>(row.place.id))
            : std::ranges::all_of(m_scene.list.content()->threadsOfProcess[row.place.id], allows);
    }

    void paintHeader(const LaneRow& row, const SampleFilter& filter)
    {
        const QRect cell(0, m_scene.topOf(row), m_area.left() - 1, row.height);
        const bool hasSamples = row.kind == LaneRow::Kind::Samples;
        if (hasSamples && isSelected(row, filter))
            m_painter.fillRect(cell, m_palette.highlight());
        m_painter.setPen(hasSamples ? m_palette.text().color() : m_palette.placeholderText().color());
        if (&row == m_scene.cursor)
            m_painter.drawRect(cell.adjusted(0, 0, -1, -1));
        const int left = m_scene.nameLeftOf(row);
        const QRect line(left, cell.top(), cell.width() - left - 4,
                         std::min(row.height, m_scene.list.levelHeight() + 7));
        if (row.isOpen)
            m_painter.drawText(QRect(0, line.top(), left - 4, line.height()),
                               Qt::AlignRight | Qt::AlignVCenter, *row.isOpen ? "▾" : "▸");
        std::string name = row.name;
        if (row.kind == LaneRow::Kind::Counter)
            name += ", peak "
                + formatCost(m_scene.list.content()->spans.highestValue(row.lane),
                             m_profile.lanes[row.lane].unit);
        m_painter.drawText(line, Qt::AlignVCenter | Qt::TextSingleLine,
                           fitName(name, m_painter.fontMetrics(), line.width()));
    }

    QPainter& m_painter;
    const QPalette& m_palette;
    const TimelineScene& m_scene;
    const Profile& m_profile;
    QRect m_area;
    std::vector<Gap> m_pauses;
    std::map<CpuId, std::vector<Gap>> m_gapsOfCpu;
};

} // namespace

void paintTimeline(QPainter& painter, const QPalette& palette, const TimelineScene& scene)
{
    TimelinePainter(painter, palette, scene).paint();
}

} // namespace calor
