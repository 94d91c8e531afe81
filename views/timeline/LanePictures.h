#pragma once

#include "model/query/Flame.h"
#include "views/common/Exploration.h"
#include "views/timeline/LaneList.h"

#include <QImage>

namespace calor {

[[nodiscard]] inline QColor blockedColor()
{
    return {0x8d9bb3};
}

/// Makes the pictures of the lanes in sight, off the GUI thread.
///
/// Painting only stretches the latest ones to the visible range, so a frame never waits for samples. They
/// reach beyond the view, and their bins are aligned to a power of two, so a short pan needs no new ones.
class LanePictures final : public QObject {
    Q_OBJECT

public:
    struct Request {
        TimeRange visible;
        int width = 0; ///< In device pixels, like the height.
        int height = 0;
        int sharpness = 1; ///< Device pixels to a logical one. Stacks go by those, as their labels do.
        std::vector<Place> places;
        std::vector<Place> charts;
        QColor background;
    };

    struct Drawn {
        Bins bins;
        SharedSlice slice;
        std::map<Place, QImage> images;
        /// For each thread, a strip that shows how much of each bin it was blocked, and preempted.
        std::map<Place, QImage> states;
        std::map<Place, FlameChart> charts;
    };

    explicit LanePictures(const Exploration& exploration);

    /// `nearby` is what to draw if `inSight` is not covered: the same, with the lanes that scrolling meets
    /// next.
    void request(const Request& inSight, Request nearby);

    [[nodiscard]] const Drawn& lanes() const { return m_lanes; }
    [[nodiscard]] const Drawn& overview() const { return m_overview; }

Q_SIGNALS:
    void changed();

private:
    /// All but the time range of the selection, and what else decides the colour of a sample.
    struct Colouring {
        Selection selection;
        std::optional<FunctionId> lit;
        QColor background;
        SharedProfile profile;

        bool operator==(const Colouring&) const = default;
    };
    class SharedLayers;

    [[nodiscard]] bool covers(const Request& request) const;
    void start(LatestTask& task, const Request& request, const Bins& bins);

    const Exploration& m_exploration;
    Colouring m_colouring;
    std::shared_ptr<SharedLayers> m_layers;
    Request m_asked;
    Bins m_askedBins;
    Bins m_askedOverview;
    /// It was asked for along with lanes, in a request that a later one may replace.
    bool m_overviewIsOwed = false;
    Drawn m_lanes;
    Drawn m_overview;
    LatestTask m_lanesTask{LatestTask::Stale::Deliver};
    LatestTask m_overviewTask;
};

} // namespace calor
