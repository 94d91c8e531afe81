#include "model/instructions/Disassembler.h"

#include "model/base/LazyLibrary.h"
#include "model/instructions/X86Memo.h"

#include <Zydis/Zydis.h>
#include <capstone.h>
#include <fmt/core.h>

#include <array>

namespace calor {
namespace {

constexpr auto undecodable = "(bad)";

Instruction::Flow flowOf(const ZydisDecodedInstruction& decoded)
{
    using enum Instruction::Flow;
    switch (decoded.meta.category) {
    case ZYDIS_CATEGORY_CALL:
        return Call;
    case ZYDIS_CATEGORY_UNCOND_BR:
        return Jump;
    case ZYDIS_CATEGORY_COND_BR:
        return Branch;
    default:
        return decoded.meta.category == ZYDIS_CATEGORY_RET || decoded.mnemonic == ZYDIS_MNEMONIC_UD2
                || decoded.mnemonic == ZYDIS_MNEMONIC_HLT
            ? Stop
            : Next;
    }
}

ZydisFormatter formatterFor(Syntax syntax)
{
    ZydisFormatter formatter;
    ZydisFormatterInit(&formatter,
                       syntax == Syntax::Intel ? ZYDIS_FORMATTER_STYLE_INTEL : ZYDIS_FORMATTER_STYLE_ATT);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYAN_FALSE);
    for (const auto property : {ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE, ZYDIS_FORMATTER_PROP_DISP_PADDING,
                                ZYDIS_FORMATTER_PROP_IMM_PADDING})
        ZydisFormatterSetProperty(&formatter, property, ZYDIS_PADDING_DISABLED);
    return formatter;
}

/// Zydis adds the size of a memory operand to vector instructions too, which gives names such as `vaddsdq`
/// that no assembler knows. Only conversions need it.
void dropSizeSuffix(std::string& text, const ZydisDecodedInstruction& decoded,
                    std::span<const ZydisDecodedOperand> operands)
{
    const auto isVector = [](const ZydisDecodedOperand& operand) {
        return operand.type == ZYDIS_OPERAND_TYPE_REGISTER && operand.reg.value >= ZYDIS_REGISTER_MM0
            && operand.reg.value <= ZYDIS_REGISTER_ZMM31;
    };
    const std::string_view mnemonic = ZydisMnemonicGetString(decoded.mnemonic);
    const std::size_t end = text.find(' ');
    if (text.starts_with(mnemonic) && end == mnemonic.size() + 1
        && decoded.meta.category != ZYDIS_CATEGORY_CONVERT && std::ranges::any_of(operands, isVector))
        text.erase(mnemonic.size(), 1);
}

/// Conditions as compilers and objdump spell them.
void useCommonConditions(std::string& text)
{
    const std::string_view mnemonic = std::string_view(text).substr(0, text.find(' '));
    for (const std::string_view stem : {"j", "set", "cmov"}) {
        for (const auto& [rare, common] : {std::pair<std::string_view, std::string_view>("z", "e"),
                                           {"nz", "ne"},
                                           {"nb", "ae"},
                                           {"nbe", "a"},
                                           {"nl", "ge"},
                                           {"nle", "g"}}) {
            if (mnemonic.starts_with(stem) && mnemonic.substr(stem.size()) == rare) {
                text.replace(stem.size(), rare.size(), common);
                return;
            }
        }
    }
}

bool mayLeadFar(std::uint8_t first, std::uint8_t next)
{
    // Without branches, which could not be guessed.
    return (static_cast<int>((first & 0xfe) == 0xe8)
            | static_cast<int>((first << 8 | (next & 0xf0)) == 0x0f80)
            | static_cast<int>((first << 8 | (next & 0xcf)) == 0xff05))
        != 0;
}

/// An instruction without its text.
struct X86Outline {
    void fillIn(Instruction& instruction, ByteView bytes) const
    {
        instruction.bytes = bytes;
        instruction.flow = flow;
        instruction.isFiller = isFiller;
        if (distanceBits > 0)
            instruction.target = instruction.address + length
                + (distanceBits == 8 ? static_cast<std::int8_t>(bytes.back())
                                     : ByteReader(bytes.last(4)).read<std::int32_t>());
    }

    std::uint8_t length;
    std::uint8_t distanceBits; ///< Of the number at its end that leads to its target, if it has one.
    Instruction::Flow flow;
    bool isFiller;
};

std::vector<Instruction> disassembleX86(ByteView code, std::uint64_t address, Syntax syntax)
{
    thread_local X86Memo<X86Outline> memo;
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    const ZydisFormatter formatter = formatterFor(syntax);
    std::vector<Instruction> instructions;
    instructions.reserve(code.size() / 3);
    ZydisDecoderContext context;
    ZydisDecodedInstruction decoded;
    std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands{};
    std::array<char, 256> text{};
    for (std::size_t offset = 0; offset < code.size(); offset += instructions.back().bytes.size()) {
        Instruction& instruction = instructions.emplace_back(
            Instruction{.address = address + offset, .bytes = code.subspan(offset, 1)});
        if (const X86Outline* known = syntax == Syntax::None ? memo.find(code.subspan(offset)) : nullptr) {
            known->fillIn(instruction, code.subspan(offset, known->length));
            continue;
        }
        if (ZYAN_FAILED(ZydisDecoderDecodeInstruction(&decoder, &context, &code[offset], code.size() - offset,
                                                      &decoded))) {
            instruction.text = undecodable;
            continue;
        }
        instruction.bytes = code.subspan(offset, decoded.length);
        instruction.isFiller =
            decoded.mnemonic == ZYDIS_MNEMONIC_NOP || decoded.mnemonic == ZYDIS_MNEMONIC_INT3;
        instruction.flow = flowOf(decoded);
        ZydisDecoderDecodeOperands(&decoder, &context, &decoded, operands.data(), decoded.operand_count);
        const bool leads =
            instruction.flow != Instruction::Flow::Next && instruction.flow != Instruction::Flow::Stop;
        if (ZyanU64 target = 0; leads
            && ZYAN_SUCCESS(ZydisCalcAbsoluteAddress(&decoded, operands.data(), instruction.address,
                                                     &target))) {
            instruction.target = target;
            instruction.isThroughSlot = operands[0].type == ZYDIS_OPERAND_TYPE_MEMORY;
        }
        if (syntax == Syntax::None) {
            const std::uint8_t distanceBits = instruction.target ? decoded.raw.imm[0].size : 0;
            if (!instruction.target || distanceBits == 8 || distanceBits == 32)
                memo.add(instruction.bytes, decoded,
                         {decoded.length, distanceBits, instruction.flow, instruction.isFiller});
            continue;
        }
        // Data is clearer relative to %rip, as compilers write it, and a jump's target as an address.
        const bool isDirect = instruction.target && !instruction.isThroughSlot;
        ZydisFormatterFormatInstruction(&formatter, &decoded, operands.data(), decoded.operand_count_visible,
                                        text.data(), text.size(),
                                        isDirect ? instruction.address : ZYDIS_RUNTIME_ADDRESS_NONE, nullptr);
        instruction.text = text.data();
        useCommonConditions(instruction.text);
        if (syntax == Syntax::Att)
            dropSizeSuffix(instruction.text, decoded,
                           std::span(operands).first(decoded.operand_count_visible));
    }
    return instructions;
}

/// From the encoding, which is simple and covers the forms that are newer than Capstone.
void readArmFlow(std::uint32_t word, Instruction& instruction)
{
    using enum Instruction::Flow;
    const auto leadsBy = [&](Instruction::Flow flow, int lowestBit, int bits) {
        instruction.flow = flow;
        instruction.target = instruction.address
            + std::int64_t{4} * (static_cast<std::int32_t>(word << (32 - lowestBit - bits)) >> (32 - bits));
    };
    if ((word & 0x7c000000) == 0x14000000)
        leadsBy((word >> 31) != 0 ? Call : Jump, 0, 26);
    else if ((word & 0xff000000) == 0x54000000 || (word & 0x7e000000) == 0x34000000) // b.cond; cbz and cbnz
        leadsBy(Branch, 5, 19);
    else if ((word & 0x7e000000) == 0x36000000) // tbz and tbnz
        leadsBy(Branch, 5, 14);
    else if ((word & 0xfe9f0000) == 0xd61f0000) // br, blr and ret
        instruction.flow = std::array{Jump, Call, Stop, Stop}.at((word >> 21) & 3);
}

struct Capstone {
    LazyLibrary library{fmt::format("libcapstone.so.{}", CS_API_MAJOR).c_str()};
    decltype(cs_open)* open = CALOR_FIND(library, cs_open);
    decltype(cs_disasm)* disassemble = CALOR_FIND(library, cs_disasm);
    decltype(cs_free)* free = CALOR_FIND(library, cs_free);
    decltype(cs_close)* close = CALOR_FIND(library, cs_close);
};

std::vector<Instruction> disassembleArm(ByteView code, std::uint64_t address, Syntax syntax)
{
    static const Capstone calls;
    csh capstone = 0;
    if (syntax != Syntax::None && calls.open != nullptr)
        calls.open(CS_ARCH_ARM64, CS_MODE_LITTLE_ENDIAN, &capstone);
    std::vector<Instruction> instructions;
    for (std::size_t offset = 0; offset + 4 <= code.size(); offset += 4) {
        Instruction& instruction = instructions.emplace_back(
            Instruction{.address = address + offset, .bytes = code.subspan(offset, 4)});
        const auto word = ByteReader(code.subspan(offset)).read<std::uint32_t>();
        readArmFlow(word, instruction);
        instruction.isFiller = word == 0xd503201f || word == 0;
        if (syntax == Syntax::None)
            continue;
        if (cs_insn* decoded = nullptr; capstone != 0
            && calls.disassemble(capstone, &code[offset], 4, instruction.address, 1, &decoded) == 1) {
            instruction.text = fmt::format("{}{}{}", decoded->mnemonic, decoded->op_str[0] != '\0' ? " " : "",
                                           decoded->op_str);
            calls.free(decoded, 1);
        } else {
            instruction.text = fmt::format(".inst {:#010x}", word);
        }
    }
    if (capstone != 0)
        calls.close(&capstone);
    return instructions;
}

} // namespace

std::vector<Instruction> disassemble(Architecture architecture, ByteView code, std::uint64_t address,
                                     Syntax syntax)
{
    if (architecture == Architecture::Other)
        return {};
    return (architecture == Architecture::X86_64 ? disassembleX86 : disassembleArm)(code, address, syntax);
}

std::vector<ExitOfCode> possibleExitsOf(Architecture architecture, ByteView code, std::uint64_t address)
{
    std::vector<ExitOfCode> exits;
    const auto add = [&](std::uint64_t target, bool isThroughSlot) {
        if (target - address >= code.size())
            exits.push_back({target, isThroughSlot});
    };
    if (architecture != Architecture::X86_64) {
        for (const Instruction& instruction : disassemble(architecture, code, address, Syntax::None))
            add(instruction.target.value_or(address), false);
        return exits;
    }
    constexpr std::size_t shortReach = 128;
    for (std::size_t end = 2; end <= code.size(); ++end) {
        // Away from the ends, only a jump or call with a long distance can leave.
        for (;
             end > shortReach && end + shortReach < code.size() && !mayLeadFar(code[end - 2], code[end - 1]);)
            ++end;
        const std::uint8_t first = code[end - 2];
        const std::uint8_t next = code[end - 1];
        // The short jmp, jcc, loop and jrcxz.
        if (first == 0xeb || (first & 0xf0) == 0x70 || (first & 0xfc) == 0xe0)
            add(address + end + static_cast<std::int8_t>(next), false);
        const bool isThroughSlot = first == 0xff && (next == 0x15 || next == 0x25);
        const bool isNear = (first & 0xfe) == 0xe8;
        const std::size_t distance = isNear ? end - 1 : end;
        if ((isNear || isThroughSlot || (first == 0x0f && (next & 0xf0) == 0x80))
            && distance + 4 <= code.size())
            add(address + distance + 4 + ByteReader(code.subspan(distance)).read<std::int32_t>(),
                isThroughSlot);
    }
    return exits;
}

} // namespace calor
