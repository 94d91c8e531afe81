#include "collector/daemon/Caller.h"

#include "collector/daemon/Socket.h"
#include "collector/events/CodeOpener.h"
#include "collector/events/Processes.h"
#include "collector/events/Ring.h"
#include "model/base/Text.h"

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <linux/keyctl.h>

#include <climits>
#include <csignal>

namespace calor {
namespace {

/// With half-changed ids there is no safe way on.
void require(long status)
{
    if (status != 0)
        std::abort();
}

/// The kernel applies its own rules, and those of security modules, when this file is opened. It is empty for
/// a task of the kernel's own.
bool mayReadMaps(const Caller& caller, const Descriptor& taskFolder)
{
    require(setgroups(caller.groups.size(), caller.groups.data()));
    require(setegid(caller.group));
    require(seteuid(caller.user));
    const Descriptor maps(openat(taskFolder.get(), "maps", O_RDONLY | O_CLOEXEC));
    require(seteuid(0));
    require(setegid(0));
    char first = 0;
    return read(maps.get(), &first, 1) == 1;
}

bool isListedIn(const Caller& caller, const std::string& groupName)
{
    const struct group* entry = getgrnam(groupName.c_str());
    const std::optional<gid_t> wanted = entry != nullptr ? entry->gr_gid : parseNumber<gid_t>(groupName);
    std::vector<gid_t> groups(NGROUPS_MAX);
    int count = 0;
    if (const passwd* account = getpwuid(caller.user)) {
        count = NGROUPS_MAX;
        getgrouplist(std::string(account->pw_name).c_str(), account->pw_gid, groups.data(), &count);
    }
    groups.resize(std::min(count, NGROUPS_MAX));
    return caller.group == wanted || std::ranges::count(caller.groups, wanted) > 0
        || std::ranges::count(groups, wanted) > 0;
}

} // namespace

Result<Caller> Caller::of(const Descriptor& socket)
{
    const std::optional<ucred> peer = peerOf(socket);
    std::vector<gid_t> groups(NGROUPS_MAX);
    auto groupsSize = static_cast<socklen_t>(groups.size() * sizeof(gid_t));
    if (!peer || getsockopt(socket.get(), SOL_SOCKET, SO_PEERGROUPS, groups.data(), &groupsSize) != 0)
        return fail("The collector cannot tell who is calling: {}.", errorText());
    groups.resize(groupsSize / sizeof(gid_t));
    return Caller{peer->pid, peer->uid, peer->gid, std::move(groups),
                  statusOf(peer->pid).value_or(ProcessStatus()).startTicks};
}

/// A child asks, because name services keep what they opened as root, and this process will be the worker.
bool Caller::isIn(const std::string& groupName) const
{
    const pid_t child = fork();
    if (child == 0)
        _exit(isListedIn(*this, groupName) ? 0 : 1);
    int status = 1;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

std::string Caller::name() const
{
    const passwd* account = getpwuid(user);
    return account != nullptr ? account->pw_name : std::to_string(user);
}

Result<> Caller::askPolkit(const Descriptor& socket) const
{
    // With the start time and the user, a process that takes over the caller's id gains nothing.
    const std::string subject = fmt::format("{},{},{}", pid, startTicks, user);
    // Without Calor's own policy, it takes what pkexec takes to run any program as root.
    const char* action = access("/usr/share/polkit-1/actions/org.calor.policy", F_OK) == 0
        ? "org.calor.record-everything"
        : "org.freedesktop.policykit.exec";
    const std::array<const char*, 7> command{
        "/usr/bin/pkcheck",         "--action-id", action, "--process", subject.c_str(),
        "--allow-user-interaction", nullptr};
    std::array<char*, 1> noVariables{};
    pid_t checker = 0;
    if (pid == 0 || startTicks == 0
        || posix_spawn(&checker, command[0], nullptr, nullptr, const_cast<char* const*>(command.data()),
                       noVariables.data())
            != 0)
        return fail("polkit is not installed");
    int status = -1;
    const Nanoseconds deadline = now() + 300 * second;
    while (waitpid(checker, &status, WNOHANG) == 0) {
        // A client that waits says nothing, so this one has gone.
        if (isReadable(socket, 10 * millisecond) || now() > deadline) {
            kill(checker, SIGKILL);
            waitpid(checker, nullptr, 0);
            return fail("nobody answered polkit's question");
        }
    }
    constexpr int highestAnswer = 3;
    if (!WIFEXITED(status) || WEXITSTATUS(status) > highestAnswer)
        return fail("polkit is not running");
    return WEXITSTATUS(status) == 0 ? Result<>() : fail("polkit did not give one");
}

bool Caller::whileObserving(TaskId task, const std::function<void()>& work) const
{
    // The folder stays with the task, even if its id is given to another.
    const Descriptor folder(
        open(fmt::format("/proc/{}/task/{}", task.pid, task.tid).c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
    // The kernel takes this event off a task that ends or starts a setuid program, however briefly. Once it
    // is mapped, polling tells.
    const Descriptor sentry =
        openEvent({.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_DUMMY, .disabled = 1}, task.tid, -1);
    const std::optional<Ring> page = Ring::map(sentry, 0);
    // Any process may read its own map.
    if (!page || task.pid == getpid() || !mayReadMaps(*this, folder))
        return false;
    work();
    return !isReadable(sentry, 0) && mayReadMaps(*this, folder);
}

void Caller::become() const
{
    require(setgroups(groups.size(), groups.data()));
    require(setresgid(group, group, group));
    require(setresuid(user, user, user));
    // It would otherwise hold the keys of whoever started the daemon.
    syscall(SYS_keyctl, KEYCTL_JOIN_SESSION_KEYRING, nullptr);
    require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
    // The user must not take the events, or the kernel's addresses, out of this process.
    require(prctl(PR_SET_DUMPABLE, 0, 0, 0, 0));
}

} // namespace calor
