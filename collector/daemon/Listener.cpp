#include "collector/daemon/Listener.h"

#include "collector/daemon/Protocol.h"
#include "model/base/Text.h"

#include <fcntl.h>
#include <linux/securebits.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace calor {
namespace {

/// It reads nothing from a client, so none can hold it up.
Ledger::Entry* admit(const Descriptor& client, const Policy& policy, Ledger& ledger)
{
    const std::optional<ucred> peer = peerOf(client);
    if (!peer)
        return nullptr;
    // Someone with many user ids must not fill the ledger with connections that will never be served.
    if (const pid_t oldest = ledger.oldestOfTooManyUnauthorised(); oldest != 0) {
        kill(oldest, SIGKILL);
        kill(-oldest, SIGKILL);
    }
    Ledger::Entry* entry = ledger.admit(peer->uid, policy.mostRecordings);
    if (entry == nullptr)
        sendMessage(
            client, Message::Kind::Refused,
            bytesOf(fmt::format(
                "The collector allows a user {} at once. End one, or raise its --recordings.",
                formatCount(static_cast<std::int64_t>(policy.mostRecordings), "recording", "recordings"))));
    return entry;
}

/// The last close releases any files that the client has sent, and a socket among them can linger until a
/// signal.
void closeWithoutWaiting(Descriptor client)
{
    constexpr useconds_t patience = 1000;
    ualarm(patience, patience);
    client = {};
    ualarm(0, 0);
}

/// A worker keeps nothing of the listener's: not its socket, nor its terminal.
void leaveListener(const Descriptor& client, const sigset_t& signals)
{
    sigprocmask(SIG_UNBLOCK, &signals, nullptr);
    const int nothing = open("/dev/null", O_RDWR);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        dup2(nothing, stream);
    close_range(STDERR_FILENO + 1, client.get() - 1, 0);
    close_range(client.get() + 1, ~0U, 0);
    setsid();
    std::ignore = chdir("/");
    std::ignore = std::signal(SIGALRM, SIG_DFL);
}

} // namespace

Descriptor activatedSocket()
{
    constexpr int firstPassed = 3;
    const auto numberIn = [](const char* variable) {
        const char* value = getenv(variable);
        return parseNumber<int>(value != nullptr ? value : "");
    };
    return numberIn("LISTEN_PID") == getpid() && numberIn("LISTEN_FDS") == 1 ? Descriptor(firstPassed)
                                                                             : Descriptor();
}

Result<Descriptor> listenAt(const std::string& path)
{
    const sockaddr_un address = CALOR_TRY(addressOf(path));
    if (struct stat status{}; lstat(path.c_str(), &status) == 0 && S_ISSOCK(status.st_mode)) {
        if (connectTo(address) || errno != ECONNREFUSED)
            return fail("A collector is already listening at {}.", path);
        unlink(path.c_str());
    }
    Descriptor listener(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const mode_t mask = umask(S_IXUSR | S_IXGRP | S_IXOTH);
    const bool isBound =
        bind(listener.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
    umask(mask);
    if (!isBound || listen(listener.get(), SOMAXCONN) != 0)
        return fail("Cannot listen at {}: {}. Name another path with --socket.", path, errorText());
    return listener;
}

Result<std::optional<Grant>> runListener(Descriptor socket, const Policy& policy, std::optional<int> lifeline)
{
    if ((prctl(PR_GET_SECUREBITS) & SECBIT_NO_SETUID_FIXUP) != 0)
        return fail("It was started with the secure bit no-setuid-fixup, so it could not give up root. Start "
                    "it without.");
    sigset_t signals;
    sigemptyset(&signals);
    for (const int number : {SIGCHLD, SIGINT, SIGTERM, SIGHUP})
        sigaddset(&signals, number);
    std::ignore = std::signal(SIGCHLD, SIG_DFL);
    std::ignore = std::signal(SIGALRM, [](int) {});
    sigprocmask(SIG_BLOCK, &signals, nullptr);
    Descriptor pending(signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK));
    Ledger* ledger = Ledger::make();
    // An informant outlives its worker by a moment.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    if (!pending || ledger == nullptr || fcntl(socket.get(), F_SETFL, O_NONBLOCK) != 0)
        return fail("Cannot start: {}.", errorText());

    while (true) {
        std::array<pollfd, 3> polls{
            {{socket.get(), POLLIN, 0}, {pending.get(), POLLIN, 0}, {lifeline.value_or(-1), POLLRDHUP, 0}}};
        poll(polls.data(), polls.size(), -1);
        signalfd_siginfo signal{.ssi_signo = SIGCHLD};
        std::ignore = read(pending.get(), &signal, sizeof signal);
        if (signal.ssi_signo != SIGCHLD || polls[2].revents != 0)
            return std::nullopt;
        for (pid_t ended = 0; (ended = waitpid(-1, nullptr, WNOHANG)) > 0;)
            ledger->release(ended);

        Descriptor client(accept4(socket.get(), nullptr, nullptr, SOCK_CLOEXEC));
        Ledger::Entry* entry = client ? admit(client, policy, *ledger) : nullptr;
        const pid_t child = entry != nullptr ? fork() : -1;
        if (child > 0)
            entry->process = child;
        if (child != 0) {
            closeWithoutWaiting(std::move(client));
            continue;
        }
        socket = {};
        pending = {};
        leaveListener(client, signals);
        if (std::optional<Grant> grant = serve(std::move(client), policy, *ledger, *entry))
            return grant;
        _exit(0);
    }
}

} // namespace calor
