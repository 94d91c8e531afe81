#include "model/compare/Headline.h"

#include "model/base/Text.h"
#include "model/compare/Observing.h"
#include "model/query/Facts.h"
#include "model/query/Names.h"
#include "model/trace/Paths.h"

#include <fmt/format.h>

#include <numeric>
#include <set>

namespace calor {
namespace {

Observed elapsedOf(const Comparison::OfSide& side)
{
    const Profile& profile = *side.profile;
    Observed elapsed{.resolution = profile.spanMetric
                         ? Observer::resolutionOfExact(profile.duration)
                         : static_cast<double>(second) / Observer::rateOf(profile)};
    for (const RunId id : side.runs) {
        Selection selection = side.selection;
        if (profile.runs.size() > 1 && !selection.time)
            selection.time = {profile.runs[id].start, profile.runs[id].end.value_or(profile.duration)};
        elapsed.runs.push_back(static_cast<double>(elapsedIn(profile, selection)));
    }
    // It is measured exactly, and gets the margin that a sampled time of its length would have.
    elapsed.samplingVariance = elapsed.mean() * elapsed.resolution;
    return elapsed;
}

Change totalOf(const Comparison& comparison, const Paths& joint, const Sides<MetricId>& metric,
               const Sides<Observed>& elapsed)
{
    const Sides<Observed> wholes = wholesOf(comparison, joint, metric);
    // A program that hardly waits has not changed if that little doubles.
    const bool isSlight = metric[Before] == comparison.sides[Before].profile->waitMetric
        && wholes[Before].mean() < elapsed[Before].mean();
    return judge(wholes, isSlight ? elapsed : wholes, false);
}

std::vector<Fact> circumstancesOf(const Comparison::OfSide& side)
{
    const Profile& profile = *side.profile;
    const Run run = profile.runs.empty() ? Run() : profile.runs[side.runs.front()];
    const Host host = profile.hosts.empty() ? Host() : profile.hosts.front();
    std::set<std::int32_t> ranks;
    for (const Process& process : profile.processes) {
        if (process.rank)
            ranks.insert(*process.rank);
    }
    std::int64_t lost = 0;
    for (const Gap& gap : profile.gaps)
        lost += gap.samples;
    const auto threads = std::ranges::count_if(profile.threads, [&](const Thread& thread) {
        return profile.processes[thread.process].run == run.id;
    });
    return {{"Command", run.scope == RunScope::System ? "The whole system" : run.command},
            {"Folder", run.directory},
            {"End", describeEnd(run)},
            {"Machine",
             fmt::format("{}: {}, {}", host.name, host.cpuModel.empty() ? host.architecture : host.cpuModel,
                         formatCount(profile.cpuCount(), "CPU", "CPUs"))},
            {"Linux", host.kernel},
            {"Rate", run.rate > 0 ? formatCount(run.rate) + " Hz" : "None"},
            {"Recorded",
             fmt::format("{}, {}", describe(run.method),
                         run.kernelSampled ? "kernel included" : "without the kernel")},
            {"Ranks", formatCount(std::ssize(ranks))},
            {"Threads", profile.isCounted() ? "Not known" : formatCount(threads)},
            {"Lost samples", formatCount(lost)}};
}

/// Of the modules that hold a hundredth of the cost, the costliest first.
void addModuleDifferences(const Comparison& comparison, const Paths& joint, Headline& headline)
{
    const Pairing& pairing = *comparison.pairing;
    IdVector<ModuleId, Cost> costs(pairing.matching.modules.size());
    const Samples& samples = comparison.joint->samples.front();
    for (std::size_t sample = 0; sample < samples.size(); ++sample) {
        if (const Site* end = joint.endOf(samples.stacks[sample]))
            costs[pairing.matching.functions[end->function].module] += samples.cost(sample);
    }
    const Cost whole = std::reduce(costs.begin(), costs.end());
    for (const CostRow& row : rowsOf({costs, costs})) {
        const Matching::ModulePair& pair = pairing.matching.modules[row.id];
        if (pair.isSameBinary || row.self < whole / 100
            || pairing.joint.modules[row.id].kind != ModuleKind::File)
            continue;
        Headline::Difference difference{"Module", {"not used", "not used"}};
        for (const Side side : bothSides) {
            constexpr std::size_t shownDigits = 12;
            for (const ModuleId id : pair.members[side]) {
                const Module& module = pairing.sides[side]->modules[id];
                difference.values[side] = module.name
                    + (module.buildId.empty() ? "" : ", build id " + module.buildId.substr(0, shownDigits));
            }
        }
        if (difference.values[Before] != difference.values[After])
            headline.differences.push_back(std::move(difference));
    }
}

void addBasis(const Comparison& comparison, Headline& headline)
{
    const auto countOf = [&](Side side) { return std::ssize(comparison.sides[side].runs); };
    headline.knowsNoise = countOf(Before) > 1 && countOf(After) > 1;
    headline.isOfImports = std::ranges::any_of(
        comparison.sides, [](const Comparison::OfSide& side) { return side.profile->isImported(); });
    if (headline.knowsNoise)
        headline.basis = fmt::format("Costs are those of the average run, and intervals come from the spread "
                                     "between {} runs before and {} after.",
                                     countOf(Before), countOf(After));
    else if (countOf(Before) > 1 || countOf(After) > 1)
        headline.basis =
            "One side is a single run, which is taken to vary as much as the other side's runs do.";
    else
        headline.basis = "These are single runs, so intervals hold only the sampling error. How much the "
                         "program varies from run to run is unknown.";
    for (const Side side : bothSides) {
        const Comparison::OfSide& ofSide = comparison.sides[side];
        if (const auto left = std::ssize(ofSide.profile->runs) - countOf(side);
            left > 0 && !ofSide.selection.time)
            headline.notes.push_back(fmt::format(
                "{} {} failed or did not finish, and {} left out.", formatCount(left, "run", "runs"),
                side == Before ? "before" : "after", left == 1 ? "is" : "are"));
    }
    if (std::ranges::any_of(comparison.sides,
                            [](const Comparison::OfSide& side) { return side.profile->isCounted(); }))
        headline.notes.emplace_back(
            "A count knows no functions, so go by the totals, or compare by region or CPU.");
    const auto isCutOut = [](const Comparison::OfSide& side) {
        return side.selection.time
            || (!side.profile->runs.empty() && side.profile->runs.front().scope != RunScope::Launch);
    };
    if (!comparison.asShares() && std::ranges::any_of(comparison.sides, isCutOut)
        && headline.totals.front().change.isReal())
        headline.notes.emplace_back(
            "The two stretches of time differ in length. Unless they hold the same work, compare shares.");
}

/// A run that ended early looks like a gain.
void addEarlyEnds(const Comparison& comparison, Headline& headline)
{
    for (const Side side : bothSides) {
        const Comparison::OfSide& ofSide = comparison.sides[side];
        if (ofSide.profile->runs.empty() || ofSide.selection.time)
            continue;
        const Run& run = ofSide.profile->runs[ofSide.runs.front()];
        if (!hasFailed(run))
            continue;
        const std::string what = fmt::format("run {} {}", side == Before ? "before" : "after",
                                             wasStopped(run) ? "was stopped" : "failed");
        headline.reservation =
            headline.reservation.empty() ? ", but the " + what : ", but neither run ended well";
        headline.notes.push_back(fmt::format("The {}, so it may have done less work.", what));
    }
}

} // namespace

Headline Headline::of(const Comparison& comparison, const Paths& joint)
{
    const Pairing& pairing = *comparison.pairing;
    Headline headline{.notes = pairing.notes};
    const Sides<Observed> elapsed{elapsedOf(comparison.sides[Before]), elapsedOf(comparison.sides[After])};
    const bool isTimed = pairing.sides[Before]->isTimed() && pairing.sides[After]->isTimed();
    if (isTimed)
        headline.totals.push_back({"Elapsed", "ns", judge(elapsed, elapsed, false)});
    for (const Sides<MetricId>& metric : pairing.metrics) {
        const Metric& row = pairing.sides[After]->metrics[metric[After]];
        headline.totals.push_back({titleOf(row), row.unit, totalOf(comparison, joint, metric, elapsed)});
    }
    const Sides<std::vector<Fact>> facts{circumstancesOf(comparison.sides[Before]),
                                         circumstancesOf(comparison.sides[After])};
    for (std::size_t fact = 0; fact < facts[Before].size(); ++fact) {
        if (facts[Before][fact].value != facts[After][fact].value)
            headline.differences.push_back(
                {facts[Before][fact].name, {facts[Before][fact].value, facts[After][fact].value}});
    }
    addModuleDifferences(comparison, joint, headline);
    addBasis(comparison, headline);
    addEarlyEnds(comparison, headline);
    return headline;
}

std::string conclusionOf(const ChangeTable& functions)
{
    const auto countOf = [&](Verdict verdict) {
        return std::ranges::count(functions.rows, verdict,
                                  [](const ChangeRow& row) { return row.change.verdict; });
    };
    const auto slower = countOf(Verdict::Slower);
    const auto faster = countOf(Verdict::Faster);
    if (functions.rows.empty())
        return "There are no functions to compare";
    if (slower + faster == 0)
        return "No function changed by more than noise";
    const std::string first = formatCount(slower > 0 ? slower : faster, "function is", "functions are")
        + (slower > 0 ? " slower" : " faster");
    return slower > 0 && faster > 0
        ? fmt::format("{}, and {} faster", first, formatCount(faster, "is", "are"))
        : first;
}

} // namespace calor
