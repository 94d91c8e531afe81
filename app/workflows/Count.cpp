#include "app/workflows/Count.h"

#include "app/workflows/ChooseCapture.h"
#include "app/workflows/CountOutput.h"
#include "collector/counters/Counting.h"
#include "collector/launch/ExitWatch.h"
#include "collector/recorder/HostDescription.h"
#include "collector/regions/RegionTracker.h"
#include "collector/worker/CollectorClient.h"

#include <fmt/format.h>
#include <unistd.h>

namespace calor {
namespace {

using Stage = RecordProgress::Stage;

/// Without an interval of the user's, a result has one that starts short and grows with the run.
constexpr Nanoseconds shortestInterval = 20 * millisecond;

class Counter {
public:
    Counter(const CountRequest& request, const Supervisor& supervise, const IntervalHandler& onInterval)
        : m_request(request)
        , m_what(request.what)
        , m_supervise(supervise)
        , m_onInterval(onInterval)
    {
    }

    Result<> start(std::optional<OutputFile>& file)
    {
        m_plan = CALOR_TRY(
            EventPlan::of(m_what.events.empty() ? EventChoice{.sets = {"overview"}} : m_what.events));
        m_run = CALOR_TRY(runOf(m_what));
        std::shared_ptr<RegionPool> pool = m_what.scope == RunScope::Launch ? RegionPool::create() : nullptr;
        if (Launch launch = m_what.launch; !launch.command.empty()) {
            if (pool)
                pool->addTo(launch.environment);
            m_target.emplace(CALOR_TRY(Target::hold(launch, m_what.runs)));
        }
        m_fileLimit.emplace(RLIMIT_NOFILE);
        m_hasFile = file.has_value();
        CounterSet counters = CALOR_TRY(openCounters());
        const Tables host =
            m_hasFile ? describeHost(counters.cpuNumbers()) : sketchHost(counters.cpuNumbers());
        if (file)
            CALOR_TRY(m_output.prepare(*file,
                                       {.runs = {m_run}, .metrics = {{.name = std::string(cpuTimeMetric)}}}));

        m_origin = now();
        m_counting.emplace(std::move(counters), m_plan, m_origin);
        if (m_request.byThread)
            CALOR_TRY(m_counting->splitThreads(m_what.scope == RunScope::Launch
                                                   ? Counting::Threads::AsTheyEnd
                                                   : Counting::Threads::AsOpened));
        if (pool)
            followRegions(std::move(pool));
        if (m_target)
            CALOR_TRY(checkNotInterrupted(m_supervise({Stage::Starting, m_run.method})));
        if (file)
            CALOR_TRY(file->claimName());
        CALOR_TRY(beginRun());
        if (file)
            CALOR_TRY(m_output.keep(*file));
        m_output.write({host});
        m_output.write(m_counting->preamble());
        return {};
    }

    Result<Counted> run()
    {
        bool couldNotStart = false;
        for (int runs = 1;; ++runs) {
            const bool wasInterrupted = countRun();
            if (!m_target || !m_target->hasMoreRuns())
                break;
            m_run.id = idAt<RunId>(runs);
            const bool goesOn = m_target->ending()->code == 0 && !wasInterrupted;
            const Result<> next = goesOn ? beginRun() : fail("This run did not succeed, or was interrupted.");
            if (!next) {
                m_notes.push_back(
                    fmt::format("Only {} of {} runs were made. {}", runs, m_what.runs, next.error().message));
                couldNotStart = goesOn;
                m_target->giveUpRuns();
                break;
            }
        }
        writeClosingRows();
        const Result<std::string> path = m_output.finish();
        while (m_target && !m_target->ending()) {
            std::ignore = steer(Stage::Over);
            m_watch->wait(second);
        }
        const Ending ending = m_target ? *m_target->ending() : Ending();
        return Counted{couldNotStart ? Ending{.code = 127} : ending, CALOR_TRY(m_output.totals()),
                       path.value_or(""), path.map([](const std::string&) {})};
    }

private:
    Result<CounterSet> openCounters()
    {
        const EventRequest request{.scope = m_what.scope,
                                   .pid = m_target ? m_target->pid() : m_what.pid,
                                   .clientPid = getpid(),
                                   .codes = m_plan.codes(),
                                   .countsByCpu = m_request.byCpu || m_hasFile,
                                   .countsExits = m_request.byThread && m_what.scope == RunScope::Launch};
        Result<Descriptor> connection = m_what.method == Method::Perf ? Descriptor() : connectToCollector();
        if (connection && !*connection && m_what.method == Method::Collector)
            connection = fail("No collector is running at {}.", collectorSocketPath());
        if (!connection || *connection) {
            Result<CounterSet> counters = connection.and_then([&](Descriptor& open) {
                return askCollectorToCount(open, request,
                                           [&] { return !m_supervise({Stage::Authorising}).wantsEnd; });
            });
            m_run.method = Method::Collector;
            if (counters || m_what.method == Method::Collector)
                return counters;
            m_notes.push_back(counters.error().message);
        }
        m_run.method = Method::Perf;
        // The collector's refusal names its fix.
        return CounterSet::open(request).map_error([&](const Error& error) {
            return Error{m_notes.empty() ? error.message + " `calor doctor` says how to unlock it."
                                         : m_notes.front()};
        });
    }

    void followRegions(std::shared_ptr<RegionPool> pool)
    {
        pool->count({.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_TASK_CLOCK}, {});
        pool->count(m_plan.codes(), m_counting->events().metricOfEvent);
        m_regions.emplace(
            std::move(pool),
            RegionTracker::Settings{m_origin, m_counting->preamble().tables.metrics.size(),
                                    [this](TaskId task) { return m_counting->tasks().rowOf(task); }});
    }

    Result<> beginRun()
    {
        m_run.start = m_taken = m_run.id == RunId{} ? 0 : now() - m_origin;
        m_run.date = dateNow();
        m_run.kernelSampled = std::ranges::none_of(m_counting->events().events, &Event::isUserOnly);
        if (m_target)
            CALOR_TRY(m_target->release());
        const std::int32_t pid = m_target ? m_target->runningPid() : m_what.pid;
        m_watch.emplace(pid);
        m_counting->beginRun(m_run, m_what.scope == RunScope::System ? 0 : pid);
        return {};
    }

    Steering steer(Stage stage)
    {
        const Steering steering = m_supervise({stage, m_run.method});
        if (steering.signalForTarget != 0 && m_target)
            m_target->send(steering.signalForTarget);
        return steering;
    }

    [[nodiscard]] Nanoseconds nextReading() const
    {
        if (m_request.interval)
            return m_run.start + ((m_taken - m_run.start) / *m_request.interval + 1) * *m_request.interval;
        return m_taken + (m_hasFile ? std::clamp(m_taken / 500, shortestInterval, second) : second);
    }

    /// True if the user asked it to stop.
    bool countRun()
    {
        m_output.write({{.runs = {m_run}}});
        const Nanoseconds end = m_what.duration ? m_run.start + *m_what.duration : never;
        bool wantsEnd = false;
        for (Nanoseconds lastRead = m_taken;;) {
            const Nanoseconds patience = m_request.byThread || (m_regions && m_regions->isInUse())
                ? drainInterval
                : 10 * drainInterval;
            const bool hasExited =
                m_watch->wait(std::min(std::min(nextReading(), end) - (now() - m_origin), patience));
            const bool hasEnded = m_target ? m_target->ending().has_value() : hasExited;
            const Nanoseconds time = now() - m_origin;
            wantsEnd = steer(Stage::Recording).wantsEnd || wantsEnd;
            if (hasEnded || time >= end || (wantsEnd && !m_target)) {
                endRun(time);
                return wantsEnd;
            }
            m_counting->drainExits();
            takeRegions(time, false);
            if (time >= nextReading() || time - lastRead >= second) {
                m_counting->read();
                lastRead = time;
            }
            if (time >= nextReading())
                take(time, false);
        }
    }

    void takeRegions(Nanoseconds time, bool endsRun)
    {
        if (!m_regions || !m_regions->isInUse())
            return;
        Batch regions = m_regions->take(m_origin + time, m_lanes, endsRun);
        writeTasks();
        m_output.write(std::move(regions));
    }

    void writeTasks() { m_output.write({m_counting->tasks().take()}); }

    void take(Nanoseconds time, bool endsRun)
    {
        Batch batch = m_counting->take(time, endsRun);
        writeTasks();
        if (m_request.interval)
            m_output.only(batch).map(
                [&](const SharedProfile& readings) { m_onInterval(readings, {m_taken, time}); });
        batch.tables.events = m_counting->eventsSoFar();
        m_output.write(std::move(batch));
        m_taken = time;
    }

    void endRun(Nanoseconds time)
    {
        m_counting->read();
        take(time, true);
        takeRegions(time, true);
        Run ended = m_run;
        noteEnding(ended, m_target ? m_target->ending().value_or(Ending()) : Ending(), time);
        m_output.write({{.runs = {ended}}});
    }

    void writeClosingRows()
    {
        std::ranges::copy(m_counting->notes(), std::back_inserter(m_notes));
        if (m_regions)
            std::ranges::copy(m_regions->notes(), std::back_inserter(m_notes));
        Table<Note> notes;
        for (const std::string& text : m_notes)
            notes.push_back({idAt<NoteId>(notes.size()), text});
        m_output.write({{.notes = notes}});
    }

    const CountRequest& m_request;
    const RecordRequest& m_what;
    const Supervisor& m_supervise;
    const IntervalHandler& m_onInterval;
    EventPlan m_plan;
    Run m_run;
    std::vector<std::string> m_notes;
    std::optional<Target> m_target;
    std::optional<RaisedLimit> m_fileLimit;
    std::optional<ExitWatch> m_watch;
    bool m_hasFile = false;
    Nanoseconds m_origin = 0;
    Nanoseconds m_taken = 0;
    std::optional<Counting> m_counting;
    std::optional<RegionTracker> m_regions;
    IdCounter<LaneId> m_lanes;
    CountOutput m_output;
};

} // namespace

Result<Counted> count(const CountRequest& request, std::optional<OutputFile> output,
                      const Supervisor& supervise, const IntervalHandler& onInterval)
{
    const RunScope scope = request.what.scope;
    if (request.byThread && scope == RunScope::System)
        return fail("The whole system is counted by CPU. For threads, use -p, or `calor record -a -e`.");
    if (request.byThread && request.interval && scope == RunScope::Launch)
        return fail("A launched program's threads tell their counts only as they end. For threads over time, "
                    "use -p, or `calor record -e`.");
    Counter counter(request, supervise, onInterval);
    CALOR_TRY(counter.start(output));
    return counter.run();
}

} // namespace calor
