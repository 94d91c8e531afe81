#include "model/trace/PackedColumn.h"

#include <bit>

namespace calor {

static_assert(std::endian::native == std::endian::little);

PackedNumbers& PackedNumbers::operator=(PackedNumbers&& other) noexcept
{
    m_bytes = std::move(other.m_bytes);
    m_size = std::exchange(other.m_size, 0);
    m_width = other.m_width;
    m_mask = other.m_mask;
    return *this;
}

void PackedNumbers::widenFor(std::uint64_t bits)
{
    if (bits <= m_mask)
        return;
    const std::ptrdiff_t width = (std::bit_width(bits) + 7) / 8;
    m_bytes.resize(m_size * width + sizeof bits);
    for (std::size_t index = m_size; index-- > 0;) {
        const std::uint64_t number = wordAt(&m_bytes[index * m_width]) & m_mask;
        std::memcpy(&m_bytes[index * width], &number, width);
    }
    m_width = width;
    m_mask = ~std::uint64_t{0} >> (64 - 8 * width);
}

void PackedNumbers::write(std::size_t first, std::span<const std::uint64_t> numbers)
{
    std::uint64_t bits = 0;
    for (const std::uint64_t number : numbers)
        bits |= number;
    widenFor(bits);
    const std::ptrdiff_t width = m_width;
    const bool isInside = first + numbers.size() < m_size;
    m_size = std::max(m_size, first + numbers.size());
    m_bytes.resize(m_size * width + sizeof bits);
    // Each word that is stored runs over into the next numbers.
    std::uint8_t* at = &m_bytes[first * width];
    const std::uint64_t following = isInside ? wordAt(at + numbers.size() * width) : 0;
    for (const std::uint64_t number : numbers)
        std::memcpy(std::exchange(at, at + width), &number, sizeof number);
    std::memcpy(at, &following, sizeof following);
}

void PackedNumbers::append(const PackedNumbers& more)
{
    widenFor(more.m_mask);
    if (more.m_width < m_width) {
        PackedNumbers wider = more;
        wider.widenFor(m_mask);
        appendBytesOf(wider);
    } else {
        appendBytesOf(more);
    }
}

void PackedNumbers::appendBytesOf(const PackedNumbers& more)
{
    if (more.empty())
        return;
    m_bytes.resize(m_size * m_width);
    m_bytes.insert(m_bytes.end(), more.m_bytes.begin(), more.m_bytes.end());
    m_size += more.m_size;
}

} // namespace calor
