#include "model/query/Facts.h"

#include "model/base/Text.h"
#include "model/query/Names.h"

#include <csignal>
#include <cstring>

namespace calor {
namespace {

std::string readableDate(std::string date)
{
    std::ranges::replace(date, 'T', ' ');
    return date.ends_with('Z') ? date.replace(date.size() - 1, 1, " UTC") : date;
}

std::string describeRepeats(const Profile& profile)
{
    const auto lengthOf = [&](const Run& run) { return run.end.value_or(profile.duration) - run.start; };
    const auto [shortest, longest] = std::ranges::minmax(profile.runs, {}, lengthOf);
    return fmt::format(" for {} runs of {} to {}, whose costs are added up", profile.runs.size(),
                       formatDuration(lengthOf(shortest)), formatDuration(lengthOf(longest)));
}

std::string describeRecording(const Run& run)
{
    const std::string rate = run.rate > 0 ? fmt::format(" at {} Hz", formatCount(run.rate)) : "";
    if (run.isImported())
        return fmt::format("{}{} {}, and imported", run.date.empty() ? "Earlier" : readableDate(run.date),
                           rate, describe(run.method));
    return fmt::format("{}{} {}, {}", readableDate(run.date), rate.empty() ? ", counting" : rate,
                       describe(run.method), run.kernelSampled ? "kernel included" : "without the kernel");
}

void addHosts(const Profile& profile, std::vector<Fact>& facts)
{
    constexpr std::size_t mostHosts = 4;
    for (const Host& host : std::span(profile.hosts).first(std::min(profile.hosts.size(), mostHosts))) {
        if (host.name.empty() && host.kernel.empty())
            continue;
        const std::string cpus =
            formatCount(std::ranges::count_if(profile.cpus,
                                              [&](const Cpu& cpu) {
                                                  return cpu.host == host.id && cpu.number != Cpu::unknown;
                                              }),
                        "CPU", "CPUs");
        facts.push_back(
            {"Host",
             fmt::format("{}: {}, {}, Linux {}", host.name,
                         host.cpuModel.empty() ? host.architecture : host.cpuModel, cpus, host.kernel)});
    }
    if (profile.hosts.size() > mostHosts)
        facts.push_back({"Hosts", formatCount(std::ssize(profile.hosts)) + " in all"});
    if (profile.hosts.size() > 1)
        facts.push_back({"Clocks", describeClocks(profile)});
}

} // namespace

std::string describeEnd(const Run& run)
{
    if (run.exitSignal) {
        const char* name = sigabbrev_np(*run.exitSignal);
        return name != nullptr ? fmt::format("ended by SIG{}", name)
                               : fmt::format("ended by signal {}", *run.exitSignal);
    }
    if (run.exitCode)
        return fmt::format("exit status {}", *run.exitCode);
    if (!run.end)
        return "not finished";
    return run.scope == RunScope::Launch && !run.isImported() ? "and the program ran on" : "";
}

bool hasFailed(const Run& run)
{
    return run.exitSignal || run.exitCode.value_or(0) != 0;
}

bool wasStopped(const Run& run)
{
    return run.exitSignal == SIGINT || run.exitSignal == SIGTERM;
}

std::string describeFailure(const Run& run)
{
    return wasStopped(run) ? "was stopped before its end" : "did not succeed: " + describeEnd(run);
}

std::string_view describe(Method method)
{
    constexpr std::array texts{
        "with perf events", "through the collector", "with the timer sampler", "by perf",
        "as pprof",         "as folded stacks",      "as a Chrome trace"};
    return texts.at(static_cast<std::size_t>(method));
}

std::string describeCost(const Metric& metric, Cost cost)
{
    return fmt::format("{}{} {}", formatCost(cost, metric.unit), metric.unit.empty() ? "" : " of",
                       metric.isCpuTime() ? "CPU time" : printable(metric.name));
}

std::string describeClocks(const Tables& tables)
{
    std::vector<Nanoseconds> errors;
    for (const Host& host : tables.hosts) {
        if (!host.clockError && host.id != HostId{})
            return fmt::format("as well aligned as the hosts' wall clocks, since no MPI call ties {} to {}",
                               host.name, tables.hosts.front().name);
        errors.push_back(host.clockError.value_or(0));
    }
    std::ranges::sort(errors, std::greater());
    return "aligned to within " + formatDuration(errors[0] + errors[1]);
}

std::vector<Fact> factsOf(const Profile& profile, const Overview& overview)
{
    std::vector<Fact> facts;
    // Repeats differ only in their times and ends, and the last is the one that may have failed.
    if (!profile.runs.empty()) {
        const Run& run = profile.runs.back();
        if (run.scope != RunScope::Launch)
            facts.push_back(
                {"Scope",
                 run.scope == RunScope::Attach ? "A process that was already running" : "The whole system"});
        if (!run.command.empty())
            facts.push_back({"Command", run.command});
        if (!run.directory.empty())
            facts.push_back({"Folder", run.directory});
        facts.push_back({"Recorded", describeRecording(run)});
        std::string elapsed = formatDuration(run.end.value_or(profile.duration));
        if (profile.runs.size() > 1)
            elapsed += describeRepeats(profile);
        if (overview.paused > 0)
            elapsed += fmt::format(" ({} paused)", formatDuration(overview.paused));
        const std::string end = describeEnd(run);
        if (profile.duration > 1)
            facts.push_back({"Elapsed", end.empty() ? elapsed : fmt::format("{}, {}", elapsed, end)});
    }
    for (const Metric& metric : profile.metrics) {
        const Cost total = overview.totals[metric.id];
        const auto event = std::ranges::find(profile.events, metric.name, &Event::name);
        const bool isMissing = event != profile.events.end() && event->state != EventState::Counted;
        facts.push_back({titleOf(metric), isMissing ? "not counted" : formatCost(total, metric.unit)});
        if (metric.id == profile.waitMetric)
            facts.back().value +=
                fmt::format(": {} blocked, {} preempted", formatDuration(total - overview.preempted),
                            formatDuration(overview.preempted));
    }
    if (!profile.isCounted())
        facts.push_back(
            {"Tasks",
             fmt::format("{}, {}", formatCount(std::ssize(profile.processes), "process", "processes"),
                         formatCount(std::ssize(profile.threads), "thread", "threads"))});
    addHosts(profile, facts);
    facts.push_back({overview.isSummed ? "Contents" : "Samples", overview.statusLine()});
    return facts;
}

} // namespace calor
