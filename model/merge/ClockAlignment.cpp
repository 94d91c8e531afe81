#include "model/merge/ClockAlignment.h"

#include "model/trace/MpiMatches.h"

#include <map>
#include <utility>

namespace calor {

namespace {

/// offset[to] ≤ offset[from] + most. The first nodes are hosts; each other is the moment in a barrier at
/// which all are inside.
struct Bound {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    Nanoseconds most = 0;
};

HostId hostOfThread(const Tables& tables, ThreadId thread)
{
    return tables.processes[tables.threads[thread].process].host;
}

/// One bound can be far looser than the other, so their middle is a poor guess. Members leave a barrier at
/// nearly one moment, and so does a receiver that waited when the message is sent.
std::vector<std::optional<Nanoseconds>> likelyOffsets(const Batch& batch, const MpiMatches& matches)
{
    const auto hostOf = [&](const MpiCall& call) { return indexOf(hostOfThread(batch.tables, call.thread)); };
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<Nanoseconds>> differences;
    const auto add = [&](const MpiCall& one, Nanoseconds time, const MpiCall& other) {
        if (hostOf(one) == hostOf(other))
            return;
        differences[{hostOf(one), hostOf(other)}].push_back(time - other.end());
        differences[{hostOf(other), hostOf(one)}].push_back(other.end() - time);
    };
    for (const MpiMatches::Message& message : matches.messages) {
        if (const MpiCall& sent = batch.mpiCalls[message.sent];
            batch.mpiCalls[message.received].length > 10 * sent.length)
            add(sent, sent.start, batch.mpiCalls[message.received]);
    }
    for (const std::vector<std::uint32_t>& members : matches.collectives) {
        const MpiCall& first = batch.mpiCalls[members.front()];
        for (const std::uint32_t member :
             first.role == MpiRole::Barrier ? std::span(members) : std::span<const std::uint32_t>())
            add(first, first.end(), batch.mpiCalls[member]);
    }
    std::vector<std::optional<Nanoseconds>> offsets(batch.tables.hosts.size());
    offsets.front() = 0;
    std::vector<std::uint32_t> reached{0};
    for (std::size_t next = 0; next < reached.size(); ++next) {
        const std::uint32_t host = reached[next];
        for (auto pair = differences.lower_bound({host, 0});
             pair != differences.end() && pair->first.first == host; ++pair) {
            if (auto& [hosts, times] = *pair; !offsets[hosts.second]) {
                std::ranges::sort(times);
                offsets[hosts.second] = *offsets[host] + times[times.size() / 2];
                reached.push_back(hosts.second);
            }
        }
    }
    return offsets;
}

std::vector<Bound> boundsOf(const Batch& batch, const MpiMatches& matches, std::uint32_t& nodeCount)
{
    const auto hostOf = [&](const MpiCall& call) { return indexOf(hostOfThread(batch.tables, call.thread)); };
    std::map<std::pair<std::uint32_t, std::uint32_t>, Nanoseconds> quickest;
    for (const MpiMatches::Message& message : matches.messages) {
        const MpiCall& sent = batch.mpiCalls[message.sent];
        const MpiCall& received = batch.mpiCalls[message.received];
        Nanoseconds& time = quickest.try_emplace({hostOf(received), hostOf(sent)}, never).first->second;
        time = std::min(time, received.end() - sent.start);
    }
    std::vector<Bound> bounds;
    for (const auto& [hosts, time] : quickest) {
        if (hosts.first != hosts.second)
            bounds.push_back({hosts.first, hosts.second, time});
    }
    for (const std::vector<std::uint32_t>& members : matches.collectives) {
        for (const std::uint32_t member : members) {
            if (const MpiCall& call = batch.mpiCalls[member]; call.role == MpiRole::Barrier)
                bounds.insert(
                    bounds.end(),
                    {{hostOf(call), nodeCount, call.end()}, {nodeCount, hostOf(call), -call.start}});
        }
        ++nodeCount;
    }
    return bounds;
}

/// Lowers the offsets until they keep all bounds, each eased by `slack`. False where the bounds contradict
/// each other.
bool tighten(std::vector<Nanoseconds>& offsets, std::span<const Bound> bounds, Nanoseconds slack,
             std::size_t hostCount)
{
    std::vector<std::size_t> steps(offsets.size());
    const Nanoseconds first = offsets.front();
    const bool isPinned = std::ranges::count(offsets, never) + 1 == std::ssize(offsets);
    for (bool hasChanged = true; std::exchange(hasChanged, false);) {
        for (const Bound& bound : bounds) {
            if (offsets[bound.from] == never || offsets[bound.from] + bound.most + slack >= offsets[bound.to])
                continue;
            offsets[bound.to] = offsets[bound.from] + bound.most + slack;
            steps[bound.to] = steps[bound.from] + 1;
            if (steps[bound.to] > 2 * hostCount || (isPinned && offsets.front() != first))
                return false;
            hasChanged = true;
        }
    }
    return true;
}

} // namespace

IdVector<HostId, ClockCorrection> alignClocks(const Batch& batch)
{
    const std::size_t hostCount = batch.tables.hosts.size();
    IdVector<HostId, ClockCorrection> corrections(hostCount);
    if (hostCount < 2)
        return corrections;
    auto nodeCount = static_cast<std::uint32_t>(hostCount);
    const MpiMatches matches = MpiMatches::of(batch);
    const std::vector<Bound> bounds = boundsOf(batch, matches, nodeCount);
    std::vector<Bound> reversed = bounds;
    for (Bound& bound : reversed)
        std::swap(bound.from, bound.to);

    // Clocks that drift apart allow no one offset. They then get the one that is least wrong.
    for (Nanoseconds slack = 0; slack < 86'400 * second; slack = std::max<Nanoseconds>(4 * slack, 1000)) {
        std::vector<Nanoseconds> highest(nodeCount, never);
        highest.front() = 0;
        std::vector<Nanoseconds> lowestNegated = highest;
        std::vector<Nanoseconds> offsets(nodeCount, never);
        std::fill_n(offsets.begin(), hostCount, 0);
        if (!tighten(highest, bounds, slack, hostCount) || !tighten(lowestNegated, reversed, slack, hostCount)
            || !tighten(offsets, bounds, slack, hostCount))
            continue;
        const auto isBounded = [&](std::size_t host) {
            return highest[host] != never && lowestNegated[host] != never;
        };
        if (std::ranges::any_of(std::span(offsets).first(hostCount),
                                [](Nanoseconds offset) { return offset != 0; })) {
            std::ranges::fill(offsets, never);
            for (std::size_t host = 0;
                 const std::optional<Nanoseconds> likely : likelyOffsets(batch, matches)) {
                const Nanoseconds middle = isBounded(host) ? (highest[host] - lowestNegated[host]) / 2 : 0;
                offsets[host] =
                    std::min(std::max(likely.value_or(middle), -lowestNegated[host]), highest[host]);
                ++host;
            }
            tighten(offsets, bounds, slack, hostCount);
        }
        for (std::size_t host = 1; host < hostCount; ++host) {
            const Nanoseconds offset = corrections[host].offset = offsets[host] - offsets.front();
            if (isBounded(host))
                corrections[host].error =
                    std::max(highest[host] - offset, lowestNegated[host] + offset) + slack;
        }
        break;
    }
    return corrections;
}

void correctClocks(Batch& batch, const IdVector<HostId, ClockCorrection>& corrections)
{
    Tables& tables = batch.tables;
    Nanoseconds first = tables.processes.empty() ? 0 : never;
    for (const Process& process : tables.processes)
        first = std::min(first, process.start + corrections[process.host].offset);
    const auto ofHost = [&](HostId host) { return corrections[host].offset - first; };
    IdVector<ThreadId, Nanoseconds> ofThread;
    for (const Thread& thread : tables.threads)
        ofThread.push_back(ofHost(hostOfThread(tables, thread.id)));
    const auto move = [](auto& row, Nanoseconds shift) {
        row.start += shift;
        if constexpr (std::is_same_v<decltype(row.end), Nanoseconds>)
            row.end += shift;
        else if (row.end)
            *row.end += shift;
    };
    // Samples count too, since a process that outlasts its recording has no end.
    Nanoseconds last = 0;
    for (Process& process : tables.processes) {
        move(process, ofHost(process.host));
        last = std::max(last, process.end.value_or(process.start));
    }
    for (Host& host : tables.hosts) {
        host.clockOffset += corrections[host.id].offset;
        host.clockError = corrections[host.id].error;
    }
    for (Thread& thread : tables.threads)
        move(thread, ofThread[thread.id]);
    for (RegionSum& sum : tables.regionSums)
        move(sum, ofThread[sum.thread]);
    for (Gap& gap : tables.gaps)
        move(gap, ofHost(tables.cpus[gap.cpu].host));
    for (Samples& samples : batch.samples) {
        samples.times.change([&, thread = samples.threads.begin()](Nanoseconds& time) mutable {
            time += ofThread[*thread++];
            last = std::max(last, time);
        });
    }
    for (Run& run : tables.runs) {
        run.epoch += first / 1000;
        move(run, -first);
        if (tables.runs.size() == 1 && run.scope == RunScope::Launch) {
            run.start = 0;
            run.end = run.end ? std::optional(last) : std::nullopt;
        }
    }
    const auto ofLane = [&](LaneId lane) {
        return ofHost(tables.processes[tables.lanes[lane].process].host);
    };
    for (Span& span : batch.spans)
        span.start += ofLane(span.lane);
    for (Arrow& arrow : batch.arrows) {
        arrow.fromTime += ofLane(arrow.fromLane);
        arrow.toTime += ofLane(arrow.toLane);
    }
    const auto moveAll = [&](auto& rows) {
        for (auto& row : rows)
            row.start += ofThread[row.thread];
    };
    moveAll(batch.mpiCalls);
    moveAll(batch.teamParts);
    moveAll(batch.deviceOps);
    moveAll(batch.hostCalls);
}

} // namespace calor
