#include "model/findings/Inquiry.h"

#include "model/base/Text.h"
#include "model/instructions/Optimisation.h"
#include "model/query/Activity.h"
#include "model/query/Mix.h"
#include "model/query/Runtimes.h"
#include "model/trace/Paths.h"

#include <future>

namespace calor {

void Blame::add(std::optional<FunctionId> function, Cost cost)
{
    if (!function || cost == 0)
        return;
    all += cost;
    parts[*function] += cost;
}

FunctionId Blame::culprit() const
{
    return std::ranges::max_element(parts, {}, [](const auto& part) { return part.second; })->first;
}

Inquiry::Inquiry(const Slice& cpuTime)
    : slice(cpuTime)
    , profile(*cpuTime.profile)
    , code(CodeMap::of(profile))
    , frameCosts(runningCostsOf(slice))
    , isRuntime(runtimeFunctionsOf(profile))
    , calledAs(profile.functions.size())
    , isUnoptimised(profile.functions.size())
{
    Selection selection = slice.selection;
    std::future<void> watcher = std::async(
        std::launch::async, [this, isWhole = selection == Selection{selection.metric, selection.time}] {
            if (isWhole && profile.isTimed() && profile.cpuCount() > 0)
                team = Teamwork::of(slice, isRuntime);
        });
    cores = coreUseOf(slice);
    devices = sumOf(deviceUsesOf(profile, selection));
    if (std::ranges::any_of(profile.processes, [](const Process& process) { return process.rank > 0; }))
        balance = Balance::of(profile, selection);
    if (profile.waitMetric) {
        selection.metric = *profile.waitMetric;
        waits = Slice::of(slice.profile, selection, &slice);
    }

    const Paths& paths = *profile.paths;
    std::vector<char> needsName;
    needsName.reserve(paths.sites.size());
    for (const Site& site : paths.sites)
        needsName.push_back(
            static_cast<char>(isRuntime[site.function] != 0 && !profile.functions[site.function].named));
    for (const Paths::Step& step : paths.steps) {
        if (step.parent < Paths::firstStep || needsName[step.site] == 0)
            continue;
        if (std::string_view& name = calledAs[paths.sites[step.site].function]; name.empty())
            name = code.spots[paths.sites[paths.steps[step.parent].site].frame].callee;
    }

    IdVector<FunctionId, Cost> hostCosts(profile.functions.size());
    for (const Frame& frame : profile.frames)
        hostCosts[hostOf(frame.id)] += frameCosts[frame.id];
    const StoredCode stored(profile);
    for (const Function& function : profile.functions) {
        if (hostCosts[function.id] > slice.whole() / 2000)
            isUnoptimised[function.id] =
                static_cast<char>(looksUnoptimised(FlowGraph::of(stored, function.id, {}, Syntax::None)));
    }
    watcher.get();
}

bool Inquiry::matters(Cost cost) const
{
    return cost
        >= std::max({slice.whole() / 10, 50 * millisecond, 20 * periodOf(profile, slice.selection.metric)});
}

std::string Inquiry::amount(Cost cost) const
{
    return fmt::format("{} ({})", formatDuration(cost), formatShare(cost, slice.whole()));
}

std::string Inquiry::nameOf(FunctionId function) const
{
    constexpr std::size_t longest = 60;
    return shortenName(profile.functions[function].name, longest);
}

std::string Inquiry::nameOf(const Loop& loop) const
{
    constexpr std::size_t longest = 120;
    return shortenName(loop.nameIn(profile), longest);
}

std::string Inquiry::mostly(const Blame& blame, std::string_view word) const
{
    const FunctionId culprit = blame.culprit();
    return fmt::format(", {} {} {}", blame.parts.at(culprit) > blame.all / 2 ? "mostly" : "above all", word,
                       nameOf(culprit));
}

FunctionId Inquiry::hostOf(FrameId frame) const
{
    return calor::hostOf(profile, *profile.frames[frame].location);
}

std::optional<FunctionId> Inquiry::callerOf(const Slice& within, NodeId node) const
{
    for (NodeId above = node; within.functionOf(above); above = within.tree->parents[above]) {
        if (isRuntime[*within.functionOf(above)] == 0)
            return within.functionOf(above);
    }
    return within.functionOf(node);
}

Blame Inquiry::costUnder(const Slice& within,
                         const std::function<bool(std::string_view, const Module&)>& isSought) const
{
    enum class Role : std::uint8_t { None, Sought, Fault };
    IdVector<FunctionId, Role> roles(profile.functions.size());
    bool isAny = false;
    for (const CostRow& row : within.functions) {
        const Function& function = profile.functions[row.id];
        const std::string_view name = function.named ? std::string_view(function.name) : calledAs[row.id];
        if (isSought(name, profile.modules[function.module]))
            roles[row.id] = Role::Sought;
        else if (handlesPageFaults(name, profile.modules[function.module]))
            roles[row.id] = Role::Fault;
        isAny |= roles[row.id] == Role::Sought;
    }
    Blame blame;
    if (!isAny)
        return blame;
    NodeId soughtUntil{};
    NodeId faultUntil{};
    std::optional<FunctionId> caller;
    within.forEachCostlyNode([&](NodeId node) {
        const Role role = within.functionOf(node) ? roles[*within.functionOf(node)] : Role::None;
        if (role == Role::Sought && node >= soughtUntil) {
            soughtUntil = within.tree->ends[node];
            caller = callerOf(within,
                              isRuntime[*within.functionOf(node)] != 0 ? node : within.tree->parents[node]);
            blame.add(caller, within.total(node));
        } else if (role == Role::Fault && node < soughtUntil && node >= faultUntil) {
            faultUntil = within.tree->ends[node];
            blame.add(caller, -within.total(node));
        }
    });
    return blame;
}

bool handlesPageFaults(std::string_view name, const Module& module)
{
    constexpr std::array names{"asm_exc_page_fault", "exc_page_fault", "page_fault",     "do_page_fault",
                               "do_mem_abort",       "el0_da",         "handle_mm_fault"};
    return module.kind == ModuleKind::Kernel && std::ranges::count(names, name) > 0;
}

} // namespace calor
