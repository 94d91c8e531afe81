#include "model/trace/Consistency.h"

#include "model/trace/Schema.h"

#include <algorithm>

namespace calor {
namespace {

/// 36 years, which leaves room to add and subtract times.
constexpr std::int64_t largestNumber = std::int64_t{1} << 60;

/// Whether a value of a column is in the range of its type.
class RangeCheck {
public:
    RangeCheck(const Tables& tables, std::size_t stackCount)
        : m_tables(tables)
        , m_stackCount(stackCount)
    {
    }

    template <class T>
    [[nodiscard]] bool operator()(const T& value) const
    {
        if constexpr (schema::isOptional<T>)
            return !value || (*this)(*value);
        else if constexpr (IdType<T>)
            return indexOf(value) < countOf<T>();
        else if constexpr (std::is_same_v<T, std::int64_t>)
            return value > -largestNumber && value < largestNumber;
        else
            return true;
    }

    template <class T>
    [[nodiscard]] bool all(const PackedColumn<T>& column, T lowest = std::numeric_limits<T>::min()) const
    {
        if (column.empty())
            return true;
        T least = column[0];
        T most = least;
        for (const T value : column) {
            least = std::min(least, value);
            most = std::max(most, value);
        }
        return least >= lowest && (*this)(least) && (*this)(most);
    }

private:
    template <IdType Id>
    [[nodiscard]] std::size_t countOf() const
    {
        std::size_t count = m_stackCount;
        schema::forEachField<Tables>([&]<class Rows>(const char*, Rows Tables::* table) {
            if constexpr (std::is_same_v<decltype(Rows::value_type::id), Id>)
                count = (m_tables.*table).size();
        });
        return count;
    }

    const Tables& m_tables;
    std::size_t m_stackCount;
};

Result<> checkTables(const Tables& tables, const RangeCheck& inRange)
{
    std::pair<const char*, const char*> fault{};
    schema::forEachField<Tables>([&]<class Rows>(const char* tableName, Rows Tables::* table) {
        for (const auto& row : tables.*table) {
            schema::forEachField<typename Rows::value_type>([&](const char* columnName, auto column) {
                if (!inRange(row.*column))
                    fault = {tableName, columnName};
            });
        }
    });
    if (fault.first != nullptr)
        return fail("{}.{} is out of range", fault.first, fault.second);
    return {};
}

/// Each frame and stack is expanded into its inlined calls, which must not multiply a file's size.
Result<> checkInlining(const Batch& batch)
{
    const Tables& tables = batch.tables;
    IdVector<LocationId, std::size_t> depths(tables.locations.size(), 1);
    for (const Location& location : tables.locations) {
        if (location.inlinedAt >= location.id)
            return fail("location {} is inlined into itself", indexOf(location.id));
        depths[location.id] += location.inlinedAt ? depths[*location.inlinedAt] : 0;
    }
    const auto depthOf = [&](const Frame& frame) { return frame.location ? depths[*frame.location] : 1; };
    std::size_t calls = 0;
    for (const Frame& frame : tables.frames)
        calls += depthOf(frame);
    for (const Stack& stack : batch.stacks)
        calls += depthOf(tables.frames[stack.frame]);
    constexpr std::size_t mostOnAverage = 64;
    const std::size_t most = std::min<std::size_t>(
        mostOnAverage * (tables.frames.size() + batch.stacks.size()) + (1 << 20), INT32_MAX);
    return calls <= most ? Result<>() : fail("its stacks hold more inlined calls than any program's");
}

bool costsAddUp(const Samples& samples)
{
    double sum = 0;
    for (const Cost cost : samples.costs) {
        if (cost < 0)
            return false;
        sum += static_cast<double>(cost);
    }
    return sum * static_cast<double>(samples.costs.size() == 1 ? samples.size() : 1)
        < 4 * static_cast<double>(largestNumber);
}

/// For numbers that are summed over all rows.
class SumCheck {
public:
    [[nodiscard]] bool allows(std::initializer_list<std::int64_t> numbers)
    {
        m_sum += static_cast<double>(std::max(numbers));
        return std::min(numbers) >= 0 && m_sum < static_cast<double>(largestNumber);
    }

private:
    double m_sum = 0;
};

Result<> checkSums(const Batch& batch, const RangeCheck& inRange)
{
    for (SumCheck check; const RegionSum& sum : batch.tables.regionSums) {
        if (!check.allows({sum.calls, sum.self, sum.total}))
            return fail("a region's sum is out of range");
    }
    for (SumCheck check; const MpiCall& call : batch.mpiCalls) {
        if (!inRange(call.thread) || !inRange(call.routine) || !inRange(call.communicator)
            || !inRange(call.start) || call.role > MpiRole::ToRoot
            || !check.allows({call.length, call.count, call.time, call.bytes}))
            return fail("an MPI call is out of range");
    }
    for (SumCheck check; const TeamPart& part : batch.teamParts) {
        if (!inRange(part.thread) || !inRange(part.frame) || !inRange(part.start)
            || part.atLastBarrier > part.length
            || !check.allows({part.length, part.count, part.elapsed, part.work, part.atLastBarrier}))
            return fail("a parallel region is out of range");
    }
    return {};
}

Result<> checkDevices(const Batch& batch, const RangeCheck& inRange)
{
    for (SumCheck check; const DeviceOp& op : batch.deviceOps) {
        if (!inRange(op.thread) || !inRange(op.device) || !inRange(op.operation) || !inRange(op.shape)
            || !inRange(op.start) || !check.allows({op.length, op.delay, op.bytes}))
            return fail("an operation of a device is out of range");
    }
    for (SumCheck check; const HostCall& call : batch.hostCalls) {
        if (!inRange(call.thread) || !inRange(call.operation) || !inRange(call.stack) || !inRange(call.start)
            || !check.allows({call.length}))
            return fail("a call for a device is out of range");
    }
    return {};
}

} // namespace

Result<> checkSamples(std::span<const Samples> ofMetrics, const Tables& tables, std::size_t stackCount)
{
    const RangeCheck inRange(tables, stackCount);
    for (const Samples& samples : ofMetrics) {
        if (!inRange.all(samples.times) || !inRange.all(samples.stacks, StackId::First)
            || !inRange.all(samples.threads) || !inRange.all(samples.cpus) || !costsAddUp(samples))
            return fail("a sample is out of range");
    }
    return {};
}

Result<> checkConsistency(const Batch& batch)
{
    const std::size_t stackCount = batch.stacks.size() + indexOf(StackId::First);
    const RangeCheck inRange(batch.tables, stackCount);
    CALOR_TRY(checkTables(batch.tables, inRange));
    if (batch.tables.metrics.empty() || batch.samples.size() > batch.tables.metrics.size())
        return fail("a metric is missing");

    std::uint32_t id = indexOf(StackId::First);
    for (const Stack& stack : batch.stacks) {
        if (indexOf(stack.parent) >= id || !inRange(stack.frame))
            return fail("stack {} is out of range", id);
        ++id;
    }
    CALOR_TRY(checkInlining(batch));
    CALOR_TRY(checkSamples(batch.samples, batch.tables, stackCount));
    for (const Span& span : batch.spans) {
        if (!inRange(span.lane) || (batch.tables.lanes[span.lane].unit.empty() && !inRange(span.name))
            || !inRange(span.stack) || !inRange(span.start) || !inRange(span.duration) || span.duration < 0)
            return fail("a span is out of range");
    }
    CALOR_TRY(checkSums(batch, inRange));
    CALOR_TRY(checkDevices(batch, inRange));
    for (const Arrow& arrow : batch.arrows) {
        if (!inRange(arrow.fromLane) || !inRange(arrow.toLane) || !inRange(arrow.fromTime)
            || !inRange(arrow.toTime))
            return fail("an arrow is out of range");
    }
    const auto isValidLine = [&](const CodeLine& row) {
        return (row.line == 0 || inRange(row.source)) && (row.outerLine == 0 || inRange(row.outerSource));
    };
    for (const CodeBlock& block : batch.code) {
        if (!inRange(block.function) || !std::ranges::all_of(block.lines, isValidLine))
            return fail("machine code is out of range");
    }
    return {};
}

} // namespace calor
