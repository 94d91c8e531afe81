#include "model/perf/BlockedStacks.h"

namespace calor {

void BlockedStacks::read(TaskTracker& tasks, Nanoseconds time, const Unwind& unwind)
{
    constexpr Nanoseconds headStart = 5 * second;
    constexpr int restFactor = 50;
    constexpr Nanoseconds longestPass = 5 * millisecond;
    std::vector<LiveThread*> threads;
    tasks.forEachThread([&](LiveThread& thread) {
        if (const auto& wait = thread.waits.current;
            wait && !wait->isPreempted && !wait->stack && wait->readUntil == 0)
            threads.push_back(&thread);
    });
    std::ranges::sort(threads, {}, [](const LiveThread* thread) { return thread->waits.current->start; });
    m_nextReading = std::max(m_nextReading, time - headStart);
    const Nanoseconds passEnd = now() + longestPass;
    for (LiveThread* thread : threads) {
        const Nanoseconds before = now();
        if (m_nextReading > time || before > passEnd)
            return;
        const auto stack = m_machine.stackOf({thread->process->row.pid, thread->row.tid});
        ThreadWaits::Wait& wait = *thread->waits.current;
        wait.readUntil = now();
        m_nextReading += restFactor * (wait.readUntil - before);
        if (stack)
            wait.stack = unwind(*stack, *thread);
    }
}

/// The kernel does not tell the frame pointer. Unless a callee has saved it, the first function that needs it
/// still holds it, at a distance from its stack pointer that its prologue fixes. That is believed only if it
/// leads to the start of the thread.
Registers registersOf(const BlockedStack& stack, Architecture architecture, AddressSpace& space)
{
    const RegisterRoles& roles = rolesOf(architecture);
    Registers known{};
    known[roles.stackPointer] = stack.stackPointer;
    known[roles.programCounter] = stack.programCounter;
    Unwound trial;
    unwind(architecture, known, stack.bytes, space, trial);
    const Mapping* mapping = space.find(trial.addresses.back());
    if (trial.end == Unwound::End::Whole || mapping == nullptr || mapping->module->rules == nullptr)
        return known;
    const auto distance =
        mapping->module->rules->framePointerDistanceAt(trial.addresses.back() - mapping->bias);
    if (!distance)
        return known;
    Registers derived = known;
    derived[roles.framePointer] =
        (trial.callers.empty() ? stack.stackPointer : trial.callers.back().stackPointer) + *distance;
    unwind(architecture, derived, stack.bytes, space, trial);
    return trial.end == Unwound::End::Whole ? derived : known;
}

} // namespace calor
