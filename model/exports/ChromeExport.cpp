#include "model/base/Text.h"
#include "model/exports/Export.h"
#include "model/formats/Json.h"
#include "model/formats/TraceCategories.h"
#include "model/query/Names.h"
#include "model/query/TracedCalls.h"
#include "model/trace/Paths.h"

#include <fmt/format.h>

#include <ostream>

namespace calor {

namespace {

std::string quotedForJson(std::string_view text)
{
    return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string inMicroseconds(Nanoseconds time)
{
    return fmt::format("{}{}.{:03}", time < 0 ? "-" : "", std::abs(time / 1000), std::abs(time % 1000));
}

class ChromeWriter {
public:
    ChromeWriter(const Slice& slice, std::ostream& output)
        : m_slice(slice)
        , m_profile(*slice.profile)
        , m_output(output)
        , m_threads(m_profile.threads.size())
        , m_hasProcess(m_profile.processes.size())
        , m_hasLane(m_profile.lanes.size())
        , m_labels(m_profile.functions.size() + 1)
    {
    }

    void write()
    {
        m_output << R"({"displayTimeUnit":"ms","deviceProperties":[)";
        for (const Device& device : m_profile.devices)
            m_output << fmt::format(R"({}{{"id":{},"name":{}}})", device.id == DeviceId{} ? "" : ",",
                                    indexOf(device.id), quotedForJson(device.name));
        m_output << R"(],"traceEvents":[)";
        const SampleFilter filter(m_profile, m_slice.selection);
        filter.forEach([&](std::size_t sample) { addSample(filter, sample); });
        for (const Thread& thread : m_profile.threads)
            leaveDownTo(thread, 0);
        std::ranges::for_each(selectedSpansOf(m_profile, m_slice.selection),
                              [&](const Span* span) { addSpan(*span); });
        addArrows();
        m_output << "\n]}\n";
    }

private:
    struct OfThread {
        std::vector<NodeId> open;
        Nanoseconds end = 0;
        bool isNamed = false;
    };

    template <class... Arguments>
    void add(fmt::format_string<Arguments...> fields, Arguments&&... arguments)
    {
        m_text.assign(std::exchange(m_isFirst, false) ? "\n{" : ",\n{");
        fmt::format_to(std::back_inserter(m_text), fields, std::forward<Arguments>(arguments)...);
        m_output << m_text << '}';
    }

    /// The system's own ids repeat between hosts and runs, so they go into the names.
    std::uint32_t pidOf(ProcessId id)
    {
        if (const Process& process = m_profile.processes[id]; std::exchange(m_hasProcess[id], 1) == 0)
            add(R"("ph":"M","name":"process_name","pid":{},"args":{{"name":{}}})", indexOf(id) + 1,
                quotedForJson((process.rank ? fmt::format("rank {}: ", *process.rank) : "")
                              + nameOf(m_profile, Key::Process, indexOf(id))));
        return indexOf(id) + 1;
    }

    [[nodiscard]] std::size_t tidOf(ThreadId thread) const
    {
        return m_profile.processes.size() + 1 + indexOf(thread);
    }

    void nameTrack(ProcessId process, std::size_t tid, std::string_view name)
    {
        const std::uint32_t pid = pidOf(process);
        add(R"("ph":"M","name":"thread_name","pid":{},"tid":{},"args":{{"name":{}}})", pid, tid,
            quotedForJson(name));
    }

    const std::string& labelOf(std::optional<FunctionId> function)
    {
        std::string& label = m_labels[function ? indexOf(*function) : m_profile.functions.size()];
        if (label.empty())
            label = fmt::format(
                R"("name":{},"cat":{})", quotedForJson(nameOf(m_profile, function)),
                quotedForJson(function ? m_profile.modules[m_profile.functions[*function].module].name : ""));
        return label;
    }

    void leaveDownTo(const Thread& thread, std::size_t depth)
    {
        for (OfThread& own = m_threads[thread.id]; own.open.size() > depth; own.open.pop_back())
            add(R"("ph":"E","pid":{},"tid":{},"ts":{})", indexOf(thread.process) + 1, tidOf(thread.id),
                inMicroseconds(own.end));
    }

    /// A time lasts as long as its cost, and an event for one period. Without times, a unit is a nanosecond.
    [[nodiscard]] Nanoseconds lengthOf(Cost cost, Nanoseconds sinceLast) const
    {
        if (m_slice.unit() == "ns" || !m_profile.isTimed())
            return cost;
        const std::int64_t rate = m_profile.runs.empty() ? 0 : m_profile.runs.front().rate;
        return std::max<Nanoseconds>(std::min(rate > 0 ? second / rate : millisecond, sinceLast), 1);
    }

    void addSample(const SampleFilter& filter, std::size_t sample)
    {
        const Samples& samples = filter.samples();
        if (m_slice.paths->endOf(samples.stacks[sample]) == nullptr || filter.costOf(sample) == 0)
            return;
        const Thread& thread = m_profile.threads[samples.threads[sample]];
        OfThread& own = m_threads[thread.id];
        if (!std::exchange(own.isNamed, true))
            nameTrack(thread.process, tidOf(thread.id), nameOf(m_profile, Key::Thread, indexOf(thread.id)));
        const Nanoseconds end =
            std::min(samples.times[sample], m_slice.selection.time.value_or(TimeRange{0, never}).end);
        const Nanoseconds length = lengthOf(filter.costOf(sample), end - own.end);
        // A timer's jitter would otherwise break every span apart.
        if (end - length - own.end > (m_profile.isStretches(m_slice.selection.metric) ? 0 : length)) {
            leaveDownTo(thread, 0);
            own.end = end - length;
        }
        const std::vector<NodeId> path =
            m_slice.tree->pathTo(m_slice.tree->nodeOfStack[samples.stacks[sample]]);
        leaveDownTo(thread, std::ranges::mismatch(own.open, path).in1 - own.open.begin());
        while (own.open.size() < path.size())
            add(R"("ph":"B",{},"pid":{},"tid":{},"ts":{})",
                labelOf(m_slice.functionOf(own.open.emplace_back(path[own.open.size()]))),
                indexOf(thread.process) + 1, tidOf(thread.id), inMicroseconds(own.end));
        own.end += length;
    }

    /// `"pid":1,"tid":2`
    std::string trackOf(LaneId id)
    {
        const Lane& lane = m_profile.lanes[id];
        const std::size_t tid = tidOf(idAt<ThreadId>(m_profile.threads.size())) + indexOf(id);
        if (std::exchange(m_hasLane[id], 1) == 0) {
            const std::string owner =
                lane.thread ? nameOf(m_profile, Key::Thread, indexOf(*lane.thread)) + ": " : "";
            nameTrack(lane.process, tid,
                      (lane.device ? fmt::format("Device {}: ", indexOf(*lane.device)) : owner) + lane.name);
        }
        return fmt::format(R"("pid":{},"tid":{})", indexOf(lane.process) + 1, tid);
    }

    void addSpan(const Span& span)
    {
        const Lane& lane = m_profile.lanes[span.lane];
        if (!lane.unit.empty()) {
            const std::uint32_t pid = pidOf(lane.process);
            add(R"("ph":"C","name":{},"pid":{},"ts":{},"args":{{"value":{}}})", quotedForJson(lane.name), pid,
                inMicroseconds(span.start),
                lane.unit == "millionths" ? formatCost(span.value, lane.unit) : std::to_string(span.value));
            return;
        }
        const std::string common = fmt::format(
            R"("ph":"X","name":{},{},"ts":{},"dur":{})", quotedForJson(m_profile.strings[span.name].text),
            trackOf(span.lane), inMicroseconds(span.start), inMicroseconds(span.duration));
        if (!lane.device || static_cast<std::size_t>(span.value) >= m_profile.deviceOps.size()) {
            add(R"({},"cat":"{}")", common, traceCategoryOfLanes);
            return;
        }
        const DeviceOp& op = m_profile.deviceOps[span.value];
        const auto kind = std::min(m_profile.operations[op.operation].kind, OperationKind::Fill);
        add(R"({},"cat":"{}","args":{{"device":{},"stream":{},"bytes":{}}})", common,
            traceCategoryOfKind.at(static_cast<std::size_t>(kind)), indexOf(op.device), op.stream, op.bytes);
    }

    void addArrows()
    {
        const TimeRange time = m_slice.selection.time.value_or(TimeRange{0, never});
        for (std::size_t id = 0; const Arrow& arrow : m_profile.arrows) {
            if (m_hasLane[arrow.fromLane] == 0 || m_hasLane[arrow.toLane] == 0 || arrow.fromTime < time.start
                || arrow.toTime > time.end)
                continue;
            add(R"("ph":"s","name":"arrow","cat":"arrow","id":{},{},"ts":{})", ++id, trackOf(arrow.fromLane),
                inMicroseconds(arrow.fromTime));
            add(R"("ph":"f","bp":"e","name":"arrow","cat":"arrow","id":{},{},"ts":{})", id,
                trackOf(arrow.toLane), inMicroseconds(arrow.toTime));
        }
    }

    const Slice& m_slice;
    const Profile& m_profile;
    std::ostream& m_output;
    IdVector<ThreadId, OfThread> m_threads;
    IdVector<ProcessId, char> m_hasProcess;
    IdVector<LaneId, char> m_hasLane;
    std::vector<std::string> m_labels;
    std::string m_text;
    bool m_isFirst = true;
};

} // namespace

void writeChromeTrace(const Slice& slice, std::ostream& output)
{
    ChromeWriter(slice, output).write();
}

} // namespace calor
