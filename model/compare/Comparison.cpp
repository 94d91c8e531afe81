#include "model/compare/Comparison.h"

#include "model/compare/Observing.h"
#include "model/query/Facts.h"

#include <bit>

namespace calor {
namespace {

/// More runs than this are averaged in groups, because each group costs a tree's memory.
constexpr std::size_t mostGroups = 10;

Comparison::OfSide sideOf(const SharedProfile& profile, Selection selection)
{
    selection.transforms.clear();
    Comparison::OfSide side{profile};
    for (const Run& run : profile->runs) {
        if (run.end && !hasFailed(run) && !selection.time)
            side.runs.push_back(run.id);
    }
    const bool leavesRunsOut = !side.runs.empty() && side.runs.size() < profile->runs.size();
    side.runs.resize(std::max<std::size_t>(side.runs.size(), 1));
    const SampleFilter filter(*profile, selection);
    std::vector<ThreadId> threads;
    for (const Thread& thread : profile->threads) {
        const auto run = std::ranges::find(side.runs, profile->processes[thread.process].run);
        side.runOfThread.push_back(
            run != side.runs.end() ? static_cast<std::uint32_t>(run - side.runs.begin()) : 0);
        if (run != side.runs.end() && filter.allows(thread.id))
            threads.push_back(thread.id);
    }
    if (leavesRunsOut && !threads.empty())
        selection.threads = std::move(threads);

    side.resolution = Observer::resolutionOf(*profile, selection.metric);
    side.selection = std::move(selection);
    return side;
}

struct Summed {
    std::vector<IdVector<StackId, Cost>> groups;
    double variancePerCost = 0;
};

Summed sumUp(const Comparison::OfSide& side)
{
    const Profile& profile = *side.profile;
    const std::size_t groupCount = std::min(side.runs.size(), mostGroups);
    Summed summed{{groupCount, IdVector<StackId, Cost>(profile.calls->stacks.size())}};
    // Stacks are numbered in the order of the call tree, so neighbours are mostly one function's.
    constexpr std::size_t rowCount = 256;
    const int shift = std::countr_zero(std::bit_ceil(profile.calls->stacks.size() / rowCount + 1));
    const Samples& samples = profile.samples[side.selection.metric];
    const SampleFilter filter(profile, side.selection);
    filter.forEachWeighted(0, filter.size(), [&, groupCount](std::size_t sample, Cost cost) {
        IdVector<StackId, Cost>& sums =
            summed.groups[groupCount > 1 ? side.runOfThread[samples.threads[sample]] % groupCount : 0];
        filter.prefetchSum(sums.data(), sample);
        sums[samples.stacks[sample]] += cost;
    });
    const Observer observer(side, side.selection.metric, rowCount,
                            [&](std::size_t sample) { return indexOf(samples.stacks[sample]) >> shift; });
    double variance = 0;
    for (std::size_t row = 0; row < rowCount; ++row)
        variance += observer.of(row).mean() > 0 ? observer.of(row).samplingVariance : 0;
    summed.variancePerCost = std::max(variance / std::max(observer.ofAll().mean(), 1.0), side.resolution);
    return summed;
}

} // namespace

SharedComparison Comparison::of(SharedPairing pairing, const Sides<Selection>& selections, bool asShares)
{
    auto comparison = std::make_shared<Comparison>();
    for (const Side side : bothSides)
        comparison->sides[side] = sideOf(pairing->sides[side], selections[side]);
    Sides<Summed> sums;
    onBothSides([&](Side side) { sums[side] = sumUp(comparison->sides[side]); });

    auto joint = std::make_shared<Profile>(pairing->joint);
    Metric& metric = joint->metrics.emplace_back(pairing->sides[After]->metrics[selections[After].metric]);
    metric.id = {};
    Jointness& jointness = joint->jointness.emplace(Jointness{.areShares = asShares});
    Samples& samples = joint->samples.emplace_back();
    joint->findStretches();
    for (const Side side : bothSides) {
        const std::size_t runCount = comparison->sides[side].runs.size();
        const std::size_t groupCount = sums[side].groups.size();
        jointness.resolution[side] = comparison->sides[side].resolution;
        jointness.variancePerCost[side] = sums[side].variancePerCost;
        // A stack's remainder goes on to the next group, so that its parts add up to its rounded mean.
        const auto divisor = static_cast<Cost>(runCount);
        std::vector<Cost> remainders(sums[side].groups.front().size(), divisor / 2);
        for (std::size_t group = 0; group < groupCount; ++group) {
            const ThreadId thread =
                joint->threads.emplace_back(Thread{idAt<ThreadId>(joint->threads.size())}).id;
            const std::size_t runsInGroup = (runCount - group + groupCount - 1) / groupCount;
            jointness.groups.push_back(
                {side, static_cast<double>(runsInGroup) / static_cast<double>(runCount)});
            const IdVector<StackId, Cost>& costs = sums[side].groups[group];
            for (std::size_t stack = 0; stack < costs.size(); ++stack) {
                if (costs[stack] <= 0)
                    continue;
                const Cost cost = costs[stack] + remainders[stack];
                remainders[stack] = cost % divisor;
                samples.add(0, pairing->jointStackOf(side, idAt<StackId>(stack)), thread, {}, cost / divisor);
            }
        }
    }
    comparison->joint = std::move(joint);
    comparison->pairing = std::move(pairing);
    return comparison;
}

std::string_view Comparison::unit() const
{
    return asShares() ? shareUnit : metric().unit;
}

} // namespace calor
