#include "model/compare/Pairing.h"

#include "model/base/Text.h"
#include "model/compare/Inlining.h"
#include "model/trace/Paths.h"

#include <fmt/format.h>

#include <future>

namespace calor {
namespace {

std::string metricNamesOf(const Profile& profile)
{
    std::vector<std::string> names(profile.metrics.size());
    std::ranges::transform(profile.metrics, names.begin(), &Metric::name);
    return printable(fmt::format("{}", fmt::join(names, ", ")));
}

void addModules(Pairing& pairing)
{
    for (const Matching::ModulePair& pair : pairing.matching.modules) {
        const auto moduleOf = [&](Side side) -> const Module& {
            const Side present = pair.members[side].empty() ? opposite(side) : side;
            return pairing.sides[present]->modules[pair.members[present].front()];
        };
        Module& module = pairing.joint.modules.emplace_back(moduleOf(After));
        module.id = idAt<ModuleId>(pairing.joint.modules.size() - 1);
        if (moduleOf(Before).name != module.name)
            module.name = moduleOf(Before).name + " → " + module.name;
    }
}

void addFunctions(Pairing& pairing)
{
    Profile& joint = pairing.joint;
    joint.sources = pairing.sides[After]->sources;
    for (const Matching::FunctionPair& pair : pairing.matching.functions) {
        const Side latest = pair.members[After] ? After : Before;
        Function function = pair.members[latest]
            ? pairing.sides[latest]->functions[*pair.members[latest]]
            : Function{.name = joint.modules[pair.module].name + " (unnamed functions)", .named = false};
        joint.isOnlyInlined.push_back(pair.members[latest] ? pairing.sides[latest]->isOnlyInlined[function.id]
                                                           : char{0});
        function.id = idAt<FunctionId>(joint.functions.size());
        function.module = pair.module;
        if (latest == Before)
            function.source.reset();
        joint.locations.push_back({idAt<LocationId>(indexOf(function.id)), function.id});
        joint.functions.push_back(std::move(function));
    }
}

bool seesKernel(const Profile& profile)
{
    return std::ranges::all_of(profile.runs, &Run::kernelSampled);
}

enum class Fate : std::uint8_t { Kept, JoinsCaller, JoinsItsLike, Dropped };

/// Appends one side's sites, and says what becomes of each.
std::vector<Fate> addSites(Pairing& pairing, Side side, Paths& joint)
{
    const Profile& profile = *pairing.sides[side];
    const Profile& other = *pairing.sides[opposite(side)];
    const IdVector<FunctionId, char> hidden =
        functionsHiddenOnOtherSide(pairing.sides, pairing.matching, side);
    if (const auto count = std::ranges::count(hidden, 1); count > 0)
        pairing.notes.push_back(
            fmt::format("{} as part of {}: the other run has no debug information to show what it inlined.",
                        formatCount(count, "function counts", "functions count"),
                        count == 1 ? "its caller" : "their callers"));
    const bool hidesKernel = seesKernel(profile) && !seesKernel(other);
    const bool dropsKernel = hidesKernel && other.runs.front().method != Method::Timer;
    if (hidesKernel)
        pairing.notes.push_back(
            fmt::format("Only one run saw into the kernel, so time there {}.",
                        dropsKernel ? "is left out" : "counts for the code that entered it"));

    std::vector<Fate> fates;
    for (const Site& site : profile.paths->sites) {
        const FunctionId pair = pairing.matching.pairOfFunction[side][site.function];
        joint.sites.push_back({{}, idAt<LocationId>(indexOf(pair)), pair, site.inlined});
        if (hidesKernel
            && profile.modules[profile.functions[site.function].module].kind == ModuleKind::Kernel)
            fates.push_back(dropsKernel ? Fate::Dropped : Fate::JoinsCaller);
        else if (hidden[site.function] != 0)
            fates.push_back(Fate::JoinsCaller);
        else
            fates.push_back(pairing.matching.functions[pair].isUnnamedRest ? Fate::JoinsItsLike : Fate::Kept);
    }
    return fates;
}

/// A step that is left out hands its place to its caller's.
void addSteps(Pairing& pairing, Side side, Paths& joint)
{
    const Profile& profile = *pairing.sides[side];
    const auto firstSite = static_cast<std::uint32_t>(joint.sites.size());
    const std::vector<Fate> fates = addSites(pairing, side, joint);
    const std::vector<Paths::Step>& steps = profile.paths->steps;
    std::vector<std::uint32_t> places(steps.size());
    places[Paths::cutStep] = Paths::cutStep;
    for (std::size_t step = Paths::firstStep; step < steps.size(); ++step) {
        const Paths::Step added{places[steps[step].parent], firstSite + steps[step].site};
        const Fate fate = fates[steps[step].site];
        const bool joins = fate != Fate::Kept && added.parent >= Paths::firstStep
            && (fate == Fate::JoinsCaller
                || joint.sites[joint.steps[added.parent].site].function == joint.sites[added.site].function);
        if (fate != Fate::Dropped)
            places[step] = joins ? added.parent : static_cast<std::uint32_t>(joint.steps.size());
        if (fate != Fate::Dropped && !joins)
            joint.steps.push_back(added);
    }
    for (const std::uint32_t last : profile.paths->lastSteps)
        joint.lastSteps.push_back(places[last]);
}

} // namespace

void onBothSides(const std::function<void(Side)>& work)
{
    std::future<void> other = std::async(std::launch::async, work, Before);
    work(After);
    other.get();
}

Result<SharedPairing> Pairing::of(Sides<SharedProfile> sides, For use)
{
    auto pairing = std::make_shared<Pairing>();
    for (const Metric& metric : sides[Before]->metrics) {
        const auto& others = sides[After]->metrics;
        const auto other = std::ranges::find_if(others, [&](const Metric& each) {
            return metric.isCpuTime() ? each.isCpuTime()
                                      : each.name == metric.name && each.unit == metric.unit;
        });
        if (other != others.end())
            pairing->metrics.push_back({metric.id, other->id});
    }
    if (pairing->metrics.empty())
        return fail("These results have no metric in common: the first has {}, and the second {}. Record "
                    "both in the same way.",
                    metricNamesOf(*sides[Before]), metricNamesOf(*sides[After]));
    pairing->matching = Matching::of(sides);
    pairing->sides = std::move(sides);
    addModules(*pairing);
    addFunctions(*pairing);

    Paths paths;
    paths.steps.reserve(pairing->sides[Before]->paths->steps.size()
                        + pairing->sides[After]->paths->steps.size());
    paths.steps.resize(Paths::firstStep);
    for (const Side side : bothSides)
        addSteps(*pairing, side, paths);
    Profile& joint = pairing->joint;
    joint.hosts.emplace_back();
    joint.cpus.emplace_back();
    joint.processes.emplace_back();
    joint.frames.push_back({.location = LocationId{}});
    joint.duration = 1;
    if (use == For::Slices)
        joint.calls = std::make_shared<const CallTree>(paths.mergeByFunction());
    joint.paths = std::make_shared<const Paths>(std::move(paths));
    return pairing;
}

} // namespace calor
