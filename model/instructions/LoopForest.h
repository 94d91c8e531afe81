#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace calor {

/// The cycles of a graph, and how they nest. A loop is a set of nodes that all lead to each other. The loops
/// inside it are those that remain when the edges back to its head are cut, so one with several entries is a
/// loop too.
struct LoopForest {
    using Links = absl::InlinedVector<std::uint32_t, 4>;

    /// Nests that are deeper than this count as their outer loop, which bounds the time.
    static constexpr std::size_t deepest = 24;

    [[nodiscard]] static LoopForest of(std::span<const Links> successors);

    struct Loop {
        std::uint32_t head = 0; ///< Its first node that is entered from outside.
        std::optional<std::uint32_t> parent; ///< It comes earlier.
        std::uint32_t depth = 0;
    };

    /// Each in order, with those of its inner loops.
    [[nodiscard]] std::vector<std::vector<std::uint32_t>> nodesOfLoops() const;

    std::vector<Loop> loops;
    std::vector<std::optional<std::uint32_t>> innermostOf; ///< By node.
};

} // namespace calor
