#pragma once

#include "model/query/Activity.h"
#include "model/query/SpanIndex.h"

#include <QString>

#include <map>

namespace calor {

struct LaneRow {
    enum class Kind : std::uint8_t { Samples, Chart, Spans, Counter };

    Kind kind = Kind::Samples;
    Place place; ///< Whose row it is.
    LaneId lane{}; ///< For spans and counters.
    std::string name;
    int indent = 0;
    std::optional<bool> isOpen; ///< Nothing where it does not fold.
    int top = 0;
    int height = 0;
};

/// What the timeline needs to know of a result beyond its profile, to be made off the GUI thread.
struct LaneContent {
    /// Of the slice that selects nothing but a metric.
    explicit LaneContent(const SharedSlice& all);

    SharedSlice whole;
    SharedProfile profile;
    SpanIndex spans;
    IdVector<ThreadId, Cost> threadCosts;
    IdVector<ProcessId, Cost> processCosts;
    /// Only those with samples, waits or spans.
    IdVector<ProcessId, std::vector<ThreadId>> threadsOfProcess;
    IdVector<ProcessId, std::vector<LaneId>> lanesOfProcess;
    IdVector<ThreadId, char> callsDevices;
};

/// The rows of the timeline, as folded, sorted and filtered.
class LaneList {
public:
    enum class Order : std::uint8_t { Busiest, Started, Name, Cores };

    struct Arrangement {
        Order order = Order::Busiest;
        QString filter;
    };

    explicit LaneList(int textHeight)
        : m_textHeight(textHeight)
    {
    }

    void setContent(std::shared_ptr<const LaneContent> content);
    void arrange(Arrangement arrangement);
    void setOpen(const Place& place, bool isOpen);
    void setAllOpen(bool isOpen);
    /// A flame chart's row grows to hold the deepest stack seen.
    void fitChart(const Place& thread, std::uint32_t depth);

    [[nodiscard]] const LaneContent* content() const { return m_content.get(); }
    [[nodiscard]] std::span<const LaneRow> rows() const { return m_rows; }
    [[nodiscard]] std::span<const LaneRow> rowsBetween(int top, int bottom) const;
    [[nodiscard]] const LaneRow* rowOf(LaneId lane) const;
    [[nodiscard]] int height() const { return m_rows.empty() ? 0 : m_rows.back().top + m_rows.back().height; }
    [[nodiscard]] int levelHeight() const { return m_textHeight + 2; }
    [[nodiscard]] bool isByCore() const { return m_arrangement.order == Order::Cores; }
    [[nodiscard]] bool isFiltered() const { return !m_arrangement.filter.isEmpty(); }

private:
    void rebuild();
    void addCores(HostId host, int indent);
    void addProcesses(HostId host, int indent);
    void addInside(const Process& process, int indent, bool isFiltered);
    void addTracedLanes(ProcessId process, int indent);
    void addLane(const Lane& lane, int indent);
    /// Gives whether it is open.
    bool addSamples(Place place, std::string name, int indent, std::optional<bool> opensByDefault);
    void add(LaneRow row);
    [[nodiscard]] bool matches(const std::string& name) const;

    int m_textHeight;
    std::shared_ptr<const LaneContent> m_content;
    Arrangement m_arrangement;
    std::map<Place, bool> m_open;
    std::optional<bool> m_allOpen;
    std::map<Place, std::uint32_t> m_chartDepths;
    std::vector<LaneRow> m_rows;
    std::map<LaneId, std::size_t> m_rowOfLane;
};

} // namespace calor
