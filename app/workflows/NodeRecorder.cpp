#include "app/workflows/NodeRecorder.h"

#include "app/workflows/ChooseCapture.h"
#include "collector/daemon/Protocol.h"
#include "collector/recorder/LoadWatches.h"

#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <list>

namespace calor {

namespace {

/// For the node's other ranks, once those that joined have ended. They may have been started without Calor.
constexpr Nanoseconds patienceForRanks = second;

Descriptor acceptRank(const Descriptor& listener)
{
    Descriptor connection(accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
    return connection && isOwnUser(connection) ? std::move(connection) : Descriptor();
}

void addEnding(Ending& all, const Ending& ending)
{
    if (!all.signal && all.code.value_or(0) == 0) {
        all.code = ending.code;
        all.signal = ending.signal;
    }
    for (const auto field : {&Ending::userTime, &Ending::systemTime, &Ending::pageFaults})
        all.*field = (all.*field).value_or(0) + (ending.*field).value_or(0);
}

class Node {
public:
    Node(const NodeTask& task, Descriptor listener, StartedCapture started)
        : m_task(task)
        , m_listener(std::move(listener))
        , m_started(std::move(started))
        , m_isPaused(task.request.startsPaused)
    {
    }

    void run(JobFolder& folder)
    {
        m_started.capture->openResult();
        record();
        m_listener = {};
        const Capture::Finished finished = m_started.capture->finish({m_ending});
        m_started.capture.reset();
        WorkerEnd end;
        if (!m_hasRun) {
            folder.discardPart();
        } else if (const Result<bool> merged = folder.closePart(); !merged || !finished.summary) {
            end.problem = finished.summary ? merged.error().message : finished.summary.error().message;
        } else if (*merged) {
            end.path = m_task.path;
        }
        sendMessage(m_last, Message::Kind::Finished, encode(end));
    }

private:
    void record()
    {
        const RecordRequest& request = m_task.request;
        IdleWatch idleWatch;
        Nanoseconds lastBusy = 0;
        for (Capture::State state;;) {
            const bool isOutside = state.elapsed < request.delay
                || (request.duration && state.elapsed >= request.delay + *request.duration);
            state = m_started.capture->step(m_ranks.empty() ? millisecond : drainInterval,
                                            m_isPaused || isOutside);
            while (Descriptor connection = acceptRank(m_listener))
                m_ranks.push_back(std::move(connection));
            for (auto rank = m_ranks.begin(); rank != m_ranks.end();)
                rank = !isReadable(*rank, 0) || hear(*rank) ? std::next(rank) : m_ranks.erase(rank);
            if (!m_ranks.empty()) {
                lastBusy = state.elapsed;
                // A launcher must hear at once of a rank that has ended while others run.
                sendMessage(std::exchange(m_last, {}), Message::Kind::Finished, encode(WorkerEnd()));
                continue;
            }
            const bool expectsMore =
                m_joined < m_task.place.sizeOnNode.value_or(m_task.place.size.value_or(INT32_MAX))
                && state.elapsed - lastBusy < patienceForRanks && state.elapsed < 5 * patienceForRanks;
            if (!expectsMore && (state.allTasksEnded || idleWatch.isIdle(state.elapsed, state.cpuTime)))
                return;
        }
    }

    /// False when the rank has ended.
    bool hear(Descriptor& rank)
    {
        using enum Message::Kind;
        const std::optional<Message> message = receiveMessage(rank, now() + second);
        if (!message) {
            addEnding(m_ending, m_hasRun ? Ending{.signal = SIGKILL} : Ending());
            return false;
        }
        if (message->kind == Start) {
            auto settings =
                decode<std::vector<std::string>>(message->body).value_or(std::vector<std::string>());
            const auto given = std::ssize(settings);
            m_started.addToEnvironment(settings);
            settings.erase(settings.begin(), settings.begin() + given);
            sendMessage(rank, Granted, encode(settings));
        } else if (message->kind == OpenResult) {
            const RankEntry entry = decode<RankEntry>(message->body).value_or(RankEntry());
            ++m_joined;
            const Result<> followed = m_started.capture->follow(entry.pid, entry.rank);
            sendMessage(rank, followed ? Granted : Refused,
                        followed ? ByteView() : bytesOf(followed.error().message));
        } else if (message->kind == NextRun) {
            m_hasRun = true;
        } else if (message->kind == Steer) {
            m_isPaused = message->body == Bytes{1};
        } else {
            addEnding(m_ending, decode<Ending>(message->body).value_or(Ending()));
            sendMessage(std::exchange(m_last, std::move(rank)), Finished, encode(WorkerEnd()));
            return false;
        }
        return true;
    }

    const NodeTask& m_task;
    Descriptor m_listener;
    StartedCapture m_started;
    std::list<Descriptor> m_ranks;
    Descriptor m_last; ///< It has ended, and stays until the part is merged, which keeps the job alive.
    std::int32_t m_joined = 0;
    bool m_hasRun = false;
    Ending m_ending;
    bool m_isPaused;
};

Result<StartedCapture> startNode(const NodeTask& task, JobFolder& folder)
{
    auto stream = std::make_shared<Descriptor>(CALOR_TRY(folder.openPart(task.place.rank)));
    Result<StartedCapture> started =
        startCapture(task.request, {.path = folder.partPath(), .stream = std::move(stream), .job = task.job},
                     [] { return false; });
    // Its own held process has only given the rings their first events.
    if (started)
        started->target.reset();
    else
        folder.discardPart();
    return started;
}

} // namespace

bool isOwnUser(const Descriptor& connection)
{
    const std::optional<ucred> peer = peerOf(connection);
    return peer && peer->uid == geteuid();
}

void recordNode(const NodeTask& task, Descriptor listener)
{
    JobFolder folder(task.path, task.job, task.overwrite);
    Result<StartedCapture> started = startNode(task, folder);
    if (started) {
        Node(task, std::move(listener), std::move(*started)).run(folder);
        return;
    }
    // Only the first says why, since a launcher shows the words of every rank.
    for (std::string why = started.error().message; isReadable(listener, patienceForRanks); why.clear())
        sendMessage(acceptRank(listener), Message::Kind::Refused, bytesOf(why));
}

} // namespace calor
