#pragma once

#include "collector/bpf/StackMessages.h"
#include "model/base/File.h"
#include "model/perf/RecordLayout.h"

#include <memory>

struct bpf_object;

namespace calor {

/// The BPF program that sends stacks in place of the kernel's copy, which has a fixed size of at most 64 KB.
class StackCopier {
public:
    /// Its messages have all that a sample has.
    static constexpr std::uint64_t messageFields =
        (sampleFields & ~std::uint64_t{PERF_SAMPLE_STACK_USER}) | PERF_SAMPLE_RAW;

    /// Nothing without the privilege, before Linux 5.17, without BTF, and off x86-64.
    [[nodiscard]] static std::unique_ptr<StackCopier> load(StackCopySettings settings);

    /// Runs it before each sample of this event, and of those that inherit it. Gives an errno.
    [[nodiscard]] int attachTo(const Descriptor& event) const;
    /// Sends a CPU's messages to the ring of an event. Empty if it failed, with errno set.
    [[nodiscard]] Descriptor openOutput(std::int32_t cpu, const Descriptor& ringOwner) const;
    /// Closes all that only openOutput needs, so that a process which drops its privilege keeps no map.
    void closeMaps() { m_object.reset(); }

    [[nodiscard]] FrameHint& hintAt(std::uint64_t address) const
    {
        return m_hints.get()[frameHintAt(address)];
    }

private:
    std::shared_ptr<bpf_object> m_object;
    Descriptor m_program;
    std::shared_ptr<FrameHint> m_hints;
};

} // namespace calor
