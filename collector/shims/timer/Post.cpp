#include "collector/shims/timer/Post.h"

#include "collector/shims/SharedMemory.h"

#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace calor::timer {
namespace {

Mailbox* shared = nullptr;

/// Lets `fill` complete a letter in a free slot, if there is one.
template <class Fill>
bool send(Letter::Kind kind, TaskId task, Fill fill)
{
    constexpr std::uint32_t slotsForACpu = 32;
    const int cpu = std::max(sched_getcpu(), 0);
    for (std::uint32_t turn = 0; turn < shared->slotCount && !shared->isClosed; ++turn) {
        const std::uint32_t index = (cpu * slotsForACpu + turn) % shared->slotCount;
        std::atomic<Mailbox::State>& state = shared->states[index];
        if (auto free = Mailbox::State::Free;
            state != free || !state.compare_exchange_strong(free, Mailbox::State::Writing))
            continue;
        Slot& slot = shared->slot(index);
        slot.letter = {.kind = kind, .task = task, .cpu = cpu, .time = now()};
        syscall(SYS_prctl, PR_GET_NAME, slot.letter.name.data());
        fill(slot);
        state = Mailbox::State::Full;
        return true;
    }
    return false;
}

/// Keeps the lines that have an x in their second word, as far as they fit.
void readExecutableMappings(Slot& slot)
{
    const long file = syscall(SYS_openat, AT_FDCWD, "/proc/thread-self/maps", O_RDONLY | O_CLOEXEC);
    std::uint8_t* line = slot.bytes.data();
    std::uint8_t* end = line;
    for (long size = 0; (size = syscall(SYS_read, file, end, slot.bytes.end() - end)) > 0;) {
        const std::uint8_t* const last = end + size;
        for (const std::uint8_t* next = end; next != last; ++next) {
            *end++ = *next;
            if (*next != '\n')
                continue;
            const std::uint8_t* permissions = std::find(line, end, ' ');
            line = end = end - permissions > 3 && permissions[3] == 'x' ? end : line;
        }
    }
    syscall(SYS_close, file);
    slot.letter.size = static_cast<std::uint32_t>(line - slot.bytes.data());
}

/// Not by memcpy, which a sanitizer replaces with one that objects to the gaps between variables.
void copyStack(std::uintptr_t from, Slot& slot)
{
    using Word [[gnu::aligned(1), gnu::may_alias]] = std::uint64_t;
    const auto* words = reinterpret_cast<const volatile Word*>(from); // NOLINT(performance-no-int-to-ptr)
    for (std::size_t word = 0; word < slot.letter.size / sizeof(Word); ++word)
        reinterpret_cast<Word*>(slot.bytes.data())[word] = words[word];
}

} // namespace

bool openMailbox(const char* path)
{
    shared = static_cast<Mailbox*>(mapRecordersMemory(path, mailboxName));
    return shared != nullptr;
}

Mailbox* mailbox()
{
    return shared;
}

TaskId thisTask()
{
    return {getpid(), static_cast<std::int32_t>(syscall(SYS_gettid))};
}

void post(Letter::Kind kind, TaskId task, std::int32_t parent)
{
    send(kind, task, [parent](Slot& slot) { slot.letter.parent = parent; });
}

bool postMappings()
{
    return send(Letter::Kind::Mappings, thisTask(), readExecutableMappings);
}

void postSample(const ucontext_t& context, StackBounds stack, Nanoseconds threadStart, std::uint32_t periods)
{
    const bool isSent = send(Letter::Kind::Sample, thisTask(), [&](Slot& slot) {
        slot.letter.threadStart = threadStart;
        slot.letter.periods = periods;
        // Nothing says how far any other stack, such as a coroutine's, can be read.
        const std::uintptr_t pointer = copyRegisters(context.uc_mcontext, slot.letter.registers);
        if (pointer >= stack.low && pointer < stack.top)
            slot.letter.size = static_cast<std::uint32_t>(
                std::min<std::uintptr_t>(stack.top - pointer, largestStackCopy) & ~7U);
        copyStack(pointer, slot);
    });
    if (!isSent)
        shared->lost += periods;
}

} // namespace calor::timer
