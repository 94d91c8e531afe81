#include "collector/events/EventSet.h"

#include "collector/events/CodeOpener.h"
#include "collector/events/Processes.h"
#include "model/base/Text.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <bit>
#include <numeric>
#include <set>

namespace calor {
namespace {

constexpr std::size_t smallestRing = 32 * kibibyte;

/// A sample takes the full size of the kernel's stack copy in the ring, however little of it is used. What
/// the copier sends is mostly far less, and a smaller ring stays in the cache.
std::size_t wantedRingSize(const EventRequest& request, bool hasCopier)
{
    constexpr std::int64_t fillsInASecond = 20;
    const std::size_t share = std::bit_floor(512 * mebibyte / sysconf(_SC_NPROCESSORS_ONLN));
    const std::size_t ofClock = hasCopier
        ? std::max<std::size_t>(request.rate / 8, std::min<std::size_t>(request.rate, 1000))
        : request.rate;
    const std::size_t copies = ofClock + request.rate * request.codes.size();
    const std::size_t needed = std::bit_ceil(largestStackCopy * copies / fillsInASecond);
    return std::max(std::min({needed, share, 32 * mebibyte}), mebibyte);
}

/// At most 32 waits on a CPU get their stacks between two passes over the rings.
std::size_t waitRingSize(std::size_t ringSize)
{
    return std::min(ringSize, 2 * mebibyte);
}

perf_event_attr clockAttributes(const EventSet& set)
{
    const RunScope scope = set.request.scope;
    perf_event_attr attributes{};
    attributes.type = PERF_TYPE_SOFTWARE;
    attributes.config = PERF_COUNT_SW_CPU_CLOCK;
    attributes.sample_period = second / set.request.rate;
    attributes.sample_type = sampleFields;
    attributes.sample_regs_user = registerMask(nativeArchitecture);
    attributes.sample_stack_user = set.stackBytes;
    attributes.read_format = PERF_FORMAT_TOTAL_TIME_RUNNING | readLostCount;
    attributes.disabled = attributes.exclude_idle = 1;
    attributes.enable_on_exec = scope == RunScope::Launch ? 1 : 0;
    attributes.inherit = scope != RunScope::System ? 1 : 0;
    attributes.context_switch = set.request.wantsWaits ? 1 : 0;
    attributes.mmap = attributes.mmap2 = attributes.build_id = 1;
    attributes.comm = attributes.comm_exec = attributes.task = attributes.sample_id_all = 1;
    attributes.exclude_hv = attributes.exclude_callchain_user = 1;
    attributes.use_clockid = 1;
    attributes.clockid = CLOCK_MONOTONIC;
    attributes.watermark = 1;
    attributes.wakeup_watermark = static_cast<std::uint32_t>(set.ringSize / 4);
    return attributes;
}

perf_event_attr waitAttributes(perf_event_attr attributes)
{
    attributes.config = PERF_COUNT_SW_CONTEXT_SWITCHES;
    attributes.sample_period = 1;
    attributes.mmap = attributes.mmap2 = attributes.build_id = attributes.context_switch = 0;
    attributes.comm = attributes.comm_exec = attributes.task = 0;
    // The kernel would walk its own stack at every switch, even for a sample that finds the ring full.
    attributes.exclude_callchain_kernel = 1;
    attributes.wakeup_watermark = std::numeric_limits<std::int32_t>::max();
    return attributes;
}

/// For the events that the user asked for, which share the clock's rings.
perf_event_attr eventAttributes(perf_event_attr attributes, std::int64_t rate)
{
    attributes.freq = 1;
    attributes.sample_freq = rate;
    attributes.sample_type |= PERF_SAMPLE_PERIOD;
    attributes.mmap = attributes.mmap2 = attributes.build_id = attributes.context_switch = 0;
    attributes.comm = attributes.comm_exec = attributes.task = 0;
    // Most PMUs refuse these.
    attributes.exclude_idle = attributes.exclude_hv = 0;
    return attributes;
}

/// Gives up the feature that most likely caused the error. False if there is none left.
bool askForLess(perf_event_attr& attributes, int error)
{
    if ((error == EACCES || error == EPERM) && attributes.exclude_kernel == 0)
        attributes.exclude_kernel = attributes.exclude_callchain_kernel = 1;
    else if (error == EINVAL && (attributes.read_format & readLostCount) != 0)
        attributes.read_format &= ~readLostCount;
    else if (error == EINVAL && attributes.build_id != 0)
        attributes.build_id = 0;
    else
        return false;
    return true;
}

/// Opens events task by task. Its functions give an errno, which is ENOBUFS where the rings did not fit.
class Opener {
public:
    Opener(EventSet& set, const EventGuard& guard)
        : m_set(set)
        , m_guard(guard)
        , m_attributes(set.clock)
        , m_codes(set.request.codes)
    {
    }

    [[nodiscard]] std::vector<EventOutcome> outcomes() const { return m_codes.outcomes(); }

    int openAll()
    {
        const EventRequest& request = m_set.request;
        if (request.scope != RunScope::Attach)
            return addTask(request.scope == RunScope::System ? TaskId{-1, -1}
                                                             : TaskId{request.pid, request.pid});
        // A thread that starts meanwhile may or may not inherit events, so it gets its own too.
        constexpr int mostRounds = 4;
        std::set<std::int32_t> seen;
        for (std::size_t round = 0, before = 1;
             round < mostRounds && std::exchange(before, seen.size()) != seen.size(); ++round) {
            for (const std::int32_t pid : familyOf(request.pid, request.clientPid)) {
                if (const int error = addThreadsOf(pid, seen); error != 0)
                    return error;
            }
        }
        return 0;
    }

private:
    /// A thread may have ended, and a descendant may be out of reach.
    int addThreadsOf(std::int32_t pid, std::set<std::int32_t>& seen)
    {
        int lastError = ESRCH;
        for (const TaskId task : threadsOf(pid)) {
            lastError = seen.insert(task.tid).second ? addTask(task) : 0;
            if (lastError != 0 && lastError != ESRCH && lastError != EACCES)
                return lastError;
        }
        return m_set.rings.empty() ? lastError : 0;
    }

    int addTask(TaskId task)
    {
        std::vector<Descriptor> events;
        std::vector<Descriptor> asked;
        int error = 0;
        if (!m_guard.allows(task, [&] {
                error = openEvents(task.tid, events);
                for (auto cpu = m_set.cpuNumbers.begin(); cpu != m_set.cpuNumbers.end() && error == 0; ++cpu)
                    error = m_codes.open(eventAttributes(m_attributes, m_set.request.rate), task.tid, *cpu,
                                         asked);
            }))
            return ESRCH;
        if (error == 0 && m_set.rings.empty())
            error = mapRings(events);
        for (std::size_t ring = 0; ring < events.size() && error == 0; ++ring)
            error = addToRing(m_set.rings[ring], {std::move(events[ring])});
        const std::size_t codeCount = m_set.request.codes.size();
        for (std::size_t event = 0; event < asked.size() && error == 0; ++event) {
            if (asked[event])
                error =
                    addToRing(m_set.rings[event / codeCount], {std::move(asked[event]), event % codeCount});
        }
        if (error != 0)
            return error;
        if (m_set.processes.empty() || m_set.processes.back() != task.pid)
            m_set.processes.push_back(task.pid);
        return events.size() * m_set.rings.front().events.size() > mostEvents ? EMFILE : 0;
    }

    [[nodiscard]] bool hasWaitEvents() const
    {
        return m_set.request.wantsWaits && m_attributes.exclude_kernel == 0;
    }

    /// The first task settles the features and the CPUs. Events come in the order of the rings.
    int openEvents(std::int32_t tid, std::vector<Descriptor>& events)
    {
        const auto open = [&](const perf_event_attr& attributes, std::int32_t cpu) {
            Descriptor event = openEvent(attributes, tid, cpu);
            if (!event)
                return errno;
            events.push_back(std::move(event));
            return 0;
        };
        std::vector<std::int32_t>& cpus = m_set.cpuNumbers;
        const bool isFirst = m_set.rings.empty();
        if (isFirst) {
            m_attributes = clockAttributes(m_set);
            cpus.resize(sysconf(_SC_NPROCESSORS_CONF));
            std::iota(cpus.begin(), cpus.end(), 0);
        }
        for (auto cpu = cpus.begin(); cpu != cpus.end();) {
            perf_event_attr clock = m_attributes;
            clock.sample_stack_user = m_set.copier ? 0 : clock.sample_stack_user;
            int error = open(clock, *cpu);
            if (error == 0 && m_set.copier)
                error = m_set.copier->attachTo(events.back());
            if (error == 0)
                ++cpu;
            else if (isFirst && error == ENODEV)
                cpu = cpus.erase(cpu);
            else if (!isFirst || !events.empty() || !askForLess(m_attributes, error))
                return error;
        }
        for (const std::int32_t cpu : cpus) {
            if (const int error = hasWaitEvents() ? open(waitAttributes(m_attributes), cpu) : 0; error != 0)
                return error;
        }
        if (m_set.request.scope == RunScope::Launch)
            m_set.anchor = openAnchor(m_set.request);
        m_set.includesKernel = m_attributes.exclude_kernel == 0;
        return events.empty() ? ENODEV : 0;
    }

    int mapRings(const std::vector<Descriptor>& events)
    {
        const std::size_t cpuCount = m_set.cpuNumbers.size();
        const std::size_t waitSize = hasWaitEvents() ? waitRingSize(m_set.ringSize) : 0;
        if (m_guard.mayLock
            && !m_guard.mayLock(cpuCount
                                * (m_set.ringSize + waitSize + (m_set.copier ? MirroredStackSize : 0))))
            return ENOBUFS;
        for (std::size_t event = 0; event < events.size(); ++event) {
            const bool isForWaits = event >= cpuCount;
            auto ring = Ring::map(events[event], isForWaits ? waitSize : m_set.ringSize);
            if (!ring)
                return ENOBUFS;
            m_set.rings.push_back({std::move(*ring), idAt<CpuId>(event % cpuCount), isForWaits});
            if (EventRing& added = m_set.rings.back(); m_set.copier && !isForWaits) {
                added.stackOutput.file = m_set.copier->openOutput(m_set.cpuNumbers[event], events[event]);
                if (ioctl(added.stackOutput.file.get(), PERF_EVENT_IOC_ID, &added.stackOutputId) != 0)
                    return EINVAL;
            }
        }
        return 0;
    }

    [[nodiscard]] int addToRing(EventRing& ring, EventRing::Writer event) const
    {
        if (!ring.events.empty()
            && ioctl(event.file.get(), PERF_EVENT_IOC_SET_OUTPUT, ring.events.front().file.get()) != 0)
            return errno;
        ring.events.push_back(std::move(event));
        return 0;
    }

    EventSet& m_set;
    const EventGuard& m_guard;
    perf_event_attr& m_attributes;
    CodeOpener m_codes;
};

} // namespace

Result<EventSet> EventSet::open(const EventRequest& request, const EventGuard& guard)
{
    constexpr std::size_t fewestSamplesInRing = 8;
    CALOR_TRY(checkRate(request.rate));
    bool wantsCopier = request.wantsCopier;
    for (std::size_t size = wantedRingSize(request, wantsCopier); size >= smallestRing;) {
        EventSet set{.request = request,
                     .ringSize = size,
                     .stackBytes = static_cast<std::uint32_t>(
                         std::min<std::size_t>(largestStackCopy, size / fewestSamplesInRing))};
        if (wantsCopier && size >= mebibyte)
            set.copier = StackCopier::load({static_cast<std::uint64_t>(second / request.rate), size / 2,
                                            request.scope != RunScope::Attach ? 1U : 0U});
        Opener opener(set, guard);
        const bool lacksCopier = wantsCopier && size >= mebibyte && !set.copier;
        const int error = lacksCopier ? EINVAL : opener.openAll();
        set.outcomes = opener.outcomes();
        if (error == 0 && set.copier)
            set.copier->closeMaps();
        if (error == 0)
            return set;
        if (error == ENOBUFS)
            size /= 2;
        else if (error != ESRCH && std::exchange(wantsCopier, false))
            size = wantedRingSize(request, false);
        else
            return refusal(request, error);
    }
    return fail("You have no locked memory left for perf buffers. End your other recordings, or raise {}.",
                guard.mayLock ? "the collector's --locked-memory" : "`ulimit -l`");
}

Result<> EventSet::add(std::int32_t pid)
{
    request.pid = pid;
    const EventGuard none;
    const int error = Opener(*this, none).openAll();
    return error == 0 ? Result<>() : refusal(request, error);
}

Result<> checkRate(std::int64_t rate)
{
    // The kernel's timer events never fire more often than every 10 µs.
    constexpr std::int64_t timerLimit = 100'000;
    const std::int64_t highest =
        std::min(kernelSetting("perf_event_max_sample_rate").value_or(timerLimit), timerLimit);
    if (rate < 1 || rate > highest)
        return fail("The rate must be between 1 and {} Hz, the most that this kernel allows.",
                    formatCount(highest));
    return {};
}

} // namespace calor
