#include "model/query/SampleFilter.h"

#include <numeric>

namespace calor {
namespace {

template <IdType Id>
IdVector<Id, char> maskOf(const std::vector<Id>& chosen, std::size_t count)
{
    IdVector<Id, char> mask(count, static_cast<char>(chosen.empty()));
    for (const Id id : chosen)
        mask[id] = 1;
    return mask;
}

} // namespace

Nanoseconds elapsedIn(const Profile& profile, const Selection& selection)
{
    const TimeRange time = selection.time.value_or(TimeRange{0, profile.duration});
    Nanoseconds elapsed = time.length();
    // Each host has its own record of a pause.
    for (const Gap& gap : profile.gaps) {
        if (gap.kind == GapKind::Paused && profile.cpus[gap.cpu].host == HostId{})
            elapsed -=
                std::max<Nanoseconds>(std::min(gap.end, time.end) - std::max(gap.start, time.start), 0);
    }
    return std::max<Nanoseconds>(elapsed, 1);
}

std::size_t firstSampleAt(const Samples& samples, Nanoseconds time)
{
    return std::ranges::lower_bound(samples.times, time) - samples.times.begin();
}

SampleFilter::SampleFilter(const Profile& profile, const Selection& selection)
    : m_samples(profile.samples[selection.metric])
    , m_clip(reachOf(profile, selection.metric) > 0 ? selection.time : std::nullopt)
    , m_first(selection.time ? firstSampleAt(m_samples, selection.time->start) : 0)
    , m_end(selection.time
                ? std::max(firstSampleAt(m_samples, selection.time->end + reachOf(profile, selection.metric)),
                           m_first)
                : m_samples.size())
    , m_allThreads(selection.threads.empty() && selection.ranks.empty() && selection.hosts.empty())
    , m_allCpus(selection.cpus.empty())
    , m_threads(maskOf(selection.threads, profile.threads.size()))
    , m_cpus(maskOf(selection.cpus, profile.cpus.size()))
{
    for (const RegionPath& path :
         selection.region ? std::span(profile.regionPaths) : std::span<const RegionPath>())
        m_regions.push_back(static_cast<char>(
            !m_regions.empty() && (path.name == selection.region || m_regions[path.parent] != 0)));
    const auto hosts = maskOf(selection.hosts, profile.hosts.size());
    std::vector<std::int32_t> ranks = selection.ranks;
    std::ranges::sort(ranks);
    for (const Thread& thread : profile.threads) {
        const Process& process = profile.processes[thread.process];
        const bool isChosenRank = process.rank && std::ranges::binary_search(ranks, *process.rank);
        if (hosts[process.host] == 0 || !(selection.ranks.empty() || isChosenRank))
            m_threads[thread.id] = 0;
    }
}

Cost SampleFilter::clippedCostOf(std::size_t sample) const
{
    const Cost cost = m_samples.cost(sample);
    const Nanoseconds end = m_samples.times[sample];
    const Nanoseconds length = m_samples.lengths.empty() ? cost : m_samples.lengths[sample];
    const Nanoseconds inside =
        std::max<Nanoseconds>(std::min(end, m_clip->end) - std::max(end - length, m_clip->start), 0);
    return length == cost ? inside : partOf(cost, inside, length);
}

std::span<const std::uint16_t> SampleFilter::pick(std::size_t first, std::size_t count, Picked& room) const
{
    static constexpr Picked all = [] {
        Picked offsets{};
        std::iota(offsets.begin(), offsets.end(), 0);
        return offsets;
    }();
    std::span<const std::uint16_t> picked(all.data(), count);
    const auto keep = [&](auto passes) {
        std::uint16_t* end = room.data();
        for (const std::uint16_t offset : picked) {
            *end = offset;
            end += passes(first + offset);
        }
        picked = {room.data(), end};
    };
    if (!m_allThreads)
        keep([this, threads = m_samples.threads.begin()](std::size_t sample) {
            return m_threads[threads[sample]];
        });
    if (!m_allCpus)
        keep([this, cpus = m_samples.cpus.begin()](std::size_t sample) { return m_cpus[cpus[sample]]; });
    if (!m_regions.empty())
        keep([this](std::size_t sample) { return m_regions[m_samples.regions[sample]]; });
    if (m_clip)
        keep([this](std::size_t sample) { return clippedCostOf(sample) > 0 ? 1 : 0; });
    return picked;
}

} // namespace calor
