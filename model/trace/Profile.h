#pragma once

#include "model/base/Memo.h"
#include "model/base/Result.h"
#include "model/trace/Batch.h"
#include "model/trace/CallTree.h"
#include "model/trace/Sides.h"

#include <functional>

namespace calor {

struct CodeMap;
struct Paths;
enum class Occupation : std::uint8_t;

/// A region inside others. Path 0 is outside all, and a parent precedes its children.
struct RegionPath {
    std::uint32_t parent = 0;
    StringId name{};
};

using SampleSource = std::function<IdVector<MetricId, Samples>()>;

/// A whole result in memory. It is shared as const, so any number of threads may query it.
///
/// Every id in it is in range, a row's id is its position, every frame has a location, and samples are in
/// the order of their times. Its stacks are only those in use, numbered in the order of the call tree, which
/// keeps what a query touches for each sample small.
struct Profile : Tables {
    IdVector<MetricId, Samples> samples;
    std::vector<Span> spans;
    std::vector<Arrow> arrows;
    std::vector<CodeBlock> code;
    std::vector<MpiCall> mpiCalls;
    std::vector<MpiWait> mpiWaits; ///< By thread, then by time.
    std::vector<TeamPart> teamParts;
    std::vector<DeviceOp> deviceOps; ///< By their starts, like the next.
    std::vector<HostCall> hostCalls;
    std::shared_ptr<const Paths> paths;
    /// Keyed by function, with a node for each inlined call.
    std::shared_ptr<const CallTree> calls;
    /// Whether a function ran only as a part of others.
    IdVector<FunctionId, char> isOnlyInlined;
    Nanoseconds duration = 0;
    std::optional<MetricId> waitMetric;
    std::optional<MetricId> deviceMetric;
    std::optional<MetricId> spanMetric;
    IdVector<MetricId, Nanoseconds> longestStretches;
    Nanoseconds longestReading = 0; ///< Of the counted metrics.
    std::vector<RegionPath> regionPaths; ///< Empty without regions.
    /// Set only in the joint profile of a comparison, whose stacks are in no order.
    std::optional<Jointness> jointness;
    Memo<CodeMap> codeMap; ///< For CodeMap::of.
    Memo<IdVector<StackId, Occupation>> occupations; ///< For occupationsOfStacks.
    Memo<IdVector<StackId, std::uint32_t>> endSites; ///< For endSitesOf.

    /// False while it is being recorded, and where its recorder was killed.
    [[nodiscard]] bool isFinished() const
    {
        return std::ranges::all_of(runs, [](const Run& run) { return run.end.has_value(); });
    }

    /// Whether each of its samples is a stretch that ends at its time and is as long as its cost.
    [[nodiscard]] bool isStretches(MetricId metric) const
    {
        return metric == waitMetric || metric == deviceMetric || metric == spanMetric;
    }

    [[nodiscard]] bool isImported() const { return !runs.empty() && runs.front().isImported(); }
    [[nodiscard]] bool isTimed() const { return std::ranges::all_of(runs, &Run::isTimed); }
    [[nodiscard]] bool knowsCpus() const { return std::ranges::count(cpus, Cpu::unknown, &Cpu::number) == 0; }
    [[nodiscard]] std::int64_t cpuCount() const
    {
        return std::ssize(cpus) - std::ranges::count(cpus, Cpu::unknown, &Cpu::number);
    }

    /// Sets the three metrics of stretches, and their longest samples.
    void findStretches();

    /// Whether it has readings of counters in place of samples.
    [[nodiscard]] bool isCounted() const { return !metrics.empty() && metrics.front().isCounted; }

    /// The batch may come from a file, so all of it is checked. Every id of `earlier`, the same result while
    /// it was being recorded, stays in range. Those of its frames that had no names yet may mean something
    /// else. If `readSamples` is given, the samples come from it, while another thread builds the call tree.
    [[nodiscard]] static Result<std::shared_ptr<const Profile>>
    from(Batch batch, const Tables* earlier = nullptr, const SampleSource& readSamples = {});
};

using SharedProfile = std::shared_ptr<const Profile>;

} // namespace calor
