#include "model/store/ColumnCodec.h"

#include "model/base/Compression.h"
#include "model/store/Database.h"

#include <bit>

namespace calor {

void ColumnWriter::write(std::vector<std::uint64_t> values, Coding coding)
{
    std::uint64_t previous = 0;
    std::uint64_t usedBits = 0;
    for (std::uint64_t& value : values) {
        if (coding == Coding::Differences) {
            const std::uint64_t difference = value - std::exchange(previous, value);
            // The sign moves to the lowest bit, so that a small step back stays small.
            value = (difference << 1) ^ (0 - (difference >> 63));
        }
        usedBits |= value;
    }
    const auto planes = static_cast<std::uint8_t>((std::bit_width(usedBits) + 7) / 8);
    m_bytes.push_back(planes);
    Bytes bytes(values.size());
    for (unsigned plane = 0; plane < planes; ++plane) {
        std::ranges::transform(values, bytes.begin(), [&](std::uint64_t value) {
            return static_cast<std::uint8_t>(value >> (8 * plane));
        });
        writeBytes(bytes);
    }
}

void ColumnWriter::writeBytes(ByteView bytes)
{
    const Bytes compressed = compress(bytes);
    appendValue(m_bytes, static_cast<std::uint32_t>(compressed.size()));
    m_bytes.insert(m_bytes.end(), compressed.begin(), compressed.end());
}

std::span<const std::uint64_t> ColumnReader::read(std::size_t count, Coding coding)
{
    const auto planes = m_reader.read<std::uint8_t>();
    if (m_reader.failed() || planes > sizeof(std::uint64_t))
        throwDamaged("a chunk is cut short");
    // Most columns have four planes or fewer, which are then joined in one pass.
    constexpr std::size_t together = 4;
    m_values.resize(count);
    m_planes.resize(count * together);
    std::uint64_t* __restrict values = m_values.data();
    for (std::size_t first = 0; first == 0 || first < planes; first += together) {
        for (std::size_t plane = 0; plane < together; ++plane) {
            const auto room = std::span(m_planes).subspan(plane * count, count);
            if (first + plane < planes)
                readInto(room);
            else
                std::ranges::fill(room, 0);
        }
        const std::uint8_t* __restrict bytes = m_planes.data();
        const auto wordAt = [=](std::size_t row) -> std::uint64_t {
            return bytes[row] | std::uint32_t{bytes[count + row]} << 8
                | std::uint32_t{bytes[2 * count + row]} << 16 | std::uint32_t{bytes[3 * count + row]} << 24;
        };
        for (std::size_t row = 0; first == 0 && row < count; ++row)
            values[row] = wordAt(row);
        for (std::size_t row = 0; first > 0 && row < count; ++row)
            values[row] |= wordAt(row) << 32;
    }
    if (coding == Coding::Differences) {
        std::uint64_t sum = 0;
        for (std::size_t row = 0; row < count; ++row) {
            sum += (values[row] >> 1) ^ (0 - (values[row] & 1));
            values[row] = sum;
        }
    }
    return m_values;
}

ByteView ColumnReader::readBytes(std::size_t count)
{
    m_planes.resize(count);
    readInto(m_planes);
    return m_planes;
}

void ColumnReader::readInto(std::span<std::uint8_t> room)
{
    const ByteView compressed = m_reader.take(m_reader.read<std::uint32_t>());
    if (m_reader.failed() || !decompress(compressed, room))
        throwDamaged("a chunk does not decompress");
}

} // namespace calor
