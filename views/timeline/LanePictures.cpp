#include "views/timeline/LanePictures.h"

#include "model/query/Waits.h"
#include "views/common/Theme.h"

#include <bit>
#include <cmath>
#include <mutex>
#include <numeric>

namespace calor {
namespace {

constexpr std::uint32_t deepestChart = 128;

Nanoseconds binWidthFor(TimeRange visible, int pixels)
{
    return static_cast<Nanoseconds>(
        std::bit_ceil(static_cast<std::uint64_t>(visible.length() / std::max(pixels, 1) + 1)));
}

Bins binsAround(TimeRange visible, int pixels, Nanoseconds duration)
{
    const Nanoseconds width = binWidthFor(visible, pixels);
    const Nanoseconds first = std::max<Nanoseconds>(visible.start - visible.length() / 2, 0) / width;
    const Nanoseconds last = std::min(visible.end + visible.length() / 2, duration) / width;
    return {first * width, width, static_cast<std::size_t>(last - first + 1)};
}

/// Layers with their colours, from the bottom of a lane up: the chosen function first, what is left out last.
std::vector<std::pair<std::size_t, QRgb>> stackingOf(const Layers& layers, const QColor& background)
{
    constexpr std::uint8_t slotCount = ModuleColors::slotCount;
    const bool hasLit = layers.count > slotCount + 1U;
    std::vector<std::pair<std::size_t, QRgb>> stacking;
    for (std::uint8_t slot = 1; hasLit && slot <= slotCount; ++slot)
        stacking.emplace_back(slotCount + slot, ModuleColors::ofSlot(slot).rgb());
    for (std::uint8_t slot = 1; slot <= slotCount; ++slot)
        stacking.emplace_back(slot, blend(background, ModuleColors::ofSlot(slot), hasLit ? 0.25 : 1).rgb());
    stacking.emplace_back(0, blend(background, Qt::gray, 0.22).rgb());
    return stacking;
}

/// What fills a lane to its top: a whole number of busy CPUs for time, and the highest bin for other metrics.
float scaleOf(const Activity& activity, std::size_t position, const Place& place, const Slice& slice,
              const SharedScale::Extent& common)
{
    const auto oneCpu = static_cast<float>(activity.bins.width);
    const bool isTime = slice.unit() == "ns";
    if ((isTime && place.kind == Place::Kind::Thread)
        || (slice.isCpuTime() && place.kind == Place::Kind::Cpu))
        return oneCpu;
    if (slice.isCpuTime() && common.cpus > 0)
        return std::max(place.kind == Place::Kind::Process ? common.cpusOfAProcess : common.cpus, 1.0F)
            * oneCpu;
    float highest = 1;
    for (std::size_t bin = 0; bin < activity.bins.count; ++bin) {
        const auto costs = activity.at(position, bin);
        highest = std::max(highest, std::reduce(costs.begin(), costs.end()));
    }
    // A thread that moves between CPUs can have two samples within one period.
    return isTime ? std::max(std::round(highest / oneCpu - 0.25F), 1.0F) * oneCpu : highest;
}

QImage imageOf(const Activity& activity, std::size_t position, float scale, int height,
               std::span<const std::pair<std::size_t, QRgb>> stacking)
{
    QImage image(static_cast<int>(activity.bins.count), height, QImage::Format_ARGB32_Premultiplied);
    image.fill(0);
    auto* pixels = reinterpret_cast<QRgb*>(image.bits());
    for (std::size_t bin = 0; bin < activity.bins.count; ++bin) {
        const auto costs = activity.at(position, bin);
        float sum = 0;
        int filled = 0;
        for (const auto& [layer, color] : stacking) {
            if (costs[layer] <= 0)
                continue;
            sum += costs[layer];
            for (const int top =
                     std::max(qRound(std::min(sum / scale, 1.0F) * static_cast<float>(height)), 1);
                 filled < top; ++filled)
                pixels[(height - 1 - filled) * activity.bins.count + bin] = color;
        }
    }
    return image;
}

std::map<Place, QImage> statesOf(const Profile& profile, const LanePictures::Request& request,
                                 const Bins& bins, const Layers& layers)
{
    std::vector<Place> threads;
    std::ranges::copy_if(request.places, std::back_inserter(threads),
                         [](const Place& place) { return place.kind == Place::Kind::Thread; });
    std::map<Place, QImage> images;
    if (threads.empty())
        return images;
    const Activity waits = activityOf(profile, {.metric = *profile.waitMetric}, threads, bins, layers);
    const QColor blocked = blockedColor();
    const QColor preempted = ModuleColors::ofSlot(ModuleColors::preemptedSlot);
    for (std::size_t position = 0; position < threads.size(); ++position) {
        QImage& image = images[threads[position]] =
            QImage(static_cast<int>(bins.count), 1, QImage::Format_ARGB32);
        for (std::size_t bin = 0; bin < bins.count; ++bin) {
            const auto costs = waits.at(position, bin);
            const float all = costs[blockedLayer] + costs[preemptedLayer];
            QColor color = blend(blocked, preempted, all > 0 ? costs[preemptedLayer] / all : 0);
            color.setAlphaF(std::min(all / static_cast<float>(bins.width), 1.0F));
            image.setPixel(static_cast<int>(bin), 0, color.rgba());
        }
    }
    return images;
}

} // namespace

/// Worked out by whichever task needs them first.
class LanePictures::SharedLayers {
public:
    SharedLayers(const Exploration& exploration, std::optional<FunctionId> lit)
        : slice(exploration.slice())
        , m_slots(exploration.colors().slotOfModule())
        , m_lit(lit)
    {
    }

    const Layers& get()
    {
        std::call_once(m_once,
                       [this] { m_layers = layersOf(*slice, m_slots, ModuleColors::slotCount, m_lit); });
        return m_layers;
    }

    const Layers& ofWaits()
    {
        std::call_once(m_waitsOnce, [this] { m_waitLayers = waitLayersOf(*slice->profile); });
        return m_waitLayers;
    }

    const SharedSlice slice;

private:
    IdVector<ModuleId, std::uint8_t> m_slots;
    std::optional<FunctionId> m_lit;
    std::once_flag m_once;
    Layers m_layers;
    std::once_flag m_waitsOnce;
    Layers m_waitLayers;
};

LanePictures::LanePictures(const Exploration& exploration)
    : m_exploration(exploration)
{
}

bool LanePictures::covers(const Request& request) const
{
    const auto holdsAll = [](const std::vector<Place>& all, const std::vector<Place>& some) {
        return std::ranges::all_of(some,
                                   [&](const Place& place) { return std::ranges::count(all, place) > 0; });
    };
    return m_askedBins.width == binWidthFor(request.visible, request.width)
        && m_askedBins.start <= request.visible.start && m_askedBins.range().end >= request.visible.end
        && holdsAll(m_asked.places, request.places) && holdsAll(m_asked.charts, request.charts);
}

void LanePictures::request(const Request& inSight, Request nearby)
{
    Colouring colouring{m_exploration.slice()->selection, m_exploration.chosenFunction(), inSight.background,
                        m_exploration.slice()->profile};
    colouring.selection.time.reset();
    const bool isRecoloured = !m_layers || colouring != m_colouring;
    if (!m_layers || colouring.lit != m_colouring.lit || m_layers->slice->tree != m_exploration.slice()->tree)
        m_layers = std::make_shared<SharedLayers>(m_exploration, colouring.lit);
    m_colouring = std::move(colouring);

    const TimeRange all{0, m_exploration.extent()};
    const Bins allBins = binsAround(all, inSight.width, all.end);
    bool needsOverview = isRecoloured || allBins != m_askedOverview;
    m_askedOverview = allBins;
    if (isRecoloured || !covers(inSight)) {
        m_asked = std::move(nearby);
        m_askedBins = binsAround(inSight.visible, inSight.width, all.end);
        // Zoomed out, one pass over the samples serves both.
        if (m_askedBins == allBins) {
            m_asked.places.emplace_back();
            m_overviewTask.cancel();
        }
        needsOverview = m_askedBins != allBins && (needsOverview || m_overviewIsOwed);
        m_overviewIsOwed = m_askedBins == allBins;
        start(m_lanesTask, m_asked, m_askedBins);
    }
    if (needsOverview)
        start(m_overviewTask,
              {.height = inSight.height, .places = {Place()}, .background = inSight.background}, allBins);
}

void LanePictures::start(LatestTask& task, const Request& request, const Bins& bins)
{
    task.start(
        [shared = m_exploration.slice(), layers = m_layers, request, bins,
         common = m_exploration.sharedScale() != nullptr ? m_exploration.sharedScale()->extent
                                                         : SharedScale::Extent()] {
            const Slice& slice = *shared;
            const Activity activity =
                activityOf(*slice.profile, slice.selection, request.places, bins, layers->get());
            const auto stacking = stackingOf(layers->get(), request.background);
            Drawn drawn{bins, shared};
            for (std::size_t position = 0; position < request.places.size(); ++position) {
                const Place& place = request.places[position];
                drawn.images[place] =
                    imageOf(activity, position, scaleOf(activity, position, place, slice, common),
                            request.height, stacking);
            }
            if (slice.profile->waitMetric)
                drawn.states = statesOf(*slice.profile, request, bins, layers->ofWaits());
            for (const Place& thread : request.charts)
                drawn.charts[thread] = flameChart(slice, idAt<ThreadId>(thread.id), bins.range(),
                                                  bins.width * request.sharpness, deepestChart);
            return drawn;
        },
        [this, areLanes = &task == &m_lanesTask](Drawn drawn) {
            if (drawn.images.contains(Place())) {
                m_overview = {.bins = drawn.bins, .images = {*drawn.images.find(Place())}};
                m_overviewIsOwed = false;
            }
            if (areLanes)
                m_lanes = std::move(drawn);
            Q_EMIT changed();
        });
}

} // namespace calor

#include "moc_LanePictures.cpp"
