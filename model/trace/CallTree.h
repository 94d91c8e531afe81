#pragma once

#include "model/trace/Ids.h"

#include <limits>
#include <memory>

namespace calor {

enum class NodeId : std::uint32_t { Root = 0 }; // NOLINT(performance-enum-size)

/// Call paths merged by a key, which is usually the function.
///
/// Nodes are in depth-first order: a node's descendants follow it without a break, up to `ends[node]`. The
/// stacks under a node are then a range, whose cost is a difference of two running sums, and one forward pass
/// counts recursion once.
struct CallTree {
    /// The key of the root, and of the node under it that holds cut stacks.
    static constexpr std::uint32_t noKey = std::numeric_limits<std::uint32_t>::max();

    IdVector<NodeId, NodeId> parents;
    IdVector<NodeId, NodeId> ends;
    IdVector<NodeId, std::uint32_t> keys;
    IdVector<StackId, NodeId> nodeOfStack;
    /// The stacks in the order of their nodes, and where each node's start. The last entry is their number.
    std::vector<StackId> stacks;
    IdVector<NodeId, std::uint32_t> firstStacks;

    [[nodiscard]] std::size_t size() const { return keys.size(); }

    void placeStacks(IdVector<StackId, NodeId> nodes);

    /// Outermost first, without the root.
    [[nodiscard]] std::vector<NodeId> pathTo(NodeId node) const;

    template <class Visit>
    void forEachChild(NodeId node, Visit visit) const
    {
        for (auto child = idAt<NodeId>(indexOf(node) + 1); child < ends[node]; child = ends[child])
            visit(child);
    }
};

/// Grows a tree in any order. Its ids are its own until `finish` renumbers them.
class CallTreeBuilder {
public:
    explicit CallTreeBuilder(std::size_t mostNodes);
    ~CallTreeBuilder();

    [[nodiscard]] NodeId child(NodeId parent, std::uint32_t key)
    {
        const NodeId last = m_lastChildren[parent];
        int length = 0;
        for (NodeId child = last; child != NodeId::Root; child = m_siblingsBefore[child], ++length) {
            if (m_keys[child] == key)
                return child;
        }
        const auto added = idAt<NodeId>(m_keys.size());
        if (constexpr int longestList = 8; length < longestList)
            m_lastChildren[parent] = added;
        else if (const NodeId later = laterChild(parent, key, added); later != added)
            return later;
        m_parents.push_back(parent);
        m_keys.push_back(key);
        m_lastChildren.push_back(NodeId::Root);
        m_siblingsBefore.push_back(last);
        return added;
    }

    /// Gives `tree` its nodes, and returns the id that each has there.
    [[nodiscard]] IdVector<NodeId, NodeId> finish(CallTree& tree);

private:
    struct LaterChildren;

    [[nodiscard]] NodeId laterChild(NodeId parent, std::uint32_t key, NodeId ifNew);

    IdVector<NodeId, NodeId> m_parents;
    IdVector<NodeId, std::uint32_t> m_keys;
    IdVector<NodeId, NodeId> m_lastChildren; ///< The root where there is none, like the next.
    IdVector<NodeId, NodeId> m_siblingsBefore;
    /// Only a node's first few children are in its list, which is quicker to search than a large table.
    std::unique_ptr<LaterChildren> m_laterChildren;
};

} // namespace calor
