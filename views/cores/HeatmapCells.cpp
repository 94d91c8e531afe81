#include "views/cores/HeatmapCells.h"

#include "model/base/Text.h"
#include "model/query/DeviceOps.h"
#include "model/query/Names.h"
#include "model/query/SelectionParts.h"

#include <cmath>
#include <numeric>

namespace calor {

HeatmapCells HeatmapCells::of(const SharedSlice& slice, Columns columns, const Bins& bins)
{
    constexpr std::size_t mostFunctions = 12;
    constexpr std::size_t mostThreads = 512;
    HeatmapCells cells{columns, slice, coreRowsOf(*slice->profile)};
    std::vector<CpuId> order(cells.rows.size());
    std::ranges::transform(cells.rows, order.begin(), &CoreRow::cpu);
    if (columns == Columns::Time && slice->unit() == "ns"
        && slice->selection.metric != slice->profile->waitMetric)
        addDeviceRows(*slice->profile, cells.rows);
    if (columns == Columns::Time)
        cells.grid = coresByTime(*slice, bins);
    else
        cells.grid = columns == Columns::Functions ? coresByFunction(*slice, mostFunctions)
                                                   : coresByThread(*slice, order, mostThreads);
    return cells;
}

double HeatmapCells::coordinateOf(int column) const
{
    return columns == Columns::Time ? toSeconds(grid.bins.startOf(column)) : column;
}

std::string HeatmapCells::columnName(int column) const
{
    if (columns == Columns::Time)
        return nameOf(TimeRange{grid.bins.startOf(column), grid.bins.startOf(column + 1)});
    return nameOf(*slice->profile, columns == Columns::Functions ? Key::Function : Key::Thread,
                  grid.ids[column]);
}

Selection HeatmapCells::narrowed(Selection selection, const QRect& cells) const
{
    selection.cpus.clear();
    for (const CoreRow& row : std::span(rows).subspan(cells.top(), cells.height())) {
        if (!row.device)
            selection.cpus.push_back(row.cpu);
    }
    if (selection.cpus.size() == slice->profile->cpus.size())
        selection.cpus.clear();
    std::ranges::sort(selection.cpus);
    if (columns == Columns::Time) {
        const TimeRange time{grid.bins.startOf(cells.left()), grid.bins.startOf(cells.right() + 1)};
        // The shorter side of a comparison has cells after its end.
        const TimeRange recorded = time.within({0, slice->profile->duration});
        selection.time = recorded.length() > 0 ? recorded : time;
    } else if (columns == Columns::Threads) {
        selection.threads.clear();
        for (int column = cells.left(); column <= cells.right(); ++column)
            selection.threads.push_back(idAt<ThreadId>(grid.ids[column]));
        std::ranges::sort(selection.threads);
    }
    return selection;
}

std::vector<CostRow> HeatmapCells::functionsIn(QPoint cell, const Slice& current) const
{
    const Selection where = narrowed(current.selection, {cell, cell});
    const std::optional<DeviceId> device = rows[cell.y()].device;
    if (!device)
        return functionsAt(current, where);
    const Profile& profile = *current.profile;
    const auto functions = functionsOfOperations(profile);
    const SampleFilter filter(profile, where);
    std::vector<Cost> times(profile.functions.size());
    for (const DeviceOp& op : deviceOpsNear(profile, *where.time)) {
        if (op.device == device && functions[op.operation] && filter.allows(op.thread))
            times[indexOf(*functions[op.operation])] += where.time->within({op.start, op.end()}).length();
    }
    return rowsOf({times, times});
}

std::optional<FunctionId> HeatmapCells::functionIn(QPoint cell, const Slice& current) const
{
    if (columns == Columns::Functions)
        return idAt<FunctionId>(grid.ids[cell.x()]);
    const std::vector<CostRow> functions = functionsIn(cell, current);
    return functions.empty() ? std::nullopt : std::optional(idAt<FunctionId>(functions.front().id));
}

std::string HeatmapCells::describeCell(QPoint cell, const Slice& current) const
{
    constexpr std::size_t topFunctions = 5;
    constexpr std::size_t longestName = 60;
    std::string text =
        fmt::format("{}\n{}: {}", describeRow(cell.y(), {}), shortenName(columnName(cell.x()), longestName),
                    formatCost(std::llround(costAt(cell.y(), cell.x())), slice->unit()));
    if (columns == Columns::Functions)
        return text;
    const std::vector<CostRow> functions = functionsIn(cell, current);
    const Cost all = std::transform_reduce(functions.begin(), functions.end(), Cost{0}, std::plus(),
                                           std::mem_fn(&CostRow::self));
    for (const CostRow& function : std::span(functions).first(std::min(functions.size(), topFunctions)))
        text += fmt::format("\n{}\t{}", formatShare(function.self, all),
                            shortenName(current.profile->functions[function.id].name, longestName));
    return text;
}

std::string HeatmapCells::describeRow(int row, const CoreUse& use) const
{
    if (const auto device = rows[row].device)
        return titleOf(*slice->profile, slice->profile->devices[*device])
            + (indexOf(*device) < use.busyTimes.size()
                   ? "\nBusy for " + formatDuration(use.busyTimes[*device])
                   : "");
    const Cpu& cpu = slice->profile->cpus[rows[row].cpu];
    std::string text = fmt::format("{} · core {}, socket {}, NUMA node {}", rows[row].name, cpu.core,
                                   cpu.socket, cpu.numaNode);
    if (indexOf(cpu.id) < use.costs.size())
        text += fmt::format("\n{}, and at least {} to it", formatCost(use.costs[cpu.id], slice->unit()),
                            formatCount(use.arrivals[cpu.id], "migration", "migrations"));
    return text;
}

} // namespace calor
