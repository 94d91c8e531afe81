#include "model/base/Text.h"
#include "model/formats/TraceCategories.h"
#include "model/imports/BatchBuilder.h"
#include "model/imports/TraceEvents.h"
#include "model/query/Names.h"
#include "model/trace/LaneMaker.h"
#include "model/trace/Statistics.h"

#include <cmath>
#include <deque>
#include <set>

namespace calor {

namespace {

using TraceEvent = TraceEvents::Event;

bool isOneOf(std::string_view text, std::initializer_list<std::string_view> choices)
{
    return std::ranges::find(choices, text) != choices.end();
}

std::optional<OperationKind> kindOnDevice(const TraceEvent& event)
{
    // Older versions of PyTorch write the second of each.
    constexpr std::array<std::string_view, 3> older{"Kernel", "Memcpy", "Memset"};
    for (std::size_t kind = 0; event.phase == 'X' && event.value > 0 && kind < older.size(); ++kind) {
        if (isOneOf(event.category, {traceCategoryOfKind.at(kind), older.at(kind)}))
            return static_cast<OperationKind>(kind);
    }
    return std::nullopt;
}

/// Such spans repeat time that others hold, so they are shown and not counted.
bool isAside(const TraceEvent& event)
{
    return isOneOf(event.category,
                   {traceCategoryOfLanes, traceCategoryOfTotals, "cuda_sync", "gpu_user_annotation",
                    "cuda_profiler_range", "Trace"});
}

std::optional<OperationKind> kindOfHostCall(const TraceEvent& event)
{
    if (!isOneOf(event.category, {"cuda_runtime", "cuda_driver", "Runtime"}))
        return std::nullopt;
    const auto mentions = [&](std::string_view part) {
        return event.name.find(part) != std::string_view::npos;
    };
    if (mentions("Synchronize"))
        return OperationKind::Synchronisation;
    return mentions("Launch") || mentions("Memcpy") || mentions("Memset") ? OperationKind::Launch
                                                                          : OperationKind::Call;
}

/// Turns each beginning into a complete span, and its end into nothing. The events are in the order of time.
void pairEnds(TraceEvents& trace)
{
    using Key = std::tuple<std::uint32_t, std::string_view, std::string_view>;
    absl::flat_hash_map<Key, std::vector<TraceEvent*>> open;
    Nanoseconds last = -never;
    for (TraceEvent& event : trace.events) {
        last = std::max(last, event.time + event.duration);
        if (std::string_view("BEbeSF").find(event.phase) == std::string_view::npos)
            continue;
        const bool isOfThread = event.phase == 'B' || event.phase == 'E';
        std::vector<TraceEvent*>& begun =
            open[isOfThread ? Key(event.task, {}, {}) : Key(~0U, event.category, event.id)];
        if (event.phase == 'B' || event.phase == 'b' || event.phase == 'S') {
            event.phase = isOfThread ? 'X' : 'b';
            begun.push_back(&event);
        } else if (!begun.empty()) {
            begun.back()->duration = event.time - begun.back()->time;
            begun.pop_back();
            event.phase = 0;
        }
    }
    for (const auto& [key, begun] : open) {
        for (TraceEvent* event : begun)
            event->duration = last - event->time;
    }
}

/// Some programs write a span as it ends. Of two with the same times, the first is then the inner one.
bool putsInnerSpansFirst(const TraceEvents& trace)
{
    std::vector<const TraceEvent*> lastOfTask(trace.tasks.size());
    std::int64_t votes = 0;
    const auto holds = [](const TraceEvent& outer, const TraceEvent& inner) {
        return outer.time <= inner.time && outer.time + outer.duration >= inner.time + inner.duration ? 1 : 0;
    };
    for (const TraceEvent& event : trace.events) {
        if (const TraceEvent* last =
                event.phase == 'X' ? std::exchange(lastOfTask[event.task], &event) : nullptr)
            votes += holds(event, *last) - holds(*last, event);
    }
    return votes > 0;
}

/// By time, and the outer before the inner.
void sortForNesting(std::vector<TraceEvent>& events, bool hasInnerFirst)
{
    const auto keyOf = [](const TraceEvent& event) { return std::pair(event.time, -event.duration); };
    std::ranges::stable_sort(events, {}, keyOf);
    for (auto first = events.begin(), end = first; hasInnerFirst && first != events.end(); first = end) {
        end = std::find_if(first, events.end(),
                           [&](const TraceEvent& event) { return keyOf(event) != keyOf(*first); });
        if (first->duration > 0)
            std::reverse(first, end);
    }
}

class ChromeReader {
public:
    explicit ChromeReader(const ImportSource& source)
        : m_source(source)
        , m_trace(TraceEvents::parse(source))
        , m_threadOfTask(m_trace.tasks.size())
    {
    }

    Batch read()
    {
        std::vector<TraceEvent>& events = m_trace.events;
        const bool hasInnerFirst = putsInnerSpansFirst(m_trace);
        std::ranges::stable_sort(events, {}, &TraceEvent::time);
        pairEnds(m_trace);
        startAtZero();
        sortForNesting(events, hasInnerFirst);
        m_source.report(3, 4);

        m_builder.addMetric(spanTimeMetric, "ns");
        for (const TraceEvent& event : events) {
            if (event.phase == 'X' && !kindOnDevice(event) && !isAside(event))
                addToThread(event);
        }
        if (m_tables.threads.empty())
            m_builder.addThread(m_builder.addProcess(0, "all"), 0, "all");
        for (OfThread& thread : m_threads)
            advance(thread, never);
        m_source.report(7, 8);
        findFractionalCounters();
        std::ranges::for_each(events, [&](const TraceEvent& event) { addBesideThreads(event); });
        for (Process& process : m_tables.processes)
            process.rank = m_trace.rank;
        if (m_overlapping > 0)
            addNote(
                m_tables,
                formatCount(m_overlapping, "span outlasts", "spans outlast")
                    + " the one around it. The timeline shows all of it, but its cost ends with that one.");
        addStatistic(m_tables, statistic::traceEvents, m_trace.count);
        addStatistic(m_tables, statistic::skippedRecords, m_skipped + m_trace.withoutTime);
        return std::move(m_builder.batch);
    }

private:
    struct OfThread {
        ThreadId id{};
        LaneId lane{};
        std::vector<std::pair<Nanoseconds, StackId>> open; ///< With their ends.
        Nanoseconds chargedUntil = 0;
    };

    struct Launch {
        ThreadId thread{};
        StackId stack{};
        Nanoseconds time = 0;
    };

    /// A mark can be far earlier than all that was traced.
    void startAtZero()
    {
        constexpr Nanoseconds longest = Nanoseconds{1} << 56;
        std::vector<TraceEvent>& events = m_trace.events;
        auto first = std::ranges::find_if(events, [](const TraceEvent& event) {
            return event.phase == 'X' || event.phase == 'b' || event.phase == 'C';
        });
        const Nanoseconds origin =
            events.empty() ? 0 : (first != events.end() ? *first : events.front()).time;
        Run& run = m_tables.runs.front();
        setStartOfRun(run, m_trace.baseTime + origin);
        for (TraceEvent& event : events) {
            event.time = std::max<Nanoseconds>(event.time - origin, 0);
            if (event.time > longest || event.duration > longest)
                refuse("its events are more than two years apart, so they are not on one clock");
            run.end = std::max(*run.end, event.time + event.duration);
        }
    }

    OfThread& threadOf(std::uint32_t position)
    {
        std::optional<ThreadId>& id = m_threadOfTask[position];
        if (id)
            return m_threads[*id];
        const TraceEvents::Task& task = m_trace.tasks[position];
        const auto numberOf = [](std::string_view text) {
            return parseNumber<std::int32_t>(text).value_or(0);
        };
        const auto nameOr = [&](std::string_view name, std::string_view number, const char* otherwise) {
            if (!name.empty())
                return std::string(name);
            return numberOf(number) != 0 ? otherwise : fmt::format("{} {}", otherwise, number);
        };
        const auto [process, isNew] = m_processes.try_emplace(task.pid);
        if (isNew)
            process->second = m_builder.addProcess(
                numberOf(task.pid), nameOr(m_trace.processNames[task.pid], task.pid, "process"));
        id = m_builder.addThread(process->second, numberOf(task.tid), nameOr(task.name, task.tid, "thread"));
        const auto lane = idAt<LaneId>(m_tables.lanes.size());
        m_tables.lanes.push_back({.id = lane, .process = process->second, .thread = id, .name = "Spans"});
        return m_threads.emplace_back(OfThread{*id, lane});
    }

    /// Charges the time up to then to the spans that were innermost.
    void advance(OfThread& thread, Nanoseconds time)
    {
        for (; !thread.open.empty(); thread.open.pop_back()) {
            const auto [end, stack] = thread.open.back();
            if (const Nanoseconds until = std::min(end, time); until > thread.chargedUntil)
                m_builder.addSample({}, until, stack, thread.id,
                                    until - std::exchange(thread.chargedUntil, until));
            if (end > time)
                break;
        }
        thread.chargedUntil = time;
    }

    void addToThread(const TraceEvent& event)
    {
        OfThread& thread = threadOf(event.task);
        advance(thread, event.time);
        const auto [outerEnd, outer] =
            thread.open.empty() ? std::pair(never, StackId::Root) : thread.open.back();
        const FrameId frame = m_builder.frame(
            m_builder.module(event.category.empty() ? anyModuleName : event.category), event.name);
        const StackId stack =
            event.name == cutStackName && thread.open.empty() ? StackId::Cut : m_builder.child(outer, frame);
        // Rounding lets a span outlast the one around it by a microsecond or two.
        m_overlapping += event.time + event.duration - 2000 > outerEnd ? 1 : 0;
        thread.open.emplace_back(std::min(event.time + event.duration, outerEnd), stack);
        if (thread.open.size() > deepestImportedStack)
            refuse("more than {} spans lie inside one another", formatCount(deepestImportedStack));
        if (const auto kind = kindOfHostCall(event)) {
            m_builder.batch.hostCalls.push_back(
                {event.time, event.duration, thread.id, operationOf(*kind, event.name), stack});
            if (!event.id.empty())
                m_launches.try_emplace(event.id, Launch{thread.id, stack, event.time});
        } else {
            addSpan(thread.lane, event);
        }
    }

    void addSpan(LaneId lane, const TraceEvent& event)
    {
        const auto [name, isNew] = m_strings.try_emplace({event.name, event.detail});
        if (isNew)
            name->second = addString(
                m_tables, fmt::format("{}{}{}", event.name, event.detail.empty() ? "" : ": ", event.detail));
        m_builder.batch.spans.push_back({lane, event.time, event.duration, name->second});
    }

    /// A process without threads lends its lanes to the first that has some.
    LaneId laneOf(const TraceEvent& event, const std::string& name, const char* unit = "")
    {
        const auto process = m_processes.find(m_trace.tasks[event.task].pid);
        const Lane lane{.id = idAt<LaneId>(m_tables.lanes.size()),
                        .process = process != m_processes.end() ? process->second : ProcessId(),
                        .name = name,
                        .unit = unit};
        const auto [entry, isNew] = m_lanes.try_emplace({lane.process, name, lane.unit}, lane.id);
        if (isNew)
            m_tables.lanes.push_back(lane);
        return entry->second;
    }

    void addBesideThreads(const TraceEvent& event)
    {
        const std::string category(event.category.empty() ? "Asynchronous" : event.category);
        if (const auto kind = kindOnDevice(event))
            addOperation(event, *kind);
        else if (event.phase == 'X' && event.category == traceCategoryOfLanes)
            addSpan(laneOf(event, std::string(m_trace.tasks[event.task].name)), event);
        else if (event.phase == 'b' || (event.phase == 'X' && isAside(event)))
            addSpan(laneOf(event, category), event);
        else if (event.phase == 'i' || event.phase == 'I' || event.phase == 'R' || event.phase == 'n')
            addSpan(laneOf(event, "Marks"), event);
        else if (event.phase == 'C')
            addReading(event);
        else if (event.phase == 's' || event.phase == 't' || event.phase == 'f')
            addToFlow(event);
        else if (event.phase != 'X' && event.phase != 0)
            ++m_skipped;
    }

    /// Millionths of too large a number would overflow, and its fraction says little.
    void findFractionalCounters()
    {
        for (const TraceEvent& event : m_trace.events) {
            if (event.reading != std::round(event.reading))
                m_fractionalCounters.insert({event.name, event.id});
        }
        for (const TraceEvent& event : m_trace.events) {
            if (std::abs(event.reading) > 4e9)
                m_fractionalCounters.erase({event.name, event.id});
        }
    }

    /// It holds until the next.
    void addReading(const TraceEvent& event)
    {
        std::vector<Span>& spans = m_builder.batch.spans;
        const bool isFractional = m_fractionalCounters.contains({event.name, event.id});
        const LaneId lane = laneOf(
            event, event.id == "value" ? std::string(event.name) : fmt::format("{} {}", event.name, event.id),
            isFractional ? "millionths" : "count");
        if (const auto [last, isFirst] = m_lastReadings.try_emplace(lane, spans.size()); !isFirst) {
            Span& before = spans[std::exchange(last->second, spans.size())];
            before.duration = event.time - before.start;
        }
        spans.push_back({.lane = lane,
                         .start = event.time,
                         .duration = *m_tables.runs.front().end - event.time,
                         .value = std::llround(isFractional ? event.reading * 1e6 : event.reading)});
    }

    /// Launches get their arrows from their correlations.
    void addToFlow(const TraceEvent& event)
    {
        const std::optional<ThreadId> thread = m_threadOfTask[event.task];
        if (!thread || isOneOf(event.category, {traceCategoryOfLaunches, "async_cpu_to_gpu"}))
            return;
        const LaneId lane = m_threads[*thread].lane;
        auto& last = m_flows[{event.category, event.id}];
        if (last && event.phase != 's')
            m_builder.batch.arrows.push_back({last->first, last->second, lane, event.time});
        last = event.phase != 'f' ? std::optional(std::pair(lane, event.time)) : std::nullopt;
    }

    OperationId operationOf(OperationKind kind, std::string_view given)
    {
        const auto [entry, isNew] =
            m_operations.try_emplace({kind, given}, idAt<OperationId>(m_tables.operations.size()));
        if (!isNew)
            return entry->second;
        std::string& name = m_operationNames.emplace_back(given);
        if (kind == OperationKind::Copy || kind == OperationKind::Fill) {
            const std::string start = kind == OperationKind::Copy ? "memcpy" : "memset";
            name = start
                + (name.size() >= start.size() && name.substr(1).starts_with(start.substr(1))
                       ? name.substr(start.size())
                       : " " + name);
        }
        return m_tables.operations.emplace_back(Operation{entry->second, kind, name}).id;
    }

    void addOperation(const TraceEvent& event, OperationKind kind)
    {
        const TraceEvents::OnDevice& details = m_trace.onDevices[event.value - 1];
        const auto [device, isNewDevice] =
            m_devices.try_emplace(details.device, idAt<DeviceId>(m_tables.devices.size()));
        if (const std::string_view name = m_trace.deviceNames[details.device]; isNewDevice)
            m_tables.devices.push_back(
                {.id = device->second,
                 .name = name.empty() ? fmt::format("GPU {}", details.device) : std::string(name)});
        const Shape& given = details.shape;
        const auto [shape, isNewShape] =
            m_shapes.try_emplace({given.grid, given.block, given.registers, given.sharedMemory},
                                 idAt<ShapeId>(m_tables.shapes.size()));
        if (isNewShape)
            m_tables.shapes.emplace_back(given).id = shape->second;
        if (m_tables.metrics.size() == 1)
            m_builder.addMetric(deviceTimeMetric, "ns");

        const auto known = m_launches.find(event.id);
        const Launch launch = known != m_launches.end() ? known->second : Launch{.time = event.time};
        const OperationId operation = operationOf(kind, event.name);
        m_builder.batch.deviceOps.push_back(
            {event.time, event.duration, std::max<Nanoseconds>(event.time - launch.time, 0),
             std::max<std::int64_t>(details.bytes, 0), launch.thread, device->second,
             static_cast<std::uint32_t>(details.stream), operation, shape->second});
        const FrameId frame = m_builder.frame(m_builder.module("[device]", ModuleKind::Device),
                                              m_operationNames[indexOf(operation)]);
        m_builder.addSample(idAt<MetricId>(1), event.time + event.duration,
                            m_builder.child(launch.stack, frame), launch.thread, event.duration);
    }

    const ImportSource& m_source;
    TraceEvents m_trace;
    BatchBuilder m_builder{Method::ChromeTrace};
    Tables& m_tables = m_builder.batch.tables;
    std::vector<std::optional<ThreadId>> m_threadOfTask;
    IdVector<ThreadId, OfThread> m_threads;
    absl::flat_hash_map<std::string_view, ProcessId> m_processes;
    absl::flat_hash_map<std::pair<std::string_view, std::string_view>, StringId> m_strings;
    absl::flat_hash_map<std::tuple<ProcessId, std::string, std::string>, LaneId> m_lanes;
    absl::flat_hash_map<LaneId, std::size_t> m_lastReadings;
    std::set<std::pair<std::string_view, std::string_view>> m_fractionalCounters;
    absl::flat_hash_map<std::pair<std::string_view, std::string_view>,
                        std::optional<std::pair<LaneId, Nanoseconds>>>
        m_flows;
    absl::flat_hash_map<std::string_view, Launch> m_launches;
    absl::flat_hash_map<std::pair<OperationKind, std::string_view>, OperationId> m_operations;
    std::deque<std::string> m_operationNames; ///< They stay where they are, for the builder.
    absl::flat_hash_map<std::int64_t, DeviceId> m_devices;
    absl::flat_hash_map<std::tuple<std::string, std::string, std::int32_t, std::int32_t>, ShapeId> m_shapes;
    std::int64_t m_skipped = 0;
    std::int64_t m_overlapping = 0;
};

} // namespace

Batch importChromeTrace(const ImportSource& source)
{
    return ChromeReader(source).read();
}

} // namespace calor
