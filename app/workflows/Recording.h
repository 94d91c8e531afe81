#pragma once

#include "collector/counters/EventPlan.h"
#include "collector/launch/Target.h"
#include "model/store/OutputFile.h"
#include "model/store/Summary.h"

#include <functional>

namespace calor {

constexpr std::int64_t defaultRate = 1000;

struct RecordRequest {
    RunScope scope = RunScope::Launch;
    Launch launch; ///< For the whole system, a program is optional, and ends the recording when it ends.
    std::int32_t pid = 0; ///< To attach to.
    std::int64_t rate = defaultRate;
    int runs = 1; ///< They end early at one that fails.
    bool wantsWaits = true;
    std::optional<Method>
        method; ///< Otherwise the first that works: the collector, perf events, the timer sampler.
    bool startsPaused = false;
    Nanoseconds delay = 0;
    std::optional<Nanoseconds> duration; ///< Pauses do not count.
    std::vector<std::string> searchFolders;
    bool isWatched = false; ///< In a live view.
    EventChoice events; ///< Beside CPU time and waiting time.
    bool tracesCalls = true; ///< Of MPI, OpenMP and devices.
    std::vector<std::string> hosts; ///< As ssh knows them. Without any, it is recorded by this process.
};

struct RecordProgress {
    enum class Stage : std::uint8_t {
        Starting,
        /// The collector is asking for an administrator's grant.
        Authorising,
        Recording,
        Paused,
        /// The target has ended, and processes that it started have not. They are recorded while they are
        /// busy.
        Outliving,
        /// The target runs, and the kernel has taken the events off it.
        Unobserved,
        /// The duration is over and the result is finished, and the target runs on.
        Over,
        /// Recording has ended before its time, and the target runs on.
        Failed,
    };

    Stage stage = Stage::Starting;
    Method method{}; ///< Once it has begun.
    int run = 1;
    Nanoseconds elapsed = 0;
    std::int64_t samples = 0;
};

/// What the front end wants done now.
struct Steering {
    int signalForTarget = 0;
    /// Not to wait for anything but a program that the recording started.
    bool wantsEnd = false;
    std::optional<bool> pauses;
    int signalFromTerminal = 0; ///< It has reached a target that shares the terminal.
};

/// To be asked before a held program is released: no signal can reach it until then.
[[nodiscard]] Result<> checkNotInterrupted(const Steering& steering);

/// Is called about every 10 ms on the recording thread, and must not block.
using Supervisor = std::function<Steering(const RecordProgress&)>;

struct Recording {
    std::string path;
    Ending ending; ///< Empty where no program was started.
    /// Or why the result is incomplete. What was saved before that still opens.
    Result<Summary> summary;
};

/// Records, and returns when that is over and any program that it started has ended. An error means that it
/// never began, and leaves no file.
[[nodiscard]] Result<Recording> record(const RecordRequest& request, OutputFile output,
                                       const Supervisor& supervise);

/// The same on this machine, as a stream of batches. There is no summary.
[[nodiscard]] Result<Recording> recordToStream(const RecordRequest& request, Descriptor stream,
                                               const Supervisor& supervise);

} // namespace calor
