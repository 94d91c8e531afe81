#pragma once

#include "model/code/Annotation.h"

namespace calor {

/// The instruction-set extensions of a function, beside those of the CPU that it ran on.
struct ExtensionUse {
    [[nodiscard]] static ExtensionUse of(const Profile& profile, const Annotation& annotation);

    struct Row {
        std::string_view name;
        std::int64_t instructions = 0;
        Cost self = 0;
        std::optional<bool> isOnCpu; ///< Nothing where the CPU is not known.
    };

    /// `Uses SSE2, AVX. The CPU also has AVX2, AVX-512F.` Empty without code.
    [[nodiscard]] std::string describe() const;

    /// Those that it uses, and the main ones of the CPU that it does not, which have no instructions.
    std::vector<Row> rows;
    bool hasCode = false;
};

} // namespace calor
