#pragma once

#include "model/trace/Profile.h"

namespace calor {

/// What to draw for a stretch of a lane: one span, or several that are too short to tell apart.
struct SpanPiece {
    TimeRange time;
    std::uint32_t level = 0;
    std::size_t count = 0;
    const Span* first = nullptr;
    std::int64_t highest = 0; ///< Of their values.
};

/// A result's spans and arrows by lane and time, so that looking at a range costs by the pixel.
class SpanIndex {
public:
    /// Deeper spans are left out.
    static constexpr std::size_t mostLevels = 256;

    explicit SpanIndex(SharedProfile profile);

    /// A span that lies inside another, or overlaps it, is on a deeper level.
    [[nodiscard]] std::size_t levelCount(LaneId lane) const { return m_lanes[lane].size(); }
    [[nodiscard]] std::int64_t highestValue(LaneId lane) const;

    /// Spans shorter than `finest` are folded together.
    [[nodiscard]] std::vector<SpanPiece> piecesOf(LaneId lane, TimeRange range, Nanoseconds finest) const;

    /// The arrows that leave a lane and cross the range, at most one for each `finest`.
    [[nodiscard]] std::vector<Arrow> arrowsFrom(LaneId lane, TimeRange range, Nanoseconds finest) const;

private:
    struct Level {
        std::vector<const Span*> spans;
        std::vector<std::int64_t> highestInBlock;

        [[nodiscard]] std::int64_t highest(std::size_t first, std::size_t end) const;
    };

    SharedProfile m_profile;
    IdVector<LaneId, std::vector<Level>> m_lanes;
    IdVector<LaneId, std::vector<Arrow>> m_arrows;
    Nanoseconds m_longestArrow = 0;
};

} // namespace calor
