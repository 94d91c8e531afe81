#include "model/instructions/InstructionClass.h"

namespace calor {

InstructionClass classOf(Architecture architecture, ByteView bytes, Detail detail)
{
    if (architecture == Architecture::X86_64)
        return classOfX86(bytes, detail);
    return architecture == Architecture::AArch64 && bytes.size() >= sizeof(std::uint32_t)
        ? classOfArm(ByteReader(bytes).read<std::uint32_t>())
        : InstructionClass();
}

std::string markOf(const InstructionClass& type)
{
    const std::string kind = type.kind == Kind::FpArithmetic ? "fp" : nameOf(type.kind);
    if (type.width != Width::Scalar || type.kind == Kind::FpArithmetic)
        return nameOf(type.width) + (" " + kind);
    return type.kind == Kind::String || type.kind == Kind::Atomic ? kind : "";
}

std::string describe(Width width)
{
    return std::string(nameOf(width)) + (width > Width::Scalar && width < Width::Scalable ? "-bit" : "");
}

} // namespace calor
