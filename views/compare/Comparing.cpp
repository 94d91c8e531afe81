#include "views/compare/Comparing.h"

#include "model/query/Activity.h"

#include <QScopedValueRollback>

#include <cmath>

namespace calor {
namespace {

SharedScale::Extent extentOf(const Slice& whole)
{
    constexpr std::size_t binCount = 256;
    constexpr std::size_t mostProcesses = 32;
    const Profile& profile = *whole.profile;
    std::vector<Place> places{Place()};
    for (const CostRow& row : breakDown(whole, Key::Process)) {
        if (places.size() <= mostProcesses)
            places.push_back({Place::Kind::Process, row.id});
    }
    const Bins bins{0, std::max(profile.duration / Nanoseconds{binCount} + 1, 8 * periodOf(profile, {})),
                    binCount};
    const Activity activity = activityOf(profile, {}, places, bins,
                                         {IdVector<StackId, std::uint8_t>(profile.calls->stacks.size()), 1});
    const auto peakOf = [&](std::size_t first, std::size_t end) {
        const auto costs = std::span(activity.costs).subspan(first * binCount, (end - first) * binCount);
        return costs.empty() ? 0 : std::round(std::ranges::max(costs) / static_cast<float>(bins.width));
    };
    return {profile.duration, peakOf(0, 1), peakOf(1, places.size())};
}

template <class Id>
Id afterSwap(Id pair, const Sides<IdVector<Id, Id>>& oldPairs, const Sides<IdVector<Id, Id>>& newPairs)
{
    for (const Side side : bothSides) {
        if (const auto member = std::ranges::find(oldPairs[side], pair); member != oldPairs[side].end())
            return newPairs[opposite(side)][idAt<Id>(member - oldPairs[side].begin())];
    }
    return {};
}

} // namespace

Comparing::Prepared Comparing::Prepared::of(const SharedPairing& pairing, Sides<Selection> selections,
                                            bool asShares)
{
    if (std::ranges::count(pairing->metrics,
                           Sides<MetricId>{selections[Before].metric, selections[After].metric})
        == 0) {
        for (const Side side : bothSides)
            selections[side].metric = pairing->metrics.front()[side];
    }
    const SharedComparison comparison = Comparison::of(pairing, selections, asShares);
    Prepared prepared{comparison, Exploration::Prepared(comparison->joint), {}, selections};
    Sides<SharedScale::Extent> extents;
    onBothSides([&](Side side) {
        const ModuleColors colors = prepared.joint.colors.through(pairing->matching.pairOfModule[side]);
        Exploration::Prepared& ofSide = prepared.sides[side].emplace(pairing->sides[side], colors);
        ofSide.overview = overviewOf(*ofSide.whole);
        extents[side] = extentOf(*ofSide.whole);
    });
    prepared.extent = {std::max(extents[Before].duration, extents[After].duration),
                       std::max(extents[Before].cpus, extents[After].cpus),
                       std::max(extents[Before].cpusOfAProcess, extents[After].cpusOfAProcess)};
    return prepared;
}

Comparing::Comparing(Prepared prepared)
    : m_comparison(std::move(prepared.comparison))
    , m_asShares(m_comparison->asShares())
    , m_scale(prepared.extent)
    , m_joint(std::move(prepared.joint))
    , m_before(std::move(*prepared.sides[Before]), &m_scale)
    , m_after(std::move(*prepared.sides[After]), &m_scale)
{
    // Before any view hears of it.
    connect(&m_joint, &Exploration::profileChanged, this, [this] { m_comparison = m_next; });
    connect(&m_joint, &Exploration::functionChanged, this, [this] {
        const QScopedValueRollback choosing(m_isChoosing, true);
        for (const Side each : bothSides) {
            const auto chosen = m_joint.chosenFunction();
            side(each).chooseFunction(chosen ? pairing().matching.functions[*chosen].members[each]
                                             : std::nullopt);
        }
    });
    for (const Side each : bothSides) {
        side(each).select(prepared.selections[each]);
        followSide(each);
    }
    m_joint.noteSides(prepared.selections);
    connect(&m_joint, &Exploration::sidesChanged, this, [this] {
        const QScopedValueRollback stepping(m_isStepping, true);
        for (const Side each : bothSides)
            side(each).select((*m_joint.sides())[each]);
    });
}

void Comparing::continueFrom(const Comparing& swapped)
{
    const Matching& from = swapped.pairing().matching;
    const Matching& to = pairing().matching;
    Selection selection = swapped.m_joint.selection();
    for (Transform& transform : selection.transforms) {
        if (transform.kind <= Transform::Kind::Merge)
            transform.function = afterSwap(transform.function, from.pairOfFunction, to.pairOfFunction);
        else if (transform.kind <= Transform::Kind::CollapseModule)
            transform.module = afterSwap(transform.module, from.pairOfModule, to.pairOfModule);
    }
    m_joint.select(std::move(selection));
    if (const auto chosen = swapped.m_joint.chosenFunction())
        m_joint.chooseFunction(afterSwap(*chosen, from.pairOfFunction, to.pairOfFunction));
}

void Comparing::followSide(Side each)
{
    Exploration& exploration = side(each);
    const auto jointOf = [this, each](std::optional<FunctionId> function) {
        return function ? std::optional(pairing().matching.pairOfFunction[each][*function]) : std::nullopt;
    };
    connect(&exploration, &Exploration::functionChanged, this, [this, &exploration, jointOf] {
        if (!m_isChoosing)
            m_joint.chooseFunction(jointOf(exploration.chosenFunction()));
    });
    connect(&exploration, &Exploration::showRequested, this, [this, &exploration, jointOf](View view) {
        m_joint.show(view, jointOf(exploration.chosenFunction()));
    });
    connect(&exploration, &Exploration::selectionChanged, this, [this, each, &exploration, jointOf] {
        // A transform from a side's menu is for both.
        Selection selection = exploration.selection();
        for (Transform transform : std::exchange(selection.transforms, {})) {
            if (transform.kind <= Transform::Kind::Merge)
                transform.function = *jointOf(transform.function);
            else if (transform.kind <= Transform::Kind::CollapseModule)
                transform.module = pairing().matching.pairOfModule[each][transform.module];
            m_joint.addTransform(transform);
        }
        exploration.select(std::move(selection));
        compareAgain();
    });
}

void Comparing::setMetric(std::size_t metric)
{
    for (const Side each : bothSides) {
        Selection selection = side(each).selection();
        selection.metric = pairing().metrics.at(metric)[each];
        side(each).select(std::move(selection));
    }
}

void Comparing::setShares(bool asShares)
{
    m_asShares = asShares;
    compareAgain();
}

void Comparing::compareAgain()
{
    const Sides<Selection> selections{m_before.selection(), m_after.selection()};
    if (std::ranges::count(pairing().metrics,
                           Sides<MetricId>{selections[Before].metric, selections[After].metric})
        == 0)
        return;
    if (!m_isStepping)
        m_joint.noteSides(selections);
    m_task.start(
        [pairing = m_comparison->pairing, selections, asShares = m_asShares, colors = m_joint.colors()] {
            const SharedComparison comparison = Comparison::of(pairing, selections, asShares);
            return std::pair(comparison, Exploration::Prepared(comparison->joint, colors));
        },
        [this](std::pair<SharedComparison, Exploration::Prepared> next) {
            m_next = std::move(next.first);
            m_joint.advanceTo(std::move(next.second));
        });
}

} // namespace calor

#include "moc_Comparing.cpp"
