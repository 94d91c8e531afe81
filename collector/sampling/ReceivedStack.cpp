#include "collector/sampling/ReceivedStack.h"

#include "model/unwind/Unwinder.h"

#include <bit>

namespace calor {

static_assert(Unwound::smallestLargeFrame == SmallestLargeFrame);

void ReceivedStack::growTo(std::size_t depth)
{
    if (depth <= m_size)
        return;
    const std::size_t size = std::bit_ceil(std::max<std::size_t>(depth, MirroredStackSize));
    auto bytes = std::make_unique_for_overwrite<std::uint8_t[]>(size); // NOLINT(modernize-avoid-c-arrays)
    if (m_bytes)
        std::memcpy(&bytes[size - MirroredStackSize], &m_bytes[m_size - MirroredStackSize],
                    MirroredStackSize);
    m_bytes = std::move(bytes);
    m_size = size;
}

void ReceivedStack::add(ByteView message)
{
    ByteReader reader(message);
    m_header = reader.read<StackHeader>();
    m_isUsed = false;
    if (m_header.isFirst != 0)
        m_holes.clear();
    growTo(std::min<std::uint64_t>(m_header.top - m_header.start + StackBlockSize, DeepestStackCopy));
    for (std::size_t block = 0; block < m_header.blockCount; ++block) {
        const auto [depth, missing] = reader.read<std::array<std::uint32_t, 2>>();
        const ByteView bytes = reader.take(StackBlockSize);
        if (missing != 0)
            m_holes.push_back({m_header.top - depth, m_header.top - depth + missing});
        else if (!bytes.empty() && depth >= bytes.size() && depth <= m_size)
            std::memcpy(&m_bytes[m_size - depth], bytes.data(), bytes.size());
    }
}

void ReceivedStack::complete(SampleRecord& sample)
{
    const std::uint64_t end = m_header.end;
    const std::uint64_t depth = m_header.top - m_header.start;
    if (std::exchange(m_isUsed, true) || end <= m_header.start || depth > m_size
        || registersOf(sample, nativeArchitecture)[x86Roles.stackPointer] != m_header.start)
        return;
    sample.userStack = {&m_bytes[m_size - depth], end - m_header.start};
    sample.stackHoles = m_holes;
    sample.stackFilledCopy = m_header.isCut != 0;
}

void ReceivedStack::learnFrom(const Unwound& unwound) const
{
    if (m_header.top - m_header.start < SmallestLargeFrame)
        return;
    const auto hint = [&](const FrameHint& given) {
        // Another CPU reads it for every sample.
        if (FrameHint& shared = m_copier->hintAt(given.start);
            std::memcmp(&shared, &given, sizeof given) != 0)
            shared = given;
    };
    const std::uint64_t last = unwound.callers.empty() ? m_header.start : unwound.callers.back().stackPointer;
    if (unwound.lackedStack) {
        // Takes back those that were followed.
        for (const AddressRange& hole : m_holes)
            hint({.start = hole.start - 1});
        hint({.start = m_header.end - 1});
    } else if (m_header.top - last >= SmallestLargeFrame) {
        // What lies past the outermost frame is a thread's own data, or no part of a coroutine's stack.
        hint({last, m_header.top, unwound.addresses.back()});
    }
    for (const Unwound::LargeFrame& frame : unwound.largeFrames)
        hint({frame.unread.start, frame.unread.end, frame.code, frame.returnSlot, frame.returnAddress});
}

} // namespace calor
