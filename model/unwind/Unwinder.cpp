#include "model/unwind/Unwinder.h"

namespace calor {
namespace {

/// Also ends a loop of signal frames.
constexpr std::size_t mostFrames = 1 << 16;

/// False where the stack copy does not hold what the rule needs.
bool stepToCaller(const Rule& rule, const RegisterRoles& roles, const StackCopy& stack, Registers& registers)
{
    std::uint64_t frameAddress = registers[rule.baseRegister] + rule.baseOffset;
    if (!rule.frameAddress.empty()) [[unlikely]] {
        const auto value = evaluate(rule.frameAddress, registers, 0, stack);
        if (!value)
            return false;
        frameAddress = *value;
    }
    // A register whose slot is below the copy was popped already, so it keeps its value.
    const auto restore = [&](std::uint8_t number, std::optional<std::uint64_t> value) {
        registers[number] = value.value_or(registers[number]);
        return value || number != rule.returnRegister;
    };
    if (rule.computed.empty()) [[likely]] {
        registers[roles.stackPointer] = frameAddress;
    } else {
        const Registers callee = registers;
        registers[roles.stackPointer] = frameAddress;
        for (const Rule::Computed& computed : rule.computed) {
            if (!restore(computed.number, evaluate(computed.value, callee, frameAddress, stack)))
                return false;
        }
    }
    for (const Rule::Saved& saved : rule.saved) {
        if (!restore(saved.number, stack.read(frameAddress + saved.offset)))
            return false;
    }
    registers[roles.programCounter] = registers[rule.returnRegister] & roles.addressMask;
    return true;
}

void addLargeFrame(const Rule& rule, AddressRange frame, std::uint64_t returnAddress, Unwound& result)
{
    // A function that aligns its stack saves its registers a little below the top of its frame.
    constexpr std::int32_t roomForAligning = -1024;
    std::int32_t lowest = rule.computed.empty() && rule.frameAddress.empty() ? 0 : roomForAligning;
    for (const Rule::Saved& saved : rule.saved)
        lowest = std::min(lowest, saved.offset);
    if (!rule.isSignalFrame && frame.end > frame.start
        && (returnAddress != 0 || rule.kind != Rule::Kind::FramePointer))
        result.largeFrames.push_back(
            {{frame.start, frame.end + lowest}, result.addresses.back(), frame.end - 8, returnAddress});
}

Unwound::Caller callerBy(const Rule& rule, const RegisterRoles& roles, const StackCopy& stack,
                         const Registers& after)
{
    Unwound::Caller caller{.stackPointer = after[roles.stackPointer],
                           .framePointer = after[roles.framePointer],
                           .kind = rule.kind,
                           .needsFramePointer = rule.baseRegister == roles.framePointer};
    caller.isPlain = !rule.isSignalFrame && rule.frameAddress.empty() && rule.computed.empty()
        && (caller.needsFramePointer || rule.baseRegister == roles.stackPointer);
    for (const Rule::Saved& saved : rule.saved) {
        const auto offset = static_cast<std::int16_t>(saved.offset);
        if (saved.number == rule.returnRegister)
            caller.returnOffset = offset;
        else if (saved.number == roles.framePointer)
            caller.framePointerOffset = offset;
        caller.isPlain &= offset < 0 && offset == saved.offset && saved.number != roles.stackPointer;
    }
    caller.isPlain &= caller.returnOffset != 0
        && (caller.framePointerOffset == 0 || stack.read(caller.stackPointer + caller.framePointerOffset));
    return caller;
}

/// Finds where a walk meets an earlier, whole one, and proves that it would go on as that did.
class EarlierWalk {
public:
    EarlierWalk(const Unwound& earlier, bool isOfUse, const RegisterRoles& roles, const StackCopy& stack)
        : m_earlier(earlier)
        , m_roles(roles)
        , m_stack(stack)
        , m_next(isOfUse ? 0 : earlier.callers.size())
    {
    }

    /// How many of its callers lie beyond the last one of `walked`, if they all hold. Otherwise 0.
    [[nodiscard]] std::size_t callersBeyond(const Unwound& walked)
    {
        const std::vector<Unwound::Caller>& callers = m_earlier.callers;
        const Unwound::Caller& reached = walked.callers.back();
        while (m_next < callers.size() && callers[m_next].stackPointer < reached.stackPointer)
            ++m_next;
        if (m_next == callers.size() || callers[m_next].stackPointer != reached.stackPointer
            || m_earlier.addresses[m_next + 1] != walked.addresses.back() || !callers[m_next].isPlain
            || !reached.isPlain)
            return 0;
        const std::size_t beyond = callers.size() - m_next - 1;
        // It stays at a caller that fails, so no word is checked twice.
        std::uint64_t framePointer = reached.framePointer;
        while (++m_next < callers.size()) {
            if (!holds(framePointer))
                return 0;
        }
        return walked.addresses.size() + beyond < mostFrames ? beyond : 0;
    }

private:
    [[nodiscard]] bool holds(std::uint64_t& framePointer) const
    {
        const Unwound::Caller& caller = m_earlier.callers[m_next];
        if (!caller.isPlain
            || (caller.needsFramePointer && framePointer != m_earlier.callers[m_next - 1].framePointer))
            return false;
        if (caller.framePointerOffset != 0)
            framePointer =
                m_stack.read(caller.stackPointer + caller.framePointerOffset).value_or(framePointer);
        const auto returnAddress = m_stack.read(caller.stackPointer + caller.returnOffset);
        return returnAddress && (*returnAddress & m_roles.addressMask) - 1 == m_earlier.addresses[m_next + 1];
    }

    const Unwound& m_earlier;
    const RegisterRoles& m_roles;
    const StackCopy& m_stack;
    std::size_t m_next;
};

Unwound::End walk(const RegisterRoles& roles, Registers& registers, const StackCopy& stack, RuleSource& rules,
                  EarlierWalk& earlier, Unwound& result)
{
    using enum Unwound::End;
    AddressKind kind = AddressKind::Exact;
    const Rule* rule = rules.ruleAt(registers[roles.programCounter], kind);
    result.addresses.push_back(registers[roles.programCounter]);
    while (rule != nullptr && result.addresses.size() < mostFrames) {
        if (rule->kind == Rule::Kind::Outermost)
            return Whole;
        const std::uint64_t stackPointer = registers[roles.stackPointer];
        result.lackedStack = !stepToCaller(*rule, roles, stack, registers);
        const bool isLarge = registers[roles.stackPointer] - stackPointer >= Unwound::smallestLargeFrame;
        if (isLarge) [[unlikely]]
            addLargeFrame(*rule, {stackPointer, registers[roles.stackPointer]},
                          result.lackedStack ? 0 : registers[roles.programCounter], result);
        if (result.lackedStack)
            return rule->kind == Rule::Kind::FramePointer ? NoRule : OutOfStack;
        // Only a function that was interrupted, rather than calling, can do without a frame.
        const std::uint64_t lowestCaller = stackPointer + (kind == AddressKind::Return ? 1 : 0);
        if (!rule->isSignalFrame && registers[roles.stackPointer] < lowestCaller)
            return NoRule;

        kind = rule->isSignalFrame ? AddressKind::Exact : AddressKind::Return;
        const Rule* next = rules.ruleAt(registers[roles.programCounter], kind);
        if (next == nullptr || !next->isPlausible)
            return NoRule;
        // A handler returns to the first instruction of the signal trampoline, which made no call.
        const bool afterCall = kind == AddressKind::Return && !next->isSignalFrame;
        result.addresses.push_back(registers[roles.programCounter] - (afterCall ? 1 : 0));
        result.callers.emplace_back(callerBy(*rule, roles, stack, registers)).isPlain &=
            afterCall && !isLarge;
        if (result.reusedCallers = earlier.callersBeyond(result); result.reusedCallers > 0)
            return Whole;
        rule = next;
    }
    return NoRule;
}

template <class T>
void replaceAllBut(std::size_t last, std::vector<T>& all, const std::vector<T>& inner)
{
    const auto growth = std::ssize(inner) + static_cast<std::ptrdiff_t>(last) - std::ssize(all);
    if (growth > 0)
        all.insert(all.begin(), growth, {});
    else
        all.erase(all.begin(), all.begin() - growth);
    std::ranges::copy(inner, all.begin());
}

} // namespace

void unwind(Architecture architecture, Registers registers, ByteView stackBytes, RuleSource& rules,
            Unwound& result, std::span<const AddressRange> holes)
{
    const RegisterRoles& roles = rolesOf(architecture);
    const StackCopy stack{registers[roles.stackPointer], stackBytes, holes};
    // Another CPU wrote the copy, and each step waits for the word that the one before points to. Return
    // addresses are mostly where they were the last time, so they can all be fetched at once.
    for (const Unwound::Caller& caller : result.callers) {
        if (const std::uint64_t offset = caller.stackPointer - 8 - stack.start; offset < stackBytes.size())
            __builtin_prefetch(&stackBytes[offset]);
    }
    static thread_local Unwound inner;
    inner.addresses.clear();
    inner.callers.clear();
    inner.largeFrames.clear();
    inner.lackedStack = false;
    inner.reusedCallers = 0;
    EarlierWalk earlier(result, result.end == Unwound::End::Whole && result.rulesVersion == rules.version(),
                        roles, stack);
    result.end = walk(roles, registers, stack, rules, earlier, inner);
    replaceAllBut(inner.reusedCallers, result.addresses, inner.addresses);
    replaceAllBut(inner.reusedCallers, result.callers, inner.callers);
    result.largeFrames = inner.largeFrames;
    result.lackedStack = inner.lackedStack;
    result.reusedCallers = inner.reusedCallers;
    result.rulesVersion = rules.version();
}

} // namespace calor
