#include "collector/sampling/PerfSampler.h"

#include "collector/events/Processes.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace calor {
namespace {

struct EventValues {
    std::int64_t value = 0;
    Nanoseconds running = 0;
    std::int64_t lost = 0; ///< The records that did not fit into the ring, where the kernel counts them.
};

EventValues valuesOf(const EventRing::Writer& event)
{
    EventValues values;
    std::ignore = read(event.file.get(), &values, sizeof values);
    return values;
}

std::int64_t lostBy(const EventRing& ring)
{
    std::int64_t lost = valuesOf(ring.stackOutput).lost;
    for (const EventRing::Writer& event : ring.events)
        lost += valuesOf(event).lost;
    return lost;
}

void setEnabled(const EventRing& ring, bool isEnabled)
{
    for (const EventRing::Writer& event : ring.events)
        ioctl(event.file.get(), isEnabled ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

SampledEvents sampledEventsOf(const EventSet& set)
{
    SampledEvents events;
    for (const EventRing& ring : set.rings) {
        for (const auto& [file, code] : ring.events) {
            if (std::uint64_t id = 0; code && ioctl(file.get(), PERF_EVENT_IOC_ID, &id) == 0)
                events[id] = {set.request.codes[*code].event, set.request.codes[*code].period};
        }
    }
    return events;
}

} // namespace

PerfSampler::PerfSampler(EventSet events)
    : m_events(std::move(events))
    , m_reader(m_events.rings, sampledEventsOf(m_events))
    , m_reportedLosses(m_events.cpuNumbers.size())
    , m_hasBegun(m_events.request.scope != RunScope::Launch)
    , m_loads(m_events.cpuNumbers.size())
    , m_lastForked(m_events.cpuNumbers.size())
{
    for (std::size_t cpu = 0; m_events.copier && cpu < m_events.cpuNumbers.size(); ++cpu)
        m_stacks.emplace_back(*m_events.copier);
    pollAll();
}

Result<> PerfSampler::follow(std::int32_t pid)
{
    Result<> added = m_events.add(pid);
    pollAll();
    if (!m_events.request.codes.empty())
        m_reader.setEvents(sampledEventsOf(m_events));
    return added;
}

void PerfSampler::pollAll()
{
    m_polls.clear();
    m_unpolled.clear();
    for (const EventRing& ring : std::span(m_events.rings).first(m_events.cpuNumbers.size())) {
        m_polls.push_back({ring.events.front().file.get(), POLLIN, 0});
        m_unpolled.push_back(std::span(ring.events).subspan(1));
    }
}

RecordSource::Coverage PerfSampler::coverage() const
{
    const EventRequest& request = m_events.request;
    return {request.scope,      second / request.rate, m_events.cpuNumbers, m_events.includesKernel,
            request.wantsWaits, request.codes,         m_events.outcomes};
}

std::vector<CounterReading> PerfSampler::readTimes() const
{
    const std::vector<EventCode>& codes = m_events.request.codes;
    std::vector<CounterReading> times(m_events.outcomes.size());
    if (std::ranges::all_of(codes, [](const EventCode& code) { return code.type == PERF_TYPE_SOFTWARE; }))
        return times;
    // An event on one CPU counts as enabled while its task is on another, so its task's clock is the measure.
    for (const EventRing& ring : std::span(m_events.rings).first(m_events.cpuNumbers.size())) {
        Nanoseconds clock = 0;
        for (const EventRing::Writer& event : ring.events) {
            if (!event.code)
                clock = valuesOf(event).running;
            else if (codes[*event.code].type != PERF_TYPE_SOFTWARE)
                times[codes[*event.code].event] += {0, clock, valuesOf(event).running};
        }
    }
    return times;
}

std::vector<std::string> PerfSampler::notes() const
{
    std::vector<std::string> notes;
    if (m_events.ringSize < mebibyte)
        notes.push_back(fmt::format(
            "The limit on locked memory allowed only a {} KB buffer for each CPU{}. If samples are lost or "
            "stacks are cut, see `calor doctor`.",
            m_events.ringSize / kibibyte,
            m_events.stackBytes < largestStackCopy
                ? fmt::format(", so only {} KB of each stack was read", m_events.stackBytes / kibibyte)
                : ""));
    if (!m_closedPrograms.empty())
        notes.push_back(fmt::format("Not recorded: {}. The kernel lets nobody follow a process into a "
                                    "program that is setuid, setgid or unreadable, or has "
                                    "capabilities. Record it as root, or run it without that.",
                                    fmt::join(m_closedPrograms, ", ")));
    return notes;
}

std::vector<TaskId> PerfSampler::start()
{
    if (m_events.request.scope == RunScope::Launch)
        return {};
    for (const EventRing& ring : m_events.rings)
        setEnabled(ring, true);
    std::vector<TaskId> threads;
    for (const std::int32_t pid : std::set(m_events.processes.begin(), m_events.processes.end()))
        std::ranges::copy(threadsOf(pid), std::back_inserter(threads));
    return threads;
}

void PerfSampler::wait(Nanoseconds longest)
{
    const timespec timeout = toTimespec(longest);
    ppoll(m_polls.data(), m_polls.size(), &timeout, nullptr);
    for (std::ptrdiff_t ring = std::ssize(m_polls); ring-- > 0;) {
        pollfd& polled = m_polls[ring];
        std::span<const EventRing::Writer>& others = m_unpolled[ring];
        for (; (polled.revents & POLLHUP) != 0 && !others.empty(); others = others.subspan(1)) {
            polled.fd = others.front().file.get();
            poll(&polled, 1, 0);
        }
        if ((polled.revents & POLLHUP) != 0) {
            m_polls.erase(m_polls.begin() + ring);
            m_unpolled.erase(m_unpolled.begin() + ring);
        }
    }
}

void PerfSampler::drain(const RecordHandler& handle)
{
    ReceivedStack* stack = nullptr;
    const std::function learn = [&](const Unwound& unwound) { stack->learnFrom(unwound); };
    m_reader.drain([&](Record& record, CpuId cpu, Nanoseconds time) {
        if (auto* sample = std::get_if<SampleRecord>(&record);
            sample != nullptr && !m_stacks.empty() && !sample->isWait && !sample->of) {
            stack = &m_stacks[cpu];
            if (!sample->raw.empty()) {
                stack->add(sample->raw);
                if (!stack->lastMessageIsSample())
                    return;
            }
            stack->complete(*sample);
            sample->onUnwound = sample->userStack.empty() ? nullptr : &learn;
        }
        if (isOfUse(record, cpu))
            handle(record, cpu, time);
    });
    restFloodedWaitEvents();
}

/// A sample that finds its ring full still costs the switch half a microsecond. So while a CPU is flooded
/// with switches, its event for their stacks is on for one pass in sixteen.
void PerfSampler::restFloodedWaitEvents()
{
    constexpr std::int64_t flood = 300;
    constexpr int longestRest = 15;
    for (const EventRing& ring : std::span(m_events.rings).subspan(m_loads.size())) {
        SwitchLoad& load = m_loads[ring.cpu];
        const bool wasResting = load.passesAtRest > 0;
        const bool rests = std::exchange(load.records, 0) > flood && load.passesAtRest < longestRest;
        load.passesAtRest = rests ? load.passesAtRest + 1 : 0;
        if (rests != wasResting)
            setEnabled(ring, !rests);
    }
}

bool PerfSampler::isOfUse(const Record& record, CpuId cpu)
{
    if (m_events.request.scope == RunScope::Attach && isRepeated(record, cpu))
        return false;
    if (std::holds_alternative<SwitchRecord>(record)) {
        ++m_loads[cpu].records;
        return true;
    }
    // Until the program is mapped, the target is only letting go of its copy of the recorder's memory.
    if (std::holds_alternative<SampleRecord>(record))
        return m_hasBegun;
    m_hasBegun = m_hasBegun || std::holds_alternative<MapRecord>(record);
    if (const auto* lost = std::get_if<LostRecord>(&record))
        m_reportedLosses[cpu] += lost->count;
    followExecs(record);
    return true;
}

/// A thread that started while the events were being opened can have two of each, and so can its children.
bool PerfSampler::isRepeated(const Record& record, CpuId cpu)
{
    const auto isSecond = [&](TaskId task, std::size_t kind, std::uint64_t event) {
        const std::size_t kinds = 2 + m_events.outcomes.size();
        std::vector<std::uint64_t>& events = m_eventsOfThread[task.tid];
        events.resize(kinds * m_events.cpuNumbers.size());
        std::uint64_t& first = events[kinds * indexOf(cpu) + kind];
        first = first != 0 ? first : event;
        return first != event;
    };
    if (const auto* change = std::get_if<SwitchRecord>(&record))
        return isSecond(change->task, 0, change->event);
    if (const auto* sample = std::get_if<SampleRecord>(&record))
        return isSecond(sample->task, sample->of ? 2 + sample->of->position : std::size_t{sample->isWait},
                        sample->event);
    if (const auto* fork = std::get_if<ForkRecord>(&record))
        return std::exchange(m_lastForked[cpu], fork->task.tid) == fork->task.tid;
    if (const auto* exit = std::get_if<ExitRecord>(&record))
        m_eventsOfThread.erase(exit->task.tid);
    return false;
}

/// Where the kernel takes the events off a task, the task seems to exit before its program is mapped.
void PerfSampler::followExecs(const Record& record)
{
    constexpr std::size_t mostNamed = 8;
    if (const auto* name = std::get_if<NameRecord>(&record); name != nullptr && name->isExec) {
        m_executing[name->task.tid] = name->name;
    } else if (const auto* map = std::get_if<MapRecord>(&record)) {
        m_executing.erase(map->task.tid);
    } else if (const auto* exit = std::get_if<ExitRecord>(&record)) {
        if (auto entry = m_executing.extract(exit->task.tid);
            !entry.empty() && m_closedPrograms.size() < mostNamed)
            m_closedPrograms.insert(std::move(entry.mapped()));
    } else if (std::holds_alternative<LostRecord>(record)) {
        m_executing.clear();
    }
}

void PerfSampler::drainForTheLastTime(const RecordHandler& handle)
{
    drain(handle);
    for (std::size_t cpu = 0; cpu < m_reportedLosses.size(); ++cpu) {
        if (const std::int64_t more = lostBy(m_events.rings[cpu]) - m_reportedLosses[cpu]; more > 0)
            handle(LostRecord{more}, idAt<CpuId>(cpu), now());
    }
}

} // namespace calor
