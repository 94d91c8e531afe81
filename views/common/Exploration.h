#pragma once

#include "model/query/Breakdown.h"
#include "model/query/Overview.h"
#include "views/common/LatestTask.h"
#include "views/common/ModuleColors.h"
#include "views/common/SharedScale.h"

namespace calor {

/// The views of a result, in the order of their tabs. The timeline is always in sight.
enum class View : std::uint8_t {
    Summary,
    Functions,
    Tree,
    Flame,
    Graph,
    Source,
    Cores,
    Counters,
    Ranks,
    Devices,
    Query,
    Timeline
};

inline constexpr std::array viewNames{"summary", "functions", "tree",  "flame",   "graph", "source",
                                      "cores",   "counters",  "ranks", "devices", "query", "timeline"};
inline constexpr std::array viewTitles{"Summary",    "Functions", "Call tree", "Flame",
                                       "Call graph", "Source",    "Cores",     "Counters",
                                       "Ranks",      "Devices",   "Query",     "Timeline"};

/// One open result and what the user has selected in it. Every view follows it and feeds it.
class Exploration final : public QObject {
    Q_OBJECT

public:
    /// All that is needed to show a result, to be made off the GUI thread.
    struct Prepared {
        explicit Prepared(const SharedProfile& profile, const ModuleColors* earlier = nullptr);
        /// For a comparison. It leaves the overview empty.
        Prepared(const SharedProfile& profile, ModuleColors given);

        SharedSlice whole;
        Overview overview;
        ModuleColors colors;
        bool isGrowing = false;
    };

    /// A side of a comparison shares its scale with the other.
    explicit Exploration(Prepared prepared, SharedScale* scale = nullptr);

    /// Goes over to a later state of a result that is being recorded, with the same selection. Every id of
    /// the present profile must be in its range, because views go on showing what they have until they
    /// follow.
    void advanceTo(Prepared later);

    [[nodiscard]] const Profile& profile() const { return *m_current->profile; }
    [[nodiscard]] const Overview& overview() const { return m_prepared.overview; }
    [[nodiscard]] const ModuleColors& colors() const { return m_prepared.colors; }
    /// While it is, views leave out what decodes all of its code, which the program would feel.
    [[nodiscard]] bool isGrowing() const { return m_prepared.isGrowing; }
    /// Whether to show unasked what classes of instructions ran.
    [[nodiscard]] bool showsInstructions() const
    {
        return !isGrowing() && !profile().isCounted() && (!profile().isImported() || !profile().code.empty())
            && !profile().isStretches(m_current->selection.metric);
    }
    [[nodiscard]] SharedScale* sharedScale() const { return m_scale; }
    /// How much time its timeline spans.
    [[nodiscard]] Nanoseconds extent() const
    {
        return m_scale != nullptr ? m_scale->extent.duration : profile().duration;
    }
    /// Grey for the marker of cut stacks.
    [[nodiscard]] QColor colorOf(std::optional<FunctionId> function) const;

    /// The selection changes at once, and the slice follows when it has been computed.
    [[nodiscard]] const Selection& selection() const { return m_history[m_position].selection; }
    [[nodiscard]] const SharedSlice& slice() const { return m_current; }
    [[nodiscard]] const SharedSlice& wholeSlice() const { return m_prepared.whole; }

    void select(Selection selection);
    void selectTime(std::optional<TimeRange> time);
    void selectRegion(StringId name);
    void addTransform(const Transform& transform);
    [[nodiscard]] bool canStep(int steps) const;
    /// Back or forward through the selections so far.
    void step(int steps);
    /// A comparison has one history, the joint exploration's, which thus holds its sides' selections too.
    void noteSides(const Sides<Selection>& sides);
    [[nodiscard]] const std::optional<Sides<Selection>>& sides() const { return m_history[m_position].sides; }

    /// The one that the user chose, if any.
    [[nodiscard]] std::optional<FunctionId> chosenFunction() const { return m_history[m_position].function; }
    /// That one, or else the costliest; in a comparison, the one that changed most.
    [[nodiscard]] std::optional<FunctionId> function() const;
    void chooseFunction(std::optional<FunctionId> function);
    /// The same, as a step that "back" undoes.
    void followCallTo(FunctionId function);

    /// Null while nothing is searched for.
    [[nodiscard]] const std::shared_ptr<const IdVector<FunctionId, char>>& matches() const
    {
        return m_matches;
    }
    [[nodiscard]] const QString& searchText() const { return m_searchText; }
    void search(const QString& text);

    /// Chooses a function and brings a view to the front, at that function.
    void show(View view, std::optional<FunctionId> function, std::optional<LocationId> line = {});

Q_SIGNALS:
    void selectionChanged();
    void sliceChanged();
    /// The slice has changed too.
    void profileChanged();
    void functionChanged();
    void searchChanged();
    void sidesChanged();
    void showRequested(calor::View view, std::optional<calor::LocationId> line);
    /// The timeline unfolds its processes.
    void threadsRequested();

private:
    struct Visit {
        Selection selection;
        std::optional<FunctionId> function;
        std::optional<Sides<Selection>> sides;

        bool operator==(const Visit&) const = default;
    };

    void visit(Visit next);
    void followSelection();
    void computeSlice();
    void takeOverLater();

    Prepared m_prepared;
    std::optional<Prepared> m_later; ///< Until its slice is ready.
    SharedScale* m_scale;
    SharedSlice m_current;
    std::vector<Visit> m_history{Visit()};
    std::size_t m_position = 0;
    QString m_searchText;
    QString m_typedText; ///< It becomes the search text when its matches are ready.
    std::shared_ptr<const IdVector<FunctionId, char>> m_matches;
    LatestTask m_slicing;
    LatestTask m_searching;
};

} // namespace calor
