#include "model/query/Mix.h"

#include "model/base/Text.h"
#include "model/trace/Paths.h"

namespace calor {
namespace {

/// Calls `visit(the site where it ends in the slice, the frame that ran, cost)` for each stack, or for the
/// sum of those that are alike in both.
template <class Visit>
void forEachRunning(const Slice& slice, Visit visit)
{
    const std::vector<Site>& sites = slice.paths->sites;
    const IdVector<StackId, std::uint32_t>& ends = endSitesOf(*slice.profile);
    const bool isRewired = slice.paths != slice.profile->paths;
    std::vector<Cost> sums(sites.size() + 1);
    for (std::size_t stack = 0; stack < ends.size(); ++stack) {
        const Cost cost = slice.stackCosts[stack];
        const Site* end = isRewired ? slice.paths->endOf(idAt<StackId>(stack)) : nullptr;
        if (!isRewired || end == sites.data() + ends[stack])
            sums[ends[stack]] += cost;
        else if (end != nullptr && cost != 0)
            visit(*end, sites[ends[stack]].frame, cost);
    }
    for (std::size_t site = 0; site < sites.size(); ++site) {
        if (sums[site] != 0)
            visit(sites[site], sites[site].frame, sums[site]);
    }
}

} // namespace

void Mix::add(const CodeMap::Spot& spot, Cost cost)
{
    whole += cost;
    inScalarFloats += spot.block == scalarFloats ? cost : 0;
    inStringCopies += spot.block == VectorUse{VectorUse::Work::Copying, Width::Scalar} ? cost : 0;
    amongVectors += spot.type.width == Width::Scalar && spot.block.width != Width::Scalar ? cost : 0;
    amongScalars +=
        spot.type.width == Width::Bits128 && !spot.type.isWork && spot.block.width == Width::Scalar ? cost
                                                                                                    : 0;
    widths.at(static_cast<std::size_t>(spot.type.width)) += cost;
    kinds.at(static_cast<std::size_t>(spot.type.kind)) += cost;
    blockWidths.at(static_cast<std::size_t>(spot.block.width)) += cost;
    earlierKinds.at(static_cast<std::size_t>(spot.earlier)) += cost;
    afterSlow.at(static_cast<std::size_t>(spot.earlier)) += spot.followsSlow ? cost : 0;
}

std::vector<std::string> Mix::remarks(Key key) const
{
    const auto isMuch = [this](Cost cost) { return cost > whole / 10; };
    std::vector<std::string> sentences;
    const bool byWidth = key == Key::VectorWidth;
    if (byWidth && isMuch(of(Kind::String)))
        sentences.push_back(formatShare(of(Kind::String), whole)
                            + " is in string instructions such as rep movsb. They count as scalar, and move "
                              "whole cache lines.");
    if (byWidth && isMuch(5 * amongScalars))
        sentences.push_back(
            formatShare(amongScalars, whole)
            + " is on 128-bit instructions that only copy, clear or mask a register in scalar code.");
    if (key != Key::InstructionKind && isMuch(amongVectors))
        sentences.push_back(formatShare(amongVectors, whole)
                            + " is on scalar instructions in blocks that work on vectors.");
    Cost shifted = 0;
    for (std::size_t kind = 0; kind < kinds.size(); ++kind)
        shifted += std::max<Cost>(earlierKinds.at(kind) - kinds.at(kind), 0);
    if (isMuch(key == Key::InstructionKind ? shifted / 2 : amongVectors))
        sentences.emplace_back("A sample often lands just after the instruction that took the time.");
    constexpr std::array slowNames{"a division or square root",
                                   "a division",
                                   "",
                                   "",
                                   "",
                                   "a gather",
                                   "a scatter",
                                   "an atomic instruction",
                                   "",
                                   "a fence, pause or system call"};
    for (std::size_t kind = 0; kind < slowNames.size(); ++kind) {
        if (isMuch(afterSlow.at(kind)))
            sentences.push_back(
                fmt::format("{} is on the instruction just after {}, to which it probably belongs.",
                            formatShare(afterSlow.at(kind), whole), slowNames.at(kind)));
    }
    if (isMuch(of(Width::NoCode)))
        sentences.push_back(
            formatShare(of(Width::NoCode), whole)
            + " is in code that a result does not hold: the kernel's, or generated code without a jitdump.");
    return sentences;
}

IdVector<FrameId, Cost> runningCostsOf(const Slice& slice)
{
    IdVector<FrameId, Cost> costs(slice.profile->frames.size());
    forEachRunning(slice, [&](const Site&, FrameId frame, Cost cost) { costs[frame] += cost; });
    return costs;
}

Mix mixOf(const Slice& slice)
{
    const CodeMap& map = CodeMap::of(*slice.profile);
    const IdVector<FrameId, Cost> costs = runningCostsOf(slice);
    Mix mix;
    for (std::size_t frame = 0; frame < costs.size(); ++frame)
        mix.add(map.spots[frame], costs[frame]);
    return mix;
}

Mixes mixesOf(const Slice& slice, Key key)
{
    const Profile& profile = *slice.profile;
    const CodeMap& map = CodeMap::of(profile);
    const std::vector<Site>& sites = slice.paths->sites;
    const std::vector<std::uint32_t> lines =
        key == Key::Line ? linesOfSites(profile, sites) : std::vector<std::uint32_t>();
    Mixes mixes;
    forEachRunning(slice, [&](const Site& end, FrameId frame, Cost cost) {
        if (key == Key::Function)
            mixes[indexOf(end.function)].add(map.spots[frame], cost);
        else if (key == Key::Module)
            mixes[indexOf(profile.functions[end.function].module)].add(map.spots[frame], cost);
        else if (key == Key::Line)
            mixes[lines[&end - sites.data()]].add(map.spots[frame], cost);
        else if (const auto loop = map.spots[end.frame].loop)
            mixes[indexOf(*loop)].add(map.spots[frame], cost);
    });
    return mixes;
}

std::uint32_t classRowOf(const CodeMap::Spot& spot, Key key)
{
    if (key == Key::Extension)
        return spot.type.width == Width::NoCode ? extensions.size()
                                                : static_cast<std::uint32_t>(spot.type.extension);
    return key == Key::VectorWidth ? static_cast<std::uint32_t>(spot.type.width)
                                   : static_cast<std::uint32_t>(spot.type.kind);
}

CostTree::Tally tallyExtensions(const Slice& slice)
{
    const CodeMap& map = CodeMap::of(*slice.profile);
    const IdVector<FrameId, Cost> costs = runningCostsOf(slice);
    std::vector<Cost> sums(extensions.size() + 1);
    for (std::size_t frame = 0; frame < costs.size(); ++frame)
        sums[classRowOf(map.spots[frame], Key::Extension)] += costs[frame];
    return {sums, sums};
}

CostTree::Tally tallyLoops(const Slice& slice)
{
    const CodeMap& map = CodeMap::of(*slice.profile);
    const std::size_t count = map.loops.size();
    CostTree::Tally sums{std::vector<Cost>(count), std::vector<Cost>(count)};
    forEachRunning(slice, [&](const Site& end, FrameId, Cost cost) {
        if (const auto loop = map.spots[end.frame].loop)
            sums.self[indexOf(*loop)] += cost;
    });

    std::vector<std::uint32_t> keys;
    for (const Site& site : slice.paths->sites)
        keys.push_back(map.spots[site.frame].loop ? indexOf(*map.spots[site.frame].loop) : CallTree::noKey);
    const CostTree nests(std::make_shared<const CallTree>(slice.paths->merge(keys)), slice.stackCosts);
    // A sample counts once for a loop, however its inner loops recur, so each depth is summed by itself.
    std::vector<std::uint32_t> groups(count);
    for (std::uint32_t depth = 0; std::ranges::count(map.loops, depth, &Loop::depth) > 0; ++depth) {
        for (std::uint32_t loop = 0; loop < count; ++loop)
            groups[loop] = map.loops[loop].depth > depth ? groups[indexOf(*map.loops[loop].parent)] : loop;
        const std::vector<Cost> totals = nests.tally(groups, count).total;
        for (std::size_t loop = 0; loop < count; ++loop)
            sums.total[loop] += map.loops[loop].depth == depth ? totals[loop] : 0;
    }
    return sums;
}

} // namespace calor
