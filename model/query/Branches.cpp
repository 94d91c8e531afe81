#include "model/query/Branches.h"

#include "model/query/Contrast.h"

#include <absl/container/flat_hash_map.h>

namespace calor {
namespace {

std::vector<Branch> inOrder(std::vector<Branch> branches, const Slice& slice, Direction direction)
{
    std::ranges::stable_sort(branches, std::greater(), &Branch::total);
    if (!slice.contrast)
        return branches;
    for (Branch& branch : branches)
        branch.change = slice.contrast->ofTotal(branch, direction);
    std::ranges::stable_sort(branches, std::greater(),
                             [](const Branch& branch) { return std::abs(branch.change.amount()); });
    return branches;
}

std::vector<Branch> calleeBranches(const Slice& slice, NodeId parent)
{
    std::vector<Branch> branches;
    slice.tree->forEachChild(parent, [&](NodeId node) {
        const Cost total = slice.total(node);
        if (total != 0)
            branches.push_back(
                {slice.functionOf(node), slice.self(node), total, total > slice.self(node), {{node, total}}});
    });
    return inOrder(std::move(branches), slice, Direction::TopDown);
}

class BranchGroups {
public:
    explicit BranchGroups(const Slice& slice)
        : m_slice(slice)
    {
    }

    Branch& add(NodeId node, Cost cost, NodeId origin)
    {
        const auto [position, added] = m_positions.try_emplace(m_slice.tree->keys[node], m_branches.size());
        if (added)
            m_branches.push_back({.function = m_slice.functionOf(node)});
        Branch& branch = m_branches[position->second];
        branch.total += cost;
        branch.hasChildren |= m_slice.tree->parents[node] != NodeId::Root;
        branch.parts.push_back({node, cost, origin});
        return branch;
    }

    std::vector<Branch> finish() { return inOrder(std::move(m_branches), m_slice, Direction::BottomUp); }

private:
    const Slice& m_slice;
    absl::flat_hash_map<std::uint32_t, std::size_t> m_positions;
    std::vector<Branch> m_branches;
};

} // namespace

std::vector<Branch> firstBranches(const Slice& slice, Direction direction)
{
    if (direction == Direction::TopDown)
        return calleeBranches(slice, NodeId::Root);
    BranchGroups groups(slice);
    slice.forEachCostlyNode([&](NodeId node) {
        if (slice.self(node) != 0)
            groups.add(node, slice.self(node), node).self += slice.self(node);
    });
    return groups.finish();
}

std::vector<Branch> branchesOf(const Slice& slice, Direction direction, const Branch& branch)
{
    if (direction == Direction::TopDown)
        return calleeBranches(slice, branch.parts.front().node);
    BranchGroups groups(slice);
    for (const Branch::Part& part : branch.parts) {
        if (const NodeId caller = slice.tree->parents[part.node]; caller != NodeId::Root)
            groups.add(caller, part.cost, part.origin);
    }
    return groups.finish();
}

IdVector<FunctionId, char> onlyFunction(const Profile& profile, std::optional<FunctionId> function)
{
    IdVector<FunctionId, char> functions(profile.functions.size());
    if (function)
        functions[*function] = 1;
    return functions;
}

NodeId costliestNodeOf(const Slice& slice, const IdVector<FunctionId, char>& functions)
{
    NodeId costliest = NodeId::Root;
    slice.forEachCostlyNode([&](NodeId node) {
        const auto function = slice.functionOf(node);
        if (function && functions[*function] != 0
            && (costliest == NodeId::Root || slice.total(node) > slice.total(costliest)))
            costliest = node;
    });
    return costliest;
}

std::vector<std::optional<FunctionId>> branchPathTo(const Slice& slice, Direction direction,
                                                    const IdVector<FunctionId, char>& functions)
{
    const NodeId node = costliestNodeOf(slice, functions);
    std::vector<std::optional<FunctionId>> path;
    if (direction == Direction::TopDown) {
        for (const NodeId step : slice.tree->pathTo(node))
            path.push_back(slice.functionOf(step));
    } else if (node != NodeId::Root) {
        // Bottom-up, a function that never ran itself is found only among the callers of one that did.
        NodeId leaf = node;
        for (std::size_t below = indexOf(node);
             slice.self(node) == 0 && below < indexOf(slice.tree->ends[node]); ++below)
            leaf = std::ranges::max(leaf, idAt<NodeId>(below), {},
                                    [&](NodeId candidate) { return slice.self(candidate); });
        for (NodeId step = leaf; step >= node; step = slice.tree->parents[step])
            path.push_back(slice.functionOf(step));
    }
    return path;
}

std::vector<NodeId> hotPath(const Slice& slice)
{
    std::vector<NodeId> path;
    for (NodeId node = NodeId::Root;;) {
        NodeId hottest = node;
        Cost most = 0;
        slice.tree->forEachChild(node, [&](NodeId child) {
            if (slice.total(child) > most) {
                hottest = child;
                most = slice.total(child);
            }
        });
        if (most == 0
            || (node != NodeId::Root
                && (most < slice.whole() / 10
                    || !continuesHotPath(slice.self(node), slice.total(node), most))))
            return path;
        node = path.emplace_back(hottest);
    }
}

} // namespace calor
