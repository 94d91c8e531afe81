#include "model/trace/CallTree.h"

#include "model/base/Parallel.h"

#include <absl/container/flat_hash_map.h>

#include <numeric>

namespace calor {

/// A counting sort, which keeps the order of the stacks of one node.
void CallTree::placeStacks(IdVector<StackId, NodeId> nodes)
{
    nodeOfStack = std::move(nodes);
    firstStacks.resize(size() + 1);
    for (const NodeId node : nodeOfStack)
        ++firstStacks[node];
    std::inclusive_scan(firstStacks.begin(), firstStacks.end(), firstStacks.begin());
    stacks.resize(nodeOfStack.size());
    for (std::size_t stack = stacks.size(); stack-- > 0;)
        stacks[--firstStacks[nodeOfStack[stack]]] = idAt<StackId>(stack);
}

std::vector<NodeId> CallTree::pathTo(NodeId node) const
{
    std::vector<NodeId> path;
    for (; node != NodeId::Root; node = parents[node])
        path.push_back(node);
    std::ranges::reverse(path);
    return path;
}

struct CallTreeBuilder::LaterChildren : absl::flat_hash_map<std::pair<NodeId, std::uint32_t>, NodeId> {};

CallTreeBuilder::CallTreeBuilder(std::size_t mostNodes)
    : m_parents(1)
    , m_keys(1, CallTree::noKey)
    , m_lastChildren(1)
    , m_siblingsBefore(1)
    , m_laterChildren(std::make_unique<LaterChildren>())
{
    for (auto* column : {&m_parents, &m_lastChildren, &m_siblingsBefore})
        column->reserve(mostNodes);
    m_keys.reserve(mostNodes);
}

CallTreeBuilder::~CallTreeBuilder() = default;

NodeId CallTreeBuilder::laterChild(NodeId parent, std::uint32_t key, NodeId ifNew)
{
    return m_laterChildren->try_emplace({parent, key}, ifNew).first->second;
}

IdVector<NodeId, NodeId> CallTreeBuilder::finish(CallTree& tree)
{
    // Each column's memory is used again once it is done with.
    IdVector<NodeId, NodeId> rooms = std::move(m_lastChildren);
    IdVector<NodeId, NodeId> places = std::move(m_siblingsBefore);
    const auto plus = [](NodeId id, std::uint32_t count) { return idAt<NodeId>(indexOf(id) + count); };
    const std::size_t count = m_keys.size();
    std::ranges::fill(rooms, idAt<NodeId>(1));
    for (std::size_t node = count - 1; node > 0; --node)
        rooms[m_parents[node]] = plus(rooms[m_parents[node]], indexOf(rooms[node]));

    // A node's room is its size until its turn, then the next free place among its descendants, and so at
    // last their end.
    tree.keys.resize(count, CallTree::noKey);
    rooms.front() = idAt<NodeId>(1);
    for (std::size_t node = 1; node < count; ++node) {
        const NodeId place = places[node] = rooms[m_parents[node]];
        rooms[m_parents[node]] = plus(place, indexOf(rooms[node]));
        rooms[node] = plus(place, 1);
        tree.keys[place] = m_keys[node];
    }
    m_keys = IdVector<NodeId, std::uint32_t>();
    tree.ends.resize(count);
    inParallel(count, count, [&](std::size_t first, std::size_t end) {
        for (std::size_t node = first; node < end; ++node)
            tree.ends[places[node]] = rooms[node];
    });
    tree.parents = std::move(rooms);
    inParallel(count, count, [&](std::size_t first, std::size_t end) {
        for (std::size_t node = first; node < end; ++node)
            tree.parents[places[node]] = places[m_parents[node]];
    });
    return places;
}

} // namespace calor
