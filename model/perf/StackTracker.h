#pragma once

#include "model/perf/TaskTracker.h"

namespace calor {

/// Gives ids to the frames and stacks of samples.
///
/// Its memory is bounded: when a table is full it starts afresh, and a path may then get a second id. Queries
/// merge stacks by function, so no answer changes. Later stacks never refer to earlier ones, which
/// lets a result be summed up in bounded memory too.
class StackTracker {
public:
    StackTracker(TaskTracker& tasks, LoadedModule& kernel, LoadedModule& unknown, Converted& output);

    /// Call before each sample.
    void makeRoom();

    /// Addresses are innermost first.
    [[nodiscard]] StackId userStack(LiveThread& thread, StackId root,
                                    std::span<const std::uint64_t> addresses, Nanoseconds time);
    /// Puts the kernel's frames of a sample on top of a stack.
    [[nodiscard]] StackId withKernelFrames(StackId stack, const SampleRecord& sample);
    /// Puts the one frame of a module without code on top of a root or a recent stack.
    [[nodiscard]] StackId withMark(StackId stack, LoadedModule& mark)
    {
        return child(stack, frameOf(mark, 0));
    }
    /// Without a mapping, or in generated code, it is the unknown one.
    [[nodiscard]] FrameId frameIn(const Mapping* mapping, std::uint64_t address);
    /// A new frame in a module without code.
    [[nodiscard]] FrameId namedFrame(LoadedModule& module, std::string name);
    /// A stack that is no longer recent counts as cut.
    [[nodiscard]] StackId withFrame(StackId stack, FrameId frame)
    {
        return child(isRecent(stack) ? stack : StackId::Cut, frame);
    }
    /// False once the tables that held it have started afresh.
    [[nodiscard]] bool isRecent(StackId stack) const { return indexOf(stack) >= m_firstRecent; }

private:
    /// Split by hash, because growing one large table would keep the recorder from its rings for too long.
    template <class Key, class Id>
    class SplitTable {
    public:
        template <class Make>
        Id idOf(const Key& key, std::uint64_t spread, Make make);
        void clear();
        [[nodiscard]] std::size_t size() const { return m_size; }

    private:
        std::array<absl::flat_hash_map<Key, Id>, 64> m_parts;
        std::size_t m_size = 0;
    };

    [[nodiscard]] StackId child(StackId parent, FrameId frame);
    [[nodiscard]] FrameId frameOf(LoadedModule& module, std::uint64_t address);
    [[nodiscard]] FrameId jitFrameOf(LiveProcess& process, const Mapping& mapping, std::uint64_t address,
                                     Nanoseconds time);
    [[nodiscard]] ModuleId idOf(LoadedModule& module);
    FrameId addFrame(FrameToName& frame, const LoadedModule& module);

    TaskTracker& m_tasks;
    LoadedModule& m_kernel;
    LoadedModule& m_unknown;
    Converted& m_output;
    IdCounter<ModuleId> m_moduleIds;
    IdCounter<FrameId> m_frameIds;
    /// The stacks since the tables were last cleared, and the id of the first.
    std::vector<Stack> m_recent;
    std::size_t m_firstRecent = indexOf(StackId::First);
    /// By the module's id and the halves of the address, which need no padding.
    SplitTable<std::array<std::uint32_t, 3>, FrameId> m_frames;
    SplitTable<std::pair<StackId, FrameId>, StackId> m_stacks;
};

} // namespace calor
