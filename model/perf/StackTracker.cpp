#include "model/perf/StackTracker.h"

#include <linux/perf_event.h>

namespace calor {
namespace {

/// The tracer's frames are left out where it only passes a call on, and stay where the time is its own.
bool doesTracersWork(const Mapping* callee)
{
    return callee != nullptr
        && (callee->module->row.kind == ModuleKind::Vdso || callee->module->row.name.starts_with("libc.so"));
}

} // namespace

template <class Key, class Id>
template <class Make>
Id StackTracker::SplitTable<Key, Id>::idOf(const Key& key, std::uint64_t spread, Make make)
{
    auto& part = m_parts[spread % m_parts.size()];
    if (const auto known = part.find(key); known != part.end())
        return known->second;
    ++m_size;
    return part[key] = make();
}

template <class Key, class Id>
void StackTracker::SplitTable<Key, Id>::clear()
{
    m_parts = {};
    m_size = 0;
}

StackTracker::StackTracker(TaskTracker& tasks, LoadedModule& kernel, LoadedModule& unknown, Converted& output)
    : m_tasks(tasks)
    , m_kernel(kernel)
    , m_unknown(unknown)
    , m_output(output)
{
}

void StackTracker::makeRoom()
{
    constexpr std::size_t mostEntries = 440'000;
    if (m_frames.size() > mostEntries)
        m_frames.clear();
    if (m_recent.size() > mostEntries) {
        m_stacks.clear();
        m_firstRecent += m_recent.size();
        m_recent.clear();
    }
}

StackId StackTracker::userStack(LiveThread& thread, StackId root, std::span<const std::uint64_t> addresses,
                                Nanoseconds time)
{
    AddressSpace& space = thread.process->space;
    std::vector<LiveThread::Step>& path = thread.lastPath;
    // Both only grow, so the sum changes whenever either does.
    const std::uint64_t version = space.version() + m_firstRecent;
    if (thread.lastRoot != root || thread.lastVersion != version)
        path.clear();
    thread.lastRoot = root;
    thread.lastVersion = version;
    auto [address, shared] = std::ranges::mismatch(addresses.rbegin(), addresses.rend(), path.begin(),
                                                   path.end(), {}, {}, &LiveThread::Step::address);
    path.erase(shared, path.end());

    StackId stack = path.empty() ? root : path.back().stack;
    // JIT code can change under an address with no record, so the path is remembered only up to it.
    bool remembers = true;
    for (; address != addresses.rend(); ++address) {
        const Mapping* mapping = space.find(*address);
        if (mapping != nullptr && mapping->module->row.kind == ModuleKind::Jit) {
            stack = child(stack, jitFrameOf(*thread.process, *mapping, *address, time));
            remembers = false;
        } else if (mapping == nullptr || !mapping->module->isTracer || address + 1 == addresses.rend()
                   || doesTracersWork(space.find(address[1]))) {
            stack = child(stack, frameIn(mapping, *address));
        }
        if (remembers)
            path.push_back({*address, stack});
    }
    return stack;
}

FrameId StackTracker::namedFrame(LoadedModule& module, std::string name)
{
    FrameToName frame{.module = idOf(module),
                      .jit = std::make_shared<const JitFunction>(JitFunction{.name = std::move(name)})};
    return addFrame(frame, module);
}

FrameId StackTracker::frameIn(const Mapping* mapping, std::uint64_t address)
{
    if (mapping == nullptr || mapping->module->row.kind == ModuleKind::Jit)
        return frameOf(m_unknown, 0);
    return frameOf(*mapping->module, address - mapping->bias);
}

StackId StackTracker::withKernelFrames(StackId stack, const SampleRecord& sample)
{
    const StackId below = stack;
    for (std::size_t index = sample.callChain.size() / 8; index-- > 0;) {
        const auto address = ByteReader(sample.callChain.subspan(index * 8)).read<std::uint64_t>();
        if (address < PERF_CONTEXT_MAX)
            stack = child(stack, frameOf(m_kernel, address == sample.address ? address : address - 1));
    }
    return stack == below ? child(stack, frameOf(m_kernel, sample.address)) : stack;
}

StackId StackTracker::child(StackId parent, FrameId frame)
{
    const Stack stack{parent, frame};
    const auto add = [&] {
        m_output.batch.stacks.push_back(stack);
        m_recent.push_back(stack);
        return idAt<StackId>(m_firstRecent + m_recent.size() - 1);
    };
    // A new path adds its stacks one after another. They are found that way too, without the table, whose
    // cache misses would be too slow for paths of a thousand frames.
    const std::size_t next = std::size_t{indexOf(parent)} + 1 - m_firstRecent;
    if (parent >= StackId::First && next == m_recent.size())
        return add();
    if (parent >= StackId::First && m_recent[next] == stack)
        return idAt<StackId>(m_firstRecent + next);
    return m_stacks.idOf({parent, frame}, indexOf(parent) + indexOf(frame), add);
}

FrameId StackTracker::frameOf(LoadedModule& module, std::uint64_t address)
{
    const std::array key{indexOf(idOf(module)), static_cast<std::uint32_t>(address),
                         static_cast<std::uint32_t>(address >> 32)};
    return m_frames.idOf(key, address / 4, [&] {
        FrameToName frame{.module = idOf(module), .address = address};
        return addFrame(frame, module);
    });
}

FrameId StackTracker::jitFrameOf(LiveProcess& process, const Mapping& mapping, std::uint64_t address,
                                 Nanoseconds time)
{
    JitTracker::Known& known = m_tasks.jitOf(process).frameAt(address, time, mapping.since);
    if (known.firstSeen != 0)
        return known.frame.id;
    known.firstSeen = std::max<Nanoseconds>(time, 1);
    known.frame.module = idOf(*mapping.module);
    return addFrame(known.frame, *mapping.module);
}

ModuleId StackTracker::idOf(LoadedModule& module)
{
    if (!std::exchange(module.hasId, true)) {
        module.row.id = m_moduleIds.next();
        m_output.batch.tables.modules.push_back(module.row);
        m_output.naming.modules.push_back({module.row, module.binary});
    }
    return module.row.id;
}

FrameId StackTracker::addFrame(FrameToName& frame, const LoadedModule& module)
{
    frame.id = m_frameIds.next();
    // A kernel address would give away where the kernel is loaded.
    m_output.batch.tables.frames.push_back(
        {frame.id, frame.module, &module == &m_kernel ? 0 : frame.address});
    m_output.naming.frames.push_back(frame);
    return frame.id;
}

} // namespace calor
