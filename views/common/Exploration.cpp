#include "views/common/Exploration.h"

#include "model/query/Contrast.h"
#include "model/query/Names.h"

namespace calor {

Exploration::Prepared::Prepared(const SharedProfile& profile, const ModuleColors* earlier)
    : whole(std::make_shared<const Slice>(Slice::of(profile, {})))
    , overview(overviewOf(*whole))
    , colors(*whole, earlier)
{
}

Exploration::Prepared::Prepared(const SharedProfile& profile, ModuleColors given)
    : whole(std::make_shared<const Slice>(Slice::of(profile, {})))
    , colors(std::move(given))
{
}

Exploration::Exploration(Prepared prepared, SharedScale* scale)
    : m_prepared(std::move(prepared))
    , m_scale(scale)
    , m_current(m_prepared.whole)
{
}

QColor Exploration::colorOf(std::optional<FunctionId> function) const
{
    return function ? colors().of(profile().functions[*function].module)
                    : ModuleColors::ofSlot(ModuleColors::slotCount);
}

void Exploration::visit(Visit next)
{
    if (next == m_history[m_position])
        return;
    m_history.resize(m_position + 1);
    m_history.push_back(std::move(next));
    step(1);
}

void Exploration::select(Selection selection)
{
    visit({std::move(selection), chosenFunction(), sides()});
}

void Exploration::followCallTo(FunctionId function)
{
    visit({selection(), function, sides()});
}

void Exploration::noteSides(const Sides<Selection>& sides)
{
    if (!m_history[m_position].sides)
        m_history[m_position].sides = sides;
    visit({selection(), chosenFunction(), sides});
}

void Exploration::selectTime(std::optional<TimeRange> time)
{
    Selection changed = selection();
    changed.time = time;
    select(std::move(changed));
}

void Exploration::selectRegion(StringId name)
{
    if (profile().isCounted())
        return;
    Selection next = selection();
    next.region = name;
    select(std::move(next));
}

void Exploration::addTransform(const Transform& transform)
{
    Selection changed = selection();
    if (std::ranges::count(changed.transforms, transform) == 0)
        changed.transforms.push_back(transform);
    const bool removesChosen =
        (transform.kind == Transform::Kind::Drop || transform.kind == Transform::Kind::Merge)
        && transform.function == chosenFunction();
    visit({std::move(changed), removesChosen ? std::nullopt : chosenFunction(), sides()});
}

bool Exploration::canStep(int steps) const
{
    return m_position + steps < m_history.size();
}

void Exploration::step(int steps)
{
    if (!canStep(steps))
        return;
    const Visit before = m_history[std::exchange(m_position, m_position + steps)];
    if (before.selection != selection())
        followSelection();
    if (before.function != chosenFunction())
        Q_EMIT functionChanged();
    if (before.sides != sides())
        Q_EMIT sidesChanged();
}

void Exploration::followSelection()
{
    Q_EMIT selectionChanged();
    computeSlice();
}

void Exploration::computeSlice()
{
    m_slicing.start(
        [whole = (m_later ? *m_later : m_prepared).whole, earlier = slice(), wanted = selection()] {
            return wanted == Selection()
                ? whole
                : std::make_shared<const Slice>(Slice::of(whole->profile, wanted, earlier.get()));
        },
        [this](SharedSlice result) {
            const bool isOfOtherSelection = result->selection != m_current->selection;
            m_current = std::move(result);
            const bool hasAdvanced = m_later.has_value();
            if (hasAdvanced)
                takeOverLater();
            if (isOfOtherSelection || !hasAdvanced)
                Q_EMIT sliceChanged();
        });
}

void Exploration::advanceTo(Prepared later)
{
    // A function that stood in for a frame without a name has gone once that is named.
    const auto hasGone = [&](FunctionId id) {
        const Function& before = profile().functions[id];
        return !before.named && before.name != later.whole->profile->functions[id].name;
    };
    const Visit shown = m_history[m_position];
    for (Visit& step : m_history) {
        if (step.function && hasGone(*step.function))
            step.function.reset();
        std::erase_if(step.selection.transforms, [&](const Transform& transform) {
            return transform.kind <= Transform::Kind::Merge && hasGone(transform.function);
        });
    }
    m_later = std::move(later);
    if (shown.selection != selection())
        Q_EMIT selectionChanged();
    if (shown.function != chosenFunction())
        Q_EMIT functionChanged();
    computeSlice();
}

void Exploration::takeOverLater()
{
    m_prepared = *std::exchange(m_later, std::nullopt);
    if (m_matches) {
        IdVector<FunctionId, char> matches = *m_matches;
        matches.resize(profile().functions.size());
        m_matches = std::make_shared<const IdVector<FunctionId, char>>(std::move(matches));
    }
    if (!m_typedText.isEmpty())
        search(m_typedText);
    Q_EMIT profileChanged();
}

std::optional<FunctionId> Exploration::function() const
{
    if (const Contrast* contrast = m_current->contrast.get();
        contrast != nullptr && !chosenFunction() && !contrast->mostChanged().empty())
        return contrast->mostChanged().front();
    return chosenFunction() || m_current->functions.empty()
        ? chosenFunction()
        : idAt<FunctionId>(m_current->functions.front().id);
}

void Exploration::chooseFunction(std::optional<FunctionId> function)
{
    if (std::exchange(m_history[m_position].function, function) != function)
        Q_EMIT functionChanged();
}

void Exploration::search(const QString& text)
{
    m_typedText = text;
    using Matches = decltype(m_matches);
    m_searching.start(
        [profile = slice()->profile, needle = text.trimmed().toStdString()]() -> Matches {
            return needle.empty()
                ? nullptr
                : std::make_shared<Matches::element_type>(functionsMatching(*profile, needle));
        },
        [this, text](Matches matches) {
            m_searchText = text.trimmed();
            // The first letters of a word may have led to a function that the whole word does not mean.
            if (const auto chosen = chosenFunction(); chosen && m_matches && matches
                && indexOf(*chosen) < std::min(m_matches->size(), matches->size())
                && (*m_matches)[*chosen] > (*matches)[*chosen])
                chooseFunction({});
            m_matches = std::move(matches);
            Q_EMIT searchChanged();
        });
}

void Exploration::show(View view, std::optional<FunctionId> function, std::optional<LocationId> line)
{
    chooseFunction(function);
    Q_EMIT showRequested(view, line);
}

} // namespace calor

#include "moc_Exploration.cpp"
