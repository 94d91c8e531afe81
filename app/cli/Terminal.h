#pragma once

#include "app/workflows/Recording.h"

// How commands use the terminal and its signals, and share them with a program that they run.

namespace calor {

/// Keeps other files from taking the numbers of standard streams that are closed. Those still fail when they
/// are used, and a program still finds them closed.
void reserveStandardStreams();

/// The target decides whether a signal ends the run. Handlers, unlike ignored signals, are not inherited.
void handleSignals();

/// Standard error may be closed or full, which must not cost the result or the target's status.
void say(const std::string& text);

/// Shows the part done on standard error, if that is a terminal and the work takes a while. The line goes
/// with the last copy.
[[nodiscard]] std::function<bool(double)> progressOnTerminal(const char* doing);

/// While it lasts, a signal that ends the process removes this file first.
class RemovedIfInterrupted {
public:
    explicit RemovedIfInterrupted(std::string path);
    RemovedIfInterrupted(const RemovedIfInterrupted&) = delete;
    RemovedIfInterrupted& operator=(const RemovedIfInterrupted&) = delete;
    ~RemovedIfInterrupted();

private:
    std::string m_path;
};

/// As a shell gives it.
[[nodiscard]] int statusOf(const Ending& ending);

class TerminalSupervisor {
public:
    enum class Work : std::uint8_t { Recording, Counting };

    TerminalSupervisor(const RecordRequest& request, Work work);

    Steering operator()(const RecordProgress& progress);

private:
    using Stage = RecordProgress::Stage;

    [[nodiscard]] std::string wordsFor(Stage stage) const;

    const RecordRequest& m_request;
    Work m_work;
    std::optional<Stage> m_said;
    std::optional<Stage> m_stage;
    Nanoseconds m_stageStart = 0;
};

} // namespace calor
