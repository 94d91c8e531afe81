#include "model/query/Activity.h"

#include "model/query/Binning.h"

#include <absl/container/flat_hash_map.h>

#include <map>

namespace calor {
namespace {

std::array<Place, 4> placesOf(const Profile& profile, const Thread& thread)
{
    using enum Place::Kind;
    return {Place{Everywhere}, Place{Host, indexOf(profile.processes[thread.process].host)},
            Place{Process, indexOf(thread.process)}, Place{Thread, indexOf(thread.id)}};
}

/// Threads, or CPUs, that count for the same places. A sample is then added once, to its group.
struct Groups {
    Groups(const Profile& profile, std::span<const Place> places)
        : areOfCpus(std::ranges::count(places, Place::Kind::Cpu, &Place::kind) > 0)
    {
        std::map<Place, std::size_t> positions;
        for (std::size_t position = 0; position < places.size(); ++position)
            positions[places[position]] = position;
        std::vector<std::size_t> own;
        const auto add = [&](std::span<const Place> candidates) {
            own.clear();
            for (const Place& place : candidates) {
                if (const auto found = positions.find(place); found != positions.end())
                    own.push_back(found->second);
            }
            ofMember.push_back(
                byPositions.try_emplace(own, static_cast<std::uint32_t>(byPositions.size())).first->second);
        };
        if (areOfCpus) {
            for (const Cpu& cpu : profile.cpus)
                add(std::array{Place(), Place{Place::Kind::Host, indexOf(cpu.host)},
                               Place{Place::Kind::Cpu, indexOf(cpu.id)}});
        } else {
            for (const Thread& thread : profile.threads)
                add(placesOf(profile, thread));
        }
    }

    bool areOfCpus;
    std::vector<std::uint32_t> ofMember;
    std::map<std::vector<std::size_t>, std::uint32_t> byPositions;
};

} // namespace

Selection selecting(Selection selection, const Profile& profile, std::span<const Place> places)
{
    std::vector<Place> sorted(places.begin(), places.end());
    std::ranges::sort(sorted);
    if (!places.empty() && places.front().kind == Place::Kind::Cpu) {
        selection.cpus.clear();
        for (const Place& place : sorted)
            selection.cpus.push_back(idAt<CpuId>(place.id));
        return selection;
    }
    selection.threads.clear();
    for (const Thread& thread : profile.threads) {
        if (std::ranges::any_of(placesOf(profile, thread), [&](const Place& place) {
                return std::ranges::binary_search(sorted, place);
            }))
            selection.threads.push_back(thread.id);
    }
    return selection;
}

Layers layersOf(const Slice& slice, const IdVector<ModuleId, std::uint8_t>& layerOfModule,
                std::uint8_t moduleLayers, std::optional<FunctionId> lit)
{
    const CallTree& tree = *slice.tree;
    IdVector<FunctionId, std::uint8_t> ofFunction;
    for (const Function& function : slice.profile->functions)
        ofFunction.push_back(layerOfModule[function.module]);

    Layers layers{IdVector<StackId, std::uint8_t>(tree.stacks.size()),
                  std::size_t{1} + (lit ? 2U : 1U) * moduleLayers};
    std::ranges::transform(tree.nodeOfStack, layers.ofStack.begin(), [&](NodeId node) {
        const auto function = slice.functionOf(node);
        return function ? ofFunction[*function] : std::uint8_t{0};
    });
    for (std::size_t node = 0; lit && node < tree.size(); ++node) {
        if (tree.keys[node] != indexOf(*lit))
            continue;
        for (std::size_t position = tree.firstStacks[node]; position < tree.firstStacks[tree.ends[node]];
             ++position)
            layers.ofStack[tree.stacks[position]] += moduleLayers;
        node = indexOf(tree.ends[node]) - 1;
    }
    return layers;
}

Activity activityOf(const Profile& profile, const Selection& selection, std::span<const Place> places,
                    const Bins& bins, const Layers& layers)
{
    const SampleFilter filter(profile, selection);
    const Samples& samples = filter.samples();
    const Groups groups(profile, places);
    const std::size_t groupCount = groups.byPositions.size();
    std::vector<float> sums(bins.count * groupCount * layers.count);
    // Where it is by thread alone, the selection is looked up along with the group.
    struct Member {
        std::uint32_t firstSum;
        std::uint32_t isSelected;
    };
    const bool isByThread = !groups.areOfCpus && selection.cpus.empty() && !selection.region;
    std::vector<Member> members;
    members.reserve(groups.ofMember.size());
    for (const std::uint32_t group : groups.ofMember)
        members.push_back({static_cast<std::uint32_t>(group * layers.count),
                           !isByThread || filter.allows(idAt<ThreadId>(members.size())) ? 1U : 0U});
    const auto addAll = [&](auto memberOf, auto isAllowed) {
        forEachBinned(profile, selection.metric, bins,
                      [=, all = sums.data(), ofMember = members.data(), ofStack = layers.ofStack.data(),
                       stacks = samples.stacks.begin(), sumsInBin = groupCount * layers.count](
                          std::size_t sample, std::size_t bin, float cost) {
                          const Member member = ofMember[memberOf(sample)];
                          all[bin * sumsInBin + member.firstSum
                              + ofStack[indexOf(stacks[sample])] * member.isSelected * isAllowed(sample)] +=
                              cost;
                      });
    };
    if (isByThread)
        addAll([threads = samples.threads.begin()](std::size_t sample) { return indexOf(threads[sample]); },
               [](std::size_t) { return std::size_t{1}; });
    else
        addAll(
            [&](std::size_t sample) {
                return groups.areOfCpus ? indexOf(samples.cpus[sample]) : indexOf(samples.threads[sample]);
            },
            [&](std::size_t sample) { return static_cast<std::size_t>(filter.allowsPlaceOf(sample)); });

    Activity activity{bins, layers.count, std::vector<float>(places.size() * bins.count * layers.count)};
    for (const auto& [positions, group] : groups.byPositions) {
        for (const std::size_t position : positions) {
            for (std::size_t bin = 0; bin < bins.count; ++bin) {
                for (std::size_t layer = 0; layer < layers.count; ++layer)
                    activity.costs[(position * bins.count + bin) * layers.count + layer] +=
                        sums[(bin * groupCount + group) * layers.count + layer];
            }
        }
    }
    return activity;
}

Nanoseconds periodOf(const Profile& profile, MetricId metric)
{
    const std::vector<Cost>& costs = profile.samples[metric].costs;
    return profile.metrics[metric].unit == "ns" && !profile.isStretches(metric)
            && !profile.metrics[metric].isCounted && costs.size() == 1
        ? costs.front()
        : 0;
}

std::vector<std::pair<NodeId, Cost>> pathsAt(const Slice& slice, const Selection& where)
{
    const SampleFilter filter(*slice.profile, where);
    absl::flat_hash_map<NodeId, Cost> costs;
    filter.forEach([&](std::size_t sample) {
        costs[slice.tree->nodeOfStack[filter.samples().stacks[sample]]] += filter.costOf(sample);
    });
    costs.erase(NodeId::Root);
    std::vector<std::pair<NodeId, Cost>> paths(costs.begin(), costs.end());
    std::ranges::sort(paths, {}, [](const auto& path) { return std::pair(-path.second, path.first); });
    return paths;
}

} // namespace calor
