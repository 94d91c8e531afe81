#include "views/timeline/LaneList.h"

#include "model/query/DeviceOps.h"
#include "model/query/Names.h"
#include "model/query/SelectionParts.h"
#include "model/trace/CallLanes.h"
#include "model/trace/DeviceLanes.h"
#include "views/common/Strings.h"

namespace calor {
namespace {

template <class Row, class Id>
void sortTasks(std::vector<Id>& ids, const Table<Row>& rows, const IdVector<Id, Cost>& costs,
               LaneList::Order order)
{
    if (order == LaneList::Order::Busiest)
        std::ranges::stable_sort(ids, std::greater(), [&](Id id) { return costs[id]; });
    else if (order == LaneList::Order::Name)
        std::ranges::stable_sort(ids, {}, [&](Id id) -> const std::string& { return rows[id].name; });
}

std::string titleOf(const Lane& lane)
{
    return lane.device ? labelOf(*lane.device) + " · " + lane.name : lane.name;
}

} // namespace

LaneContent::LaneContent(const SharedSlice& all)
    : whole(all)
    , profile(all->profile)
    , spans(profile)
    , threadCosts(profile->threads.size())
    , processCosts(profile->processes.size())
    , threadsOfProcess(processCosts.size())
    , lanesOfProcess(processCosts.size())
    , callsDevices(threadCosts.size())
{
    IdVector<ThreadId, char> isShown(threadCosts.size());
    for (const Lane& lane : profile->lanes) {
        lanesOfProcess[lane.process].push_back(lane.id);
        if (lane.thread)
            isShown[*lane.thread] = 1;
        if (lane.thread && lane.name == hostCallLaneName)
            callsDevices[*lane.thread] = 1;
    }
    for (const Metric& metric : profile->metrics) {
        if (metric.id == whole->selection.metric)
            continue;
        for (const ThreadId thread : profile->samples[metric.id].threads)
            isShown[thread] = 1;
    }
    for (const CostRow& row : breakDown(*whole, Key::Thread))
        threadCosts[row.id] = row.self;
    for (const Thread& thread : profile->threads) {
        processCosts[thread.process] += threadCosts[thread.id];
        if (threadCosts[thread.id] > 0 || isShown[thread.id] != 0)
            threadsOfProcess[thread.process].push_back(thread.id);
    }
}

void LaneList::setContent(std::shared_ptr<const LaneContent> content)
{
    m_content = std::move(content);
    rebuild();
}

void LaneList::arrange(Arrangement arrangement)
{
    m_arrangement = std::move(arrangement);
    rebuild();
}

void LaneList::setOpen(const Place& place, bool isOpen)
{
    m_open[place] = isOpen;
    rebuild();
}

void LaneList::setAllOpen(bool isOpen)
{
    m_open.clear();
    m_allOpen = isOpen;
    rebuild();
}

void LaneList::fitChart(const Place& thread, std::uint32_t depth)
{
    if (std::uint32_t& known = m_chartDepths[thread]; depth > known) {
        known = depth;
        rebuild();
    }
}

std::span<const LaneRow> LaneList::rowsBetween(int top, int bottom) const
{
    const auto first =
        std::ranges::upper_bound(m_rows, top, {}, [](const LaneRow& row) { return row.top + row.height; });
    return {first, std::ranges::upper_bound(first, m_rows.end(), bottom, {}, &LaneRow::top)};
}

const LaneRow* LaneList::rowOf(LaneId lane) const
{
    const auto found = m_rowOfLane.find(lane);
    return found == m_rowOfLane.end() ? nullptr : &m_rows[found->second];
}

void LaneList::rebuild()
{
    m_rows.clear();
    m_rowOfLane.clear();
    if (!m_content)
        return;
    const Table<Host>& hosts = m_content->profile->hosts;
    const int indent = hosts.size() > 1 ? 1 : 0;
    for (const Host& host : hosts) {
        if (indent > 0 && !addSamples({Place::Kind::Host, indexOf(host.id)}, host.name, 0, true))
            continue;
        if (isByCore())
            addCores(host.id, indent);
        else
            addProcesses(host.id, indent);
    }
}

void LaneList::addCores(HostId host, int indent)
{
    for (const Cpu& cpu : m_content->profile->cpus) {
        if (const std::string name = fmt::format("CPU {}", cpu.number); cpu.host == host && matches(name))
            addSamples({Place::Kind::Cpu, indexOf(cpu.id)}, name, indent, std::nullopt);
    }
}

void LaneList::addProcesses(HostId host, int indent)
{
    const Profile& profile = *m_content->profile;
    const auto isDevice = [&](LaneId lane) { return profile.lanes[lane].device.has_value(); };
    std::vector<ProcessId> ids;
    for (const Process& process : profile.processes) {
        if (process.host == host
            && (!m_content->threadsOfProcess[process.id].empty()
                || std::ranges::any_of(m_content->lanesOfProcess[process.id], isDevice)))
            ids.push_back(process.id);
    }
    // The overview already shows the sum of a process that is alone.
    if (ids.size() == 1 && (profile.hosts.size() == 1 || !profile.processes[ids.front()].rank)) {
        addInside(profile.processes[ids.front()], indent, true);
        return;
    }
    std::ranges::stable_sort(ids, {}, [&](ProcessId id) {
        return profile.processes[id].rank.value_or(std::numeric_limits<std::int32_t>::max());
    });
    sortTasks(ids, profile.processes, m_content->processCosts, m_arrangement.order);
    const auto threadMatches = [&](ThreadId thread) {
        return matches(nameOf(profile, Key::Thread, indexOf(thread)));
    };
    for (const ProcessId id : ids) {
        const std::string name = titleOf(profile, profile.processes[id]);
        const bool byThread = !matches(name);
        if (byThread && std::ranges::none_of(m_content->threadsOfProcess[id], threadMatches))
            continue;
        if (addSamples({Place::Kind::Process, indexOf(id)}, name, indent, byThread))
            addInside(profile.processes[id], indent + 1, byThread);
        else
            addTracedLanes(id, indent + 1);
    }
}

/// They stay in sight while a process is folded, so that its messages and launches do.
void LaneList::addTracedLanes(ProcessId process, int indent)
{
    const Profile& profile = *m_content->profile;
    for (const LaneId id : m_content->lanesOfProcess[process]) {
        if (const Lane& lane = profile.lanes[id]; lane.device
            || (lane.name == mpiLaneName && !profile.mpiCalls.empty())
            || (lane.name == hostCallLaneName && !profile.hostCalls.empty()))
            addLane(lane, indent);
    }
}

void LaneList::addInside(const Process& process, int indent, bool isFiltered)
{
    const Profile& profile = *m_content->profile;
    const auto addLanesOf = [&](std::optional<ThreadId> thread, int laneIndent, bool ofDevices = false) {
        for (const LaneId id : m_content->lanesOfProcess[process.id]) {
            if (const Lane& lane = profile.lanes[id]; lane.thread == thread
                && lane.device.has_value() == ofDevices && (thread || !isFiltered || matches(titleOf(lane))))
                addLane(lane, laneIndent);
        }
    };
    std::vector<ThreadId> threads = m_content->threadsOfProcess[process.id];
    sortTasks(threads, profile.threads, m_content->threadCosts, m_arrangement.order);
    // Those that launch come right below the streams, to keep the arrows short.
    addLanesOf(std::nullopt, indent, true);
    std::ranges::stable_partition(threads,
                                  [&](ThreadId thread) { return m_content->callsDevices[thread] != 0; });
    // Below many threads nobody would find the process's own lanes.
    constexpr std::size_t fewThreads = 8;
    if (threads.size() > fewThreads)
        addLanesOf(std::nullopt, indent);
    for (const ThreadId thread : threads) {
        const Place place{Place::Kind::Thread, indexOf(thread)};
        const std::string name = nameOf(profile, Key::Thread, place.id);
        if (isFiltered && !matches(name))
            continue;
        const bool isOpen = addSamples(place, name, indent, false);
        addLanesOf(thread, indent + 1);
        if (isOpen)
            add({.kind = LaneRow::Kind::Chart,
                 .place = place,
                 .name = "Stacks",
                 .indent = indent + 1,
                 .height = static_cast<int>(std::max(m_chartDepths[place], 1U)) * levelHeight()
                     + levelHeight() / 2});
    }
    if (threads.size() <= fewThreads)
        addLanesOf(std::nullopt, indent);
}

void LaneList::addLane(const Lane& lane, int indent)
{
    const int levels = std::max(static_cast<int>(m_content->spans.levelCount(lane.id)), 1);
    m_rowOfLane[lane.id] = m_rows.size();
    add({.kind = lane.unit.empty() ? LaneRow::Kind::Spans : LaneRow::Kind::Counter,
         .place = lane.thread ? Place{Place::Kind::Thread, indexOf(*lane.thread)}
                              : Place{Place::Kind::Process, indexOf(lane.process)},
         .lane = lane.id,
         .name =
             titleOf(lane) + (levels == SpanIndex::mostLevels ? fmt::format(" (top {} levels)", levels) : ""),
         .indent = indent,
         .height = levels * levelHeight() + 3});
}

bool LaneList::addSamples(Place place, std::string name, int indent, std::optional<bool> opensByDefault)
{
    std::optional<bool> isOpen = opensByDefault;
    if (const auto chosen = m_open.find(place); chosen != m_open.end())
        isOpen = chosen->second;
    else if (isOpen && m_allOpen && place.kind != Place::Kind::Thread)
        isOpen = m_allOpen;
    add({.place = place,
         .name = std::move(name),
         .indent = indent,
         .isOpen = isOpen,
         .height = m_textHeight + 9});
    return isOpen.value_or(false);
}

void LaneList::add(LaneRow row)
{
    row.top = height();
    m_rows.push_back(std::move(row));
}

bool LaneList::matches(const std::string& name) const
{
    return m_arrangement.filter.isEmpty() || toQt(name).contains(m_arrangement.filter, Qt::CaseInsensitive);
}

} // namespace calor
