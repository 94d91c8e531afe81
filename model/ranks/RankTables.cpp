#include "model/ranks/RankTables.h"

#include "model/base/Text.h"
#include "model/query/Facts.h"
#include "model/query/Names.h"
#include "model/query/TracedCalls.h"
#include "model/ranks/Spread.h"
#include "model/ranks/Traffic.h"
#include "model/trace/CallLanes.h"

namespace calor {

namespace {

using Cell = FigureTable::Cell;

FigureTable tableOfRanks(const Profile& profile, const Selection& selection)
{
    const Balance balance = Balance::of(profile, selection);
    FigureTable table{{{"rank", "Rank", "rank"},
                       {"host", "Host", "text"},
                       {"compute", "Compute", balance.unit, "Outside MPI, between MPI_Init and MPI_Finalize"},
                       {"mpi", "MPI", balance.unit, "Inside its calls"},
                       {"waiting", "Waiting", "ns", "The part of that in which another rank was late"},
                       {"caused", "Made others wait", "ns", "Summed over those that waited"},
                       {"calls", "Calls"},
                       {"bytes_sent", "Sent", "bytes", "Point to point"}}};
    Causes causes = Causes::of(profile, {.time = selection.time});
    const auto traced = [&](std::int64_t value) { return balance.isTraced ? Cell(value) : Cell(); };
    for (const Balance::Rank& rank : balance.ranks)
        table.rows.push_back({{std::int64_t{rank.number}, profile.hosts[rank.host].name, rank.compute,
                               rank.mpi, traced(rank.waiting), traced(causes.byRank[rank.number]),
                               traced(rank.calls), traced(rank.bytesSent)},
                              {},
                              rank.number});
    table.whyEmpty = whyNoRows(profile, Key::Rank);
    return table;
}

FigureTable tableOfCauses(const Profile& profile, const Selection& selection)
{
    FigureTable table{
        {{"name", "What late ranks were running", "text"},
         {"caused", "Made others wait", "ns", "Summed over those that waited, and estimated from samples"},
         {"share", "Of all waiting", "%"},
         {"rank", "Mostly rank", "rank"},
         {"caused_by_rank", "By that rank", "ns"}}};
    const Causes causes = Causes::of(profile, selection);
    for (const Causes::Code& code : causes.code)
        table.rows.push_back({{profile.functions[code.function].name, code.caused,
                               toSeconds(code.caused) / toSeconds(causes.waiting),
                               std::int64_t{code.mainRank}, code.byMainRank},
                              code.function,
                              code.mainRank});
    table.whyEmpty = profile.mpiCalls.empty()
        ? whyNoRows(profile, Key::MpiCall)
        : "No rank here waited for another that has samples from that time.";
    return table;
}

FigureTable tableOfCalls(const Profile& profile, const Selection& selection)
{
    FigureTable table{
        {{"name", "Call", "text"},
         {"communicator", "Communicator", "text", "By the world ranks of its members"},
         {"time", "Time", "ns", "Summed over the ranks"},
         {"count", "Calls"},
         {"mean", "Each", "ns"},
         {"bytes", "Bytes", "bytes", "Sent and received; for a collective, each rank's own data"}}};
    std::map<std::pair<RoutineId, std::string_view>, CallTotal> totals;
    std::map<std::pair<RoutineId, CommunicatorId>, CallTotal*> known;
    forEachSelected(profile, selection, profile.mpiCalls, [&](const MpiCall& call, const RowShare& share) {
        CallTotal*& total = known[{call.routine, call.communicator}];
        total = total != nullptr ? total
                                 : &totals[{call.routine, profile.communicators[call.communicator].members}];
        total->add(call, share);
    });
    for (const auto& [key, total] : totals)
        table.rows.push_back(
            {{profile.routines[key.first].name, std::string(key.second), total.time, total.count,
              total.count > 0 ? Cell(total.time / total.count) : Cell(), total.bytes}});
    table.putHighestFirst(2);
    table.whyEmpty = whyNoRows(profile, Key::MpiCall);
    return table;
}

FigureTable tableOfFunctions(const Slice& slice)
{
    const std::string& unit = slice.unit();
    FigureTable table{{{"name", "Function", "text"},
                       {"self_min", "Self: min", unit},
                       {"self_mean", "mean", unit},
                       {"self_max", "max", unit},
                       {"self_max_rank", "in rank", "rank"},
                       {"total_min", "Total: min", unit},
                       {"total_mean", "mean", unit},
                       {"total_max", "max", unit},
                       {"total_max_rank", "in rank", "rank"}}};
    for (const FunctionSpread& spread : spreadsOf(slice)) {
        FigureTable::Row& row = table.rows.emplace_back(FigureTable::Row{
            {slice.profile->functions[spread.function].name}, spread.function, spread.total.rankOfMost});
        for (const RankSpread& costs : {spread.self, spread.total})
            row.cells.insert(row.cells.end(),
                             {costs.least, costs.mean, costs.most,
                              costs.most > 0 ? Cell(std::int64_t{costs.rankOfMost}) : Cell()});
    }
    table.whyEmpty = whyNoRows(*slice.profile, Key::Rank);
    return table;
}

FigureTable tableOfTeams(const Profile& profile, const Selection& selection)
{
    FigureTable table{
        {{"name", "Parallel region", "text"},
         {"time", "Time", "ns", "From fork to join"},
         {"count", "Calls"},
         {"threads", "Threads"},
         {"work", "Work", "ns", "Of all threads. Unknown where libgomp runs tasks."},
         {"waiting", "Waiting", "ns", "Of all threads, at barriers and to be woken, spinning or asleep"},
         {"balance", "Balance", "%", "The mean thread's work over the busiest one's"}}};
    for (const TeamTotal& team : teamTotalsOf(profile, selection))
        table.rows.push_back({{nameOfRegionAt(profile, team.frame), team.elapsed, team.count, team.threads(),
                               team.hidesTasks ? Cell() : Cell(team.work), cellOrNothing(team.waiting()),
                               cellOrNothing(team.balance())},
                              functionOfRow(profile, Key::ParallelRegion, indexOf(team.frame))});
    table.whyEmpty = whyNoRows(profile, Key::ParallelRegion);
    return table;
}

FigureTable tableOfTraffic(const Profile& profile, const Selection& selection, RankTables::Kind kind)
{
    const Traffic traffic = Traffic::of(profile, selection);
    FigureTable table{{{"from", "From", "rank"}, {"to", "To", "rank"}}};
    if (kind == RankTables::Kind::Messages) {
        for (const Traffic::Pair& pair : traffic.pairs)
            table.rows.push_back(
                {{std::int64_t{pair.from}, std::int64_t{pair.to}, pair.amount.messages, pair.amount.bytes},
                 {},
                 pair.from});
    } else {
        table.columns = {{"size", "From size", "text", "And below twice that"}};
        for (std::size_t size = 0; size < traffic.sizes.size(); ++size) {
            if (const Traffic::Amount& amount = traffic.sizes.at(size); amount.messages > 0)
                table.rows.push_back({{Traffic::nameOfSize(size), amount.messages, amount.bytes}});
        }
    }
    table.columns.insert(table.columns.end(), {{"count", "Messages"}, {"bytes", "Bytes", "bytes"}});
    table.whyEmpty = profile.mpiCalls.empty() ? whyNoRows(profile, Key::MpiCall)
                                              : "No rank here sent a point-to-point message.";
    return table;
}

std::string describeWaiting(const Profile& profile, const Causes& causes)
{
    constexpr std::array kinds{"for late senders", "for late receivers", "at collectives"};
    std::string text =
        fmt::format("Ranks waited {} for each other, mostly {}.", formatDuration(causes.waiting),
                    kinds.at(std::ranges::max_element(causes.byKind) - causes.byKind.begin()));
    if (causes.byRank.empty())
        return text;
    const auto [rank, caused] =
        *std::ranges::max_element(causes.byRank, {}, [](const auto& entry) { return entry.second; });
    text += fmt::format(" Rank {} caused {} of that", rank,
                        formatShare(std::min(caused, causes.waiting), causes.waiting));
    if (!causes.code.empty())
        text += fmt::format(". The code that caused the most, {}, is {}",
                            formatShare(std::min(causes.code.front().caused, causes.waiting), causes.waiting),
                            shortenName(profile.functions[causes.code.front().function].name, 60));
    return text + ".";
}

} // namespace

FigureTable RankTables::of(const Slice& slice, Kind kind)
{
    switch (kind) {
    case Kind::Ranks:
        return tableOfRanks(*slice.profile, slice.selection);
    case Kind::Causes:
        return tableOfCauses(*slice.profile, slice.selection);
    case Kind::Calls:
        return tableOfCalls(*slice.profile, slice.selection);
    case Kind::Functions:
        return tableOfFunctions(slice);
    case Kind::OpenMp:
        return tableOfTeams(*slice.profile, slice.selection);
    default:
        return tableOfTraffic(*slice.profile, slice.selection, kind);
    }
}

std::vector<std::string> describe(const Profile& profile, const Balance& balance, const Causes& causes)
{
    std::vector<std::string> lines;
    if (!balance.ranks.empty())
        lines.push_back(fmt::format("{} · load balance {} · communication efficiency {}{}",
                                    formatCount(std::ssize(balance.ranks), "rank", "ranks"),
                                    formatFraction(balance.loadBalance()),
                                    formatFraction(balance.communicationEfficiency()),
                                    balance.isTraced ? "" : " · from samples, as no calls were traced"));
    if (causes.waiting > 0)
        lines.push_back(describeWaiting(profile, causes));
    const auto [work, mpi, openMp] = balance.cpuTime;
    if (const Cost all = work + mpi + openMp; all > work) {
        lines.push_back(fmt::format("Of {}, {} is work", describeCost(profile.metrics.front(), all),
                                    formatShare(work, all)));
        if (mpi > 0)
            lines.back() += fmt::format(", {} is in MPI", formatShare(mpi, all));
        if (openMp > 0)
            lines.back() +=
                fmt::format(", {} is spinning and scheduling in OpenMP", formatShare(openMp, all));
        lines.back() += ".";
    }
    return lines;
}

} // namespace calor
