#pragma once

#include "model/base/Parallel.h"
#include "model/query/Activity.h"
#include "model/query/SampleFilter.h"

namespace calor {

/// Calls `add(sample, bin, cost)` for the samples in the bins, on several threads that never share a bin.
///
/// A wait or a reading is spread over its length. So is a timer's sample over the period before it, unless
/// that is too small a part of a bin to see.
template <class Add>
void forEachBinned(const Profile& profile, MetricId metric, const Bins& bins, Add add)
{
    const Samples& samples = profile.samples[metric];
    const Nanoseconds period = periodOf(profile, metric);
    const Nanoseconds longest = std::max(period, reachOf(profile, metric));
    constexpr Nanoseconds manyPeriods = 16;
    const auto sampleAt = [&](Nanoseconds time) { return firstSampleAt(samples, time); };
    const auto count = [&](std::size_t firstBin, std::size_t endBin) __attribute__((flatten)) {
        // With a copy of its own, the compiler keeps what `add` has captured in registers.
        const Add own = add;
        std::size_t sample = sampleAt(bins.startOf(firstBin));
        for (std::size_t bin = firstBin; bin < endBin; ++bin) {
            for (const std::size_t end = sampleAt(bins.startOf(bin + 1)); sample < end; ++sample)
                own(sample, bin, static_cast<float>(samples.cost(sample)));
        }
    };
    const auto spread = [&](std::size_t firstBin, std::size_t endBin) {
        const std::size_t end = sampleAt(bins.startOf(endBin) + longest);
        for (std::size_t sample = sampleAt(bins.startOf(firstBin)); sample < end; ++sample) {
            const Nanoseconds time = samples.times[sample];
            const Nanoseconds length =
                samples.lengths.empty() ? samples.cost(sample) : samples.lengths[sample];
            const float rate = samples.lengths.empty()
                ? 1
                : static_cast<float>(samples.cost(sample)) / static_cast<float>(length);
            const Nanoseconds start = std::max(time - length, bins.startOf(firstBin));
            for (auto bin = static_cast<std::size_t>((start - bins.start) / bins.width);
                 bin < endBin && bins.startOf(bin) < time; ++bin)
                add(sample, bin,
                    rate
                        * static_cast<float>(std::min(time, bins.startOf(bin + 1))
                                             - std::max(start, bins.startOf(bin))));
        }
    };
    const std::size_t effort = sampleAt(bins.range().end) - sampleAt(bins.start);
    if (reachOf(profile, metric) > 0 || bins.width < manyPeriods * period)
        inParallel(bins.count, effort, spread);
    else
        inParallel(bins.count, effort, count);
}

} // namespace calor
