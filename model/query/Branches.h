#pragma once

#include "model/query/Change.h"
#include "model/query/Slice.h"

namespace calor {

enum class Direction : std::uint8_t { TopDown, BottomUp };

/// A row of a call tree that is unfolded on demand.
///
/// Bottom-up, the first level is the functions that ran, and a row's children are its callers, each with the
/// part of that cost which came through it.
struct Branch {
    /// A node that the row stands for, and the cost that it carries.
    struct Part {
        NodeId node{};
        Cost cost = 0;
        NodeId origin{}; ///< Bottom-up, the node whose self cost that is.
    };

    std::optional<FunctionId> function;
    Cost self = 0;
    Cost total = 0;
    bool hasChildren = false;
    std::vector<Part> parts;
    Change change; ///< Of the total, in a comparison.
};

/// Both give the costliest first; in a comparison, the one that changed most.
[[nodiscard]] std::vector<Branch> firstBranches(const Slice& slice, Direction direction);
[[nodiscard]] std::vector<Branch> branchesOf(const Slice& slice, Direction direction, const Branch& branch);

[[nodiscard]] IdVector<FunctionId, char> onlyFunction(const Profile& profile,
                                                      std::optional<FunctionId> function);

/// The costliest call of any of these functions, or the root if none was called.
[[nodiscard]] NodeId costliestNodeOf(const Slice& slice, const IdVector<FunctionId, char>& functions);

/// The functions of the rows that lead to that call. Empty if there is none.
[[nodiscard]] std::vector<std::optional<FunctionId>>
branchPathTo(const Slice& slice, Direction direction, const IdVector<FunctionId, char>& functions);

/// Whether the hot path goes on from a row to its costliest child: it does while that child holds a third of
/// the row's cost and more than the row itself.
[[nodiscard]] constexpr bool continuesHotPath(Cost self, Cost total, Cost child)
{
    return child >= total / 3 && child > self;
}

/// The chain of costliest calls from the root, as far as it holds a tenth of the cost.
[[nodiscard]] std::vector<NodeId> hotPath(const Slice& slice);

} // namespace calor
