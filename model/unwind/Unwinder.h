#pragma once

#include "model/unwind/Rule.h"

namespace calor {

/// The code of one process.
class RuleSource {
public:
    virtual ~RuleSource() = default;

    /// Null where no code is mapped.
    [[nodiscard]] virtual const Rule* ruleAt(std::uint64_t address, AddressKind kind) = 0;

    /// Changes whenever an address may have changed its meaning.
    [[nodiscard]] virtual std::uint64_t version() const = 0;
};

struct Unwound {
    enum class End : std::uint8_t { Whole, OutOfStack, NoRule };

    static constexpr std::uint64_t smallestLargeFrame = 32 << 10;
    /// On x86-64, a frame whose inside need not have been copied.
    struct LargeFrame {
        AddressRange unread; ///< From its function's stack pointer on.
        std::uint64_t code = 0;
        std::uint64_t returnSlot = 0;
        std::uint64_t returnAddress = 0; ///< 0 if the copy ended before it.
    };

    /// A caller, and what the step to it depended on.
    struct Caller {
        std::uint64_t stackPointer = 0;
        std::uint64_t framePointer = 0;
        /// Where its callee had saved them, from the stack pointer; 0 if it had not.
        std::int16_t returnOffset = 0;
        std::int16_t framePointerOffset = 0;
        Rule::Kind kind = Rule::Kind::Table;
        bool needsFramePointer = false; ///< That of its callee.
        bool isPlain = false; ///< It depended on nothing else.
    };

    /// Innermost first, and never empty. A caller's address lies inside its call instruction.
    std::vector<std::uint64_t> addresses;
    /// For each address but the first.
    std::vector<Caller> callers;
    std::uint64_t rulesVersion = 0;
    std::size_t reusedCallers = 0;
    std::vector<LargeFrame> largeFrames;
    End end = End::Whole;
    bool lackedStack = false; ///< It ended at a word that the copy does not have.

    [[nodiscard]] bool used(Rule::Kind kind) const
    {
        return std::ranges::find(callers, kind, &Caller::kind) != callers.end();
    }
};

/// Walks one stack. It does no I/O. If `result` holds an earlier stack from the same rules, its outer callers
/// are kept where every word that led to them is unchanged.
void unwind(Architecture architecture, Registers registers, ByteView stackBytes, RuleSource& rules,
            Unwound& result, std::span<const AddressRange> holes = {});

} // namespace calor
