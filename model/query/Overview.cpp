#include "model/query/Overview.h"

#include "model/base/Text.h"
#include "model/query/JobRemarks.h"
#include "model/query/Names.h"
#include "model/query/SampleFilter.h"
#include "model/query/Waits.h"
#include "model/trace/Statistics.h"

#include <array>

namespace calor {
namespace {

void remarkOnStacks(const Profile& profile, Overview& overview)
{
    constexpr std::array<std::pair<std::string_view, std::string_view>, 4> explanations{{
        {statistic::cutTooDeep,
         "cut: deeper than the copy of the stack. That ends at 64 KB, except with the collector or as root, "
         "where it goes on as far as time allows."},
        {statistic::cutUnreadable,
         "cut: they lay on a page that was never touched, or on another stack than the thread's own."},
        {statistic::cutNoRule, "cut at code without unwind information."},
        {statistic::byFramePointer,
         "followed through JIT or assembly code by frame pointers, which can skip a caller."},
    }};
    for (const Statistic& row : profile.statistics) {
        for (const auto& [name, text] : explanations) {
            if (row.name == name && row.value > 0)
                overview.remarks.push_back(
                    fmt::format("{} {}", formatCount(row.value, "stack was", "stacks were"), text));
        }
    }
}

void remarkOnWaits(const Profile& profile, Overview& overview)
{
    constexpr std::array<std::pair<std::string_view, std::string_view>, 2> explanations{{
        {statistic::waitTimeEstimated,
         "is in waits that were sampled: each thread's total is exact, and its split among stacks is "
         "estimated."},
        {statistic::waitTimeWithoutStack,
         "has no stack. `calor doctor` says how to record the stack of every wait."},
    }};
    const Cost all = profile.waitMetric ? overview.totals[*profile.waitMetric] : 0;
    for (const Statistic& row : profile.statistics) {
        for (const auto& [name, text] : explanations) {
            // A thread is preempted wherever it runs, so only the stacks of blocked time are missed.
            const Cost telling = name == statistic::waitTimeWithoutStack
                ? std::min(row.value, all - overview.preempted)
                : row.value;
            if (row.name == name && telling > std::max(all, overview.totals.front()) / 20)
                overview.remarks.push_back(
                    fmt::format("{} of the waiting time {}", formatShare(row.value, all), text));
        }
    }
}

/// Modules whose functions are named by address, where that hides 1% of the first metric or more.
void remarkOnNames(const Profile& profile, std::span<const CostRow> functions, Overview& overview)
{
    IdVector<ModuleId, Cost> unnamed(profile.modules.size());
    for (const CostRow& row : functions) {
        if (const Function& function = profile.functions[row.id]; !function.named)
            unnamed[function.module] += row.self;
    }
    Cost hidden = 0;
    std::string modules;
    for (const Module& module : profile.modules) {
        if (module.kind == ModuleKind::File && unnamed[module.id] > overview.totals.front() / 100) {
            hidden += unnamed[module.id];
            modules += (modules.empty() ? "" : ", ") + module.name;
        }
    }
    for (const Module& module : profile.modules) {
        if (module.kind == ModuleKind::Jit && unnamed[module.id] > overview.totals.front() / 100) {
            overview.remarks.push_back(
                formatShare(unnamed[module.id], overview.totals.front())
                + " of the cost is in generated code without names. Have the runtime write a perf map: "
                  "--perf-basic-prof for Node.js, -XX:+PreserveFramePointer -XX:+UnlockDiagnosticVMOptions "
                  "-XX:+DumpPerfMapAtExit for Java.");
        }
    }
    if (hidden > 0 && profile.isImported()) {
        overview.remarks.push_back(fmt::format(
            "{} of the cost is in code without names ({}). Import it with --search-dir, and a folder that "
            "holds the very binaries that ran, or their debug files.",
            formatShare(hidden, overview.totals.front()), modules));
    } else if (hidden > 0) {
        overview.remarks.push_back(
            fmt::format("{} of the cost is in functions without symbols, named by address ({}). "
                        "Install their debug packages or set DEBUGINFOD_URLS, then use `calor resolve`.",
                        formatShare(hidden, overview.totals.front()), modules));
    }
}

void remarkOnDevices(const Profile& profile, Overview& overview)
{
    const auto module = std::ranges::find_if(profile.modules, [](const Module& own) {
        return own.name.starts_with("libOpenCL.") || own.name.starts_with("libcuda.");
    });
    if (module != profile.modules.end() && profile.operations.empty() && profile.isFinished()
        && !profile.isImported())
        overview.remarks.push_back(fmt::format("The program ran code of {}, and no device was traced. That "
                                               "needs a launch by Calor without --no-tracing, and {}.",
                                               module->name,
                                               module->name.starts_with("libcuda.")
                                                   ? "a Calor that was built with the CUDA toolkit"
                                                   : "a loader with layers, such as ocl-icd 2.3"));
}

void remarkOnEvents(const Profile& profile, Overview& overview)
{
    for (const EventState state :
         {EventState::NotCounted, EventState::NotSupported, EventState::NotPermitted}) {
        std::string names;
        for (const Event& event : profile.events)
            names += event.state == state ? (names.empty() ? "" : ", ") + event.name : "";
        if (!names.empty())
            overview.remarks.push_back(fmt::format("No {}. {}", names, whyMissing(state)));
    }
}

void remarkOnRuns(const Profile& profile, Overview& overview)
{
    Nanoseconds userTime = 0;
    Nanoseconds systemTime = 0;
    bool kernelSampled = true;
    for (const Run& run : profile.runs) {
        if (!run.end)
            overview.remarks.emplace_back(
                "The recording is still going on, or was interrupted. This is all that was saved.");
        userTime += run.userTime.value_or(0);
        systemTime += run.systemTime.value_or(0);
        // The timer sampler charges time in the kernel to the code that entered it.
        kernelSampled &= run.kernelSampled || run.method == Method::Timer;
    }
    if (profile.isCounted())
        return;
    if (!kernelSampled && systemTime > std::max(userTime / 50, 10 * millisecond)) {
        overview.remarks.push_back(
            fmt::format("{} in the kernel is not in this result. `calor doctor` says how to see it.",
                        formatDuration(systemTime)));
    }
    const Nanoseconds used = userTime + (kernelSampled ? systemTime : 0);
    const Nanoseconds sampled = overview.totals.front();
    if (profile.gaps.empty() && used - sampled > std::max(used / 10, 50 * millisecond)) {
        const char* why = profile.runs.front().method == Method::Timer
            ? "The timer sampler misses a program that is static or setuid, runs as another user, or is "
              "started without its LD_PRELOAD. "
              "`calor doctor` says how to record with perf events."
            : "A thread is not sampled after its last full interval, while it switches or exits, or once it "
              "runs a setuid or unreadable "
              "program. If threads are short-lived, raise the rate.";
        overview.remarks.push_back(fmt::format("The samples cover {} of {} of CPU time. {}",
                                               formatDuration(sampled), formatDuration(used), why));
    }
}

/// One record of a file can be a sample of several metrics.
void countAsImported(const Profile& profile, Overview& overview)
{
    overview.isSummed = std::ranges::any_of(profile.runs, [](const Run& run) {
        return run.method == Method::Pprof || run.method == Method::Folded;
    });
    for (const Statistic& row : profile.statistics) {
        if (row.name == statistic::sampleRecords) {
            overview.truncated =
                partOf(overview.truncated, row.value, std::max<std::int64_t>(overview.samples, 1));
            overview.samples = row.value;
        } else if (row.name == statistic::traceEvents) {
            overview.events = row.value;
        } else if (row.name == statistic::uncheckedStacks) {
            overview.knowsWholeStacks = row.value == 0;
        }
    }
}

} // namespace

std::string Overview::statusLine() const
{
    if (isCounted)
        return "Counted, without samples";
    if (events)
        return formatCount(*events, "event", "events");
    if (isSummed)
        return formatCount(samples, "stack with its sum", "stacks with their sums");
    std::string line = formatCount(samples, "sample", "samples");
    if (samples > 0 && knowsWholeStacks)
        line += fmt::format(" · {} whole stacks", formatShare(samples - truncated, samples));
    return fmt::format("{} · {} lost", line, lost == 0 ? "none" : formatCount(lost));
}

Overview overviewOf(const Slice& whole)
{
    const Profile& profile = *whole.profile;
    // The node of cut stacks is the root's first child, so their ids come first.
    const auto firstWhole = idAt<StackId>(profile.calls->firstStacks[profile.calls->ends[1]]);
    Overview overview{.isCounted = profile.isCounted()};
    for (const Metric& metric : profile.metrics) {
        const Samples& samples = profile.samples[metric.id];
        std::int64_t count = 0;
        std::int64_t cut = 0;
        Cost total = 0;
        for (std::size_t sample = 0; const StackId stack : samples.stacks) {
            const std::int64_t standsFor = samples.counts.empty() ? 1 : samples.counts[sample];
            count += standsFor;
            cut += stack < firstWhole ? standsFor : 0;
            total += samples.cost(sample++);
        }
        overview.counts.push_back(count);
        overview.totals.push_back(total);
        if (!profile.isStretches(metric.id) && !metric.isCounted) {
            overview.samples += count;
            overview.truncated += cut;
        }
    }
    countAsImported(profile, overview);
    overview.preempted = preemptedTimeOf(profile);
    for (const Gap& gap : profile.gaps) {
        overview.lost += gap.samples;
        overview.throttled += gap.kind == GapKind::Throttled ? gap.end - gap.start : 0;
    }
    overview.paused = profile.duration - elapsedIn(profile, {});

    for (const Note& note : profile.notes)
        overview.remarks.push_back(note.text);
    if (overview.lost > 0)
        overview.remarks.push_back(
            formatCount(overview.lost, "sample was", "samples were")
            + " lost while the recorder could not keep up. Lower the rate, or raise `ulimit -l`.");
    if (overview.throttled > 0)
        overview.remarks.push_back(fmt::format("The kernel held sampling back for {}. Lower the rate.",
                                               formatDuration(overview.throttled)));
    if (overview.samples == 0 && profile.isFinished() && overview.paused > profile.duration * 9 / 10)
        overview.remarks.emplace_back("The recording was paused until its end, so it has no samples.");
    std::ranges::move(remarksOnJob(profile), std::back_inserter(overview.remarks));
    remarkOnDevices(profile, overview);
    remarkOnEvents(profile, overview);
    remarkOnRuns(profile, overview);
    remarkOnStacks(profile, overview);
    remarkOnWaits(profile, overview);
    remarkOnNames(profile, whole.functions, overview);
    return overview;
}

} // namespace calor
