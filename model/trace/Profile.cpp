#include "model/trace/Profile.h"

#include "model/trace/CallLanes.h"
#include "model/trace/Consistency.h"
#include "model/trace/DeviceLanes.h"
#include "model/trace/Paths.h"
#include "model/trace/RegionPaths.h"
#include "model/trace/Schema.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <future>

namespace calor {
namespace {

/// A recorder that was killed leaves its last frames unnamed.
void nameRemainingFrames(Tables& tables)
{
    for (Frame& frame : tables.frames) {
        if (frame.location)
            continue;
        const auto function = idAt<FunctionId>(tables.functions.size());
        tables.functions.push_back(
            {.id = function,
             .module = frame.module,
             .name = fmt::format("{}+{:#x}", tables.modules[frame.module].name, frame.address),
             .named = false});
        frame.location = idAt<LocationId>(tables.locations.size());
        tables.locations.push_back({.id = *frame.location, .function = function});
    }
}

Result<> keepIdsInRange(Tables& tables, const Tables& earlier)
{
    while (tables.functions.size() < earlier.functions.size())
        tables.functions.push_back({.id = idAt<FunctionId>(tables.functions.size()), .named = false});
    while (tables.locations.size() < earlier.locations.size())
        tables.locations.push_back({.id = idAt<LocationId>(tables.locations.size())});
    // Names that were made from the calls can grow fewer, when a region's function gets its own.
    while (tables.strings.size() < earlier.strings.size())
        tables.strings.push_back({idAt<StringId>(tables.strings.size())});
    bool isSame = std::ranges::mismatch(tables.runs, earlier.runs, {}, &Run::date, &Run::date).in2
        == earlier.runs.end();
    schema::forEachField<Tables>(
        [&](const char*, auto table) { isSame &= (tables.*table).size() >= (earlier.*table).size(); });
    return isSame ? Result<>() : fail("it has been replaced by another result");
}

/// Parameters are noise in a name, except between overloads.
void tellOverloadsApart(Table<Function>& functions)
{
    absl::flat_hash_map<std::pair<ModuleId, std::string_view>, FunctionId> firstWithName;
    IdVector<FunctionId, char> overloaded(functions.size());
    for (const Function& function : functions) {
        if (function.signature.empty())
            continue;
        const FunctionId first =
            firstWithName.try_emplace({function.module, function.name}, function.id).first->second;
        if (functions[first].signature != function.signature)
            overloaded[first] = overloaded[function.id] = 1;
    }
    for (Function& function : functions) {
        if (overloaded[function.id] != 0)
            function.name = function.signature;
    }
}

/// If the profile is not const, `visit` may change them.
template <class AnyProfile, class Visit>
void forEachUseOfAStack(AnyProfile& profile, Visit visit)
{
    for (auto& samples : profile.samples) {
        if constexpr (std::is_const_v<AnyProfile>)
            std::ranges::for_each(samples.stacks, visit);
        else
            samples.stacks.change(visit);
    }
    std::ranges::for_each(profile.spans, visit, &Span::stack);
    std::ranges::for_each(profile.hostCalls, visit, &HostCall::stack);
}

struct MergedStacks {
    Paths paths;
    Paths::Merged calls;
};

MergedStacks mergeStacks(const Tables& tables, std::vector<Stack> stacks)
{
    MergedStacks merged{Paths::of(tables, stacks)};
    stacks = std::vector<Stack>();
    merged.calls = merged.paths.mergeSteps(merged.paths.functionsOfSites());
    return merged;
}

void indexStacks(Profile& profile, std::size_t stackCount, std::future<MergedStacks> merging)
{
    IdVector<StackId, char> isUsed(stackCount);
    isUsed[StackId::Root] = isUsed[StackId::Cut] = 1;
    forEachUseOfAStack(std::as_const(profile),
                       [marks = isUsed.data()](StackId stack) { marks[indexOf(stack)] = 1; });
    auto [paths, merged] = merging.get();
    const IdVector<StackId, std::uint32_t> allLastSteps = std::exchange(paths.lastSteps, {});
    std::vector<StackId> used;
    for (std::size_t stack = 0; stack < isUsed.size(); ++stack) {
        if (isUsed[stack] != 0) {
            used.push_back(idAt<StackId>(stack));
            paths.lastSteps.push_back(allLastSteps[stack]);
        }
    }

    // The root's node and that of cut stacks come first, so these two keep their ids.
    CallTree calls = std::move(merged).withStacks(paths.lastSteps);
    const IdVector<StackId, NodeId> nodesOfUsed = calls.nodeOfStack;
    IdVector<StackId, StackId> renumbered(isUsed.size());
    for (std::size_t position = 0; position < used.size(); ++position) {
        const StackId stack = used[indexOf(calls.stacks[position])];
        calls.nodeOfStack[position] = nodesOfUsed[calls.stacks[position]];
        renumbered[stack] = calls.stacks[position] = idAt<StackId>(position);
        paths.lastSteps[position] = allLastSteps[stack];
    }
    forEachUseOfAStack(profile, [&](StackId& stack) { stack = renumbered[stack]; });
    profile.paths = std::make_shared<const Paths>(std::move(paths));
    profile.calls = std::make_shared<const CallTree>(std::move(calls));
}

void measureReadings(Profile& profile, Samples& readings)
{
    absl::flat_hash_map<std::pair<ThreadId, CpuId>, Nanoseconds> lastTimes;
    for (std::size_t reading = 0; reading < readings.size(); ++reading) {
        const ThreadId thread = readings.threads[reading];
        Nanoseconds& last =
            lastTimes.try_emplace({thread, readings.cpus[reading]}, profile.threads[thread].start)
                .first->second;
        readings.lengths.push_back(std::max<Nanoseconds>(readings.times[reading] - last, 1));
        last = readings.times[reading];
        profile.longestReading = std::max(profile.longestReading, readings.lengths.back());
    }
}

Nanoseconds lastMoment(const Profile& profile)
{
    Nanoseconds last = 1;
    for (const Run& run : profile.runs)
        last = std::max(last, run.end.value_or(0));
    for (const Samples& samples : profile.samples)
        last = std::max(last, samples.times.empty() ? 0 : samples.times.back() + 1);
    for (const Gap& gap : profile.gaps)
        last = std::max(last, gap.end);
    for (const Span& span : profile.spans)
        last = std::max(last, span.start + span.duration);
    return last;
}

} // namespace

void Profile::findStretches()
{
    for (const Metric& metric : metrics) {
        for (const auto& [name, known] : {std::pair(waitTimeMetric, &waitMetric),
                                          {deviceTimeMetric, &deviceMetric},
                                          {spanTimeMetric, &spanMetric}}) {
            if (metric.name == name)
                *known = known->value_or(metric.id);
        }
        const std::vector<Cost>& costs = samples[metric.id].costs;
        longestStretches.push_back(isStretches(metric.id) && !costs.empty() ? std::ranges::max(costs) : 0);
    }
}

Result<SharedProfile> Profile::from(Batch batch, const Tables* earlier, const SampleSource& readSamples)
{
    batch.settleRows();
    CALOR_TRY(checkConsistency(batch));
    nameRemainingFrames(batch.tables);
    tellOverloadsApart(batch.tables.functions);
    const MpiMatches matches = MpiMatches::of(batch);
    addCallLanes(batch, matches);
    addDeviceLanes(batch);
    if (earlier != nullptr)
        CALOR_TRY(keepIdsInRange(batch.tables, *earlier));

    auto profile = std::make_shared<Profile>();
    profile->mpiWaits = waitsOf(batch, matches);
    profile->mpiCalls = std::move(batch.mpiCalls);
    profile->deviceOps = std::move(batch.deviceOps);
    profile->hostCalls = std::move(batch.hostCalls);
    profile->teamParts = std::move(batch.teamParts);
    static_cast<Tables&>(*profile) = std::move(batch.tables);
    const std::size_t stackCount = batch.stacks.size() + indexOf(StackId::First);
    auto merging = std::async(readSamples ? std::launch::async : std::launch::deferred, mergeStacks,
                              std::cref(*profile), std::move(batch.stacks));
    profile->samples = readSamples ? readSamples() : std::move(batch.samples);
    if (readSamples)
        CALOR_TRY(checkSamples(profile->samples, *profile, stackCount));
    profile->samples.resize(profile->metrics.size());
    std::ranges::for_each(profile->samples, &Samples::sortByTime);
    profile->spans = std::move(batch.spans);
    profile->arrows = std::move(batch.arrows);
    profile->code = std::move(batch.code);
    profile->isOnlyInlined.resize(profile->functions.size(), 1);
    for (const Location& location : profile->locations) {
        if (!location.inlinedAt)
            profile->isOnlyInlined[location.function] = 0;
    }
    profile->duration = lastMoment(*profile);
    profile->findStretches();
    for (const Metric& metric : profile->metrics) {
        if (metric.isCounted)
            measureReadings(*profile, profile->samples[metric.id]);
    }
    findRegionPaths(*profile);
    indexStacks(*profile, stackCount, std::move(merging));
    return profile;
}

} // namespace calor
