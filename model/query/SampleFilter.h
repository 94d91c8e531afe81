#pragma once

#include "model/base/Parallel.h"
#include "model/query/Selection.h"
#include "model/trace/Profile.h"

#include <array>
#include <cmath>
#include <mutex>

namespace calor {

[[nodiscard]] inline Cost partOf(Cost cost, Nanoseconds part, Nanoseconds whole)
{
    return part == whole
        ? cost
        : std::llround(static_cast<double>(cost) * static_cast<double>(part) / static_cast<double>(whole));
}

/// The samples that a selection's metric, time and places let through. Transforms act later, on stacks.
class SampleFilter {
public:
    SampleFilter(const Profile& profile, const Selection& selection);

    [[nodiscard]] const Samples& samples() const { return m_samples; }
    [[nodiscard]] bool allows(ThreadId thread) const { return m_threads[thread] != 0; }
    [[nodiscard]] bool allows(CpuId cpu) const { return m_cpus[cpu] != 0; }
    [[nodiscard]] bool allowsPlaceOf(std::size_t sample) const
    {
        // A column that restricts nothing is not read at all.
        return ((m_allThreads ? 1 : m_threads[m_samples.threads[sample]])
                & (m_allCpus ? 1 : m_cpus[m_samples.cpus[sample]])
                & (m_regions.empty() ? 1 : m_regions[m_samples.regions[sample]]))
            != 0;
    }

    /// Of a wait or a reading, only the part that lies in the time range.
    [[nodiscard]] Cost costOf(std::size_t sample) const
    {
        return m_clip ? clippedCostOf(sample) : m_samples.cost(sample);
    }

    /// What each sample costs, where all cost the same.
    [[nodiscard]] std::optional<Cost> commonCost() const
    {
        return m_samples.costs.size() == 1 && !m_clip ? std::optional(m_samples.costs.front()) : std::nullopt;
    }

    /// How many samples are in the time range.
    [[nodiscard]] std::size_t size() const { return m_end - m_first; }

    /// Calls `visit(index of a sample)` for a part of those, in the order of time.
    template <class Visit>
    [[gnu::always_inline, gnu::flatten]] void forEach(std::size_t first, std::size_t end, Visit visit) const
    {
        Picked picked;
        for (first += m_first, end += m_first; first < end; first += picked.size()) {
            for (const std::uint16_t offset : pick(first, std::min(end - first, picked.size()), picked))
                visit(first + offset);
        }
    }

    template <class Visit>
    [[gnu::always_inline]] void forEach(Visit visit) const
    {
        forEach(0, size(), visit);
    }

    /// Calls `visit(index of a sample, entry of its stack)`. Looking many up first lets their misses in the
    /// cache overlap, which they may not behind a store whose address is still unknown.
    template <class Entry, class Visit>
    void forEachWith(const IdVector<StackId, Entry>& ofStack, Visit visit) const
    {
        Picked picked;
        std::vector<Entry> entries(picked.size());
        for (std::size_t first = m_first; first < m_end; first += picked.size()) {
            const auto offsets = pick(first, std::min(m_end - first, picked.size()), picked);
            std::ranges::transform(offsets, entries.begin(),
                                   [table = ofStack.data(), stacks = m_samples.stacks.begin() + first](
                                       std::uint16_t offset) { return table[indexOf(stacks[offset])]; });
            for (std::size_t position = 0; position < offsets.size(); ++position)
                visit(first + offsets[position], entries[position]);
        }
    }

    /// Sums by group, on several threads. `groupOf(index of a sample)` may give `groupCount` for none.
    template <class GroupOf>
    [[nodiscard]] std::vector<Cost> sumBy(std::size_t groupCount, GroupOf groupOf) const
    {
        std::vector<Cost> sums;
        // Counts take half the room in the cache, and need no reading of costs.
        if (const auto cost = commonCost(); cost && size() <= UINT32_MAX)
            addUp<std::uint32_t>(sums, groupCount, *cost, groupOf, [](std::size_t) { return 1U; });
        else
            addUp<Cost>(sums, groupCount, 1, groupOf, [this](std::size_t sample) { return costOf(sample); });
        return sums;
    }

    /// Calls `visit(index of a sample, cost)` for all of a part, with no cost where the place is not
    /// selected.
    template <class Visit>
    void forEachWeighted(std::size_t first, std::size_t end, Visit visit) const
    {
        for (std::size_t sample = m_first + first; sample < m_first + end; ++sample)
            visit(sample, costOf(sample) * static_cast<Cost>(allowsPlaceOf(sample)));
    }

    /// For a visit that adds to a sum by stack. Each is a miss in the cache, and the processor may not
    /// overlap them. Unless this is inlined at once, GCC drops it for having no effect.
    [[gnu::always_inline]] void prefetchSum(const Cost* sums, std::size_t sample) const
    {
        constexpr std::size_t lookAhead = 64;
        __builtin_prefetch(sums + indexOf(m_samples.stacks[std::min(sample + lookAhead, m_end - 1)]), 1);
    }

private:
    using Picked = std::array<std::uint16_t, 2048>;

    [[nodiscard, gnu::pure]] Cost clippedCostOf(std::size_t sample) const;
    /// Which of the samples from `first` on pass. Testing them apart from their use leaves the processor no
    /// branch to guess.
    [[nodiscard]] std::span<const std::uint16_t> pick(std::size_t first, std::size_t count,
                                                      Picked& room) const;

    template <class Sum, class GroupOf, class AmountOf>
    void addUp(std::vector<Cost>& sums, std::size_t groupCount, Cost unit, GroupOf groupOf,
               AmountOf amountOf) const
    {
        std::mutex mutex;
        // Each further thread has to clear and add up sums of its own.
        inParallel(size(), size() / (1 + groupCount / 250'000), [&](std::size_t first, std::size_t end) {
            std::vector<Sum> part(groupCount + 1);
            forEach(first, end, [own = part.data(), groupOf, amountOf](std::size_t sample) {
                own[groupOf(sample)] += amountOf(sample);
            });
            const std::scoped_lock lock(mutex);
            sums.resize(groupCount);
            for (std::size_t group = 0; group < groupCount; ++group)
                sums[group] += unit * part[group];
        });
    }

    const Samples& m_samples;
    std::optional<TimeRange> m_clip;
    std::size_t m_first;
    std::size_t m_end;
    bool m_allThreads;
    bool m_allCpus;
    IdVector<ThreadId, char> m_threads;
    IdVector<CpuId, char> m_cpus;
    std::vector<char> m_regions; ///< By RegionPath. Empty restricts nothing.
};

/// How long after a moment a sample that covers it can be: 0, except for stretches and readings.
[[nodiscard]] inline Nanoseconds reachOf(const Profile& profile, MetricId metric)
{
    return profile.metrics[metric].isCounted ? profile.longestReading : profile.longestStretches[metric];
}

/// The length of the selected time, without pauses.
[[nodiscard]] Nanoseconds elapsedIn(const Profile& profile, const Selection& selection);

/// The index of the first sample at or after a time.
[[nodiscard]] std::size_t firstSampleAt(const Samples& samples, Nanoseconds time);

} // namespace calor
