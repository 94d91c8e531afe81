#include "app/cli/Options.h"

#include "app/cli/Report.h"
#include "app/cli/Terminal.h"
#include "app/workflows/Agent.h"
#include "app/workflows/JobFolder.h"
#include "app/workflows/RankRecording.h"
#include "model/base/Text.h"
#include "model/query/Facts.h"

#include <csignal>

namespace calor {
namespace {

std::string closingWords(const Summary& summary, const std::string& path)
{
    constexpr std::size_t topFunctions = 5;
    const SharedProfile& profile = summary.leaves;
    const Run& run = profile->runs.back();
    const Slice slice = summary.whole();
    std::vector<CostRow> rows = slice.functions;
    const Overview overview = overviewOf(slice);
    std::string text = fmt::format(
        "\ncalor: sampled {} in {}{} {} · {}\n", describeCost(profile->metrics.front(), slice.whole()),
        formatDuration(profile->duration - overview.paused),
        profile->runs.size() > 1 ? fmt::format(" ({} runs)", profile->runs.size()) : "", describe(run.method),
        overview.statusLine());
    if (hasFailed(run))
        text.insert(1, fmt::format("calor: the program {}\n", describeFailure(run)));
    std::erase_if(rows, [](const CostRow& row) { return row.self == 0; });
    if (!rows.empty())
        text += reportText(slice, Key::Function, rows, topFunctions);
    if (const Cost waiting = profile->waitMetric ? overview.totals[*profile->waitMetric] : 0;
        waiting > slice.whole() / 4 && run.scope != RunScope::System)
        text += fmt::format("calor: threads also waited for {}: calor report {} --metric wait-time\n",
                            formatDuration(waiting), printable(quoteForShell(path)));
    std::string events;
    for (const Metric& metric : profile->metrics) {
        if (overview.counts[metric.id] > 0
            && std::ranges::count(profile->events, metric.name, &Event::name) > 0)
            events +=
                fmt::format("{}{} {}", events.empty() ? "" : ", ",
                            formatCost(overview.totals[metric.id], metric.unit), printable(metric.name));
    }
    if (!events.empty())
        text += fmt::format("calor: and about {}: calor counters {} --by function\n", events,
                            printable(quoteForShell(path)));
    if (!profile->regionSums.empty())
        text += fmt::format("calor: the program has regions: calor report {} --by region\n",
                            printable(quoteForShell(path)));
    if (!profile->routines.empty())
        text += fmt::format("calor: the program calls MPI: calor ranks {}\n", printable(quoteForShell(path)));
    if (profile->deviceMetric)
        text += fmt::format("calor: devices ran {} for {}: calor devices {}\n",
                            formatCount(overview.counts[*profile->deviceMetric], "operation", "operations"),
                            formatDuration(overview.totals[*profile->deviceMetric]),
                            printable(quoteForShell(path)));
    if (profile->hosts.size() > 1)
        text += fmt::format("calor: the clocks of {} hosts are {}\n", profile->hosts.size(),
                            printable(describeClocks(*profile)));
    for (const std::string& remark : overview.remarks)
        text += fmt::format("calor: {}\n", printable(remark));
    return text
        + fmt::format("calor: open it with: calor-gui {0}   or: calor report {0}\n",
                      printable(quoteForShell(path)));
}

Result<Recording> recordAsAsked(const RecordOptions& options)
{
    const TerminalSupervisor supervisor(options.request, TerminalSupervisor::Work::Recording);
    if (const std::optional<JobPlace> place = placeInJob(options.request))
        return recordRank(options.request, *place, options.output, overwriteIf(options.force), supervisor);
    OutputFile output =
        CALOR_TRY(options.output.empty() ? OutputFile::createNumbered("", "run")
                                         : OutputFile::create(options.output, overwriteIf(options.force)));
    return record(options.request, std::move(output), supervisor);
}

} // namespace

Result<int> runRecord(const RecordOptions& options)
{
    handleSignals();
    const Recording recording = CALOR_TRY(recordAsAsked(options));
    const int status = statusOf(recording.ending);
    if (!recording.summary)
        return tl::unexpected(
            Error{recording.summary.error().message
                      + (recording.path.empty() ? "" : " What was saved before that still opens."),
                  status});
    if (!recording.path.empty())
        say(closingWords(*recording.summary, recording.path));
    return status;
}

Result<int> runMerge(const MergeOptions& options)
{
    std::optional<RemovedIfInterrupted> draft;
    const Merged merged = CALOR_TRY(mergeResults(options.inputs, options.output, overwriteIf(options.force),
                                                 [&](const std::string& path) { draft.emplace(path); }));
    say(closingWords(merged.summary, merged.path));
    return 0;
}

Result<int> runAgentCommand()
{
    // For `--on local` they come ignored, like ssh's, and the program would inherit that.
    for (const int number : {SIGINT, SIGQUIT, SIGTERM, SIGHUP})
        std::ignore = std::signal(number, SIG_DFL);
    handleSignals();
    runAgent();
    return 0;
}

} // namespace calor
