#include "collector/events/TaskQuery.h"

#include "model/base/Text.h"

#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

namespace calor {
namespace {

/// Unlike ptrace, this neither stops the thread nor interrupts its system call.
Descriptor blockedStackOf(TaskId task)
{
    // The line is "running", or ends in the stack pointer and the program counter.
    const Descriptor file = openRegularFile(fmt::format("/proc/{}/task/{}/syscall", task.pid, task.tid));
    std::array<char, 256> line{};
    const ssize_t length = file ? read(file.get(), line.data(), line.size()) : -1;
    if (length <= 0)
        return {};
    std::array<std::uint64_t, 2> registers{};
    for (std::string_view rest(line.data(), length - 1); !rest.empty();) {
        const std::string_view word = takeUntil(rest, ' ');
        registers = {registers[1],
                     word.starts_with("0x") ? parseNumber<std::uint64_t>(word.substr(2), 16).value_or(0) : 0};
    }
    errno = EAGAIN;
    if (registers[0] == 0)
        return {};

    Bytes bytes;
    appendValue(bytes, registers);
    bytes.resize(sizeof registers + largestStackCopy);
    const iovec ours{&bytes[sizeof registers], largestStackCopy};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): an address in another process
    const iovec theirs{reinterpret_cast<void*>(registers[0]), largestStackCopy};
    bytes.resize(sizeof registers
                 + std::max<ssize_t>(process_vm_readv(task.tid, &ours, 1, &theirs, 1, 0), 0));
    Descriptor copy(memfd_create("calor-stack", MFD_CLOEXEC));
    return pwrite(copy.get(), bytes.data(), bytes.size(), 0) == std::ssize(bytes) ? std::move(copy)
                                                                                  : Descriptor();
}

} // namespace

Descriptor answer(const TaskQuery& query)
{
    switch (query.kind) {
    case TaskQuery::Kind::Mappings:
        return openRegularFile(fmt::format("/proc/{}/maps", query.task.pid));
    case TaskQuery::Kind::MappedFile:
        return openRegularFile(
            fmt::format("/proc/{}/map_files/{:x}-{:x}", query.task.pid, query.start, query.end));
    case TaskQuery::Kind::BlockedStack:
        return blockedStackOf(query.task);
    }
    errno = EINVAL;
    return {};
}

} // namespace calor
