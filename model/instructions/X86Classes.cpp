#include "model/instructions/InstructionClass.h"
#include "model/instructions/X86Memo.h"

#include "model/base/Text.h"

#include <Zydis/Zydis.h>

#include <algorithm>

namespace calor {
namespace {

/// What Zydis's categories do not tell, and the mnemonics' regular spelling does.
struct MnemonicTraits {
    bool isScalar = false;
    bool isFloat = false;
    bool onlyLooks = false;
    bool isShuffle = false;
    bool isBitwise = false;
    bool isMove = false;
    bool isSlow = false;
};

MnemonicTraits traitsOf(std::string_view name)
{
    const auto holds = [&](std::initializer_list<std::string_view> parts) {
        return std::ranges::any_of(
            parts, [&](std::string_view part) { return name.find(part) != std::string_view::npos; });
    };
    const auto startsWith = [&](std::initializer_list<std::string_view> parts) {
        return std::ranges::any_of(parts, [&](std::string_view part) { return name.starts_with(part); });
    };
    if (name.starts_with('v'))
        name.remove_prefix(1);
    const bool endsScalar = name.ends_with("ss") || name.ends_with("sd") || name.ends_with("sh");
    return {.isScalar = (endsScalar && !startsWith({"p", "broadcast"}))
                || startsWith({"cvtss2", "cvtsd2", "cvtsh2", "cvtts"}) || name == "movd" || name == "movq"
                || name == "movw",
            .isFloat = startsWith({"round", "cvt"}),
            .onlyLooks = startsWith({"comi", "ucomi", "fcom", "fucom", "cvt"}),
            .isShuffle = holds({"shuf", "perm", "unpck", "blend", "insert", "extract", "pinsr", "pextr",
                                "align", "pack", "broadcast", "dup", "compress", "expand", "movhlps",
                                "movlhps", "pslldq", "psrldq"}),
            .isBitwise = startsWith({"and", "or", "xor", "pand", "por", "pxor", "pternlog", "ptest", "testp",
                                     "movmsk", "pmovmsk"}),
            .isMove = startsWith({"mov", "kmov", "maskmov", "pmaskmov", "lddqu", "fld", "fxch", "fcmov",
                                  "tileload", "tilestore"})
                || name == "fst" || name == "fstp" || name == "leave",
            .isSlow = holds({"div", "fence", "rdtsc", "rdrand", "rdseed", "cpuid", "pause", "syscall", "fsin",
                             "fcos", "fprem"})
                || startsWith({"sqrt", "fsqrt"})};
}

Extension extensionOfSet(std::string_view set)
{
    for (std::size_t position = 0; position < extensions.size(); ++position) {
        for (std::string_view sets = extensions.at(position).zydisSets; !sets.empty();) {
            const std::string_view pattern = takeUntil(sets, ' ');
            if (pattern.ends_with('*') ? set.starts_with(pattern.substr(0, pattern.size() - 1))
                                       : set == pattern)
                return static_cast<Extension>(position);
        }
    }
    return {};
}

struct X86Tables {
    X86Tables()
    {
        ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
        for (int mnemonic = 0; mnemonic <= ZYDIS_MNEMONIC_MAX_VALUE; ++mnemonic)
            traits.push_back(traitsOf(ZydisMnemonicGetString(static_cast<ZydisMnemonic>(mnemonic))));
        for (int set = 0; set <= ZYDIS_ISA_SET_MAX_VALUE; ++set)
            extensionOf.push_back(extensionOfSet(ZydisISASetGetString(static_cast<ZydisISASet>(set))));
    }

    ZydisDecoder decoder{};
    std::vector<MnemonicTraits> traits;
    std::vector<Extension> extensionOf;
};

struct OperandFacts {
    Width width = Width::Scalar;
    bool hasFloats = false;
    int memoryBits = 0;
    bool stores = false;
    std::optional<std::int32_t> slot;
};

Width widthOf(ZydisRegister name)
{
    switch (ZydisRegisterGetClass(name)) {
    case ZYDIS_REGCLASS_MMX:
        return Width::Bits64;
    case ZYDIS_REGCLASS_XMM:
        return Width::Bits128;
    case ZYDIS_REGCLASS_YMM:
        return Width::Bits256;
    case ZYDIS_REGCLASS_ZMM:
        return Width::Bits512;
    case ZYDIS_REGCLASS_TMM:
        return Width::Scalable;
    default:
        return Width::Scalar;
    }
}

OperandFacts factsOf(std::span<const ZydisDecodedOperand> operands)
{
    OperandFacts facts;
    for (const ZydisDecodedOperand& operand : operands) {
        facts.hasFloats |= operand.element_type >= ZYDIS_ELEMENT_TYPE_FLOAT16
            && operand.element_type <= ZYDIS_ELEMENT_TYPE_FLOAT80;
        if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER)
            facts.width = std::max(facts.width, widthOf(operand.reg.value));
        if (operand.type != ZYDIS_OPERAND_TYPE_MEMORY || operand.mem.type == ZYDIS_MEMOP_TYPE_AGEN)
            continue;
        facts.width = std::max(facts.width, widthOf(operand.mem.index));
        facts.memoryBits = operand.size;
        facts.stores = (operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0;
        if ((operand.mem.base == ZYDIS_REGISTER_RSP
             || (operand.mem.base == ZYDIS_REGISTER_RBP && operand.mem.disp.value < 0))
            && operand.mem.index == ZYDIS_REGISTER_NONE)
            facts.slot = static_cast<std::int32_t>(operand.mem.disp.value);
    }
    return facts;
}

Kind kindOf(const ZydisDecodedInstruction& decoded, const MnemonicTraits& traits,
            const OperandFacts& operands)
{
    if ((decoded.attributes & ZYDIS_ATTRIB_HAS_LOCK) != 0
        || (decoded.mnemonic == ZYDIS_MNEMONIC_XCHG && operands.memoryBits > 0))
        return Kind::Atomic;
    switch (decoded.meta.category) {
    case ZYDIS_CATEGORY_CALL:
    case ZYDIS_CATEGORY_RET:
    case ZYDIS_CATEGORY_COND_BR:
    case ZYDIS_CATEGORY_UNCOND_BR:
        return Kind::Branch;
    case ZYDIS_CATEGORY_STRINGOP:
        return Kind::String;
    case ZYDIS_CATEGORY_GATHER:
    case ZYDIS_CATEGORY_AVX2GATHER:
        return Kind::Gather;
    case ZYDIS_CATEGORY_SCATTER:
        return Kind::Scatter;
    case ZYDIS_CATEGORY_PUSH:
    case ZYDIS_CATEGORY_POP:
        return Kind::Move;
    case ZYDIS_CATEGORY_NOP:
    case ZYDIS_CATEGORY_WIDENOP:
    case ZYDIS_CATEGORY_PREFETCH:
        return Kind::Other;
    default:
        break;
    }
    if (traits.isShuffle)
        return Kind::Shuffle;
    if (traits.isBitwise)
        return Kind::Integer;
    if (traits.isMove || decoded.meta.category == ZYDIS_CATEGORY_DATAXFER)
        return Kind::Move;
    if (operands.hasFloats || traits.isFloat || decoded.meta.category == ZYDIS_CATEGORY_X87_ALU
        || decoded.meta.isa_set == ZYDIS_ISA_SET_AMX_BF16)
        return Kind::FpArithmetic;
    constexpr std::array integerCategories{
        ZYDIS_CATEGORY_BINARY,  ZYDIS_CATEGORY_LOGICAL,  ZYDIS_CATEGORY_SHIFT,   ZYDIS_CATEGORY_ROTATE,
        ZYDIS_CATEGORY_BITBYTE, ZYDIS_CATEGORY_BMI1,     ZYDIS_CATEGORY_BMI2,    ZYDIS_CATEGORY_LZCNT,
        ZYDIS_CATEGORY_CMOV,    ZYDIS_CATEGORY_SETCC,    ZYDIS_CATEGORY_CONVERT, ZYDIS_CATEGORY_ADOX_ADCX,
        ZYDIS_CATEGORY_KMASK,   ZYDIS_CATEGORY_SEMAPHORE};
    constexpr std::array integerMnemonics{ZYDIS_MNEMONIC_LEA, ZYDIS_MNEMONIC_POPCNT, ZYDIS_MNEMONIC_CRC32};
    return operands.width != Width::Scalar || std::ranges::count(integerCategories, decoded.meta.category) > 0
            || std::ranges::count(integerMnemonics, decoded.mnemonic) > 0
        ? Kind::Integer
        : Kind::Other;
}

} // namespace

InstructionClass classOfX86(ByteView bytes, Detail detail)
{
    static const X86Tables tables;
    static thread_local X86Memo<InstructionClass> memo;
    if (const InstructionClass* known = detail == Detail::Plain ? memo.find(bytes) : nullptr)
        return *known;
    ZydisDecoderContext context;
    ZydisDecodedInstruction decoded;
    std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT_VISIBLE> visible{};
    if (ZYAN_FAILED(
            ZydisDecoderDecodeInstruction(&tables.decoder, &context, bytes.data(), bytes.size(), &decoded)))
        return {};
    ZydisDecoderDecodeOperands(&tables.decoder, &context, &decoded, visible.data(),
                               decoded.operand_count_visible);
    const MnemonicTraits& traits = tables.traits[decoded.mnemonic];
    const OperandFacts operands = factsOf(std::span(visible).first(decoded.operand_count_visible));
    const Kind kind = kindOf(decoded, traits, operands);

    Width width = traits.isScalar ? Width::Scalar : operands.width;
    // A conversion can read more from memory than its result takes.
    if (width != Width::Scalar && operands.memoryBits > 128)
        width = std::max(width, operands.memoryBits > 256 ? Width::Bits512 : Width::Bits256);
    const bool movesPart = kind == Kind::Move && operands.memoryBits < (width == Width::Bits64 ? 64 : 128);
    InstructionClass type{
        .width = width,
        .kind = kind,
        .extension = tables.extensionOf[decoded.meta.isa_set],
        .isWork =
            width == Width::Scalar ? !traits.onlyLooks : !(traits.isShuffle || traits.isBitwise || movesPart),
        .isSlow = traits.isSlow || kind == Kind::Atomic || kind == Kind::Gather || kind == Kind::Scatter,
        .stores = operands.stores};
    if (detail == Detail::Plain)
        memo.add(bytes, decoded, type);
    else if (kind != Kind::Other)
        type.slot = operands.slot;
    return type;
}

} // namespace calor
