#pragma once

#include "model/instructions/Disassembler.h"
#include "model/instructions/InstructionClass.h"
#include "model/instructions/LoopForest.h"
#include "model/instructions/StoredCode.h"

namespace calor {

/// One function's instructions, in basic blocks and loops. It refers to the profile's code.
struct FlowGraph {
    /// `frames` are some that ran in the function.
    [[nodiscard]] static FlowGraph of(const StoredCode& code, FunctionId function,
                                      std::span<const FrameId> frames, Syntax syntax);

    [[nodiscard]] std::size_t blockCount() const { return successors.size(); }
    [[nodiscard]] std::span<const Instruction> instructionsOf(std::size_t block) const
    {
        return std::span(instructions)
            .subspan(blockStarts[block], blockStarts[block + 1] - blockStarts[block]);
    }
    [[nodiscard]] std::size_t blockOf(std::size_t instruction) const;
    [[nodiscard]] std::optional<std::size_t> instructionHolding(std::uint64_t address) const;
    /// With lines of 0 where they are unknown.
    [[nodiscard]] CodeLine lineOf(const Instruction& instruction) const;

    FunctionId function{};
    Architecture architecture{};
    std::vector<const CodeBlock*> parts;
    std::vector<Instruction> instructions; ///< By address.
    std::vector<std::uint32_t> blockStarts; ///< The last entry is the number of instructions.
    /// A jump through a table is taken to lead to every block that nothing else leads to.
    std::vector<LoopForest::Links> successors;
    LoopForest forest;
};

} // namespace calor
