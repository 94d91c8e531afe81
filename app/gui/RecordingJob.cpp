#include "app/gui/RecordingJob.h"

#include "app/workflows/CommandLine.h"
#include "views/common/Strings.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

namespace calor {
namespace {

/// Gives a program time to end in its own way before each harder signal.
class Escalation {
public:
    Steering after(Nanoseconds elapsed)
    {
        constexpr std::array steps{SIGINT, SIGTERM, SIGKILL};
        if (elapsed < m_nextStep)
            return {};
        m_nextStep = elapsed + 3 * second / 2;
        return m_taken < steps.size() ? Steering{steps[m_taken++]} : Steering{.wantsEnd = true};
    }

private:
    Nanoseconds m_nextStep = 0;
    std::size_t m_taken = 0;
};

} // namespace

RecordingJob::RecordingJob(RecordRequest request, std::string folder)
    : m_recorder(
          [this, request = std::move(request), folder = std::move(folder)](const std::stop_token& stop) {
              const Result<Recording> recording = run(request, folder, stop);
              QString problem;
              if (!recording || !recording->summary)
                  problem = toQt(recording ? recording->summary.error().message : recording.error().message);
              QMetaObject::invokeMethod(this, [this, problem, path = toQt(recording ? recording->path : "")] {
                  Q_EMIT finished(path, problem);
              });
          })
{
}

RecordingJob::~RecordingJob() = default;

Result<Recording> RecordingJob::run(RecordRequest request, const std::string& folder,
                                    const std::stop_token& stop)
{
    const Descriptor terminal(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK));
    const Descriptor programSide(terminal && unlockpt(terminal.get()) == 0
                                     ? ioctl(terminal.get(), TIOCGPTPEER, O_RDWR | O_NOCTTY | O_CLOEXEC)
                                     : -1);
    if (!programSide)
        return fail("Cannot open a terminal for the program's output: {}.", errorText());
    const winsize size{.ws_row = 40, .ws_col = 120};
    ioctl(terminal.get(), TIOCSWINSZ, &size);
    request.launch.output = programSide.get();
    const std::jthread reader([&](const std::stop_token& done) { readOutput(terminal, done); });

    std::error_code reportedBelow;
    std::filesystem::create_directories(folder, reportedBelow);
    OutputFile output = CALOR_TRY(OutputFile::createNumbered(folder, shortNameOf(request)));
    const QString path = toQt(output.path());
    Escalation escalation;
    return record(request, std::move(output), [&](const RecordProgress& progress) {
        const std::scoped_lock lock(m_mutex);
        m_progress = progress;
        m_path = path;
        if (!stop.stop_requested())
            return Steering{.pauses = std::exchange(m_pauses, std::nullopt)};
        return request.scope == RunScope::Launch ? escalation.after(progress.elapsed)
                                                 : Steering{.wantsEnd = true};
    });
}

/// On its own thread, because a program that waits for the window to read would be measured wrongly.
void RecordingJob::readOutput(const Descriptor& terminal, const std::stop_token& stop)
{
    constexpr qsizetype mostWaiting = 64 << 10;
    constexpr int waitMilliseconds = 10;
    std::array<char, 16384> buffer{};
    // A process that outlives the recording may never stop printing.
    for (int readsAfterStop = 64; readsAfterStop > 0; readsAfterStop -= stop.stop_requested() ? 1 : 0) {
        pollfd readable{terminal.get(), POLLIN, 0};
        poll(&readable, 1, stop.stop_requested() ? 0 : waitMilliseconds);
        const ssize_t size = read(terminal.get(), buffer.data(), buffer.size());
        if (size <= 0)
            continue;
        const std::scoped_lock lock(m_mutex);
        m_output.append(buffer.data(), size);
        if (m_output.size() > 2 * mostWaiting)
            m_output = "\n[…]\n" + m_output.last(mostWaiting);
    }
}

RecordProgress RecordingJob::progress() const
{
    const std::scoped_lock lock(m_mutex);
    return m_progress;
}

void RecordingJob::setPaused(bool isPaused)
{
    const std::scoped_lock lock(m_mutex);
    m_pauses = isPaused;
}

QString RecordingJob::path() const
{
    const std::scoped_lock lock(m_mutex);
    return m_path;
}

QByteArray RecordingJob::takeOutput()
{
    const std::scoped_lock lock(m_mutex);
    return std::exchange(m_output, {});
}

} // namespace calor

#include "moc_RecordingJob.cpp"
