#include "collector/worker/CollectorClient.h"

#include "collector/daemon/Protocol.h"
#include "collector/worker/Conversation.h"
#include "collector/worker/CounterHandover.h"
#include "model/store/ResultReader.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <filesystem>

namespace calor {
namespace {

/// Opening events on thousands of threads takes a few seconds.
constexpr Nanoseconds answerPatience = 20 * second;

Result<> verdictIn(const std::optional<Message>& answer)
{
    if (answer && answer->kind == Message::Kind::Refused)
        return fail("{}", textOf(answer->body));
    if (!answer || answer->kind != Message::Kind::Granted)
        return fail("The collector at {} does not answer. Restart it.", collectorSocketPath());
    return {};
}

Result<> ask(const Descriptor& connection, const EventRequest& request, std::uint32_t flags,
             const std::function<bool()>& keepsWaiting)
{
    constexpr std::array kinds{Request::Kind::Launch, Request::Kind::Attach, Request::Kind::System};
    Request asked{.kind = kinds.at(static_cast<std::size_t>(request.scope)),
                  .rate = static_cast<std::uint32_t>(request.rate),
                  .flags = flags,
                  .codeCount = static_cast<std::uint32_t>(request.codes.size())};
    std::ranges::copy(request.codes, asked.codes.begin());
    const Descriptor process(
        request.scope == RunScope::System ? -1 : static_cast<int>(syscall(SYS_pidfd_open, request.pid, 0)));
    if (!process && request.scope != RunScope::System)
        return fail("Cannot name process {} to the collector: {}.", request.pid, errorText());
    // The collector may have refused, and closed the connection, before this is sent.
    sendBytes(connection, bytesIn(asked), process);
    std::optional<Message> answer = receiveMessage(
        connection, now() + (request.scope == RunScope::Attach ? answerPatience : answerPatience / 4));
    if (answer && answer->kind == Message::Kind::Asking) {
        while (!isReadable(connection, drainInterval)) {
            if (!keepsWaiting())
                return fail("The recording was cancelled while an administrator was being asked.");
        }
        answer = receiveMessage(connection, now() + answerPatience);
    }
    return verdictIn(answer);
}

class WorkerProxy final : public Capture {
public:
    explicit WorkerProxy(Descriptor worker)
        : m_worker(std::move(worker))
    {
    }

    Result<> start(const Setup& setup) override
    {
        std::error_code unknown;
        WorkerStart start{setup, std::filesystem::current_path(unknown), deviceAndInodeOf(setup.draftPath)};
        for (char** variable = environ; *variable != nullptr; ++variable) {
            if (isForWorker(*variable))
                start.environment.emplace_back(*variable);
        }
        m_end.path = setup.path;
        m_isPaused = setup.isPaused;
        if (!sendMessage(m_worker, Message::Kind::Start, encode(start)))
            return fail("The collector does not take a command line as long as this.");
        const Descriptor none;
        sendBytes(m_worker, Bytes{0}, setup.regions ? setup.regions->memory() : none);
        sendBytes(m_worker, Bytes{0}, setup.calls ? setup.calls->memory() : none);
        sendBytes(m_worker, Bytes{0}, setup.stream ? *setup.stream : none);
        m_isStream = setup.stream != nullptr;
        CALOR_TRY(verdictIn(receiveMessage(m_worker, now() + answerPatience)));
        m_origin = now();
        return {};
    }

    void openResult() override { sendMessage(m_worker, Message::Kind::OpenResult); }

    State step(Nanoseconds longest, bool isPaused) override
    {
        constexpr Nanoseconds steerInterval = 100 * millisecond;
        // Messages to a worker that is stopped must not pile up.
        if (isPaused != m_isPaused || (!m_awaitsState && now() - m_steered > steerInterval)) {
            sendMessage(m_worker, Message::Kind::Steer, Bytes{isPaused ? std::uint8_t{1} : std::uint8_t{0}});
            m_isPaused = isPaused;
            m_awaitsState = true;
            m_steered = now();
        }
        if (isReadable(m_worker, longest))
            hear();
        m_state.elapsed = now() - m_origin;
        return m_state;
    }

    void beginNextRun(const Ending& ending) override
    {
        sendMessage(m_worker, Message::Kind::NextRun, encode(Closing{ending}));
        while (!m_state.hasFailed && hear() != Message::Kind::Granted) {}
    }

    Finished finish(const Closing& closing) override
    {
        sendMessage(m_worker, Message::Kind::Finish, encode(closing));
        while (!m_state.hasFailed) {
            if (isReadable(m_worker, second))
                hear();
        }
        if (!m_end.problem.empty())
            return {m_end.path, fail("{}", m_end.problem)};
        return {m_end.path, m_isStream ? Summary() : readSummary(m_end.path)};
    }

private:
    std::optional<Message::Kind> hear()
    {
        const std::optional<Message> message = receiveMessage(m_worker, now() + answerPatience);
        const auto kind = message ? std::optional(message->kind) : std::nullopt;
        m_awaitsState = false;
        if (kind == Message::Kind::State)
            m_state = decode<State>(message->body).value_or(m_state);
        else if (kind == Message::Kind::Finished)
            m_end = decode<WorkerEnd>(message->body).value_or(m_end);
        m_state.hasFailed =
            m_state.hasFailed || (kind != Message::Kind::State && kind != Message::Kind::Granted);
        return kind;
    }

    Descriptor m_worker;
    State m_state;
    WorkerEnd m_end{.problem = "The collector's worker was killed, which ended the recording."};
    Nanoseconds m_origin = 0;
    Nanoseconds m_steered = 0;
    bool m_isStream = false;
    bool m_isPaused = false;
    bool m_awaitsState = false;
};

} // namespace

std::string collectorSocketPath()
{
    const char* path = getenv("CALOR_COLLECTOR");
    return path != nullptr && *path != 0 ? path : defaultCollectorSocket;
}

Result<Descriptor> connectToCollector()
{
    const std::string path = collectorSocketPath();
    Descriptor connection = connectTo(CALOR_TRY(addressOf(path)));
    if (!connection && (errno == ENOENT || errno == ECONNREFUSED))
        return Descriptor();
    const std::optional<ucred> peer = connection ? peerOf(connection) : std::nullopt;
    if (!peer)
        return fail("Cannot reach the collector at {}: {}.", path, errorText());
    if (peer->uid != 0)
        return fail("What listens at {} does not run as root, so it is not the collector.", path);
    return connection;
}

Result<> probeCollector(const Descriptor& connection)
{
    Request request;
    sendBytes(connection, bytesIn(request));
    return verdictIn(receiveMessage(connection, now() + 2 * second));
}

Result<std::unique_ptr<Capture>> askCollector(Descriptor connection, const EventRequest& request,
                                              const std::function<bool()>& keepsWaiting)
{
    CALOR_TRY(ask(connection, request, request.wantsWaits ? Request::wantsWaits : 0, keepsWaiting));
    return std::make_unique<WorkerProxy>(std::move(connection));
}

Result<CounterSet> askCollectorToCount(const Descriptor& connection, const EventRequest& request,
                                       const std::function<bool()>& keepsWaiting)
{
    CALOR_TRY(ask(connection, request,
                  Request::onlyCounts | (request.countsByCpu ? Request::countsByCpu : 0)
                      | (request.countsExits ? Request::countsExits : 0),
                  keepsWaiting));
    return receiveCounters(connection, request);
}

} // namespace calor
