#include "model/instructions/LoopForest.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace calor {
namespace {

class LoopFinder {
public:
    explicit LoopFinder(std::span<const LoopForest::Links> successors)
        : m_successors(successors)
        , m_predecessors(successors.size())
        , m_isHead(successors.size())
        , m_isOpen(successors.size())
    {
        m_forest.innermostOf.resize(successors.size());
        for (std::uint32_t node = 0; node < successors.size(); ++node) {
            for (const std::uint32_t next : successors[node])
                m_predecessors[next].push_back(node);
        }
    }

    LoopForest find()
    {
        std::vector<std::uint32_t> all(m_successors.size());
        std::iota(all.begin(), all.end(), 0);
        split(all, std::nullopt);
        return std::move(m_forest);
    }

private:
    /// The nodes in the order in which a depth-first search is done with them. It leaves them open.
    std::vector<std::uint32_t> finishingOrder(std::span<const std::uint32_t> nodes,
                                              std::optional<std::uint32_t> loop)
    {
        std::vector<std::uint32_t> order;
        std::vector<std::pair<std::uint32_t, std::size_t>> path;
        const auto enter = [&](std::uint32_t node) {
            if (m_forest.innermostOf[node] == loop && m_isHead[node] == 0
                && std::exchange(m_isOpen[node], 1) == 0)
                path.emplace_back(node, 0);
        };
        for (const std::uint32_t start : nodes) {
            for (enter(start); !path.empty();) {
                if (auto& [node, next] = path.back(); next < m_successors[node].size()) {
                    enter(m_successors[node][next++]);
                } else {
                    order.push_back(node);
                    path.pop_back();
                }
            }
        }
        return order;
    }

    /// Kosaraju's algorithm, on the nodes of one loop without its head.
    // NOLINTNEXTLINE(misc-no-recursion): to a bounded depth
    void split(std::span<const std::uint32_t> nodes, std::optional<std::uint32_t> parent)
    {
        std::vector<std::vector<std::uint32_t>> cycles;
        std::vector<std::uint32_t> order = finishingOrder(nodes, parent);
        std::ranges::reverse(order);
        std::vector<std::uint32_t> part;
        for (const std::uint32_t start : order) {
            if (std::exchange(m_isOpen[start], 0) == 0)
                continue;
            part = {start};
            for (std::size_t next = 0; next < part.size(); ++next) {
                for (const std::uint32_t before : m_predecessors[part[next]]) {
                    if (std::exchange(m_isOpen[before], 0) != 0)
                        part.push_back(before);
                }
            }
            if (part.size() > 1 || std::ranges::count(m_successors[start], start) > 0) {
                std::ranges::sort(part);
                cycles.push_back(part);
            }
        }
        std::ranges::sort(cycles);
        for (const std::vector<std::uint32_t>& cycle : cycles) {
            const std::uint32_t loop = addLoop(cycle, parent);
            if (m_forest.loops[loop].depth + 1 < LoopForest::deepest)
                split(cycle, loop);
        }
    }

    std::uint32_t addLoop(std::span<const std::uint32_t> nodes, std::optional<std::uint32_t> parent)
    {
        const auto loop = static_cast<std::uint32_t>(m_forest.loops.size());
        for (const std::uint32_t node : nodes)
            m_forest.innermostOf[node] = loop;
        const auto entry = std::ranges::find_if(nodes, [&](std::uint32_t node) {
            return node == 0 || std::ranges::any_of(m_predecessors[node], [&](std::uint32_t before) {
                       return m_forest.innermostOf[before] != loop;
                   });
        });
        const std::uint32_t head = entry != nodes.end() ? *entry : nodes.front();
        m_isHead[head] = 1;
        m_forest.loops.push_back({head, parent, parent ? m_forest.loops[*parent].depth + 1 : 0});
        return loop;
    }

    std::span<const LoopForest::Links> m_successors;
    std::vector<LoopForest::Links> m_predecessors;
    std::vector<char> m_isHead;
    std::vector<char> m_isOpen;
    LoopForest m_forest;
};

} // namespace

LoopForest LoopForest::of(std::span<const Links> successors)
{
    return LoopFinder(successors).find();
}

std::vector<std::vector<std::uint32_t>> LoopForest::nodesOfLoops() const
{
    std::vector<std::vector<std::uint32_t>> nodes(loops.size());
    for (std::uint32_t node = 0; node < innermostOf.size(); ++node) {
        for (auto loop = innermostOf[node]; loop; loop = loops[*loop].parent)
            nodes[*loop].push_back(node);
    }
    return nodes;
}

} // namespace calor
