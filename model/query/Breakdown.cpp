#include "model/query/Breakdown.h"

#include "model/query/DeviceOps.h"
#include "model/query/Mix.h"
#include "model/query/Regions.h"
#include "model/query/SampleFilter.h"
#include "model/trace/Paths.h"

#include <absl/container/flat_hash_map.h>

namespace calor {
namespace {

CostTree::Tally tallyLines(const Slice& slice)
{
    const CostTree lines(std::make_shared<const CallTree>(
                             slice.paths->merge(linesOfSites(*slice.profile, slice.paths->sites))),
                         slice.stackCosts);
    return lines.tally(slice.profile->locations.size());
}

/// A class has a row where only the second opinion gives it a cost, too.
std::vector<CostRow> classRowsOf(const Mix& mix, Key key)
{
    const auto costs = key == Key::VectorWidth ? std::span<const Cost>(mix.widths) : mix.kinds;
    std::vector<CostRow> rows;
    for (std::uint32_t row = 0; row < costs.size(); ++row) {
        if (costs[row] + mix.secondOpinionOn(key, row) > 0)
            rows.push_back({row, costs[row], costs[row]});
    }
    std::ranges::stable_sort(rows, std::greater(), &CostRow::self);
    return rows;
}

std::vector<CostRow> tracedRowsOf(const Slice& slice, Key key)
{
    std::vector<CostRow> rows;
    if (key == Key::ParallelRegion) {
        for (const TeamTotal& team : teamTotalsOf(*slice.profile, slice.selection))
            rows.push_back({indexOf(team.frame), team.elapsed, team.elapsed});
        return rows;
    }
    const auto addAll = [&](const auto& totals) {
        for (std::uint32_t id = 0; id < totals.size(); ++id) {
            if (const auto& total = totals[id]; total.count + total.time + total.bytes > 0)
                rows.push_back({id, total.time, total.time});
        }
    };
    if (key == Key::DeviceOp)
        addAll(deviceTotalsOf(*slice.profile, slice.selection));
    else
        addAll(callTotalsOf(*slice.profile, slice.selection));
    std::ranges::stable_sort(rows, std::greater(), &CostRow::self);
    return rows;
}

template <IdType Id>
std::vector<Cost> sumByColumn(const Slice& slice, PackedColumn<Id> Samples::* column, std::size_t count)
{
    const SampleFilter filter(*slice.profile, slice.selection);
    const Samples& samples = filter.samples();
    return filter.sumBy(count, [&, ids = (samples.*column).begin()](std::size_t sample) {
        return slice.keeps(samples.stacks[sample]) ? indexOf(ids[sample]) : count;
    });
}

std::vector<Cost> sumByPlace(const Slice& slice, Key key)
{
    const Profile& profile = *slice.profile;
    if (key == Key::Cpu)
        return sumByColumn(slice, &Samples::cpus, profile.cpus.size());
    std::vector<Cost> ofThreads = sumByColumn(slice, &Samples::threads, profile.threads.size());
    if (key == Key::Thread)
        return ofThreads;

    absl::flat_hash_map<std::int32_t, ProcessId> firstOfRank;
    std::vector<Cost> sums(key == Key::Host ? profile.hosts.size() : profile.processes.size());
    for (const Thread& thread : profile.threads) {
        const Process& process = profile.processes[thread.process];
        const Cost cost = ofThreads[indexOf(thread.id)];
        if (key == Key::Host)
            sums[indexOf(process.host)] += cost;
        else if (key == Key::Process)
            sums[indexOf(process.id)] += cost;
        else if (process.rank)
            sums[indexOf(firstOfRank.try_emplace(*process.rank, process.id).first->second)] += cost;
    }
    return sums;
}

} // namespace

std::vector<std::uint32_t> linesOfSites(const Profile& profile, std::span<const Site> sites)
{
    absl::flat_hash_map<std::pair<std::uint32_t, std::int64_t>, LocationId> firstOnLine;
    std::vector<std::uint32_t> rows;
    for (const Site& site : sites) {
        const Location& location = profile.locations[site.location];
        const auto line = location.source
            ? std::pair(indexOf(*location.source), std::int64_t{location.line})
            : std::pair(indexOf(location.function), std::numeric_limits<std::int64_t>::max());
        rows.push_back(indexOf(firstOnLine.try_emplace(line, location.id).first->second));
    }
    return rows;
}

std::vector<std::uint32_t> modulesOfFunctions(const Profile& profile)
{
    std::vector<std::uint32_t> modules(profile.functions.size());
    std::ranges::transform(profile.functions, modules.begin(),
                           [](const Function& function) { return indexOf(function.module); });
    return modules;
}

std::vector<CostRow> breakDown(const Slice& slice, Key key)
{
    const Profile& profile = *slice.profile;
    switch (key) {
    case Key::Function:
        return slice.functions;
    case Key::Module:
        return rowsOf(slice.tally(modulesOfFunctions(profile), profile.modules.size()));
    case Key::Line:
        return rowsOf(tallyLines(slice));
    case Key::Loop:
        return rowsOf(tallyLoops(slice));
    case Key::VectorWidth:
    case Key::InstructionKind:
        return classRowsOf(mixOf(slice), key);
    case Key::Region:
        return regionRowsOf(slice);
    case Key::MpiCall:
    case Key::ParallelRegion:
    case Key::DeviceOp:
        return tracedRowsOf(slice, key);
    case Key::Extension:
        return rowsOf(tallyExtensions(slice));
    default:
        const std::vector<Cost> sums = sumByPlace(slice, key);
        return rowsOf({sums, sums});
    }
}

} // namespace calor
