#include "model/instructions/FlowGraph.h"

namespace calor {
namespace {

bool runsOn(const FlowGraph& graph, std::size_t index)
{
    const Instruction& instruction = graph.instructions[index];
    return instruction.flow != Instruction::Flow::Jump && instruction.flow != Instruction::Flow::Stop
        && index + 1 < graph.instructions.size()
        && graph.instructions[index + 1].address == instruction.address + instruction.bytes.size();
}

std::optional<std::size_t> jumpTargetOf(const FlowGraph& graph, const Instruction& instruction)
{
    return instruction.target && !instruction.isThroughSlot && instruction.flow >= Instruction::Flow::Jump
            && instruction.flow != Instruction::Flow::Stop
        ? graph.instructionHolding(*instruction.target)
        : std::nullopt;
}

/// One starts at each target of a jump, after each jump, and after a hole or the filler in one.
void findBlocks(FlowGraph& graph)
{
    const std::vector<Instruction>& instructions = graph.instructions;
    std::vector<char> starts(instructions.size() + 1);
    starts.front() = starts.back() = 1;
    bool isInHole = false;
    for (std::size_t index = 0; index < instructions.size(); ++index) {
        if (const auto target = jumpTargetOf(graph, instructions[index]))
            starts[*target] = 1;
        if (isInHole && !instructions[index].isFiller)
            starts[index] = 1;
        isInHole = !runsOn(graph, index) || (isInHole && instructions[index].isFiller);
        if (!runsOn(graph, index) || instructions[index].flow == Instruction::Flow::Branch)
            starts[index + 1] = 1;
    }
    for (std::uint32_t index = 0; index < starts.size(); ++index) {
        if (starts[index] != 0)
            graph.blockStarts.push_back(index);
    }
}

void linkBlocks(FlowGraph& graph)
{
    graph.successors.resize(graph.blockStarts.size() - 1);
    std::vector<char> isReached(graph.blockCount());
    for (const CodeBlock* part : graph.parts) {
        if (const auto first = graph.instructionHolding(part->address))
            isReached[graph.blockOf(*first)] = 1;
    }
    const auto link = [&](std::size_t from, std::size_t to) {
        graph.successors[from].push_back(static_cast<std::uint32_t>(to));
        isReached[to] = 1;
    };
    std::vector<std::size_t> tables;
    for (std::size_t block = 0; block < graph.blockCount(); ++block) {
        const Instruction& last = graph.instructionsOf(block).back();
        if (const auto target = jumpTargetOf(graph, last))
            link(block, graph.blockOf(*target));
        else if (last.flow == Instruction::Flow::Jump && !last.target)
            tables.push_back(block);
    }
    std::vector<std::size_t> cases;
    for (std::size_t block = 0; block < graph.blockCount(); ++block) {
        if (isReached[block] == 0 && std::ranges::all_of(graph.instructionsOf(block), &Instruction::isFiller))
            continue;
        if (isReached[block] == 0)
            cases.push_back(block);
        if (runsOn(graph, graph.blockStarts[block + 1] - 1))
            link(block, block + 1);
    }
    // Through the first table, because an interpreter has as many tables as cases.
    for (const std::size_t table : tables) {
        for (const std::size_t to : table == tables.front() ? std::span(cases) : std::span(tables).first(1))
            link(table, to);
    }
}

void connect(FlowGraph& graph)
{
    graph.blockStarts.clear();
    graph.successors.clear();
    findBlocks(graph);
    linkBlocks(graph);
    graph.forest = LoopForest::of(graph.successors);
}

/// Only small functions are looked into, as those that end a program or a thread are.
bool hasNoWayOut(Architecture architecture, const CodeBlock* code)
{
    constexpr std::size_t small = 512;
    return code != nullptr && code->bytes.size() <= small
        && std::ranges::none_of(disassemble(architecture, code->bytes, code->address, Syntax::None),
                                [&](const Instruction& instruction) {
                                    return instruction.flow > Instruction::Flow::Call
                                        && instruction.target.value_or(code->address - 1) - code->address
                                        >= code->bytes.size();
                                });
}

/// What follows a call that never returns is unrelated code, which can seem to close a loop around it.
bool endCallsWithoutReturn(FlowGraph& graph, const StoredCode& code, ModuleId module,
                           std::span<const FrameId> frames)
{
    bool isAny = false;
    for (const FrameId frame : frames) {
        const auto index = graph.instructionHolding(code.profile.frames[frame].address);
        if (!index || !graph.forest.innermostOf[graph.blockOf(*index)])
            continue;
        if (Instruction& call = graph.instructions[*index]; call.flow == Instruction::Flow::Call
            && call.target && hasNoWayOut(graph.architecture, code.startingAt(module, *call.target))) {
            call.flow = Instruction::Flow::Stop;
            isAny = true;
        }
    }
    return isAny;
}

} // namespace

FlowGraph FlowGraph::of(const StoredCode& code, FunctionId function, std::span<const FrameId> frames,
                        Syntax syntax)
{
    const Module& module = code.profile.modules[code.profile.functions[function].module];
    FlowGraph graph{function, architectureNamed(module.architecture), code.partsOf(function, frames)};
    for (const CodeBlock* part : graph.parts) {
        if (graph.instructions.empty())
            graph.instructions = disassemble(graph.architecture, part->bytes, part->address, syntax);
        else if (graph.instructions.back().address < part->address)
            std::ranges::move(disassemble(graph.architecture, part->bytes, part->address, syntax),
                              std::back_inserter(graph.instructions));
    }
    for (Instruction& instruction : graph.instructions) {
        if (instruction.flow == Instruction::Flow::Call && instruction.target
            && code.neverReturns(module.id, *instruction.target))
            instruction.flow = Instruction::Flow::Stop;
    }
    connect(graph);
    if (endCallsWithoutReturn(graph, code, module.id, frames))
        connect(graph);
    return graph;
}

std::size_t FlowGraph::blockOf(std::size_t instruction) const
{
    return std::ranges::upper_bound(blockStarts, instruction) - blockStarts.begin() - 1;
}

std::optional<std::size_t> FlowGraph::instructionHolding(std::uint64_t address) const
{
    const auto after = std::ranges::upper_bound(instructions, address, {}, &Instruction::address);
    return after != instructions.begin() && address - after[-1].address < after[-1].bytes.size()
        ? std::optional<std::size_t>(after - instructions.begin() - 1)
        : std::nullopt;
}

CodeLine FlowGraph::lineOf(const Instruction& instruction) const
{
    const auto after = std::ranges::upper_bound(parts, instruction.address, {}, &CodeBlock::address);
    if (after == parts.begin())
        return {};
    const CodeBlock& part = *after[-1];
    const auto row =
        std::ranges::upper_bound(part.lines, instruction.address - part.address, {}, &CodeLine::offset);
    return row != part.lines.begin() ? row[-1] : CodeLine();
}

} // namespace calor
