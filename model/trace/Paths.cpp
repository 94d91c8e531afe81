#include "model/trace/Paths.h"

#include "model/base/Parallel.h"

namespace calor {

Paths Paths::of(const Tables& tables, std::span<const Stack> stacks)
{
    Paths paths;
    std::vector<std::uint32_t> firstSites{0};
    for (const Frame& frame : tables.frames) {
        for (auto id = frame.location; id; id = tables.locations[*id].inlinedAt) {
            const Location& location = tables.locations[*id];
            paths.sites.push_back({frame.id, *id, location.function, location.inlinedAt.has_value()});
        }
        std::ranges::reverse(std::span(paths.sites).subspan(firstSites.back()));
        firstSites.push_back(static_cast<std::uint32_t>(paths.sites.size()));
    }

    // The steps are laid out depth first. Each stack holds at first how many lie below it and how many are
    // its own, and from its turn on the next free place among those below and its last.
    struct Place {
        std::uint32_t room = 0;
        std::uint32_t own = rootStep;
    };
    IdVector<StackId, Place> places(stacks.size() + firstStep);
    // In a pass of their own, these misses in the cache overlap.
    for (std::size_t index = 0; index < stacks.size(); ++index) {
        const std::size_t frame = indexOf(stacks[index].frame);
        places[index + firstStep].own = firstSites[frame + 1] - firstSites[frame];
    }
    for (std::size_t index = stacks.size(); index-- > 0;)
        places[stacks[index].parent].room += places[index + firstStep].room + places[index + firstStep].own;
    const std::uint32_t cutSteps = places[StackId::Cut].room;
    paths.steps.resize(std::size_t{firstStep} + cutSteps + places[StackId::Root].room);
    places[StackId::Cut] = {firstStep, cutStep};
    places[StackId::Root].room = firstStep + cutSteps;
    for (std::size_t index = 0; index < stacks.size(); ++index) {
        Place& parent = places[stacks[index].parent];
        const auto [below, count] = places[index + firstStep];
        const std::uint32_t site = firstSites[indexOf(stacks[index].frame)];
        std::uint32_t next = parent.room;
        std::uint32_t last = parent.own;
        for (std::uint32_t level = 0; level < count; ++level) {
            paths.steps[next] = {last, site + level};
            last = next++;
        }
        parent.room = next + below;
        places[index + firstStep] = {next, last};
    }
    paths.lastSteps.resize(places.size());
    std::ranges::transform(places, paths.lastSteps.begin(), &Place::own);
    return paths;
}

Paths::Merged Paths::mergeSteps(std::span<const std::uint32_t> keys) const
{
    CallTreeBuilder builder(steps.size());
    Merged merged{.nodeOfStep = std::vector<NodeId>(steps.size())};
    NodeId* const nodes = merged.nodeOfStep.data();
    nodes[cutStep] = builder.child(NodeId::Root, CallTree::noKey);
    for (NodeId* node = nodes + firstStep; const Step& step : std::span(steps).subspan(firstStep)) {
        const std::uint32_t key = keys[step.site];
        *node++ = key == CallTree::noKey ? nodes[step.parent] : builder.child(nodes[step.parent], key);
    }
    merged.renumbered = builder.finish(merged.tree);
    return merged;
}

CallTree Paths::Merged::withStacks(const IdVector<StackId, std::uint32_t>& ends) &&
{
    IdVector<StackId, NodeId> nodeOfStack(ends.size());
    inParallel(ends.size(), ends.size(), [&](std::size_t first, std::size_t end) {
        for (std::size_t stack = first; stack < end; ++stack)
            nodeOfStack[stack] = renumbered[nodeOfStep[ends[stack]]];
    });
    nodeOfStep = std::vector<NodeId>();
    renumbered = IdVector<NodeId, NodeId>();
    tree.placeStacks(std::move(nodeOfStack));
    return std::move(tree);
}

std::vector<std::uint32_t> Paths::functionsOfSites() const
{
    std::vector<std::uint32_t> keys(sites.size());
    std::ranges::transform(sites, keys.begin(), [](const Site& site) { return indexOf(site.function); });
    return keys;
}

const IdVector<StackId, std::uint32_t>& endSitesOf(const Profile& profile)
{
    return profile.endSites.get([&paths = *profile.paths] {
        auto ends = std::make_shared<IdVector<StackId, std::uint32_t>>(paths.lastSteps.size());
        std::ranges::transform(paths.lastSteps, ends->begin(), [&](std::size_t step) {
            return step >= Paths::firstStep ? paths.steps[step].site
                                            : static_cast<std::uint32_t>(paths.sites.size());
        });
        return ends;
    });
}

} // namespace calor
