#include "app/cli/CounterText.h"
#include "app/cli/OpenSlice.h"
#include "app/cli/Terminal.h"
#include "app/workflows/Count.h"
#include "model/base/Text.h"
#include "model/findings/Findings.h"
#include "model/query/Facts.h"

namespace calor {
namespace {

std::string remarksOn(const Slice& slice, const char* prefix)
{
    std::string text;
    for (const std::string& remark :
         overviewOf(slice.selection == Selection() ? slice : Slice::of(slice.profile, {}, &slice)).remarks)
        text += fmt::format("{}{}\n", prefix, printable(remark));
    return text.empty() ? text : '\n' + text;
}

std::string closingText(const Slice& slice, const StatOptions& options)
{
    const Profile& profile = *slice.profile;
    const Run& run = profile.runs.back();
    std::string text = fmt::format("\ncalor: counted {} {}\n",
                                   run.scope == RunScope::System ? "the whole system"
                                                                 : printable(shortenName(run.command, 80)),
                                   describe(run.method));
    if (hasFailed(run))
        text += fmt::format("calor: the program {}\n", describeFailure(run));
    text += '\n' + counterReport(slice, std::nullopt, TableFormat::Text, 0);
    if (const auto key = options.key || profile.regionSums.empty() ? options.key : Key::Region)
        text += '\n' + counterReport(slice, key, TableFormat::Text, options.top);
    for (const Finding& finding : findingsOf(slice))
        text += fmt::format("\n{}\nNext: {}\n", printable(finding.text), printable(finding.nextStep));
    return text;
}

} // namespace

Result<int> runStat(const StatOptions& options)
{
    if (options.key == Key::Region && options.interval)
        return fail("Regions are not given at intervals. Write a result with -o, and select a time in it.");
    handleSignals();
    std::optional<OutputFile> output;
    if (!options.output.empty())
        output.emplace(CALOR_TRY(OutputFile::create(options.output, overwriteIf(options.force))));
    // Text stays out of the program's own output. CSV and JSON are for a pipe.
    const auto print = [&](const std::string& text) {
        std::FILE* stream = options.format == TableFormat::Text ? stderr : stdout;
        std::ignore = std::fputs(text.c_str(), stream);
        std::ignore = std::fflush(stream);
    };
    IntervalReport intervals(options.key, options.format);
    const Counted counted = CALOR_TRY(
        count({options.request, options.key == Key::Cpu, options.key == Key::Thread, options.interval},
              std::move(output), TerminalSupervisor(options.request, TerminalSupervisor::Work::Counting),
              [&](const SharedProfile& readings, TimeRange time) { print(intervals.next(readings, time)); }));

    const Slice slice = Slice::of(counted.totals, {});
    if (options.format == TableFormat::Text)
        print(closingText(slice, options));
    else if (!options.interval)
        print(counterReport(slice, options.key, options.format, options.top));
    say(remarksOn(slice, "calor: "));
    if (!counted.writing)
        return tl::unexpected(Error{counted.writing.error().message, statusOf(counted.ending)});
    if (!counted.path.empty())
        say(fmt::format("calor: open it with: calor-gui {0}   or: calor counters {0}\n",
                        printable(quoteForShell(counted.path))));
    return statusOf(counted.ending);
}

Result<int> runCounters(const CountersOptions& options)
{
    const Slice slice = CALOR_TRY(openSlice(options.file, options.selection));
    fmt::print("{}", counterReport(slice, options.key, options.format, options.top));
    if (options.format == TableFormat::Text && !slice.profile->events.empty())
        fmt::print("{}", remarksOn(slice, ""));
    return 0;
}

} // namespace calor
