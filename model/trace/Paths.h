#pragma once

#include "model/trace/Profile.h"

namespace calor {

/// One level of a frame: a frame in inlined code has a site for each function of its chain.
struct Site {
    FrameId frame{};
    LocationId location{};
    FunctionId function{};
    bool inlined = false;
};

/// All stacks, with a step for each site. Transforms rewire the steps; merging them gives a CallTree.
///
/// A step's parent has a lower index, and is mostly just before it, so passes over the steps stay in the
/// cache. A stack that ends at `rootStep` is left out of every cost.
struct Paths {
    static constexpr std::uint32_t rootStep = 0;
    static constexpr std::uint32_t cutStep = 1;
    static constexpr std::uint32_t firstStep = 2;

    struct Step {
        std::uint32_t parent = rootStep;
        std::uint32_t site = 0;
    };

    /// `stacks` are a batch's, which start at StackId::First.
    [[nodiscard]] static Paths of(const Tables& tables, std::span<const Stack> stacks);

    /// A tree that has no stacks yet.
    struct Merged {
        /// `ends` has the last step of each stack.
        [[nodiscard]] CallTree withStacks(const IdVector<StackId, std::uint32_t>& ends) &&;

        CallTree tree;
        std::vector<NodeId> nodeOfStep; ///< As the builder numbered them.
        IdVector<NodeId, NodeId> renumbered;
    };

    [[nodiscard]] Merged mergeSteps(std::span<const std::uint32_t> keys) const;
    [[nodiscard]] std::vector<std::uint32_t> functionsOfSites() const;

    /// `keys` has one entry for each site. Sites with CallTree::noKey are passed over.
    [[nodiscard]] CallTree merge(std::span<const std::uint32_t> keys) const
    {
        return mergeSteps(keys).withStacks(lastSteps);
    }
    [[nodiscard]] CallTree mergeByFunction() const { return merge(functionsOfSites()); }

    /// Null where the stack is left out, or has no frame.
    [[nodiscard]] const Site* endOf(StackId stack) const
    {
        return lastSteps[stack] >= firstStep ? &sites[steps[lastSteps[stack]].site] : nullptr;
    }

    std::vector<Site> sites;
    std::vector<Step> steps;
    IdVector<StackId, std::uint32_t> lastSteps;
};

/// The site where each of a profile's stacks ends, or the number of sites if it has no frame. It is made on
/// the first call, and spares a query the jumps through all steps.
[[nodiscard]] const IdVector<StackId, std::uint32_t>& endSitesOf(const Profile& profile);

} // namespace calor
