#include "model/query/Slice.h"

#include "model/base/Parallel.h"
#include "model/query/Contrast.h"
#include "model/query/SampleFilter.h"
#include "model/query/Transforms.h"

#include <mutex>
#include <numeric>

namespace calor {
namespace {

IdVector<StackId, Cost> stackCostsOf(const Profile& profile, const Selection& selection)
{
    const SampleFilter filter(profile, selection);
    return IdVector<StackId, Cost>(filter.sumBy(
        profile.calls->stacks.size(),
        [stacks = filter.samples().stacks.begin()](std::size_t sample) { return indexOf(stacks[sample]); }));
}

} // namespace

CostTree::CostTree(std::shared_ptr<const CallTree> shape, const IdVector<StackId, Cost>& stackCosts)
    : tree(std::move(shape))
    , m_runningSums(stackCosts.size() + 1)
{
    // The stacks that were left out are the root's own, and come first.
    Cost sum = 0;
    for (std::size_t position = tree->firstStacks[1]; position < stackCosts.size(); ++position)
        m_runningSums[position + 1] = sum += stackCosts[tree->stacks[position]];
}

CostTree::Tally CostTree::tally(std::span<const std::uint32_t> groupOfKey, std::size_t groupCount) const
{
    struct OfGroup {
        Cost self = 0;
        Cost total = 0;
        NodeId countedUntil{};
    };
    Tally sums{std::vector<Cost>(groupCount), std::vector<Cost>(groupCount)};
    std::mutex mutex;
    inParallel(tree->size(), tree->size(), [&](std::size_t first, std::size_t end) {
        std::vector<OfGroup> groups(groupCount);
        for (NodeId above = tree->parents[first]; above != NodeId::Root; above = tree->parents[above]) {
            if (tree->keys[above] != CallTree::noKey)
                groups[groupOfKey[tree->keys[above]]].countedUntil = tree->ends[above];
        }
        const CallTree& nodes = *tree;
        for (std::size_t index = first; index < end; ++index) {
            const auto node = idAt<NodeId>(index);
            if (nodes.keys[node] == CallTree::noKey)
                continue;
            OfGroup& group = groups[groupOfKey[nodes.keys[node]]];
            group.self += self(node);
            group.total += node >= group.countedUntil ? total(node) : 0;
            group.countedUntil = std::max(group.countedUntil, nodes.ends[node]);
        }
        const std::scoped_lock lock(mutex);
        for (std::size_t group = 0; group < groupCount; ++group) {
            sums.self[group] += groups[group].self;
            sums.total[group] += groups[group].total;
        }
    });
    return sums;
}

CostTree::Tally CostTree::tally(std::size_t keyCount) const
{
    std::vector<std::uint32_t> keys(keyCount);
    std::iota(keys.begin(), keys.end(), 0);
    return tally(keys, keyCount);
}

std::vector<CostRow> rowsOf(const CostTree::Tally& sums)
{
    std::vector<CostRow> rows;
    for (std::uint32_t id = 0; id < sums.total.size(); ++id) {
        if (sums.total[id] != 0)
            rows.push_back({id, sums.self[id], sums.total[id]});
    }
    std::ranges::sort(rows, {}, [](const CostRow& row) { return std::tuple(-row.self, -row.total, row.id); });
    return rows;
}

Slice Slice::of(SharedProfile profile, Selection selection, const Slice* earlier)
{
    std::shared_ptr<const CallTree> shape = profile->calls;
    std::shared_ptr<const Paths> paths = profile->paths;
    if (earlier != nullptr && earlier->profile == profile
        && earlier->selection.transforms == selection.transforms) {
        paths = earlier->paths;
        shape = earlier->tree;
    } else if (!selection.transforms.empty()) {
        paths = pathsOf(*profile, selection.transforms);
        shape = std::make_shared<const CallTree>(paths->mergeByFunction());
    }

    Selection withEarlierTransforms = selection;
    withEarlierTransforms.transforms =
        earlier != nullptr ? earlier->selection.transforms : std::vector<Transform>();
    const bool hasSameSamples =
        earlier != nullptr && earlier->profile == profile && earlier->selection == withEarlierTransforms;
    IdVector<StackId, Cost> costs = hasSameSamples ? earlier->stackCosts : stackCostsOf(*profile, selection);
    Slice slice{CostTree(std::move(shape), costs), std::move(profile), std::move(selection), std::move(paths),
                std::move(costs)};
    slice.functions = rowsOf(slice.tally(slice.profile->functions.size()));
    if (slice.tree->firstStacks[1] > indexOf(StackId::Cut)) {
        slice.keptStacks.resize(slice.stackCosts.size(), 1);
        for (const StackId stack : std::span(slice.tree->stacks).first(slice.tree->firstStacks[1]))
            slice.keptStacks[stack] = 0;
    }
    if (slice.profile->jointness)
        slice.contrast = std::make_shared<const Contrast>(slice, slice.stackCosts);
    return slice;
}

} // namespace calor
