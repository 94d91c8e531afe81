#pragma once

#include "model/base/Bytes.h"
#include "model/binary/Architecture.h"
#include "model/instructions/Extensions.h"

#include <optional>

namespace calor {

/// Scalar arithmetic in a vector register is scalar. The last value of both is for code that was not stored.
enum class Width : std::uint8_t { Scalar, Bits64, Bits128, Bits256, Bits512, Scalable, NoCode };
enum class Kind : std::uint8_t {
    FpArithmetic,
    Integer,
    Move,
    String,
    Shuffle,
    Gather,
    Scatter,
    Atomic,
    Branch,
    Other,
    NoCode
};

inline constexpr const char* noCodeName = "[no code]";
inline constexpr std::array widthNames{"scalar", "64", "128", "256", "512", "scalable", noCodeName};
inline constexpr std::array kindNames{"fp-arithmetic", "integer", "move",   "string", "shuffle", "gather",
                                      "scatter",       "atomic",  "branch", "other",  noCodeName};

struct InstructionClass {
    Width width = Width::Scalar;
    Kind kind = Kind::Other;
    Extension extension{};
    /// False for what says little of the code around it: scalar code too clears, copies and masks whole
    /// registers, and code that calculates nothing compares and converts floats.
    bool isWork = true;
    /// It takes tens of cycles, so the sample that is due meanwhile lands on the next instruction.
    bool isSlow = false;
    bool stores = false;
    /// Where in the stack frame it loads or stores, if it does.
    std::optional<std::int32_t> slot;
};

/// Only with the second is the slot sure to be there, which takes far longer.
enum class Detail : std::uint8_t { Plain, WithSlot };

/// Of the instruction with which the bytes start. What cannot be decoded is scalar, and of the kind Other.
[[nodiscard]] InstructionClass classOf(Architecture architecture, ByteView bytes,
                                       Detail detail = Detail::Plain);

[[nodiscard]] InstructionClass classOfX86(ByteView bytes, Detail detail);
[[nodiscard]] InstructionClass classOfArm(std::uint32_t word);

[[nodiscard]] inline const char* nameOf(Width width)
{
    return widthNames.at(static_cast<std::size_t>(width));
}

[[nodiscard]] inline const char* nameOf(Kind kind)
{
    return kindNames.at(static_cast<std::size_t>(kind));
}

/// `256 fp`, `gather`: a few letters for a listing, and none for ordinary scalar instructions.
[[nodiscard]] std::string markOf(const InstructionClass& type);

/// `256-bit`, for a sentence.
[[nodiscard]] std::string describe(Width width);

} // namespace calor
