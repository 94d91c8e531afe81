#include "model/unwind/CallFrames.h"

#include "model/base/Handle.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <cstdlib>

namespace calor {
namespace {

Expression expressionOf(std::span<const Dwarf_Op> operations)
{
    Expression expression;
    for (const Dwarf_Op& operation : operations)
        expression.push_back({operation.atom, operation.number, operation.number2});
    return expression;
}

void addRegister(Rule& rule, std::uint8_t number, std::span<const Dwarf_Op> location)
{
    const bool isAtOffset = location[0].atom == DW_OP_call_frame_cfa
        && (location.size() == 1 || (location.size() == 2 && location[1].atom == DW_OP_plus_uconst));
    if (isAtOffset) {
        rule.saved.push_back(
            {number, static_cast<std::int32_t>(location.size() == 1 ? 0 : location[1].number)});
        return;
    }
    Expression value = expressionOf(location);
    if (value.back().code == DW_OP_stack_value)
        value.pop_back();
    else if (value.back().code != DW_OP_regx)
        value.push_back({.code = DW_OP_deref});
    rule.computed.push_back({number, std::move(value)});
}

std::optional<Rule> reduce(Dwarf_Frame* row, const RegisterRoles& roles)
{
    Rule rule;
    const int returnRegister = dwarf_frame_info(row, nullptr, nullptr, &rule.isSignalFrame);
    Dwarf_Op* operations = nullptr;
    std::size_t count = 0;
    if (returnRegister < 0 || returnRegister > roles.programCounter
        || dwarf_frame_cfa(row, &operations, &count) != 0 || count == 0)
        return std::nullopt;
    rule.returnRegister = static_cast<std::uint8_t>(returnRegister);
    if (count == 1 && operations->atom == DW_OP_bregx && operations->number <= roles.programCounter) {
        rule.baseRegister = static_cast<std::uint8_t>(operations->number);
        rule.baseOffset = static_cast<std::int32_t>(operations->number2);
    } else {
        rule.frameAddress = expressionOf({operations, count});
    }

    for (std::uint8_t number = 0; number <= roles.programCounter; ++number) {
        std::array<Dwarf_Op, 3> storage{};
        if (dwarf_frame_register(row, number, storage.data(), &operations, &count) != 0)
            return std::nullopt;
        const bool isUndefined = count == 0 && operations != nullptr;
        if (isUndefined && number == rule.returnRegister)
            return Rule{.kind = Rule::Kind::Outermost};
        const bool isFrameAddress = count == 2 && operations[0].atom == DW_OP_call_frame_cfa
            && operations[1].atom == DW_OP_stack_value;
        if (count > 0 && !(number == roles.stackPointer && isFrameAddress))
            addRegister(rule, number, {operations, count});
    }
    return rule;
}

/// Among the sections, libdw misses an index that follows its table, as gold's does, and then reads the whole
/// table. Without the section it goes by the segments.
Dwarf_CFI* exceptionFramesOf(ElfFile& file)
{
    const Section* table = file.section(".eh_frame");
    if (const Section* index = file.section(".eh_frame_hdr");
        table != nullptr && index != nullptr && index->index > table->index)
        file.hide(*table);
    return dwarf_getcfi_elf(file.handle());
}

} // namespace

CallFrames::CallFrames(ElfFile& file)
    : m_roles(rolesOf(file.architecture()))
    , m_exceptionFrames(exceptionFramesOf(file), dwarf_cfi_end)
    , m_dwarf(nullptr, dwarf_end)
{
    if (!file.hasDebugSection("frame"))
        return;
    file.inflateDebugSections();
    m_dwarf.reset(dwarf_begin_elf(file.handle(), DWARF_C_READ, nullptr));
    m_debugFrames = dwarf_getcfi(m_dwarf.get());
}

std::optional<Rule> CallFrames::ruleAt(std::uint64_t address) const
{
    for (Dwarf_CFI* table : {m_exceptionFrames.get(), m_debugFrames}) {
        Dwarf_Frame* row = nullptr;
        if (table != nullptr && dwarf_cfi_addrframe(table, address, &row) == 0)
            return reduce(Handle<Dwarf_Frame, free>(row).get(), m_roles);
    }
    return std::nullopt;
}

} // namespace calor
