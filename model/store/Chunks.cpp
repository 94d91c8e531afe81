#include "model/store/Chunks.h"

#include "model/store/ColumnCodec.h"
#include "model/store/Database.h"

#include <functional>
#include <numeric>

namespace calor {
namespace {

/// With Decode, lets one function state a chunk's columns for both directions.
struct Encode {
    ColumnWriter writer;

    template <class Rows, class Field = std::identity>
    void operator()(const Rows& rows, Coding coding, Field field = {})
    {
        std::vector<std::uint64_t> values(rows.size());
        std::ranges::transform(
            rows, values.begin(), [](auto value) { return static_cast<std::uint64_t>(value); }, field);
        writer.write(std::move(values), coding);
    }
};

struct Decode {
    ColumnReader reader;
    std::size_t count = 0; ///< For a PackedColumn, which comes empty.

    template <class T>
    void operator()(PackedColumn<T>& column, Coding coding)
    {
        column.write(0, reader.read(count, coding));
    }

    template <class Rows, class Field = std::identity>
    void operator()(Rows& rows, Coding coding, Field field = {})
    {
        const std::uint64_t* value = reader.read(rows.size(), coding).data();
        for (auto& row : rows) {
            auto& cell = std::invoke(field, row);
            cell = static_cast<std::remove_reference_t<decltype(cell)>>(*value++);
        }
    }
};

void sampleColumns(auto& column, auto& samples, auto& costs)
{
    column(samples.times, Coding::Differences);
    column(samples.stacks, Coding::Plain);
    column(samples.threads, Coding::Plain);
    column(samples.cpus, Coding::Plain);
    column(costs, Coding::Plain);
}

constexpr auto stackColumns = [](auto& column, auto& stacks) {
    column(stacks, Coding::Differences, &Stack::parent);
    column(stacks, Coding::Plain, &Stack::frame);
};

constexpr auto spanColumns = [](auto& column, auto& spans) {
    column(spans, Coding::Plain, &Span::lane);
    column(spans, Coding::Differences, &Span::start);
    column(spans, Coding::Plain, &Span::duration);
    column(spans, Coding::Plain, &Span::name);
    column(spans, Coding::Plain, &Span::stack);
    column(spans, Coding::Plain, &Span::value);
};

constexpr auto arrowColumns = [](auto& column, auto& arrows) {
    column(arrows, Coding::Plain, &Arrow::fromLane);
    column(arrows, Coding::Differences, &Arrow::fromTime);
    column(arrows, Coding::Plain, &Arrow::toLane);
    column(arrows, Coding::Differences, &Arrow::toTime);
};

constexpr auto mpiCallColumns = [](auto& column, auto& calls) {
    column(calls, Coding::Differences, &MpiCall::start);
    std::apply([&](auto... field) { (column(calls, Coding::Plain, field), ...); },
               std::tuple(&MpiCall::length, &MpiCall::count, &MpiCall::time, &MpiCall::bytes,
                          &MpiCall::thread, &MpiCall::routine, &MpiCall::communicator, &MpiCall::channel,
                          &MpiCall::role, &MpiCall::isCall, &MpiCall::isSum));
    column(calls, Coding::Differences, &MpiCall::peer);
    column(calls, Coding::Differences, &MpiCall::sequence);
};

constexpr auto teamPartColumns = [](auto& column, auto& parts) {
    column(parts, Coding::Differences, &TeamPart::start);
    std::apply([&](auto... field) { (column(parts, Coding::Plain, field), ...); },
               std::tuple(&TeamPart::length, &TeamPart::count, &TeamPart::elapsed, &TeamPart::work,
                          &TeamPart::atLastBarrier, &TeamPart::thread, &TeamPart::frame, &TeamPart::isFirst,
                          &TeamPart::hidesTasks, &TeamPart::isSum));
};

constexpr auto deviceOpColumns = [](auto& column, auto& ops) {
    column(ops, Coding::Differences, &DeviceOp::start);
    std::apply([&](auto... field) { (column(ops, Coding::Plain, field), ...); },
               std::tuple(&DeviceOp::length, &DeviceOp::delay, &DeviceOp::bytes, &DeviceOp::thread,
                          &DeviceOp::device, &DeviceOp::stream, &DeviceOp::operation, &DeviceOp::shape));
};

constexpr auto hostCallColumns = [](auto& column, auto& calls) {
    column(calls, Coding::Differences, &HostCall::start);
    std::apply([&](auto... field) { (column(calls, Coding::Plain, field), ...); },
               std::tuple(&HostCall::length, &HostCall::thread, &HostCall::operation, &HostCall::stack));
};

Bytes encodeRows(auto rows, auto columns)
{
    Encode encode;
    columns(encode, rows);
    return encode.writer.finish();
}

template <class Row>
std::vector<Row> decodeRows(ByteView chunk, std::size_t count, auto columns)
{
    std::vector<Row> rows(count);
    Decode decode{ColumnReader(chunk)};
    columns(decode, rows);
    return rows;
}

struct BlockSize {
    std::uint32_t bytes = 0;
    std::uint32_t lines = 0;
    std::uint32_t labelBytes = 0;
};

void blockColumns(auto& column, auto& blocks, auto& sizes)
{
    column(blocks, Coding::Differences, &CodeBlock::function);
    column(blocks, Coding::Plain, &CodeBlock::address);
    column(sizes, Coding::Plain, &BlockSize::bytes);
    column(sizes, Coding::Plain, &BlockSize::lines);
    column(sizes, Coding::Plain, &BlockSize::labelBytes);
}

void lineColumns(auto& column, auto& lines)
{
    column(lines, Coding::Differences, &CodeLine::offset);
    column(lines, Coding::Plain, &CodeLine::source);
    column(lines, Coding::Differences, &CodeLine::line);
    column(lines, Coding::Plain, &CodeLine::outerSource);
    column(lines, Coding::Differences, &CodeLine::outerLine);
}

} // namespace

Bytes encodeSamples(const Samples& samples)
{
    std::vector<Cost> costs = samples.costs;
    costs.resize(samples.size(), samples.costs.empty() ? 0 : samples.costs.front());
    Encode encode;
    sampleColumns(encode, samples, costs);
    return encode.writer.finish();
}

Samples decodeSamples(ByteView chunk, std::size_t count)
{
    Samples samples;
    samples.costs.resize(count);
    Decode decode{ColumnReader(chunk), count};
    sampleColumns(decode, samples, samples.costs);
    if (count > 0 && std::ranges::adjacent_find(samples.costs, std::not_equal_to()) == samples.costs.end())
        samples.costs.resize(1);
    return samples;
}

Bytes encodeStacks(std::span<const Stack> stacks)
{
    return encodeRows(stacks, stackColumns);
}

std::vector<Stack> decodeStacks(ByteView chunk, std::size_t count)
{
    return decodeRows<Stack>(chunk, count, stackColumns);
}

Bytes encodeSpans(std::span<const Span> spans)
{
    return encodeRows(spans, spanColumns);
}

std::vector<Span> decodeSpans(ByteView chunk, std::size_t count)
{
    return decodeRows<Span>(chunk, count, spanColumns);
}

Bytes encodeArrows(std::span<const Arrow> arrows)
{
    return encodeRows(arrows, arrowColumns);
}

std::vector<Arrow> decodeArrows(ByteView chunk, std::size_t count)
{
    return decodeRows<Arrow>(chunk, count, arrowColumns);
}

Bytes encodeMpiCalls(std::span<const MpiCall> calls)
{
    return encodeRows(calls, mpiCallColumns);
}

std::vector<MpiCall> decodeMpiCalls(ByteView chunk, std::size_t count)
{
    return decodeRows<MpiCall>(chunk, count, mpiCallColumns);
}

Bytes encodeTeamParts(std::span<const TeamPart> parts)
{
    return encodeRows(parts, teamPartColumns);
}

std::vector<TeamPart> decodeTeamParts(ByteView chunk, std::size_t count)
{
    return decodeRows<TeamPart>(chunk, count, teamPartColumns);
}

Bytes encodeDeviceOps(std::span<const DeviceOp> rows)
{
    return encodeRows(rows, deviceOpColumns);
}

std::vector<DeviceOp> decodeDeviceOps(ByteView chunk, std::size_t count)
{
    return decodeRows<DeviceOp>(chunk, count, deviceOpColumns);
}

Bytes encodeHostCalls(std::span<const HostCall> rows)
{
    return encodeRows(rows, hostCallColumns);
}

std::vector<HostCall> decodeHostCalls(ByteView chunk, std::size_t count)
{
    return decodeRows<HostCall>(chunk, count, hostCallColumns);
}

std::size_t blocksInAChunk(std::span<const CodeBlock> blocks)
{
    // Far below the limit, which leaves room for the labels and for the block that crosses it.
    std::size_t count = 0;
    for (std::size_t size = 0; count < std::min(blocks.size(), chunkRows) && size < chunkCodeSize / 64;
         ++count)
        size += blocks[count].bytes.size() + blocks[count].symbol.size();
    return count;
}

Bytes encodeCode(std::span<const CodeBlock> blocks)
{
    std::vector<BlockSize> sizes;
    std::vector<CodeLine> lines;
    Bytes bytes;
    Bytes labels;
    for (const CodeBlock& block : blocks) {
        const std::size_t labelsBefore = labels.size();
        labels.insert(labels.end(), block.symbol.c_str(), block.symbol.c_str() + block.symbol.size() + 1);
        for (const CodeLabel& label : block.labels) {
            appendValue(labels, label.address);
            labels.insert(labels.end(), label.name.c_str(), label.name.c_str() + label.name.size() + 1);
        }
        sizes.push_back({static_cast<std::uint32_t>(block.bytes.size()),
                         static_cast<std::uint32_t>(block.lines.size()),
                         static_cast<std::uint32_t>(labels.size() - labelsBefore)});
        lines.insert(lines.end(), block.lines.begin(), block.lines.end());
        bytes.insert(bytes.end(), block.bytes.begin(), block.bytes.end());
    }
    Encode encode;
    blockColumns(encode, blocks, sizes);
    lineColumns(encode, lines);
    encode.writer.writeBytes(bytes);
    encode.writer.writeBytes(labels);
    return encode.writer.finish();
}

std::vector<CodeBlock> decodeCode(ByteView chunk, std::size_t count)
{
    std::vector<CodeBlock> blocks(count);
    std::vector<BlockSize> sizes(count);
    Decode decode{ColumnReader(chunk)};
    blockColumns(decode, blocks, sizes);
    const auto sumOf = [&](std::uint32_t BlockSize::* size) {
        const std::size_t sum =
            std::transform_reduce(sizes.begin(), sizes.end(), std::size_t{0}, std::plus(), std::mem_fn(size));
        if (sum > chunkCodeSize)
            throwDamaged("a chunk of code is too large");
        return sum;
    };

    std::vector<CodeLine> lines(std::min(sumOf(&BlockSize::lines), sumOf(&BlockSize::bytes)));
    if (lines.size() != sumOf(&BlockSize::lines))
        throwDamaged("a chunk of code has more lines than bytes");
    lineColumns(decode, lines);
    auto line = lines.begin();
    ByteReader bytes(decode.reader.readBytes(sumOf(&BlockSize::bytes)));
    for (std::size_t block = 0; block < count; ++block) {
        const ByteView code = bytes.take(sizes[block].bytes);
        blocks[block].bytes.assign(code.begin(), code.end());
        blocks[block].lines.assign(line, line + sizes[block].lines);
        line += sizes[block].lines;
    }
    ByteReader allLabels(decode.reader.readBytes(sumOf(&BlockSize::labelBytes)));
    for (std::size_t block = 0; block < count; ++block) {
        ByteReader labels(allLabels.take(sizes[block].labelBytes));
        blocks[block].symbol = labels.readText();
        while (!labels.rest().empty())
            blocks[block].labels.push_back({labels.read<std::uint64_t>(), std::string(labels.readText())});
    }
    return blocks;
}

} // namespace calor
