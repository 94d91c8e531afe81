#pragma once

#include "model/query/SampleFilter.h"

namespace calor {

// Exact totals of MPI calls and parallel regions. Of a selection, they follow the time and the threads: only
// samples know CPUs, regions and stacks.

/// What of a row lies in a time range. A sum counts in proportion, and a call that is cut keeps its count and
/// bytes.
struct RowShare {
    [[nodiscard]] Nanoseconds ofTime(Nanoseconds time) const { return partOf(time, inside, length); }
    [[nodiscard]] std::int64_t ofCount(std::int64_t count) const { return isSum ? ofTime(count) : count; }

    Nanoseconds inside = 0;
    Nanoseconds length = 0;
    bool isSum = false;
};

/// Calls `visit(row, its share)`.
template <class Row, class Visit>
void forEachSelected(const Profile& profile, const Selection& selection, const std::vector<Row>& rows,
                     Visit visit)
{
    const SampleFilter filter(profile, selection);
    const TimeRange time = selection.time.value_or(TimeRange{-never / 2, never / 2});
    for (const Row& row : rows) {
        const Nanoseconds inside =
            std::min(row.start + row.length, time.end) - std::max(row.start, time.start);
        if (inside < 0 || (inside == 0 && row.length > 0) || !filter.allows(row.thread))
            continue;
        if constexpr (requires { row.isSum; })
            visit(row, RowShare{inside, row.length, row.isSum});
        else
            visit(row, RowShare{inside, row.length});
    }
}

/// Those that reach into the time, on the lanes of the selected threads and of their processes.
[[nodiscard]] std::vector<const Span*> selectedSpansOf(const Profile& profile, const Selection& selection);

/// Of a wait, as far as it is selected.
[[nodiscard]] TimeRange selectedPartOf(const MpiWait& wait, const Selection& selection);

/// A few lines about one call.
[[nodiscard]] std::string describe(const Profile& profile, const MpiCall& call);

struct CallTotal {
    void add(const MpiCall& call, const RowShare& share);

    std::int64_t count = 0;
    Nanoseconds time = 0;
    std::int64_t bytes = 0;
    Nanoseconds waiting = 0; ///< The part of the time in which another rank is known to have been late.
};

[[nodiscard]] IdVector<RoutineId, CallTotal> callTotalsOf(const Profile& profile, const Selection& selection);

struct TeamTotal {
    [[nodiscard]] double threads() const;
    /// What all threads spent on waking up and at barriers. Nothing where that includes tasks.
    [[nodiscard]] std::optional<Nanoseconds> waiting() const;
    /// The mean thread's work over the busiest one's.
    [[nodiscard]] std::optional<double> balance() const;

    FrameId frame{};
    std::int64_t count = 0;
    Nanoseconds elapsed = 0;
    std::int64_t parts = 0;
    Nanoseconds elapsedOfAll = 0;
    Nanoseconds work = 0;
    Nanoseconds workIfAllWereBusiest = 0; ///< Within each process.
    bool hidesTasks = false;
};

/// For each parallel region, the longest first.
[[nodiscard]] std::vector<TeamTotal> teamTotalsOf(const Profile& profile, const Selection& selection);

} // namespace calor
