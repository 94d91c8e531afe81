#include "app/workflows/RankRecording.h"

#include "app/workflows/NodeRecorder.h"
#include "collector/daemon/Protocol.h"
#include "collector/launch/ExitWatch.h"
#include "collector/launch/Preload.h"
#include "model/store/ResultReader.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <thread>

namespace calor {

namespace {

/// Hundreds of ranks may start at once on a busy node.
constexpr Nanoseconds joinPatience = 120 * second;

sockaddr_un addressOfNode(const NodeTask& task)
{
    std::error_code unknown;
    const std::string path = std::filesystem::absolute(task.path, unknown);
    sockaddr_un address{.sun_family = AF_UNIX};
    fmt::format_to_n(&address.sun_path[1], sizeof address.sun_path - 1, "calor-node-{}-{}-{}", geteuid(),
                     tagOfJob(task.job), tagOfJob(path));
    return address;
}

/// It leaves the rank's session, streams and CPUs. The launcher waits for those streams, and may kill the
/// rank.
[[noreturn]] void becomeRecorder(const NodeTask& task, const Descriptor& listener)
{
    constexpr int kept = STDERR_FILENO + 1;
    setsid();
    prctl(PR_SET_NAME, "calor-node");
    dup2(listener.get(), kept);
    close_range(kept + 1, ~0U, 0);
    fcntl(kept, F_SETFD, FD_CLOEXEC);
    for (const Descriptor nothing(open("/dev/null", O_RDWR));
         const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        dup2(nothing.get(), stream);
    cpu_set_t all;
    std::memset(&all, 0xff, sizeof all);
    sched_setaffinity(0, sizeof all, &all);
    recordNode(task, Descriptor(kept));
    std::_Exit(0);
}

Result<> startRecorderUnlessThere(const NodeTask& task, const sockaddr_un& address)
{
    const Descriptor listener(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    if (bind(listener.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
        return errno == EADDRINUSE
            ? Result<>()
            : fail("Cannot make a socket for the ranks of this node: {}.", errorText());
    const pid_t child = listen(listener.get(), SOMAXCONN) == 0 ? fork() : -1;
    if (child == 0)
        becomeRecorder(task, listener);
    return child > 0 ? Result<>() : fail("Cannot start the recorder of this node: {}.", errorText());
}

struct Membership {
    Descriptor node;
    std::vector<std::string> environment;
};

Result<Membership> joinNode(const NodeTask& task)
{
    std::vector<std::string> own;
    own.reserve(preloadVariables.size());
    for (const char* name : preloadVariables)
        own.push_back(fmt::format("{}={}", name, valueIn({}, name)));
    const sockaddr_un address = addressOfNode(task);
    // A recorder that is just ending does not answer, and another then takes its place.
    for (const Nanoseconds deadline = now() + joinPatience; now() < deadline;
         std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
        CALOR_TRY(startRecorderUnlessThere(task, address));
        Descriptor node = connectTo(address);
        if (node && !isOwnUser(node))
            return fail(
                "Another user holds the socket for this job's recorder. Choose another name for the result.");
        sendMessage(node, Message::Kind::Start, encode(own));
        const std::optional<Message> answer = node ? receiveMessage(node, deadline) : std::nullopt;
        if (answer && answer->kind == Message::Kind::Refused) {
            // The launcher ends the job with its first rank, which must be the one that says why.
            if (answer->body.empty())
                std::this_thread::sleep_for(std::chrono::milliseconds(200));
            return fail("{}", textOf(answer->body));
        }
        if (auto environment = answer ? decode<std::vector<std::string>>(answer->body) : std::nullopt)
            return Membership{std::move(node), std::move(*environment)};
    }
    return fail("The recorder of this node does not answer.");
}

void superviseRank(Target& target, const Descriptor& node, const Supervisor& supervise)
{
    const Nanoseconds start = now();
    for (ExitWatch watch(target.pid()); !target.ending(); watch.wait(100 * millisecond)) {
        const Steering steering =
            supervise({.stage = RecordProgress::Stage::Recording, .elapsed = now() - start});
        if (steering.signalForTarget != 0)
            target.send(steering.signalForTarget);
        if (steering.pauses)
            sendMessage(node, Message::Kind::Steer,
                        Bytes{*steering.pauses ? std::uint8_t{1} : std::uint8_t{0}});
    }
}

} // namespace

std::optional<JobPlace> placeInJob(const RecordRequest& request)
{
    const std::optional<JobPlace> place =
        request.scope == RunScope::Launch && request.hosts.empty() ? JobPlace::of(getpid()) : std::nullopt;
    return place && place->size != 1 ? place : std::nullopt;
}

Result<Recording> recordRank(const RecordRequest& request, const JobPlace& place, const std::string& output,
                             Overwrite overwrite, const Supervisor& supervise)
{
    if (request.runs > 1)
        return fail(
            "A rank cannot be repeated by itself. Put Calor first: calor record --repeat {} -- mpirun …",
            request.runs);
    if (request.method == Method::Collector)
        return fail("The collector cannot record ranks that were each started under Calor. Put Calor first: "
                    "calor record -- mpirun …");
    const std::string job = nameOfOwnJob();
    const NodeTask task{request, place, job,
                        output.empty() ? fmt::format("job-{}.calor", tagOfJob(job)) : output, overwrite};
    const Membership member = CALOR_TRY(joinNode(task));
    Launch launch = request.launch;
    std::ranges::copy(member.environment, std::back_inserter(launch.environment));
    Target target = CALOR_TRY(Target::hold(launch));
    sendMessage(member.node, Message::Kind::OpenResult, encode(RankEntry{target.pid(), place.rank}));
    if (const auto answer = receiveMessage(member.node, now() + joinPatience);
        !answer || answer->kind != Message::Kind::Granted)
        return fail("Cannot record rank {}. {}", place.rank,
                    answer ? textOf(answer->body) : "The recorder of this node has ended.");
    CALOR_TRY(target.release());
    sendMessage(member.node, Message::Kind::NextRun);
    superviseRank(target, member.node, supervise);

    Recording recording{.ending = *target.ending()};
    sendMessage(member.node, Message::Kind::Finish, encode(recording.ending));
    while (!isReadable(member.node, second)) {}
    const std::optional<Message> answer = receiveMessage(member.node, now() + joinPatience);
    const std::optional<WorkerEnd> end = answer ? decode<WorkerEnd>(answer->body) : std::nullopt;
    if (!end)
        recording.summary = fail("The recorder of this node was killed. Use `calor merge {}`.", task.path);
    else if (!end->problem.empty())
        recording.summary = fail("{}", end->problem);
    else if (!end->path.empty())
        recording = {end->path, recording.ending, readSummary(end->path)};
    return recording;
}

} // namespace calor
