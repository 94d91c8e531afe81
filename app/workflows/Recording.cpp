#include "app/workflows/Recording.h"

#include "app/workflows/ChooseCapture.h"
#include "app/workflows/RemoteRecording.h"
#include "collector/recorder/LoadWatches.h"

#include <csignal>
#include <thread>

namespace calor {
namespace {

using Stage = RecordProgress::Stage;

/// Decides when a recording pauses and ends, and passes on what its front end wants.
class Supervision {
public:
    Supervision(const RecordRequest& request, StartedCapture& started, const Supervisor& supervise)
        : m_request(request)
        , m_target(started.target)
        , m_capture(*started.capture)
        , m_supervise(supervise)
        , m_progress{.method = started.method}
        , m_isPaused(request.startsPaused || request.delay > 0)
        , m_isDelayed(request.delay > 0)
    {
    }

    Result<> releaseTarget()
    {
        if (!m_target)
            return {};
        const Steering steering = m_supervise(m_progress);
        CALOR_TRY(checkNotInterrupted(steering));
        followPauses(steering);
        return m_target->release();
    }

    Recording run()
    {
        Capture::Closing closing;
        const Stage last = recordUntilEnd(closing);
        if (m_target && m_target->ending())
            closing.ending = m_hasEmptyRun ? Ending{.code = 127} : *m_target->ending();
        Capture::Finished finished = m_capture.finish(closing);
        while (m_target && !m_target->ending()) {
            m_progress.elapsed += drainInterval;
            steer(last);
            std::this_thread::sleep_for(std::chrono::nanoseconds(drainInterval));
        }
        return {finished.path, m_target && !m_hasEmptyRun ? *m_target->ending() : closing.ending,
                std::move(finished.summary)};
    }

private:
    Steering steer(Stage stage)
    {
        m_progress.stage = stage;
        const Steering steering = m_supervise(m_progress);
        m_wasInterrupted = m_wasInterrupted || steering.signalForTarget != 0;
        if (steering.signalForTarget != 0 && m_target)
            m_target->send(steering.signalForTarget);
        followPauses(steering);
        return steering;
    }

    void followPauses(const Steering& steering)
    {
        if (steering.pauses || (m_isDelayed && m_progress.elapsed >= m_request.delay)) {
            m_isPaused = steering.pauses.value_or(false);
            m_isDelayed = false;
        }
    }

    /// Gives the stage that a target which runs on is then in.
    Stage recordUntilEnd(Capture::Closing& closing)
    {
        IdleWatch idleWatch;
        Nanoseconds recorded = 0;
        Nanoseconds lastSeen = 0;
        for (Capture::State state;;) {
            // The last task ends a moment before it can be reaped.
            const bool isAboutToEnd = state.allTasksEnded && state.elapsed - lastSeen < 100 * millisecond;
            state = m_capture.step(isAboutToEnd ? millisecond : drainInterval, m_isPaused);
            recorded += m_isPaused ? 0 : state.elapsed - m_progress.elapsed;
            lastSeen = state.allTasksEnded ? lastSeen : state.elapsed;
            m_progress.elapsed = state.elapsed;
            m_progress.samples = state.samples;
            if (state.hasFailed)
                return Stage::Failed;
            if (m_target && m_target->ending() && m_target->hasMoreRuns())
                startNextRun(closing);
            const bool hasEnded = m_target ? m_target->ending().has_value() : state.allTasksEnded;
            if ((hasEnded && (state.allTasksEnded || m_request.scope == RunScope::System))
                || (m_request.duration && recorded >= *m_request.duration))
                return Stage::Over;

            const Steering steering = steer(stageOf(state, hasEnded));
            closing.leavesChildren = hasEnded;
            // Without samples, nothing tells whether they are busy.
            if (m_isPaused)
                idleWatch = {};
            if (hasEnded ? steering.wantsEnd || idleWatch.isIdle(state.elapsed, state.cpuTime)
                         : steering.wantsEnd && !m_target)
                return Stage::Over;
        }
    }

    void startNextRun(Capture::Closing& closing)
    {
        const bool goesOn =
            m_target->ending()->code == 0 && !m_wasInterrupted && !steer(Stage::Recording).wantsEnd;
        if (goesOn)
            m_capture.beginNextRun(*m_target->ending());
        const Result<> started =
            goesOn ? m_target->release() : fail("This run did not succeed, or was interrupted.");
        if (started) {
            ++m_progress.run;
            return;
        }
        closing.notes.push_back(fmt::format("Only {} of {} runs were made. {}", m_progress.run,
                                            m_request.runs, started.error().message));
        m_hasEmptyRun = goesOn;
        m_target->giveUpRuns();
    }

    [[nodiscard]] Stage stageOf(const Capture::State& state, bool hasEnded) const
    {
        if (hasEnded)
            return Stage::Outliving;
        if (state.allTasksEnded)
            return Stage::Unobserved;
        return m_isPaused ? Stage::Paused : Stage::Recording;
    }

    const RecordRequest& m_request;
    std::optional<Target>& m_target;
    Capture& m_capture;
    const Supervisor& m_supervise;
    RecordProgress m_progress;
    bool m_isPaused;
    bool m_isDelayed;
    bool m_wasInterrupted = false;
    bool m_hasEmptyRun = false; ///< The last one could not be started.
};

Result<StartedCapture> startHeld(const RecordRequest& request, Capture::Setup destination,
                                 const Supervisor& supervise)
{
    return startCapture(request, std::move(destination),
                        [&] { return !supervise({Stage::Authorising}).wantsEnd; });
}

} // namespace

Result<> checkNotInterrupted(const Steering& steering)
{
    const int signal = steering.signalForTarget != 0 ? steering.signalForTarget : steering.signalFromTerminal;
    if (signal == 0 && !steering.wantsEnd)
        return {};
    return tl::unexpected(
        Error{"Stopped before the program was started.", 128 + (signal != 0 ? signal : SIGINT)});
}

Result<Recording> record(const RecordRequest& request, OutputFile output, const Supervisor& supervise)
{
    if (!request.hosts.empty())
        return recordOnHosts(request, std::move(output), supervise);
    Capture::Setup destination{output.draftPath(), output.path()};
    StartedCapture started = CALOR_TRY(startHeld(request, std::move(destination), supervise));
    Supervision supervision(request, started, supervise);
    CALOR_TRY(output.claimName());
    CALOR_TRY(supervision.releaseTarget());
    CALOR_TRY(output.keep());
    started.capture->openResult();
    return supervision.run();
}

Result<Recording> recordToStream(const RecordRequest& request, Descriptor stream, const Supervisor& supervise)
{
    Capture::Setup destination{.path = "to the link",
                               .stream = std::make_shared<Descriptor>(std::move(stream))};
    StartedCapture started = CALOR_TRY(startHeld(request, std::move(destination), supervise));
    Supervision supervision(request, started, supervise);
    CALOR_TRY(supervision.releaseTarget());
    started.capture->openResult();
    return supervision.run();
}

} // namespace calor
