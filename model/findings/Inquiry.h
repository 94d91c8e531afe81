#pragma once

#include "model/devices/DeviceUse.h"
#include "model/findings/Findings.h"
#include "model/findings/Teamwork.h"
#include "model/instructions/CodeMap.h"
#include "model/query/Cores.h"
#include "model/ranks/Balance.h"

#include <functional>
#include <map>

namespace calor {

/// A cost, and whose it mostly is.
struct Blame {
    void add(std::optional<FunctionId> function, Cost cost);
    /// There must be one.
    [[nodiscard]] FunctionId culprit() const;

    Cost all = 0;
    std::map<FunctionId, Cost> parts;
};

/// What the rules share about one slice of CPU time.
struct Inquiry {
    explicit Inquiry(const Slice& cpuTime);

    /// From a tenth of the CPU time on, if that is more than a few samples.
    [[nodiscard]] bool matters(Cost cost) const;
    /// `1.24 s (31.2%)`
    [[nodiscard]] std::string amount(Cost cost) const;
    [[nodiscard]] std::string nameOf(FunctionId function) const;
    [[nodiscard]] std::string nameOf(const Loop& loop) const;
    /// `, mostly in solve`, with that word in the middle.
    [[nodiscard]] std::string mostly(const Blame& blame, std::string_view word) const;
    [[nodiscard]] FunctionId hostOf(FrameId frame) const;

    /// The cost of all that runs under the functions that are sought, but not under a page fault, charged to
    /// their nearest caller outside the runtime.
    [[nodiscard]] Blame
    costUnder(const Slice& within,
              const std::function<bool(std::string_view name, const Module&)>& isSought) const;
    /// The nearest function at or above a node that is outside the runtime, or else the node's own.
    [[nodiscard]] std::optional<FunctionId> callerOf(const Slice& within, NodeId node) const;

    const Slice& slice;
    const Profile& profile;
    const CodeMap& code;
    std::optional<Slice> waits;
    CoreUse cores;
    IdVector<FrameId, Cost> frameCosts;
    IdVector<FunctionId, char> isRuntime;
    /// For functions of runtimes that have no name: the one that a caller used.
    IdVector<FunctionId, std::string_view> calledAs;
    /// Only hot functions are looked at.
    IdVector<FunctionId, char> isUnoptimised;
    /// Nothing where the selection leaves out threads or stacks, whose CPUs would then seem idle.
    std::optional<Teamwork> team;
    Balance balance; ///< Empty without ranks.
    DeviceUse devices; ///< All as one.
};

[[nodiscard]] bool handlesPageFaults(std::string_view name, const Module& module);

} // namespace calor
