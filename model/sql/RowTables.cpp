#include "model/sql/RowTables.h"

#include "model/query/TracedCalls.h"
#include "model/trace/Paths.h"

#include <fmt/format.h>

namespace calor {

namespace {

template <class T>
SqlValue sqlValueOf(const T& value)
{
    if constexpr (std::is_same_v<T, SqlValue>)
        return value;
    else
        return static_cast<std::int64_t>(value);
}

template <class... Values>
SqlValue columnOf(int column, const Values&... values)
{
    SqlValue chosen;
    std::ignore = ((column-- == 0 && (chosen = sqlValueOf(values), true)) || ...);
    return chosen;
}

/// `cellOf(item, column)`
template <class Item, class CellOf>
RowTable::Rows rowsOfItems(std::vector<Item> items, const CellOf& cellOf)
{
    const std::size_t count = items.size();
    return {count, [items = std::move(items), cellOf](std::size_t row, int column) {
                return cellOf(items[row], column);
            }};
}

template <class Row>
std::vector<const Row*> selectedRows(const Slice& slice, const std::vector<Row>& rows)
{
    std::vector<const Row*> selected;
    forEachSelected(*slice.profile, slice.selection, rows,
                    [&](const Row& row, const RowShare&) { selected.push_back(&row); });
    return selected;
}

RowTable tableOfSamples(const char* name, bool (*holds)(const Profile&, MetricId))
{
    return {name,
            {"metric", "time", "cost", "thread", "cpu", "stack", "function", "location"},
            [holds](const Slice& slice) {
                const auto filters = std::make_shared<IdVector<MetricId, SampleFilter>>();
                std::vector<std::pair<MetricId, std::uint32_t>> items;
                for (Selection selection = slice.selection; const Metric& metric : slice.profile->metrics) {
                    selection.metric = metric.id;
                    const SampleFilter& filter = filters->emplace_back(*slice.profile, selection);
                    if (!holds(*slice.profile, metric.id))
                        continue;
                    filter.forEach([&](std::size_t sample) {
                        if (slice.paths->endOf(filter.samples().stacks[sample]) != nullptr)
                            items.emplace_back(metric.id, sample);
                    });
                }
                return rowsOfItems(
                    std::move(items), [filters, &paths = *slice.paths](const auto& item, int column) {
                        const auto [metric, sample] = item;
                        const SampleFilter& filter = (*filters)[metric];
                        const Samples& samples = filter.samples();
                        if (constexpr int firstOfStack = 5; column >= firstOfStack) {
                            const Site& site = *paths.endOf(samples.stacks[sample]);
                            return columnOf(column - firstOfStack, paths.lastSteps[samples.stacks[sample]],
                                            site.function, site.location);
                        }
                        return columnOf(column, metric, samples.times[sample], filter.costOf(sample),
                                        samples.threads[sample], samples.cpus[sample]);
                    });
            }};
}

RowTable::Rows rowsOfStacks(const Slice& slice)
{
    return {slice.paths->steps.size(), [&paths = *slice.paths](std::size_t row, int column) {
                if (row < Paths::firstStep)
                    return SqlValue();
                const Site& site = paths.sites[paths.steps[row].site];
                return columnOf(column, paths.steps[row].parent, site.function, site.location);
            }};
}

RowTable::Rows rowsOfTotals(const Slice& slice)
{
    std::vector<std::pair<MetricId, CostRow>> items;
    for (Selection selection = slice.selection; const Metric& metric : slice.profile->metrics) {
        selection.metric = metric.id;
        for (const CostRow& row : selection == slice.selection
                 ? slice.functions
                 : Slice::of(slice.profile, selection, &slice).functions)
            items.emplace_back(metric.id, row);
    }
    return rowsOfItems(std::move(items), [](const auto& item, int column) {
        return columnOf(column, item.first, item.second.id, item.second.self, item.second.total);
    });
}

RowTable::Rows rowsOfSpans(const Slice& slice)
{
    const Profile& profile = *slice.profile;
    return rowsOfItems(selectedSpansOf(profile, slice.selection), [&profile](const Span* span, int column) {
        const bool isCounter = !profile.lanes[span->lane].unit.empty();
        return columnOf(column, span->lane, span->start, span->duration,
                        isCounter ? SqlValue() : std::string_view(profile.strings[span->name].text),
                        isCounter ? SqlValue(span->value) : SqlValue());
    });
}

RowTable::Rows rowsOfMpiCalls(const Slice& slice)
{
    return rowsOfItems(selectedRows(slice, slice.profile->mpiCalls), [](const MpiCall* call, int column) {
        return columnOf(column, call->thread, call->start, call->time, call->isCall ? call->count : 0,
                        call->bytes, call->routine, call->communicator,
                        call->peer >= 0 ? sqlValueOf(call->peer) : SqlValue());
    });
}

RowTable::Rows rowsOfDeviceOps(const Slice& slice)
{
    return rowsOfItems(selectedRows(slice, slice.profile->deviceOps), [](const DeviceOp* op, int column) {
        return columnOf(column, op->thread, op->start, op->length, op->delay, op->bytes, op->device,
                        op->stream, op->operation, op->shape);
    });
}

} // namespace

std::string RowTable::declaration() const
{
    std::string text = "(id INTEGER PRIMARY KEY";
    for (const std::string_view column : columns)
        text += fmt::format(", {} {}", column, column == "name" ? "TEXT" : "INTEGER");
    return text + ")";
}

const std::vector<RowTable>& rowTables()
{
    static const std::vector<RowTable> tables{
        tableOfSamples("samples",
                       [](const Profile& profile, MetricId metric) {
                           return metric != profile.waitMetric && metric != profile.deviceMetric;
                       }),
        tableOfSamples("waits",
                       [](const Profile& profile, MetricId metric) { return metric == profile.waitMetric; }),
        tableOfSamples(
            "device_time",
            [](const Profile& profile, MetricId metric) { return metric == profile.deviceMetric; }),
        {"stacks", {"parent", "function", "location"}, rowsOfStacks},
        {"function_totals", {"metric", "function", "self", "total"}, rowsOfTotals},
        {"spans", {"lane", "start_time", "duration", "name", "value"}, rowsOfSpans},
        {"mpi_calls",
         {"thread", "start_time", "duration", "calls", "bytes", "routine", "communicator", "peer"},
         rowsOfMpiCalls},
        {"device_ops",
         {"thread", "start_time", "duration", "delay", "bytes", "device", "stream", "operation", "shape"},
         rowsOfDeviceOps}};
    return tables;
}

} // namespace calor
