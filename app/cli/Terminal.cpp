#include "app/cli/Terminal.h"

#include "model/base/Text.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

namespace calor {
namespace {

std::atomic<int> signalToForward = 0;
std::atomic<int> terminalSignal = 0;
std::atomic<bool> wasAskedToStop = false;
std::atomic<int> pauseSignal = 0;
std::atomic<const char*> unfinishedPath = nullptr;

void onStopSignal(int number, siginfo_t* info, void* /*context*/)
{
    wasAskedToStop = true;
    // What comes from the terminal has reached the target too.
    (info->si_code != SI_KERNEL ? signalToForward : terminalSignal) = number;
}

} // namespace

void reserveStandardStreams()
{
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(stream, F_GETFD) < 0)
            std::ignore = open("/dev/null", O_PATH | O_CLOEXEC);
    }
}

void handleSignals()
{
    const auto handle = [](int number, void (*handler)(int, siginfo_t*, void*)) {
        struct sigaction action{};
        sigaction(number, nullptr, &action);
        if (action.sa_handler == SIG_IGN && number != SIGCHLD)
            return;
        action.sa_sigaction = handler;
        action.sa_flags = SA_SIGINFO | SA_RESTART;
        sigaction(number, &action, nullptr);
    };
    for (const int number : {SIGINT, SIGQUIT, SIGTERM, SIGHUP})
        handle(number, onStopSignal);
    for (const int number : {SIGUSR1, SIGUSR2})
        handle(number, [](int received, siginfo_t*, void*) { pauseSignal = received; });
    for (const int number : {SIGPIPE, SIGXFSZ, SIGCHLD})
        handle(number, [](int, siginfo_t*, void*) {});
}

void say(const std::string& text)
{
    std::ignore = std::fputs(text.c_str(), stderr);
}

std::function<bool(double)> progressOnTerminal(const char* doing)
{
    if (isatty(STDERR_FILENO) == 0)
        return {};
    const std::shared_ptr<bool> isShown(new bool(false), [](const bool* wasShown) {
        say(*wasShown ? "\r\x1b[K" : "");
        delete wasShown;
    });
    return [doing, isShown, next = now() + 400 * millisecond](double done) mutable {
        if (now() >= next) {
            next = now() + 100 * millisecond;
            *isShown = true;
            say(fmt::format("\rcalor: {}, {:.0f}%. Ctrl-C stops.", doing, 100 * done));
        }
        return true;
    };
}

RemovedIfInterrupted::RemovedIfInterrupted(std::string path)
    : m_path(std::move(path))
{
    unfinishedPath = m_path.c_str();
    const auto removeAndEnd = [](int number) {
        if (const char* own = unfinishedPath)
            unlink(own);
        std::ignore = std::signal(number, SIG_DFL);
        std::ignore = std::raise(number);
    };
    for (const int number : {SIGINT, SIGQUIT, SIGTERM, SIGHUP}) {
        if (std::signal(number, removeAndEnd) == SIG_IGN)
            std::ignore = std::signal(number, SIG_IGN);
    }
    // Writing then fails, with a message.
    std::ignore = std::signal(SIGXFSZ, SIG_IGN);
}

RemovedIfInterrupted::~RemovedIfInterrupted()
{
    unfinishedPath = nullptr;
}

int statusOf(const Ending& ending)
{
    return ending.signal ? 128 + *ending.signal : ending.code.value_or(0);
}

TerminalSupervisor::TerminalSupervisor(const RecordRequest& request, Work work)
    : m_request(request)
    , m_work(work)
    , m_said(request.launch.command.empty() ? std::nullopt : std::optional(Stage::Recording))
{
}

Steering TerminalSupervisor::operator()(const RecordProgress& progress)
{
    // Most children end right after their parent, and a grant may need no question.
    const bool mayPass = progress.stage == Stage::Outliving || progress.stage == Stage::Unobserved
        || progress.stage == Stage::Authorising;
    if (std::exchange(m_stage, progress.stage) != progress.stage)
        m_stageStart = now();
    if (progress.stage != Stage::Starting && (!mayPass || now() - m_stageStart > 300 * millisecond)
        && std::exchange(m_said, progress.stage) != progress.stage)
        say(fmt::format("calor: {}\n", wordsFor(progress.stage)));
    const int pause = pauseSignal.exchange(0);
    return {signalToForward.exchange(0), wasAskedToStop,
            pause != 0 ? std::optional(pause == SIGUSR1) : std::nullopt, terminalSignal.exchange(0)};
}

std::string TerminalSupervisor::wordsFor(Stage stage) const
{
    switch (stage) {
    case Stage::Authorising:
        return "waiting for an administrator's grant.";
    case Stage::Recording:
        if (m_work == Work::Counting)
            return fmt::format("counting{}. Ctrl-C stops.",
                               m_request.duration ? " for " + formatDuration(*m_request.duration) : "");
        return fmt::format("recording{}. Ctrl-C stops, and `kill -USR1 {}` pauses.",
                           m_request.duration ? " for " + formatDuration(*m_request.duration) : "", getpid());
    case Stage::Paused:
        return fmt::format("paused. `kill -USR2 {}` resumes.", getpid());
    case Stage::Outliving:
        return "the program has ended. Recording the processes that it left, until they end or idle; "
               "Ctrl-C stops.";
    case Stage::Unobserved:
        return "the program is setuid, or otherwise closed to you, so it is not recorded. It runs on.";
    case Stage::Over:
        if (m_work == Work::Counting)
            return "the duration is over. The counts follow when the program ends; Ctrl-C interrupts it.";
        return "the duration is over, and the result is ready. The program runs on; Ctrl-C interrupts "
               "it.";
    default:
        return "recording has stopped before its time. The program runs on.";
    }
}

} // namespace calor
