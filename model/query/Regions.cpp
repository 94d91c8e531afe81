#include "model/query/Regions.h"

#include "model/query/SampleFilter.h"

namespace calor {
namespace {

IdVector<StringId, RegionTotal> sampledTotalsOf(const Slice& slice)
{
    const std::vector<RegionPath>& paths = slice.profile->regionPaths;
    const SampleFilter filter(*slice.profile, slice.selection);
    const Samples& samples = filter.samples();
    std::vector<Cost> costs(paths.size());
    filter.forEach([&](std::size_t sample) {
        if (slice.keeps(samples.stacks[sample]))
            costs[samples.regions[sample]] += filter.costOf(sample);
    });
    IdVector<StringId, RegionTotal> totals(slice.profile->strings.size());
    for (std::size_t path = 1; path < paths.size(); ++path)
        totals[paths[path].name].self += costs[path];
    std::vector<std::size_t> nextChild(paths.size());
    std::vector<std::size_t> nextSibling(paths.size());
    for (std::size_t path = paths.size(); path-- > 1;) {
        costs[paths[path].parent] += costs[path];
        nextSibling[path] = std::exchange(nextChild[paths[path].parent], path);
    }
    // Depth first, so that a region inside itself counts once.
    IdVector<StringId, std::size_t> timesOpen(totals.size());
    for (std::size_t path = 0; path < paths.size() && (path != 0 || nextChild[path] != 0);) {
        if (const std::size_t child = nextChild[path]; child != 0) {
            nextChild[path] = nextSibling[child];
            if (timesOpen[paths[child].name]++ == 0)
                totals[paths[child].name].total += costs[child];
            path = child;
        } else {
            --timesOpen[paths[path].name];
            path = paths[path].parent;
        }
    }
    return totals;
}

} // namespace

IdVector<StringId, RegionTotal> regionTotalsOf(const Profile& profile, const Selection& selection,
                                               std::optional<MetricId> metric)
{
    const SampleFilter filter(profile, selection);
    const TimeRange time = selection.time.value_or(TimeRange{0, never});
    IdVector<StringId, RegionTotal> totals;
    for (const RegionSum& sum : profile.regionSums) {
        if (sum.metric != metric)
            continue;
        totals.resize(profile.strings.size());
        const Nanoseconds inside = std::min(sum.end, time.end) - std::max(sum.start, time.start);
        if (inside < 0 || !filter.allows(sum.thread))
            continue;
        const auto part = [&](Cost cost) { return partOf(cost, inside, sum.end - sum.start); };
        RegionTotal& total = totals[sum.name];
        total.calls += std::max(part(sum.calls), std::min(inside, Cost{1}));
        constexpr std::int64_t manyCalls = 8;
        total.isCut = total.isCut
            || (inside > 0 && inside < sum.end - sum.start && sum.calls < manyCalls && sum.total > 0);
        total.self += part(sum.self);
        total.total += part(sum.total);
    }
    return totals;
}

bool allowsRegionTotals(const Selection& selection)
{
    return selection.cpus.empty() && selection.transforms.empty();
}

std::vector<CostRow> regionRowsOf(const Slice& slice)
{
    const Profile& profile = *slice.profile;
    const Selection& selection = slice.selection;
    if (profile.regionSums.empty())
        return {};
    // Only samples know which regions were inside the chosen one.
    const bool needsSamples = !allowsRegionTotals(selection) || selection.region;
    IdVector<StringId, RegionTotal> totals = sampledTotalsOf(slice);
    const auto exact = needsSamples ? IdVector<StringId, RegionTotal>()
                                    : regionTotalsOf(profile, selection, selection.metric);
    for (std::size_t name = 0; name < exact.size(); ++name)
        totals[name] = exact[name].isExact() ? exact[name] : totals[name];

    const IdVector<StringId, RegionTotal> elapsed = regionTotalsOf(profile, selection, std::nullopt);
    std::vector<CostRow> rows;
    for (std::uint32_t name = 0; name < elapsed.size(); ++name) {
        if (needsSamples || profile.isCounted() ? totals[name].total + totals[name].calls > 0
                                                : elapsed[name].calls > 0)
            rows.push_back({name, totals[name].self, totals[name].total});
    }
    std::ranges::sort(rows, {}, [](const CostRow& row) { return std::tuple(-row.self, -row.total, row.id); });
    return rows;
}

} // namespace calor
