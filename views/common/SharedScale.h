#pragma once

#include "model/base/Time.h"

#include <QObject>

namespace calor {

/// Keeps the timelines and heatmaps of two results on one scale, and zooming together.
class SharedScale final : public QObject {
    Q_OBJECT

public:
    struct Extent {
        Nanoseconds duration = 0;
        /// The most CPUs that were busy at once, in all and in one process.
        float cpus = 0;
        float cpusOfAProcess = 0;
    };

    explicit SharedScale(const Extent& common)
        : extent(common)
        , m_visible{0, common.duration}
    {
    }

    [[nodiscard]] TimeRange visible() const { return m_visible; }

    void show(TimeRange range)
    {
        if (std::exchange(m_visible, range) != range)
            Q_EMIT changed();
    }

    /// The widest that the names beside a heatmap have needed.
    [[nodiscard]] int heatmapMargin() const { return m_heatmapMargin; }

    void widenHeatmapMargin(int pixels)
    {
        if (pixels <= m_heatmapMargin)
            return;
        m_heatmapMargin = pixels;
        Q_EMIT heatmapMarginChanged();
    }

    const Extent extent;

Q_SIGNALS:
    void changed();
    void heatmapMarginChanged();

private:
    TimeRange m_visible;
    int m_heatmapMargin = 0;
};

} // namespace calor
