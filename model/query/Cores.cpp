#include "model/query/Cores.h"

#include "model/query/Binning.h"
#include "model/query/DeviceOps.h"

#include <numeric>

namespace calor {
namespace {

constexpr std::uint32_t noColumn = std::numeric_limits<std::uint32_t>::max();

Selection onAllCpus(Selection selection)
{
    selection.cpus.clear();
    return selection;
}

/// `columnOf(samples, index)` is asked only for samples that the slice keeps.
template <class ColumnOf>
CoreGrid gridOf(const Slice& slice, std::vector<std::uint32_t> ids, std::size_t allIds, ColumnOf columnOf)
{
    CoreGrid grid{.columnCount = ids.size(), .ids = std::move(ids), .allIds = allIds};
    const SampleFilter filter(*slice.profile, onAllCpus(slice.selection));
    const Samples& samples = filter.samples();
    const std::size_t cellCount = slice.profile->cpus.size() * grid.columnCount;
    const std::vector<Cost> sums = filter.sumBy(cellCount, [&](std::size_t sample) {
        const std::uint32_t column =
            slice.keeps(samples.stacks[sample]) ? columnOf(samples, sample) : noColumn;
        return column != noColumn ? indexOf(samples.cpus[sample]) * grid.columnCount + column : cellCount;
    });
    grid.costs.assign(sums.begin(), sums.end());
    return grid;
}

std::vector<std::uint32_t> columnsFor(std::span<const std::uint32_t> ids, std::size_t count)
{
    std::vector<std::uint32_t> columns(count, noColumn);
    for (std::uint32_t column = 0; column < ids.size(); ++column)
        columns[ids[column]] = column;
    return columns;
}

std::vector<std::uint32_t> costliestOf(std::span<const CostRow> rows, std::size_t most)
{
    std::vector<std::uint32_t> ids;
    for (const CostRow& row : rows.first(std::min(rows.size(), most))) {
        if (row.self > 0)
            ids.push_back(row.id);
    }
    return ids;
}

} // namespace

CoreGrid coresByTime(const Slice& slice, const Bins& bins)
{
    const Profile& profile = *slice.profile;
    Selection selection = onAllCpus(slice.selection);
    selection.time.reset();
    const SampleFilter filter(profile, selection);
    const Samples& samples = filter.samples();
    CoreGrid grid{.columnCount = bins.count,
                  .bins = bins,
                  .costs = std::vector<float>(profile.cpus.size() * bins.count)};
    // A bin's CPUs lie together while they are summed, since its samples do.
    const std::size_t cpuCount = profile.cpus.size();
    std::vector<float> sums(grid.costs.size());
    forEachBinned(profile, selection.metric, bins, [&](std::size_t sample, std::size_t bin, float cost) {
        sums[bin * cpuCount + indexOf(samples.cpus[sample])] +=
            cost * static_cast<float>(filter.allowsPlaceOf(sample) && slice.keeps(samples.stacks[sample]));
    });
    for (std::size_t cell = 0; cell < sums.size(); ++cell)
        grid.costs[cell % cpuCount * bins.count + cell / cpuCount] = sums[cell];
    grid.busyTimes.resize(profile.devices.size() * bins.count);
    selection.time = bins.range();
    forEachBusyStretch(profile, selection, [&](DeviceId device, TimeRange busy) {
        for (auto bin = static_cast<std::size_t>((busy.start - bins.start) / bins.width);
             bins.startOf(bin) < busy.end; ++bin)
            grid.busyTimes[indexOf(device) * bins.count + bin] +=
                static_cast<float>(busy.within({bins.startOf(bin), bins.startOf(bin + 1)}).length());
    });
    return grid;
}

CoreGrid coresByFunction(const Slice& slice, std::size_t mostColumns)
{
    const std::vector<CostRow>& functions = slice.functions;
    const std::vector<std::uint32_t> ids = costliestOf(functions, mostColumns);
    const std::vector<std::uint32_t> columns = columnsFor(ids, slice.profile->functions.size());
    // One small table by stack spares each sample two look-ups in large ones.
    IdVector<StackId, std::uint8_t> ofStack(slice.tree->nodeOfStack.size());
    std::ranges::transform(slice.tree->nodeOfStack, ofStack.begin(), [&](NodeId node) {
        const auto function = slice.functionOf(node);
        return static_cast<std::uint8_t>(function ? columns[indexOf(*function)] + 1 : 0);
    });
    const auto running = std::ranges::find(functions, 0, &CostRow::self) - functions.begin();
    return gridOf(slice, ids, running, [&](const Samples& samples, std::size_t sample) {
        return ofStack[samples.stacks[sample]] - 1U;
    });
}

CoreGrid coresByThread(const Slice& slice, std::span<const CpuId> rowOrder, std::size_t mostColumns)
{
    const std::vector<CostRow> threads = breakDown(slice, Key::Thread);
    const std::vector<std::uint32_t> ids = costliestOf(threads, mostColumns);
    const std::vector<std::uint32_t> columns = columnsFor(ids, slice.profile->threads.size());
    const CoreGrid unordered =
        gridOf(slice, ids, threads.size(), [&](const Samples& samples, std::size_t sample) {
            return columns[indexOf(samples.threads[sample])];
        });

    std::vector<std::pair<std::ptrdiff_t, std::uint32_t>> order;
    order.reserve(ids.size());
    for (const std::uint32_t id : ids)
        order.emplace_back(
            std::ranges::max_element(rowOrder, {}, [&](CpuId cpu) { return unordered.at(cpu, columns[id]); })
                - rowOrder.begin(),
            id);
    std::ranges::sort(order);
    CoreGrid grid = unordered;
    for (std::size_t column = 0; column < order.size(); ++column) {
        grid.ids[column] = order[column].second;
        for (const CpuId cpu : rowOrder)
            grid.costs[indexOf(cpu) * grid.columnCount + column] =
                unordered.at(cpu, columns[order[column].second]);
    }
    return grid;
}

CoreUse coreUseOf(const Slice& slice)
{
    const Profile& profile = *slice.profile;
    const Nanoseconds period = periodOf(profile, slice.selection.metric);
    CoreUse use{
        elapsedIn(profile, slice.selection), {}, {}, std::vector<Nanoseconds>(profile.cpus.size() + 1)};

    // A busy CPU has a sample in each period, so the CPUs seen within one were busy at once.
    struct OfCpu {
        Cost cost = 0;
        std::int64_t arrivals = 0;
        Nanoseconds seenUntil = 0;
        bool isChosen = false;
    };
    IdVector<CpuId, OfCpu> cpus;
    for (const SampleFilter chosen(profile, slice.selection); const Cpu& cpu : profile.cpus)
        cpus.push_back({.isChosen = chosen.allows(cpu.id)});
    constexpr auto noCpu = idAt<CpuId>(noColumn);
    IdVector<ThreadId, CpuId> lastCpus(profile.threads.size(), noCpu);
    Nanoseconds windowEnd = period > 0 ? std::numeric_limits<Nanoseconds>::min() : never;
    std::size_t busy = 0;
    const SampleFilter filter(profile, onAllCpus(slice.selection));
    const Samples& samples = filter.samples();
    filter.forEach([&](std::size_t sample) {
        const CpuId id = samples.cpus[sample];
        const CpuId last = std::exchange(lastCpus[samples.threads[sample]], id);
        OfCpu& cpu = cpus[id];
        if (!cpu.isChosen || !slice.keeps(samples.stacks[sample]))
            return;
        cpu.cost += filter.costOf(sample);
        cpu.arrivals += last != id && last != noCpu ? 1 : 0;
        if (samples.times[sample] >= windowEnd) {
            use.timeWithBusy[std::exchange(busy, 0)] += period;
            windowEnd = (samples.times[sample] / period + 1) * period;
        }
        busy += std::exchange(cpu.seenUntil, windowEnd) != windowEnd ? 1 : 0;
    });
    for (const OfCpu& cpu : cpus) {
        use.costs.push_back(cpu.cost);
        use.arrivals.push_back(cpu.arrivals);
    }
    use.timeWithBusy[busy] += period;
    use.timeWithBusy[0] = std::max<Nanoseconds>(
        use.elapsed - std::reduce(use.timeWithBusy.begin() + 1, use.timeWithBusy.end()), 0);
    if (period == 0)
        use.timeWithBusy.clear();
    use.busyTimes.resize(profile.devices.size());
    forEachBusyStretch(profile, slice.selection,
                       [&](DeviceId device, TimeRange time) { use.busyTimes[device] += time.length(); });
    return use;
}

std::vector<CostRow> functionsAt(const Slice& slice, const Selection& where)
{
    std::vector<Cost> costs(slice.profile->functions.size());
    for (const auto& [node, cost] : pathsAt(slice, where))
        costs[slice.tree->keys[node]] += cost;
    return rowsOf({costs, costs});
}

} // namespace calor
