#include "views/timeline/TimelineScene.h"

#include "model/base/Text.h"
#include "model/query/DeviceOps.h"
#include "model/query/Names.h"
#include "model/query/SelectionParts.h"
#include "model/query/Waits.h"
#include "model/trace/CallLanes.h"
#include "views/common/Strings.h"
#include "views/common/Tips.h"

#include <numeric>

namespace calor {
namespace {

QString stackTip(const Slice& slice, const std::vector<std::pair<NodeId, Cost>>& paths)
{
    constexpr std::size_t mostFrames = 16;
    constexpr std::size_t longestName = 70;
    if (paths.empty())
        return slice.selection.metric == slice.profile->waitMetric ? "Not waiting" : "Not running";
    const Cost all = std::accumulate(paths.begin(), paths.end(), Cost{0},
                                     [](Cost sum, const auto& path) { return sum + path.second; });
    QString tip = paths.size() == 1
        ? ""
        : toHtml(fmt::format("The commonest stack here ({}):", formatShare(paths.front().second, all)))
            + "<br>";
    std::vector<NodeId> path = slice.tree->pathTo(paths.front().first);
    std::ranges::reverse(path);
    for (const NodeId node : std::span(path).first(std::min(path.size(), mostFrames))) {
        const QString name = toHtml(shortenName(nameOf(*slice.profile, slice.functionOf(node)), longestName));
        tip += node == path.front() ? "<b>" + name + "</b>" : "<br>" + name;
    }
    return path.size() > mostFrames ? tip + QString("<br>and %1 more callers").arg(path.size() - mostFrames)
                                    : tip;
}

/// Where a thread mostly waited, that is what there is to tell, whatever the metric.
QString samplesTip(const TimelineScene& scene, const LaneRow& row, QPoint position)
{
    const Slice& slice = *scene.exploration.slice();
    const auto paths = scene.pathsAt(position, slice.selection.metric);
    const std::optional<MetricId> waitMetric = slice.profile->waitMetric;
    if (!waitMetric || row.place.kind != Place::Kind::Thread
        || (!paths.empty() && slice.selection.metric != waitMetric))
        return stackTip(slice, paths);
    const auto waits = scene.pathsAt(position, *waitMetric);
    if (waits.empty())
        return stackTip(slice, paths);
    const auto leaf = slice.functionOf(waits.front().first);
    return (leaf && marksPreemption(*slice.profile, *leaf) ? "Ready to run, and without a CPU<br>"
                                                           : "Blocked<br>")
        + stackTip(slice, waits);
}

QString spanTip(const Profile& profile, const Lane& lane, const SpanPiece& piece)
{
    if (!lane.unit.empty())
        return toHtml(fmt::format("{}: {}", lane.name, formatCost(piece.highest, lane.unit)));
    if (piece.count > 1)
        return QString("%1 spans; zoom in to tell them apart").arg(piece.count);
    if (lane.device && static_cast<std::size_t>(piece.first->value) < profile.deviceOps.size())
        return plainTip(describe(profile, profile.deviceOps[piece.first->value]));
    if (lane.name == mpiLaneName && static_cast<std::size_t>(piece.first->value) < profile.mpiCalls.size())
        return plainTip(describe(profile, profile.mpiCalls[piece.first->value]));
    return toHtml(fmt::format("{}: {}", profile.strings[piece.first->name].text,
                              formatDuration(piece.time.length())))
        + (lane.holdsRegions && !profile.isCounted() ? "<br>Double-click to see only this region" : "");
}

QString gapTip(const Profile& profile, const LaneRow& row, TimeRange time)
{
    for (const Gap& gap : profile.gaps) {
        if (gap.start > time.end || gap.end < time.start)
            continue;
        if (gap.kind == GapKind::Paused)
            return "<b>" + toHtml("Paused during " + nameOf(TimeRange{gap.start, gap.end})) + "</b><br>";
        if (row.place.kind == Place::Kind::Cpu && row.place.id != indexOf(gap.cpu))
            continue;
        const std::string what = gap.kind == GapKind::Lost
            ? formatCount(gap.samples, "sample was", "samples were") + " lost"
            : "The kernel held sampling back";
        return "<b>"
            + toHtml(fmt::format("{} on CPU {} during {}", what, profile.cpus[gap.cpu].number,
                                 nameOf(TimeRange{gap.start, gap.end})))
            + "</b><br>";
    }
    return {};
}

QString headerTip(const TimelineScene& scene, const LaneRow& row)
{
    std::string text = row.name;
    if (const Profile& profile = scene.exploration.profile();
        row.kind == LaneRow::Kind::Spans && profile.lanes[row.lane].device)
        text = titleOf(profile, profile.devices[*profile.lanes[row.lane].device]);
    if (row.kind == LaneRow::Kind::Samples) {
        const LaneContent& content = *scene.list.content();
        if (row.place.kind == Place::Kind::Thread || row.place.kind == Place::Kind::Process) {
            const Cost cost = row.place.kind == Place::Kind::Thread ? content.threadCosts[row.place.id]
                                                                    : content.processCosts[row.place.id];
            text += ": " + costWithShare(*content.whole, cost).toStdString() + " of the whole run";
        }
        text += "\nClick to select it; Ctrl+click adds it";
        if (row.place.kind == Place::Kind::Thread)
            text += "\nThe arrow opens its stacks over time";
    }
    return plainTip(text);
}

} // namespace

const LaneRow* TimelineScene::rowAt(int y) const
{
    const int position = y - lanes.area.top() + scrolled;
    const auto rows = list.rowsBetween(position, position);
    return y < lanes.area.top() || rows.empty() ? nullptr : rows.data();
}

std::vector<SpanPiece> TimelineScene::piecesOf(const LaneRow& row, TimeRange range) const
{
    const double pixels = row.kind == LaneRow::Kind::Counter ? 1 : finestSpan;
    return list.content()->spans.piecesOf(row.lane, range, std::llround(pixels * lanes.timePerPixel()));
}

const FlameBox* TimelineScene::boxAt(QPoint position) const
{
    const LaneRow* row = rowAt(position.y());
    const auto& charts = pictures.lanes().charts;
    const auto chart =
        row != nullptr && row->kind == LaneRow::Kind::Chart ? charts.find(row->place) : charts.end();
    if (chart == charts.end() || position.x() < lanes.area.left())
        return nullptr;
    const Nanoseconds time = lanes.timeAt(position.x());
    const auto depth = static_cast<std::uint32_t>((position.y() - topOf(*row)) / list.levelHeight());
    const auto box = std::ranges::find_if(chart->second.boxes, [&](const FlameBox& candidate) {
        return candidate.depth == depth && candidate.start <= time && time < candidate.end;
    });
    return box == chart->second.boxes.end() ? nullptr : &*box;
}

std::vector<std::pair<NodeId, Cost>> TimelineScene::pathsAt(QPoint position, MetricId metric) const
{
    const LaneRow* row = rowAt(position.y());
    if (row == nullptr || row->kind != LaneRow::Kind::Samples || position.x() < lanes.area.left())
        return {};
    const Slice& slice = *exploration.slice();
    Selection where = selecting({.metric = metric}, *slice.profile, std::span(&row->place, 1));
    // A sample stands for the period before it.
    const Nanoseconds start = lanes.timeAt(position.x());
    where.time = {
        start,
        std::max(lanes.timeAt(position.x() + 1), start + periodOf(*slice.profile, where.metric) * 11 / 10)};
    return calor::pathsAt(slice, where);
}

std::optional<FunctionId> TimelineScene::functionAt(QPoint position) const
{
    if (const FlameBox* box = boxAt(position))
        return pictures.lanes().slice->functionOf(box->node);
    if (const auto piece = pieceAt(position); piece && piece->count == 1
        && exploration.profile().lanes[piece->first->lane].device
        && static_cast<std::size_t>(piece->first->value) < exploration.profile().deviceOps.size())
        return functionsOfOperations(
            exploration.profile())[exploration.profile().deviceOps[piece->first->value].operation];
    const auto paths = pathsAt(position, exploration.slice()->selection.metric);
    return paths.empty() ? std::nullopt : exploration.slice()->functionOf(paths.front().first);
}

std::optional<SpanPiece> TimelineScene::pieceAt(QPoint position) const
{
    const LaneRow* row = rowAt(position.y());
    if (row == nullptr || row->kind == LaneRow::Kind::Samples || row->kind == LaneRow::Kind::Chart
        || position.x() < lanes.area.left())
        return std::nullopt;
    const auto level = static_cast<std::uint32_t>(
        row->kind == LaneRow::Kind::Spans ? (position.y() - topOf(*row)) / list.levelHeight() : 0);
    const std::vector<SpanPiece> pieces =
        piecesOf(*row, {lanes.timeAt(position.x() - 1), lanes.timeAt(position.x() + 1)});
    const auto piece = std::ranges::find(pieces, level, &SpanPiece::level);
    return piece != pieces.end() ? std::optional(*piece) : std::nullopt;
}

QString TimelineScene::tipAt(QPoint position) const
{
    if (overview.area.contains(position))
        return "The whole run. Drag to select a time, or to move the view when zoomed in.";
    const LaneRow* row = rowAt(position.y());
    if (row == nullptr)
        return {};
    if (position.x() < lanes.area.left())
        return headerTip(*this, *row);
    if (const FlameBox* box = boxAt(position)) {
        const Slice& slice = *pictures.lanes().slice;
        return functionTip(slice, slice.functionOf(box->node), {}, {})
            + toHtml(fmt::format("{} ({})", nameOf(TimeRange{box->start, box->end}),
                                 formatDuration(box->end - box->start)));
    }
    const TimeRange time{lanes.timeAt(position.x() - 1), lanes.timeAt(position.x() + 1)};
    QString tip;
    if (row->kind == LaneRow::Kind::Samples) {
        tip = gapTip(exploration.profile(), *row, time) + samplesTip(*this, *row, position);
    } else if (const std::optional<SpanPiece> piece = pieceAt(position)) {
        tip = spanTip(exploration.profile(), exploration.profile().lanes[row->lane], *piece);
    }
    return tip.isEmpty() ? tip : "<p style='white-space:pre'>" + tip + "</p>";
}

} // namespace calor
