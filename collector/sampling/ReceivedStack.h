#pragma once

#include "collector/events/StackCopier.h"
#include "model/perf/Records.h"

namespace calor {

/// Puts together the stacks that a StackCopier sends from one CPU, and tells it what it need not copy.
class ReceivedStack {
public:
    explicit ReceivedStack(const StackCopier& copier)
        : m_copier(&copier)
    {
    }

    void add(ByteView message);
    [[nodiscard]] bool lastMessageIsSample() const { return m_header.isSample != 0; }
    /// Gives the sample its stack, if that has come. It lasts until the next message.
    void complete(SampleRecord& sample);
    /// With the outcome for the sample that was completed last.
    void learnFrom(const Unwound& unwound) const;

private:
    void growTo(std::size_t depth);

    const StackCopier* m_copier;
    StackHeader m_header{};
    bool m_isUsed = true;
    std::vector<AddressRange> m_holes;
    /// It ends at the top of the stack. Only what is sent is touched.
    std::unique_ptr<std::uint8_t[]> m_bytes; // NOLINT(modernize-avoid-c-arrays)
    std::size_t m_size = 0;
};

} // namespace calor
