#pragma once

#include "model/base/Bytes.h"

namespace calor {

/// Differences suit columns that climb, such as times.
enum class Coding : std::uint8_t { Plain, Differences };

/// Lays out columns of integers as byte planes, each compressed by itself: the low bytes of a column are
/// noise and its high bytes nearly constant, so they compress badly together.
class ColumnWriter {
public:
    void write(std::vector<std::uint64_t> values, Coding coding);
    void writeBytes(ByteView bytes);
    [[nodiscard]] Bytes finish() { return std::move(m_bytes); }

private:
    Bytes m_bytes;
};

/// Reads what ColumnWriter wrote, in the same order. Throws StoreFailure on damaged data.
class ColumnReader {
public:
    explicit ColumnReader(ByteView bytes)
        : m_reader(bytes)
    {
    }

    /// The values last until the next call.
    [[nodiscard]] std::span<const std::uint64_t> read(std::size_t count, Coding coding);
    [[nodiscard]] ByteView readBytes(std::size_t count);

private:
    void readInto(std::span<std::uint8_t> room);

    ByteReader m_reader;
    Bytes m_planes;
    std::vector<std::uint64_t> m_values;
};

} // namespace calor
