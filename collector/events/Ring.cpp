#include "collector/events/Ring.h"

#include "model/perf/RecordLayout.h"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>

namespace calor {

std::optional<Ring> Ring::map(const Descriptor& event, std::size_t size)
{
    void* memory = mmap(nullptr, getpagesize() + size, PROT_READ | PROT_WRITE, MAP_SHARED, event.get(), 0);
    return memory == MAP_FAILED ? std::nullopt
                                : std::optional(Ring(static_cast<perf_event_mmap_page*>(memory), size));
}

Ring::Ring(perf_event_mmap_page* control, std::size_t size)
    : m_control(control)
    , m_data(reinterpret_cast<const std::uint8_t*>(control) + getpagesize(), size)
{
}

Ring::Ring(Ring&& other) noexcept
    : m_control(std::exchange(other.m_control, nullptr))
    , m_data(other.m_data)
    , m_head(other.m_head)
    , m_tail(other.m_tail)
{
}

Ring::~Ring()
{
    if (m_control != nullptr)
        munmap(m_control, getpagesize() + m_data.size());
}

/// Records are aligned to 8 bytes, so one word never wraps.
template <class T>
T Ring::readAt(std::uint64_t position) const
{
    return ByteReader(m_data.subspan(position & (m_data.size() - 1))).read<T>();
}

void Ring::refresh()
{
    m_head = std::atomic_ref(m_control->data_head).load(std::memory_order_acquire);
}

bool Ring::isFillingUp() const
{
    return std::atomic_ref(m_control->data_head).load(std::memory_order_relaxed) - m_tail > m_data.size() / 3;
}

Nanoseconds Ring::frontTime() const
{
    const auto header = readAt<perf_event_header>(m_tail);
    return readAt<Nanoseconds>(
        m_tail + (header.type == PERF_RECORD_SAMPLE ? sampleTimeOffset : header.size - otherTimeOffset));
}

ByteView Ring::front(Bytes& spare) const
{
    const std::size_t size = readAt<perf_event_header>(m_tail).size;
    const ByteView toEnd = m_data.subspan(m_tail & (m_data.size() - 1));
    if (size <= toEnd.size())
        return toEnd.first(size);
    spare.assign(toEnd.begin(), toEnd.end());
    const ByteView rest = m_data.first(size - toEnd.size());
    spare.insert(spare.end(), rest.begin(), rest.end());
    return spare;
}

void Ring::pop()
{
    // Another CPU wrote the records, and each would be a wait for its cache.
    constexpr std::size_t ahead = 1024;
    constexpr std::size_t cacheLine = 64;
    const std::size_t size = readAt<perf_event_header>(m_tail).size;
    m_tail += size;
    for (std::size_t offset = ahead - std::min(size, ahead); offset < ahead; offset += cacheLine)
        __builtin_prefetch(&m_data[(m_tail + offset) & (m_data.size() - 1)]);
    std::atomic_ref(m_control->data_tail).store(m_tail, std::memory_order_release);
}

} // namespace calor
