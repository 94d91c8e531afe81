#include "model/ranks/Balance.h"

#include "model/query/TracedCalls.h"

#include <map>

namespace calor {

namespace {

struct ThreadTimes {
    std::array<Cost, 3> cpu{};
    Nanoseconds mpi = 0;
    Nanoseconds waiting = 0;
    std::int64_t calls = 0;
    std::int64_t bytesSent = 0;
};

IdVector<ThreadId, ThreadTimes> timesOfThreads(const Profile& profile, Selection selection)
{
    IdVector<ThreadId, ThreadTimes> times(profile.threads.size());
    selection.metric = {};
    const SampleFilter filter(profile, selection);
    const Samples& samples = filter.samples();
    const IdVector<StackId, Occupation>& occupations = occupationsOfStacks(profile);
    constexpr std::size_t kinds = std::tuple_size_v<decltype(ThreadTimes::cpu)>;
    const std::vector<Cost> sums = filter.sumBy(times.size() * kinds, [&](std::size_t sample) {
        return indexOf(samples.threads[sample]) * kinds
            + static_cast<std::size_t>(occupations[samples.stacks[sample]]);
    });
    for (std::size_t sum = 0; sum < sums.size(); ++sum)
        times[sum / kinds].cpu.at(sum % kinds) = sums[sum];
    forEachSelected(profile, selection, profile.mpiCalls, [&](const MpiCall& call, const RowShare& share) {
        ThreadTimes& own = times[call.thread];
        own.mpi += call.role != MpiRole::Setup ? share.ofTime(call.time) : 0;
        own.calls += call.isCall ? share.ofCount(call.count) : 0;
        own.bytesSent += call.role == MpiRole::Send ? share.ofCount(call.bytes) : 0;
    });
    for (const MpiWait& wait : profile.mpiWaits)
        times[wait.thread].waiting +=
            filter.allows(wait.thread) ? selectedPartOf(wait, selection).length() : 0;
    return times;
}

/// Nothing for a process that made no call.
IdVector<ProcessId, std::optional<TimeRange>> timesInMpi(const Profile& profile)
{
    IdVector<ProcessId, std::optional<TimeRange>> ranges(profile.processes.size());
    for (const MpiCall& call : profile.mpiCalls) {
        const Process& process = profile.processes[profile.threads[call.thread].process];
        std::optional<TimeRange>& range = ranges[process.id];
        range = range.value_or(TimeRange{process.start, process.end.value_or(profile.duration)});
        if (call.role == MpiRole::Setup && profile.routines[call.routine].name == "MPI_Finalize")
            range->end = call.start;
        else if (call.role == MpiRole::Setup)
            range->start = call.end();
    }
    return ranges;
}

} // namespace

Balance Balance::of(const Profile& profile, const Selection& selection)
{
    Balance balance{.isTraced = !profile.mpiCalls.empty()};
    if (profile.isCounted())
        return balance;
    if (!balance.isTraced)
        balance.unit = profile.metrics.front().unit;
    const IdVector<ThreadId, ThreadTimes> times = timesOfThreads(profile, selection);
    const SampleFilter filter(profile, selection);
    IdVector<ProcessId, std::optional<ThreadTimes>> ofProcess(profile.processes.size());
    for (const Thread& thread : profile.threads) {
        if (!filter.allows(thread.id))
            continue;
        const ThreadTimes& own = times[thread.id];
        ThreadTimes& all = *(ofProcess[thread.process] = ofProcess[thread.process].value_or(ThreadTimes()));
        for (std::size_t occupation = 0; occupation < own.cpu.size(); ++occupation) {
            all.cpu.at(occupation) += own.cpu.at(occupation);
            balance.cpuTime.at(occupation) += own.cpu.at(occupation);
        }
        all.waiting += own.waiting;
        all.mpi += own.mpi;
        all.calls += own.calls;
        all.bytesSent += own.bytesSent;
    }

    const auto ranges = timesInMpi(profile);
    const TimeRange selected = selection.time.value_or(TimeRange{0, profile.duration});
    std::map<std::int32_t, Rank> ranks;
    for (const Process& process : profile.processes) {
        const std::optional<ThreadTimes>& own = ofProcess[process.id];
        if (!process.rank || !own || (balance.isTraced && !ranges[process.id]))
            continue;
        Rank& rank = ranks.try_emplace(*process.rank, Rank{*process.rank, process.host}).first->second;
        if (!balance.isTraced) {
            rank.compute += own->cpu[static_cast<std::size_t>(Occupation::Work)];
            rank.mpi += own->cpu[static_cast<std::size_t>(Occupation::Mpi)];
            continue;
        }
        const TimeRange time{std::max(ranges[process.id]->start, selected.start),
                             std::min(ranges[process.id]->end, selected.end)};
        const Nanoseconds elapsed = time.length() > 0 ? elapsedIn(profile, {.time = time}) : 0;
        const Nanoseconds inMpi = std::min(own->mpi, elapsed);
        rank.compute += elapsed - inMpi;
        rank.mpi += inMpi;
        rank.waiting += own->mpi > 0 ? partOf(std::min(own->waiting, own->mpi), inMpi, own->mpi) : 0;
        rank.calls += own->calls;
        rank.bytesSent += own->bytesSent;
    }
    for (const auto& [number, rank] : ranks)
        balance.ranks.push_back(rank);
    if (balance.sumOf(&Rank::compute) + balance.sumOf(&Rank::mpi) == 0)
        balance.ranks.clear();
    return balance;
}

const Balance::Rank& Balance::busiest() const
{
    return *std::ranges::max_element(ranks, {}, &Rank::compute);
}

Nanoseconds Balance::sumOf(Nanoseconds Rank::* time) const
{
    Nanoseconds sum = 0;
    for (const Rank& rank : ranks)
        sum += rank.*time;
    return sum;
}

double Balance::loadBalance() const
{
    if (ranks.empty() || busiest().compute == 0)
        return 1;
    return toSeconds(sumOf(&Rank::compute)) / toSeconds(busiest().compute)
        / static_cast<double>(ranks.size());
}

double Balance::communicationEfficiency() const
{
    Nanoseconds longest = 0;
    for (const Rank& rank : ranks)
        longest = std::max(longest, rank.compute + rank.mpi);
    return longest > 0 ? toSeconds(busiest().compute) / toSeconds(longest) : 1;
}

} // namespace calor
