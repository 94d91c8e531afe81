#include "model/trace/Batch.h"

#include "model/trace/Schema.h"

#include <algorithm>
#include <iterator>

namespace calor {
namespace {

template <class T>
void moveToEnd(std::vector<T>& all, std::vector<T>& more)
{
    if (all.empty())
        all = std::move(more);
    else
        std::ranges::move(more, std::back_inserter(all));
}

/// The positions of the last row with each id, in the order of the ids.
std::vector<std::size_t> lastOfEach(const std::vector<std::uint32_t>& ids)
{
    std::vector<std::size_t> order(ids.size());
    std::ranges::generate(order, [position = ids.size()]() mutable { return --position; });
    const auto idOf = [&](std::size_t position) { return ids[position]; };
    std::ranges::stable_sort(order, {}, idOf);
    order.erase(std::ranges::unique(order, {}, idOf).begin(), order.end());
    return order;
}

template <class Row>
void settle(std::vector<Row>& rows)
{
    std::vector<std::uint32_t> ids(rows.size());
    std::ranges::transform(rows, ids.begin(), [](const Row& row) { return indexOf(row.id); });
    if (std::ranges::adjacent_find(ids, std::greater_equal()) == ids.end())
        return;
    std::vector<Row> settled;
    for (const std::size_t position : lastOfEach(ids))
        settled.push_back(std::move(rows[position]));
    rows = std::move(settled);
}

} // namespace

void Samples::add(Nanoseconds time, StackId stack, ThreadId thread, CpuId cpu, Cost amount)
{
    if (costs.size() != 1 || costs.front() != amount) {
        costs.resize(size(), costs.empty() ? 0 : costs.front());
        costs.push_back(amount);
    }
    times.add(time);
    stacks.add(stack);
    threads.add(thread);
    cpus.add(cpu);
}

void Samples::append(const Samples& more)
{
    if (more.size() == 0)
        return;
    if (size() == 0) {
        costs = more.costs;
    } else if (costs.size() != 1 || costs != more.costs) {
        costs.resize(size(), Cost{costs.front()});
        for (std::size_t sample = 0; sample < more.size(); ++sample)
            costs.push_back(more.cost(sample));
    }
    times.append(more.times);
    stacks.append(more.stacks);
    threads.append(more.threads);
    cpus.append(more.cpus);
}

void Samples::sortByTime()
{
    if (std::ranges::is_sorted(times))
        return;
    std::vector<std::pair<Nanoseconds, std::size_t>> order(size());
    for (std::size_t sample = 0; sample < size(); ++sample)
        order[sample] = {times[sample], sample};
    std::ranges::stable_sort(order, {}, &std::pair<Nanoseconds, std::size_t>::first);
    const auto arrange = [&]<class T>(PackedColumn<T>& column) {
        column.change([unsorted = column, next = order.begin()](T& value) mutable {
            value = unsorted[next++->second];
        });
    };
    arrange(times);
    arrange(stacks);
    arrange(threads);
    arrange(cpus);
    if (costs.size() > 1)
        std::ranges::transform(order, costs.begin(),
                               [unsorted = costs](const auto& entry) { return unsorted[entry.second]; });
}

Samples& Batch::samplesOf(MetricId metric)
{
    if (indexOf(metric) >= samples.size())
        samples.resize(indexOf(metric) + 1);
    return samples[metric];
}

bool Batch::empty() const
{
    bool hasRows = false;
    schema::forEachField<Tables>([&](const char*, auto table) { hasRows |= !(tables.*table).empty(); });
    return !hasRows && stacks.empty() && samples.empty() && spans.empty() && arrows.empty() && code.empty()
        && mpiCalls.empty() && teamParts.empty() && deviceOps.empty() && hostCalls.empty();
}

void Batch::append(Batch more)
{
    schema::forEachField<Tables>(
        [&](const char*, auto table) { moveToEnd(tables.*table, more.tables.*table); });
    moveToEnd(stacks, more.stacks);
    moveToEnd(spans, more.spans);
    moveToEnd(arrows, more.arrows);
    moveToEnd(code, more.code);
    moveToEnd(mpiCalls, more.mpiCalls);
    moveToEnd(teamParts, more.teamParts);
    moveToEnd(deviceOps, more.deviceOps);
    moveToEnd(hostCalls, more.hostCalls);
    for (std::size_t metric = 0; metric < more.samples.size(); ++metric)
        samplesOf(idAt<MetricId>(metric)).append(more.samples[metric]);
}

void Batch::settleRows()
{
    schema::forEachField<Tables>([&](const char*, auto table) { settle(tables.*table); });
}

} // namespace calor
