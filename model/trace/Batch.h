#pragma once

#include "model/base/Bytes.h"
#include "model/trace/Calls.h"
#include "model/trace/PackedColumn.h"
#include "model/trace/Rows.h"

namespace calor {

template <class Row>
using Table = IdVector<decltype(Row::id), Row>;

struct Tables {
    Table<Run> runs;
    Table<Host> hosts;
    Table<Cpu> cpus;
    Table<Process> processes;
    Table<Thread> threads;
    Table<Device> devices;
    Table<Lane> lanes;
    Table<String> strings;
    Table<Module> modules;
    Table<Source> sources;
    Table<Function> functions;
    Table<Location> locations;
    Table<Frame> frames;
    Table<Metric> metrics;
    Table<Event> events;
    Table<Formula> formulas;
    Table<RegionSum> regionSums;
    Table<Routine> routines;
    Table<Communicator> communicators;
    Table<Operation> operations;
    Table<Shape> shapes;
    Table<Gap> gaps;
    Table<Statistic> statistics;
    Table<Note> notes;
};

/// A call path, as a link to its caller's path, which has a lower id.
struct Stack {
    StackId parent{};
    FrameId frame{};

    bool operator==(const Stack&) const = default;
};

/// The samples of one metric, by column.
struct Samples {
    PackedColumn<Nanoseconds> times;
    PackedColumn<StackId> stacks;
    PackedColumn<ThreadId> threads;
    PackedColumn<CpuId> cpus;
    /// One for each sample, or a single one that all share, as a timer's samples do.
    std::vector<Cost> costs;
    /// How many samples each stands for, in a Summary. Empty otherwise.
    std::vector<std::int64_t> counts;
    /// How long each reading of a counted metric covers, in a Profile. Empty otherwise.
    std::vector<Nanoseconds> lengths;
    /// The RegionPath that each is in, in a Profile that has regions. Empty otherwise.
    std::vector<std::uint32_t> regions;

    [[nodiscard]] std::size_t size() const { return times.size(); }
    [[nodiscard]] Cost cost(std::size_t sample) const { return costs[costs.size() == 1 ? 0 : sample]; }

    void add(Nanoseconds time, StackId stack, ThreadId thread, CpuId cpu, Cost amount);
    void append(const Samples& more);
    /// Those of one time keep their order.
    void sortByTime();
    bool operator==(const Samples&) const = default;
};

/// Something that lasted: a call, a region, an operation on a device.
struct Span {
    LaneId lane{};
    Nanoseconds start = 0;
    Nanoseconds duration = 0;
    StringId name{}; ///< Not used on a counter's lane.
    StackId stack{};
    std::int64_t value = 0;

    bool operator==(const Span&) const = default;
};

/// From a cause on one lane to its effect on another: a message, a launch.
struct Arrow {
    LaneId fromLane{};
    Nanoseconds fromTime = 0;
    LaneId toLane{};
    Nanoseconds toTime = 0;

    bool operator==(const Arrow&) const = default;
};

/// Where the instructions from `offset` up to the next row came from. A line of 0 means unknown.
struct CodeLine {
    std::uint32_t offset = 0;
    SourceId source{};
    std::int32_t line = 0;
    /// The line of the block's own function, which differs from the above in inlined code.
    SourceId outerSource{};
    std::int32_t outerLine = 0;

    bool operator==(const CodeLine&) const = default;
};

/// The name of something that code calls. A module's blocks share their labels, so each is stored once.
struct CodeLabel {
    std::uint64_t address = 0;
    std::string name;

    bool operator==(const CodeLabel&) const = default;
};

/// One unbroken part of a function's machine code.
struct CodeBlock {
    FunctionId function{};
    std::uint64_t address = 0;
    Bytes bytes;
    std::vector<CodeLine> lines;
    std::vector<CodeLabel> labels;
    std::string symbol; ///< What the linker calls it, if anything.

    bool operator==(const CodeBlock&) const = default;
};

/// A part of a result, as a producer hands it over.
///
/// Rows come in any order, and one replaces an earlier row with its id. Everything else follows on from the
/// batches before. A batch refers only to what it or an earlier one holds.
struct Batch {
    Tables tables;
    std::vector<Stack> stacks;
    IdVector<MetricId, Samples> samples;
    std::vector<Span> spans;
    std::vector<Arrow> arrows;
    std::vector<CodeBlock> code;
    std::vector<MpiCall> mpiCalls;
    std::vector<TeamPart> teamParts;
    std::vector<DeviceOp> deviceOps;
    std::vector<HostCall> hostCalls;

    [[nodiscard]] Samples& samplesOf(MetricId metric);
    [[nodiscard]] bool empty() const;
    void append(Batch more);

    /// Sorts each table by id, and keeps only the last row with each.
    void settleRows();
};

} // namespace calor
