#include "model/query/SpanIndex.h"

namespace calor {
namespace {

constexpr std::size_t spansInBlock = 256;

Nanoseconds endOf(const Span* span)
{
    return span->start + span->duration;
}

} // namespace

SpanIndex::SpanIndex(SharedProfile profile)
    : m_profile(std::move(profile))
    , m_lanes(m_profile->lanes.size())
    , m_arrows(m_lanes.size())
{
    IdVector<LaneId, std::vector<const Span*>> byLane(m_lanes.size());
    for (const Span& span : m_profile->spans)
        byLane[span.lane].push_back(&span);
    for (std::size_t lane = 0; lane < byLane.size(); ++lane) {
        const auto outerFirst = [](const Span* span) { return std::pair(span->start, -span->duration); };
        if (!std::ranges::is_sorted(byLane[lane], {}, outerFirst))
            std::ranges::sort(byLane[lane], {}, outerFirst);
        std::vector<Level>& levels = m_lanes[lane];
        for (const Span* span : byLane[lane]) {
            auto level = std::ranges::find_if(
                levels, [&](const Level& candidate) { return endOf(candidate.spans.back()) <= span->start; });
            if (level == levels.end() && levels.size() == mostLevels)
                continue;
            if (level == levels.end())
                level = levels.emplace(level);
            if (level->spans.size() % spansInBlock == 0)
                level->highestInBlock.push_back(span->value);
            level->highestInBlock.back() = std::max(level->highestInBlock.back(), span->value);
            level->spans.push_back(span);
        }
    }
    for (const Arrow& arrow : m_profile->arrows) {
        m_arrows[arrow.fromLane].push_back(arrow);
        m_longestArrow = std::max(m_longestArrow, arrow.toTime - arrow.fromTime);
    }
    for (std::vector<Arrow>& arrows : m_arrows)
        std::ranges::sort(arrows, {}, &Arrow::fromTime);
}

std::int64_t SpanIndex::Level::highest(std::size_t first, std::size_t end) const
{
    std::int64_t value = 0;
    while (first < end) {
        const bool isWholeBlock =
            first % spansInBlock == 0 && std::min(first + spansInBlock, spans.size()) <= end;
        value = std::max(value, isWholeBlock ? highestInBlock[first / spansInBlock] : spans[first]->value);
        first += isWholeBlock ? spansInBlock : 1;
    }
    return value;
}

std::int64_t SpanIndex::highestValue(LaneId lane) const
{
    return m_lanes[lane].empty() ? 0 : m_lanes[lane].front().highest(0, m_lanes[lane].front().spans.size());
}

std::vector<SpanPiece> SpanIndex::piecesOf(LaneId lane, TimeRange range, Nanoseconds finest) const
{
    const bool isCounter = !m_profile->lanes[lane].unit.empty();
    std::vector<SpanPiece> pieces;
    for (std::uint32_t depth = 0; depth < m_lanes[lane].size(); ++depth) {
        const Level& level = m_lanes[lane][depth];
        const auto begin = level.spans.begin();
        for (auto first = std::ranges::lower_bound(level.spans, range.start, {}, endOf);
             first != level.spans.end() && (*first)->start < range.end;) {
            const auto end = std::max(
                first + 1,
                std::ranges::upper_bound(first, level.spans.end(), (*first)->start + finest, {}, endOf));
            pieces.push_back({{(*first)->start, endOf(end[-1])},
                              depth,
                              static_cast<std::size_t>(end - first),
                              *first,
                              isCounter ? level.highest(first - begin, end - begin) : 0});
            first = end;
        }
    }
    return pieces;
}

std::vector<Arrow> SpanIndex::arrowsFrom(LaneId lane, TimeRange range, Nanoseconds finest) const
{
    // Arrows from further back than one view would fill it with lines that start nowhere.
    const Nanoseconds earliest = range.start - std::min(m_longestArrow, range.length());
    const std::vector<Arrow>& all = m_arrows[lane];
    std::vector<Arrow> arrows;
    for (auto arrow = std::ranges::lower_bound(all, earliest, {}, &Arrow::fromTime);
         arrow != all.end() && arrow->fromTime < range.end;
         arrow = std::ranges::upper_bound(arrow, all.end(), arrow->fromTime + finest, {}, &Arrow::fromTime)) {
        if (arrow->toTime >= range.start)
            arrows.push_back(*arrow);
    }
    return arrows;
}

} // namespace calor
