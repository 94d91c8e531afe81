#include "model/instructions/Optimisation.h"

#include <map>
#include <set>

namespace calor {
namespace {

/// `push %rbp; mov %rsp, %rbp`, which optimised code has only on request, and then seldom back to back.
bool setsUpAFrame(const FlowGraph& graph)
{
    constexpr std::array<std::uint8_t, 4> prologue{0x55, 0x48, 0x89, 0xe5};
    const ByteView code = graph.parts.front()->bytes;
    return graph.architecture == Architecture::X86_64
        && !std::ranges::search(code.first(std::min(code.size(), 2 * prologue.size())), prologue).empty();
}

/// The saving of one of the last registers that a compiler takes: r14, r15, or x21 and above.
bool savesARareRegister(Architecture architecture, ByteView bytes)
{
    if (architecture == Architecture::X86_64)
        return (bytes.size() == 2 && bytes[0] == 0x41 && (bytes[1] & 0xfe) == 0x56) // push
            || (bytes.size() > 3 && bytes[0] == 0x4c && bytes[1] == 0x89 && (bytes[2] & 0x37) == 0x34); // mov
    const auto word = ByteReader(bytes).read<std::uint32_t>();
    return (word & 0xfe4003e0) == 0xa80003e0 && (word & 31) >= 21 && (word & 31) <= 28;
}

} // namespace

bool looksUnoptimised(const FlowGraph& graph)
{
    // For this many instructions without a call or jump, a value would plainly stay in a register.
    constexpr std::size_t soon = 8;
    std::size_t count = 0;
    std::size_t loads = 0;
    std::size_t reloads = 0;
    bool loadsIntegers = false;
    std::size_t lastBreak = 0;
    std::map<std::int32_t, std::size_t> lastUses;
    std::set<std::int32_t> variables;
    for (const Instruction& instruction : graph.instructions) {
        if (savesARareRegister(graph.architecture, instruction.bytes))
            return false;
        const InstructionClass type = classOf(graph.architecture, instruction.bytes, Detail::WithSlot);
        ++count;
        if (instruction.flow != Instruction::Flow::Next)
            lastBreak = count;
        if (!type.slot)
            continue;
        const std::size_t last = std::exchange(lastUses[*type.slot], count);
        if (type.stores)
            variables.insert(*type.slot);
        loads += type.stores ? 0 : 1;
        loadsIntegers |= !type.stores && type.extension == Extension{};
        reloads += !type.stores && last > lastBreak && count - last <= soon ? 1 : 0;
    }
    // An optimised loop may have one variable in memory, or save its floats around calls.
    if (reloads == 0 || (!graph.forest.loops.empty() && (variables.size() < 2 || !loadsIntegers)))
        return false;
    return loads * (setsUpAFrame(graph) ? 12 : 7) >= count;
}

} // namespace calor
