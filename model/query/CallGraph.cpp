#include "model/query/CallGraph.h"

#include "model/base/Parallel.h"
#include "model/query/Contrast.h"

#include <absl/container/flat_hash_map.h>

#include <mutex>
#include <numeric>

namespace calor {
namespace {

constexpr std::uint32_t notInGraph = CallTree::noKey;

class GraphMaker {
public:
    GraphMaker(const Slice& slice, const CallGraphOptions& options)
        : m_profile(*slice.profile)
        , m_options(options)
        , m_costs(&slice)
        , m_contrast(slice.contrast)
        , m_tree(*slice.tree)
        , m_keyCount(options.byModule ? m_profile.modules.size() : m_profile.functions.size())
        , m_graph{slice.functions}
    {
        if (options.centre)
            centre(slice);
    }

    CallGraph make()
    {
        if (m_options.byModule)
            m_graph.nodes = rowsOf(m_costs->tally(modulesOfFunctions(m_profile), m_keyCount));
        else if (m_options.centre)
            m_graph.nodes = rowsOf(m_costs->tally(m_keyCount));
        m_graph.allNodes = m_graph.nodes.size();
        const auto least = static_cast<Cost>(m_options.threshold * static_cast<double>(m_costs->whole()));
        std::erase_if(m_graph.nodes, [&](const CostRow& row) {
            return (row.total < least && !hasChangedMost(row))
                || (m_options.centre && m_isNearKey[row.id] == 0);
        });
        findEdges();
        if (m_graph.nodes.size() > m_options.mostNodes) {
            keepTellingNodes();
            findEdges();
        }
        thinEdges(least / 2);
        if (m_contrast)
            addChanges();
        else
            markHotPath();
        return std::move(m_graph);
    }

private:
    [[nodiscard]] std::uint32_t keyOf(std::uint32_t function) const
    {
        return m_options.byModule ? indexOf(m_profile.functions[std::size_t{function}].module) : function;
    }

    [[nodiscard]] bool hasChangedMost(const CostRow& row) const
    {
        return m_contrast && !m_options.byModule
            && std::ranges::count(m_contrast->mostChanged(), idAt<FunctionId>(row.id)) > 0;
    }

    void addChanges()
    {
        std::vector<std::uint32_t> keys(m_profile.functions.size());
        std::iota(keys.begin(), keys.end(), 0);
        m_graph.changes = m_contrast->ofGroups(m_options.byModule ? modulesOfFunctions(m_profile) : keys,
                                               m_keyCount, m_graph.nodes);
    }

    /// Keeps the costs under the centre, and marks the nodes within reach of it.
    void centre(const Slice& slice)
    {
        constexpr int unrelated = -1;
        IdVector<NodeId, int> below(m_tree.size(), unrelated);
        m_isNear.resize(m_tree.size());
        m_isNearKey.resize(m_keyCount);
        const auto markNear = [this](NodeId node) {
            if (m_tree.keys[node] != CallTree::noKey)
                m_isNear[node] = m_isNearKey[keyOf(m_tree.keys[node])] = 1;
        };
        slice.forEachCostlyNode([&](NodeId node) {
            NodeId parent = m_tree.parents[node];
            if (m_tree.keys[node] == indexOf(*m_options.centre)) {
                below[node] = 0;
                for (int step = 0; step < m_options.callerDepth && parent != NodeId::Root;
                     ++step, parent = m_tree.parents[parent])
                    markNear(parent);
            } else if (below[parent] != unrelated) {
                below[node] = below[parent] + 1;
            }
            if (below[node] != unrelated && below[node] <= m_options.calleeDepth)
                markNear(node);
        });
        IdVector<StackId, Cost> stackCosts = slice.stackCosts;
        for (std::size_t stack = 0; stack < stackCosts.size(); ++stack)
            stackCosts[stack] *= below[m_tree.nodeOfStack[stack]] == unrelated ? 0 : 1;
        m_costs = &m_centred.emplace(slice.tree, stackCosts);
        if (m_contrast)
            m_contrast = std::make_shared<const Contrast>(slice, stackCosts);
    }

    struct EdgeSum {
        Cost cost = 0;
        Cost direct = 0;
        Cost before = 0;
        NodeId countedUntil{};
    };
    /// By the positions of the two ends. Where the cost enters the graph, the first is `notInGraph`.
    using EdgeSums = absl::flat_hash_map<std::pair<std::uint32_t, std::uint32_t>, EdgeSum>;

    /// An edge joins a node to its nearest ancestor that is in the graph.
    [[nodiscard]] EdgeSums sumEdges(std::span<const std::uint32_t> positionOfFunction, std::size_t first,
                                    std::size_t end) const
    {
        struct Ancestor {
            NodeId node;
            NodeId end;
            std::uint32_t position;
        };
        EdgeSums sums;
        std::vector<Ancestor> ancestors{{NodeId::Root, idAt<NodeId>(m_tree.size()), notInGraph}};
        const auto visit = [&](NodeId node, bool counts) {
            const std::uint32_t key = m_tree.keys[node];
            const std::uint32_t position = key == CallTree::noKey ? notInGraph : positionOfFunction[key];
            if (position == notInGraph || (m_options.centre && m_isNear[node] == 0))
                return;
            const Cost total = m_costs->total(node);
            if (total == 0)
                return;
            while (ancestors.back().end <= node)
                ancestors.pop_back();
            if (EdgeSum& sum = sums[{ancestors.back().position, position}]; node >= sum.countedUntil) {
                sum.countedUntil = m_tree.ends[node];
                sum.cost += counts ? total : 0;
                sum.direct += counts && ancestors.back().node == m_tree.parents[node] ? total : 0;
                sum.before += counts && m_contrast ? m_contrast->totalOf(node, Before) : 0;
            }
            ancestors.push_back({node, m_tree.ends[node], position});
        };
        for (const NodeId above : m_tree.pathTo(m_tree.parents[first]))
            visit(above, false);
        for (std::size_t node = first; node < end; ++node)
            visit(idAt<NodeId>(node), true);
        return sums;
    }

    void findEdges()
    {
        std::vector<std::uint32_t> positions(m_keyCount, notInGraph);
        for (std::uint32_t position = 0; position < m_graph.nodes.size(); ++position)
            positions[m_graph.nodes[position].id] = position;
        std::vector<std::uint32_t> positionOfFunction;
        for (const Function& function : m_profile.functions)
            positionOfFunction.push_back(positions[keyOf(indexOf(function.id))]);

        EdgeSums sums;
        std::mutex mutex;
        inParallel(m_tree.size(), m_tree.size(), [&](std::size_t first, std::size_t end) {
            const EdgeSums part = sumEdges(positionOfFunction, first, end);
            const std::scoped_lock lock(mutex);
            for (const auto& [ends, more] : part) {
                EdgeSum& sum = sums[ends];
                sum = {sum.cost + more.cost, sum.direct + more.direct, sum.before + more.before};
            }
        });
        m_entering.assign(m_graph.nodes.size(), 0);
        m_graph.edges.clear();
        for (const auto& [ends, sum] : sums) {
            if (ends.first == notInGraph)
                m_entering[ends.second] = sum.cost;
            else if (!m_options.byModule || ends.first != ends.second)
                m_graph.edges.push_back(
                    {ends.first, ends.second, sum.cost, sum.direct < sum.cost / 2, false,
                     m_contrast ? m_contrast->differenceOf({sum.before, sum.cost - sum.before}) : 0});
        }
        std::ranges::sort(m_graph.edges, {}, [](const CallGraph::Edge& edge) {
            return std::tuple(-edge.cost, edge.from, edge.to);
        });
    }

    /// A node tells something where cost stays in it or parts ways.
    void keepTellingNodes()
    {
        std::vector<Cost> largestCall(m_graph.nodes.size());
        for (const CallGraph::Edge& edge : m_graph.edges) {
            if (edge.from != edge.to)
                largestCall[edge.from] = std::max(largestCall[edge.from], edge.cost);
        }
        std::vector<std::pair<Cost, CostRow>> ranked;
        for (std::size_t position = 0; position < m_graph.nodes.size(); ++position) {
            const CostRow& node = m_graph.nodes[position];
            const bool isLandmark = m_options.centre
                ? node.id == keyOf(indexOf(*m_options.centre))
                : !m_options.byModule && m_profile.functions[node.id].name == "main";
            ranked.emplace_back(isLandmark || hasChangedMost(node)
                                    ? std::numeric_limits<Cost>::max()
                                    : node.self + (node.total - largestCall[position]) + node.total / 64,
                                node);
        }
        std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.first; });
        m_graph.nodes.resize(m_options.mostNodes);
        std::transform(ranked.begin(), ranked.begin() + std::ssize(m_graph.nodes), m_graph.nodes.begin(),
                       [](const auto& entry) { return entry.second; });
    }

    /// Each node keeps its costliest caller and, unless most cost stays in it, its costliest callee. Of the
    /// other edges only the costliest stay.
    void thinEdges(Cost least)
    {
        std::vector<char> isReached(m_graph.nodes.size());
        std::vector<char> isLeft(m_graph.nodes.size());
        std::size_t spare =
            std::max(m_options.mostNodes * 4 / 3, m_graph.nodes.size()) - m_graph.nodes.size();
        std::vector<CallGraph::Edge> kept;
        for (const CallGraph::Edge& edge : m_graph.edges) {
            const bool isLoop = edge.from == edge.to;
            const bool isFirstIn = !isLoop && std::exchange(isReached[edge.to], 1) == 0;
            const bool isFirstOut = !isLoop && std::exchange(isLeft[edge.from], 1) == 0;
            const bool isFirst = isFirstIn || (isFirstOut && edge.cost > m_graph.nodes[edge.from].self);
            if (!isFirst && (edge.cost < least || spare == 0))
                continue;
            spare -= isFirst ? 0 : 1;
            kept.push_back(edge);
        }
        m_graph.edges = std::move(kept);
    }

    void markHotPath()
    {
        std::vector<char> isVisited(m_graph.nodes.size());
        for (std::size_t node = std::ranges::max_element(m_entering) - m_entering.begin();
             node < isVisited.size();) {
            isVisited[node] = 1;
            const auto next = std::ranges::find_if(m_graph.edges, [&](const CallGraph::Edge& edge) {
                return edge.from == node && isVisited[edge.to] == 0;
            });
            if (next == m_graph.edges.end() || next->cost <= m_graph.nodes[node].self)
                return;
            next->isHot = true;
            node = next->to;
        }
    }

    const Profile& m_profile;
    const CallGraphOptions& m_options;
    std::optional<CostTree> m_centred;
    const CostTree* m_costs;
    std::shared_ptr<const Contrast> m_contrast;
    const CallTree& m_tree;
    std::size_t m_keyCount;
    IdVector<NodeId, char> m_isNear;
    std::vector<char> m_isNearKey;
    std::vector<Cost> m_entering;
    CallGraph m_graph;
};

} // namespace

CallGraph callGraphOf(const Slice& slice, const CallGraphOptions& options)
{
    return GraphMaker(slice, options).make();
}

} // namespace calor
