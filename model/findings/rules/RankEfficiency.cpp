#include "model/findings/rules/Rules.h"
#include "model/query/TracedCalls.h"
#include "model/ranks/RankTables.h"

namespace calor {

namespace {

constexpr double poorBalance = 0.9;
constexpr double poorEfficiency = 0.8;

/// ` It kept the others waiting for 1.2 s, above all while it ran solve.`
std::string lateness(const Inquiry& inquiry, std::optional<std::int32_t> busiest, Evidence& evidence)
{
    const Causes causes = Causes::of(inquiry.profile, inquiry.slice.selection);
    if (causes.byRank.empty())
        return {};
    const auto [rank, caused] =
        *std::ranges::max_element(causes.byRank, {}, [](const auto& entry) { return entry.second; });
    const auto code = std::ranges::find(causes.code, rank, &Causes::Code::mainRank);
    if (code != causes.code.end())
        evidence.function = code->function;
    return fmt::format(
        " {} kept the others waiting for {}{}.", rank == busiest ? "It" : fmt::format("Rank {}", rank),
        formatDuration(caused),
        code != causes.code.end() ? ", above all while it ran " + inquiry.nameOf(code->function) : "");
}

} // namespace

std::vector<Finding> findUnevenRanks(const Inquiry& inquiry)
{
    const Balance& balance = inquiry.balance;
    if (balance.loadBalance() >= poorBalance)
        return {};
    const Balance::Rank& busiest = balance.busiest();
    const Nanoseconds others = balance.sumOf(&Balance::Rank::compute) - busiest.compute;
    const std::int64_t otherCount = std::ssize(balance.ranks) - 1;
    Finding finding{.atStake = busiest.compute * otherCount - others,
                    .nextStep = "Give each rank the same amount of work. The Ranks view shows which "
                                "functions differ between them.",
                    .evidence = {Evidence::Kind::Ranks}};
    if (!inquiry.matters(finding.atStake))
        return {};
    finding.text =
        fmt::format("Load balance is {}: rank {} computes for {}, and the others for {} on average.",
                    formatFraction(balance.loadBalance()), busiest.number,
                    formatCost(busiest.compute, balance.unit), formatCost(others / otherCount, balance.unit));
    finding.text += lateness(inquiry, busiest.number, finding.evidence);
    return {finding};
}

std::vector<Finding> findCommunication(const Inquiry& inquiry)
{
    const Balance& balance = inquiry.balance;
    if (!balance.isTraced || balance.ranks.size() < 2 || balance.communicationEfficiency() >= poorEfficiency)
        return {};
    Finding finding{.atStake = balance.busiest().mpi * std::ssize(balance.ranks),
                    .evidence = {Evidence::Kind::Ranks}};
    if (!inquiry.matters(finding.atStake))
        return {};
    IdVector<RoutineId, CallTotal> totals = callTotalsOf(inquiry.profile, inquiry.slice.selection);
    for (const Routine& routine : inquiry.profile.routines)
        totals[routine.id].time *=
            routine.name.starts_with("MPI_Init") || routine.name == "MPI_Finalize" ? 0 : 1;
    const auto worst = std::ranges::max_element(totals, {}, &CallTotal::time);
    finding.text = fmt::format(
        "Communication efficiency is {}: even the busiest rank spends {} in MPI. Most time goes to {}, in "
        "{}.",
        formatFraction(balance.communicationEfficiency()), formatDuration(balance.busiest().mpi),
        inquiry.profile.routines[worst - totals.begin()].name, formatCount(worst->count, "call", "calls"));
    if (balance.sumOf(&Balance::Rank::waiting) > balance.sumOf(&Balance::Rank::mpi) / 2) {
        finding.text += lateness(inquiry, std::nullopt, finding.evidence);
        finding.nextStep = "The ranks take turns at being late. Send as soon as the data is ready, and "
                           "compute between posting a receive and waiting for it.";
    } else {
        finding.nextStep = "Send fewer and larger messages, combine reductions, or give each rank more to do "
                           "by using fewer.";
    }
    return {finding};
}

} // namespace calor
