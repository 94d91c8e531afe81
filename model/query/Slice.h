#pragma once

#include "model/query/Selection.h"
#include "model/trace/Profile.h"

namespace calor {

/// `id` is a row of the table that the costs are broken down by. For a line it is a location on that line,
/// for a rank a process of it, for a region its name, and for a parallel one its frame. Loops are those of
/// the CodeMap, and classes go by their values.
struct CostRow {
    std::uint32_t id = 0;
    Cost self = 0;
    Cost total = 0;

    bool operator==(const CostRow&) const = default;
};

/// A call tree with what each node cost, by itself and with its descendants.
class CostTree {
public:
    CostTree(std::shared_ptr<const CallTree> shape, const IdVector<StackId, Cost>& stackCosts);

    [[nodiscard, gnu::always_inline]] Cost self(NodeId node) const
    {
        return before(idAt<NodeId>(indexOf(node) + 1)) - before(node);
    }
    [[nodiscard, gnu::always_inline]] Cost total(NodeId node) const
    {
        return before(tree->ends[node]) - before(node);
    }
    [[nodiscard]] Cost whole() const { return m_runningSums.back(); }

    struct Tally {
        std::vector<Cost> self;
        std::vector<Cost> total;
    };

    /// Sums by group, where `groupOfKey` has an entry for each key of the tree. A sample adds to a total
    /// once, however often the group recurs on its stack.
    [[nodiscard]] Tally tally(std::span<const std::uint32_t> groupOfKey, std::size_t groupCount) const;
    /// With a group for each key.
    [[nodiscard]] Tally tally(std::size_t keyCount) const;

    /// In depth-first order, without the root.
    template <class Visit>
    void forEachCostlyNode(Visit visit) const
    {
        for (std::size_t node = 1; node < tree->size();) {
            if (total(idAt<NodeId>(node)) == 0)
                node = indexOf(tree->ends[node]);
            else
                visit(idAt<NodeId>(node++));
        }
    }

    std::shared_ptr<const CallTree> tree;

private:
    /// The cost of all nodes before this one.
    [[nodiscard]] Cost before(NodeId node) const { return m_runningSums[tree->firstStacks[node]]; }

    std::vector<Cost> m_runningSums;
};

/// The rows that have a cost, the highest self cost first, from sums that are indexed by id.
[[nodiscard]] std::vector<CostRow> rowsOf(const CostTree::Tally& sums);

class Contrast;

/// A profile seen through a selection: the one pass over the samples that most questions share.
struct Slice : CostTree {
    /// `earlier` saves work where it has the same transforms or the same samples. It never changes the
    /// answer.
    [[nodiscard]] static Slice of(SharedProfile profile, Selection selection, const Slice* earlier = nullptr);

    /// False where a transform left the stack out.
    [[nodiscard]] bool keeps(StackId stack) const { return keptStacks.empty() || keptStacks[stack] != 0; }

    /// Nothing for the root, and for the node that holds cut stacks.
    [[nodiscard]] std::optional<FunctionId> functionOf(NodeId node) const
    {
        const std::uint32_t key = tree->keys[node];
        return key == CallTree::noKey ? std::nullopt : std::optional(idAt<FunctionId>(key));
    }

    [[nodiscard]] const std::string& unit() const { return profile->metrics[selection.metric].unit; }

    /// Whether its costs are time on a CPU, of which each CPU has one second a second.
    [[nodiscard]] bool isCpuTime() const { return unit() == "ns" && !profile->isStretches(selection.metric); }

    SharedProfile profile;
    Selection selection;
    std::shared_ptr<const Paths> paths; ///< After transforms.
    IdVector<StackId, Cost> stackCosts; ///< Before transforms.
    std::vector<CostRow> functions; ///< The highest self cost first.
    IdVector<StackId, char> keptStacks; ///< Empty if all are.
    std::shared_ptr<const Contrast> contrast; ///< Only for a joint profile.
};

using SharedSlice = std::shared_ptr<const Slice>;

} // namespace calor
