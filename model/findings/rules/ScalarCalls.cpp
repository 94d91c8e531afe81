#include "model/findings/rules/Rules.h"
#include "model/query/Runtimes.h"
#include "model/trace/Paths.h"

namespace calor {
namespace {

/// Marks the frames of functions that mostly do scalar arithmetic outside any loop, as `exp` does.
IdVector<FrameId, char> framesOfScalarFunctions(const Inquiry& inquiry)
{
    IdVector<FunctionId, Cost> balances(inquiry.profile.functions.size());
    for (const Frame& frame : inquiry.profile.frames) {
        const CodeMap::Spot& spot = inquiry.code.spots[frame.id];
        balances[inquiry.hostOf(frame.id)] +=
            inquiry.frameCosts[frame.id] * (spot.block == scalarFloats && !spot.loop ? 2 : -1);
    }
    IdVector<FrameId, char> marks;
    for (const Frame& frame : inquiry.profile.frames) {
        const FunctionId host = inquiry.hostOf(frame.id);
        marks.push_back(static_cast<char>(balances[host] > 0 && inquiry.isUnoptimised[host] == 0));
    }
    return marks;
}

/// The loop from which a stack's end was called, if that is near.
std::optional<LoopId> callingLoopOf(const Inquiry& inquiry, StackId stack)
{
    constexpr int mostCalls = 3;
    const Paths& paths = *inquiry.profile.paths;
    int calls = 0;
    for (std::uint32_t step = paths.lastSteps[stack]; step >= Paths::firstStep && calls <= mostCalls;
         step = paths.steps[step].parent) {
        const Site& site = paths.sites[paths.steps[step].site];
        if (const auto loop = inquiry.code.spots[site.frame].loop)
            return calls > 0 && !isRuntime(inquiry.profile.modules[inquiry.profile.frames[site.frame].module])
                ? loop
                : std::nullopt;
        calls += site.inlined ? 0 : 1;
    }
    return std::nullopt;
}

} // namespace

std::vector<Finding> findScalarCalls(const Inquiry& inquiry)
{
    const IdVector<FrameId, char> isScalar = framesOfScalarFunctions(inquiry);
    Cost all = 0;
    for (std::size_t frame = 0; frame < isScalar.size(); ++frame)
        all += isScalar[frame] != 0 ? inquiry.frameCosts[frame] : 0;
    if (!inquiry.matters(all / 2))
        return {};
    std::map<LoopId, Blame> blames;
    for (std::size_t index = 0; index < inquiry.slice.stackCosts.size(); ++index) {
        const auto stack = idAt<StackId>(index);
        const Site* end = inquiry.profile.paths->endOf(stack);
        if (end == nullptr || isScalar[end->frame] == 0 || !inquiry.slice.keeps(stack))
            continue;
        if (const auto loop = callingLoopOf(inquiry, stack))
            blames[*loop].add(inquiry.hostOf(end->frame), inquiry.slice.stackCosts[stack]);
    }
    std::vector<Finding> findings;
    for (const auto& [id, blame] : blames) {
        if (const Loop& loop = inquiry.code.loops[id]; inquiry.matters(blame.all / 2))
            findings.push_back(
                {blame.all,
                 fmt::format(
                     "A loop in {} spends {} in calls that work on one floating-point number at a time{}.",
                     inquiry.nameOf(loop), inquiry.amount(blame.all), inquiry.mostly(blame, "in")),
                 "Let the compiler inline them, from a header or with -flto. With -O3 -ffast-math it uses "
                 "vector forms of exp, sin and the like.",
                 {.function = loop.function, .line = loop.location}});
    }
    return findings;
}

} // namespace calor
