#include "model/perf/RecordConverter.h"

#include "model/trace/Statistics.h"

namespace calor {

RecordConverter::RecordConverter(Machine& machine, Settings settings)
    : m_machine(machine)
    , m_settings(std::move(settings))
    , m_modules(machine, m_settings.architecture)
    , m_tasks(machine, m_settings.architecture, m_settings.origin, m_output)
    , m_stacks(m_tasks, m_modules.kernel(), m_modules.unknown(), m_output)
    , m_losses(m_output.batch,
               m_settings.recordsWaits && m_settings.metricOfEvent.empty() ? std::optional(m_settings.period)
                                                                           : std::nullopt)
    , m_waits({idAt<MetricId>(1), m_settings.origin, m_settings.period}, m_stacks, m_modules, m_output.batch)
{
}

void RecordConverter::convert(const Record& record, CpuId cpu, Nanoseconds time)
{
    if (const auto* change = std::get_if<SwitchRecord>(&record)) {
        onSwitch(*change, cpu, time);
    } else if (const auto* sample = std::get_if<SampleRecord>(&record)) {
        if (sample->isWait)
            onWaitSample(*sample, time);
        else if (!m_isPaused && (!sample->of || sample->of->position < m_settings.metricOfEvent.size()))
            onSample(*sample, cpu, time);
    } else if (const auto* map = std::get_if<MapRecord>(&record)) {
        onMap(*m_tasks.threadOf(map->task, time).process, *map, time);
    } else if (const auto* name = std::get_if<NameRecord>(&record)) {
        m_tasks.onName(*name, time);
    } else if (const auto* fork = std::get_if<ForkRecord>(&record)) {
        m_tasks.onFork(*fork, time);
        if (m_settings.recordsWaits)
            m_waits.onFork(m_tasks.threadOf(fork->task, time), cpu, time);
    } else if (const auto* exit = std::get_if<ExitRecord>(&record)) {
        if (LiveThread* thread = m_tasks.find(exit->task)) {
            thread->waits.current.reset();
            m_waits.settle(*thread, time);
        }
        m_tasks.onExit(exit->task, time);
    } else if (const auto* lost = std::get_if<LostRecord>(&record)) {
        m_losses.onLost(*lost, cpu, time - m_settings.origin);
        m_tasks.onLoss();
        m_nextRollCall = std::min(m_nextRollCall, time + 100 * millisecond);
    } else if (const auto* throttle = std::get_if<ThrottleRecord>(&record)) {
        m_losses.onThrottle(*throttle, cpu, time - m_settings.origin);
    }
}

void RecordConverter::onSwitch(const SwitchRecord& record, CpuId cpu, Nanoseconds time)
{
    LiveThread* thread = m_tasks.find(record.task);
    if (thread == nullptr)
        return;
    if (m_settings.isOfFile)
        thread->waits.isKernelThread = record.task.tid <= 0 || thread->process->space.empty();
    m_waits.onSwitch(*thread, record.state, cpu, time);
}

void RecordConverter::onMap(LiveProcess& process, const MapRecord& record, Nanoseconds time)
{
    if (isJitDump(record))
        m_tasks.jitOf(process).followDump(record);
    else
        process.space.map(m_modules.mappingOf(record, time));
}

void RecordConverter::refreshMappings(const LiveThread& thread, std::uint64_t programCounter,
                                      Nanoseconds time)
{
    LiveProcess& process = *thread.process;
    if (time < process.nextMappingsRead
        || (!process.isStale && process.space.find(programCounter) != nullptr))
        return;
    process.isStale = false;
    // Reading takes longer than a sample lasts, so doing it after every loss would cause the next.
    process.nextMappingsRead = time + 100 * millisecond;
    for (const MapRecord& record : m_machine.mappingsOf({process.row.pid, thread.row.tid}))
        onMap(process, record, time);
}

void RecordConverter::onSample(const SampleRecord& sample, CpuId cpu, Nanoseconds time)
{
    m_stacks.makeRoom();
    StackId stack = StackId::Root;
    std::optional<ThreadId> id = sample.inKernel && m_tasks.find(sample.task) == nullptr
        ? m_tasks.justEnded(sample.task)
        : std::nullopt;
    if (!id) {
        LiveThread& thread = m_tasks.threadOf(sample.task, time);
        id = thread.row.id;
        thread.lastCpu = cpu;
        stack = userStackOf(sample, thread, time);
        // It runs, so the end of any wait was lost. Other events can happen in the middle of a switch.
        if (!sample.of)
            thread.waits.current.reset();
    }
    if (sample.inKernel || stack < StackId::First)
        stack = m_stacks.withKernelFrames(stack, sample);
    // A record can appear a moment after its time. Keeping the order spares every reader a sort.
    m_lastSample = std::max(m_lastSample, time - m_settings.origin);
    const MetricId metric = sample.of ? *m_settings.metricOfEvent[sample.of->position] : MetricId{};
    m_output.batch.samplesOf(metric).add(
        m_lastSample, stack, *id, cpu, sample.of ? static_cast<Cost>(sample.of->period) : m_settings.period);
    m_cpuTime += sample.of ? 0 : m_settings.period;
    m_losses.onSample(cpu, m_lastSample);
    ++m_sampleCount;
}

void RecordConverter::onWaitSample(const SampleRecord& sample, Nanoseconds time)
{
    const bool isOfNoProgram = (sample.userState == SampleRecord::UserState::None && sample.userChain.empty())
        || sample.task.tid <= 0;
    if (m_tasks.find(sample.task) == nullptr && (isOfNoProgram || m_tasks.justEnded(sample.task)))
        return;
    m_stacks.makeRoom();
    LiveThread& thread = m_tasks.threadOf(sample.task, time);
    const StackId stack = userStackOf(sample, thread, time);
    thread.waits.nextStack = stack < StackId::First ? m_stacks.withKernelFrames(stack, sample) : stack;
}

StackId RecordConverter::userStackOf(const SampleRecord& sample, LiveThread& thread, Nanoseconds time)
{
    if (!sample.userChain.empty())
        return m_stacks.userStack(thread, sample.isChainCut ? StackId::Cut : StackId::Root, sample.userChain,
                                  time);
    // A task that is exiting or has yet to start its program has no user stack, so its kernel stack is whole.
    thread.waits.isKernelThread = sample.userState == SampleRecord::UserState::None || sample.task.tid <= 0;
    if (sample.userState == SampleRecord::UserState::None)
        return StackId::Root;
    LiveProcess& process = *thread.process;
    const Registers registers = registersOf(sample, m_settings.architecture);
    const std::uint64_t programCounter = registers[rolesOf(m_settings.architecture).programCounter];
    if (process.isExecuting && sample.inKernel
        && (sample.userStack.empty() || process.space.find(programCounter) == nullptr))
        return StackId::Root;
    refreshMappings(thread, programCounter, time);
    const bool isWide = sample.userState == SampleRecord::UserState::Wide;
    const StackId stack =
        unwoundStack(registers, isWide ? sample.userStack : ByteView(), thread, time, sample.stackHoles);
    if (sample.onUnwound != nullptr)
        (*sample.onUnwound)(thread.unwound);
    if (!sample.isWait)
        countOutcome(sample, thread, registers);
    return stack;
}

StackId RecordConverter::unwoundStack(const Registers& registers, ByteView stack, LiveThread& thread,
                                      Nanoseconds time, std::span<const AddressRange> holes)
{
    LiveProcess& process = *thread.process;
    process.isExecuting = false;
    if (!process.isRankRead)
        m_tasks.readRank(process);

    Unwound& unwound = thread.unwound;
    unwind(m_settings.architecture, registers, stack, process.space, unwound, holes);
    if (unwound.end == Unwound::End::Whole && !unwound.callers.empty())
        thread.stackTop = unwound.callers.back().stackPointer;
    return m_stacks.userStack(thread, unwound.end == Unwound::End::Whole ? StackId::Root : StackId::Cut,
                              unwound.addresses, time);
}

void RecordConverter::countOutcome(const SampleRecord& sample, const LiveThread& thread,
                                   const Registers& registers)
{
    const Unwound& unwound = thread.unwound;
    // While a deep stack grows into a new page, nothing of it is copied. Much farther away is another stack.
    const std::uint64_t depth = thread.stackTop - registers[rolesOf(m_settings.architecture).stackPointer];
    if (unwound.end == Unwound::End::OutOfStack)
        ++(sample.stackFilledCopy || (depth > largestStackCopy && depth < std::uint64_t{1} << 26)
               ? m_counts.tooDeep
               : m_counts.unreadable);
    m_counts.noRule += unwound.end == Unwound::End::NoRule ? 1 : 0;
    m_counts.byFramePointer += unwound.used(Rule::Kind::FramePointer) ? 1 : 0;
    m_counts.byCodeWalk += unwound.used(Rule::Kind::CodeWalk) ? 1 : 0;
}

void RecordConverter::adopt(TaskId task, Nanoseconds time)
{
    if (m_machine.hasEnded(task))
        return;
    LiveThread& thread = m_tasks.threadOf(task, time);
    if (m_settings.recordsWaits)
        m_waits.onSwitch(thread, SwitchRecord::To::Blocked, {}, time);
}

void RecordConverter::adoptRank(std::int32_t pid, std::int32_t rank, Nanoseconds time)
{
    m_tasks.setRank(*m_tasks.threadOf({pid, pid}, time).process, rank);
}

void RecordConverter::setRank(std::int32_t pid, std::int32_t rank)
{
    if (LiveProcess* process = m_tasks.findProcess(pid))
        m_tasks.setRank(*process, rank);
}

FrameId RecordConverter::frameAt(std::int32_t pid, std::uint64_t address)
{
    LiveProcess* process = m_tasks.findProcess(pid);
    if (process != nullptr && process->space.find(address) == nullptr) {
        for (const MapRecord& record : m_machine.mappingsOf({pid, pid}))
            onMap(*process, record, m_settings.origin + m_lastSample);
    }
    return m_stacks.frameIn(process != nullptr ? process->space.find(address) : nullptr, address);
}

std::optional<RecordConverter::Place> RecordConverter::placeOfCall(const SampleRecord& sample,
                                                                   Nanoseconds time)
{
    if (m_isPaused || m_tasks.findProcess(sample.task.pid) == nullptr)
        return std::nullopt;
    m_stacks.makeRoom();
    LiveThread& thread = m_tasks.threadOf(sample.task, time);
    AddressSpace& space = thread.process->space;
    const Registers registers = registersOf(sample, m_settings.architecture);
    refreshMappings(thread, registers[rolesOf(m_settings.architecture).programCounter], time);
    unwind(m_settings.architecture, registers, sample.userStack, space, thread.unwound);
    std::span<const std::uint64_t> addresses = thread.unwound.addresses;
    for (const Mapping* mapping = nullptr; !addresses.empty()
         && (mapping = space.find(addresses.front())) != nullptr && mapping->module->isTracer;)
        addresses = addresses.subspan(1);
    const StackId root = thread.unwound.end == Unwound::End::Whole ? StackId::Root : StackId::Cut;
    return Place{thread.row.id, thread.lastCpu, m_stacks.userStack(thread, root, addresses, time)};
}

std::optional<RecordConverter::Place> RecordConverter::placeOfThread(TaskId task)
{
    const LiveThread* thread = m_tasks.find(task);
    thread = thread != nullptr ? thread : m_tasks.find({task.pid, task.pid});
    return m_isPaused || thread == nullptr ? std::nullopt
                                           : std::optional(Place{thread->row.id, thread->lastCpu});
}

void RecordConverter::advanceTo(Nanoseconds time)
{
    m_tasks.forgetEndedBefore(time - second);
    if (m_settings.recordsWaits && time >= m_nextRollCall) {
        m_nextRollCall = never;
        m_tasks.forEachThread([&](LiveThread& thread) {
            if (thread.waits.current && m_machine.hasEnded({thread.process->row.pid, thread.row.tid}))
                thread.waits.current.reset();
        });
    }
    if (m_isPaused) {
        m_losses.extendPause(time - m_settings.origin);
    } else if (m_settings.recordsWaits) {
        m_tasks.forEachThread([&](LiveThread& thread) { m_waits.chargeIfLong(thread, time); });
        m_blockedStacks.read(m_tasks, time, [&](const BlockedStack& stack, LiveThread& thread) {
            refreshMappings(thread, stack.programCounter, time);
            return unwoundStack(registersOf(stack, m_settings.architecture, thread.process->space),
                                stack.bytes, thread, time);
        });
    }
}

void RecordConverter::settleWaits(Nanoseconds time)
{
    m_tasks.forEachThread([&](LiveThread& thread) { m_waits.settle(thread, time); });
}

void RecordConverter::setPaused(bool isPaused, Nanoseconds time)
{
    if (std::exchange(m_isPaused, isPaused) == isPaused)
        return;
    if (isPaused) {
        settleWaits(time);
        m_waits.pause();
        m_losses.extendPause(time - m_settings.origin);
    } else {
        m_waits.resume(time);
        m_losses.endPause(time - m_settings.origin);
    }
}

void RecordConverter::finish(Nanoseconds time)
{
    setPaused(false, time);
    settleWaits(time);
    m_tasks.finish();
}

Result<> RecordConverter::handOn(Sink& sink, Namer& namer)
{
    if (!m_output.batch.empty()) {
        Table<Statistic>& rows = m_output.batch.tables.statistics;
        const auto add = [&](std::string_view name, std::int64_t value) {
            rows.push_back({idAt<StatisticId>(rows.size()), std::string(name), value});
        };
        add(statistic::cutTooDeep, m_counts.tooDeep);
        add(statistic::cutUnreadable, m_counts.unreadable);
        add(statistic::cutNoRule, m_counts.noRule);
        add(statistic::byFramePointer, m_counts.byFramePointer);
        add(statistic::byCodeWalk, m_counts.byCodeWalk);
        add(statistic::binariesOpened, static_cast<std::int64_t>(m_modules.binariesOpened()));
        add(statistic::waitTimeEstimated, m_waits.estimatedTime());
        add(statistic::waitTimeWithoutStack, m_waits.timeWithoutStack());
    }
    CALOR_TRY(sink.write(std::exchange(m_output.batch, {})));
    namer.add(std::exchange(m_output.naming, {}));
    return {};
}

} // namespace calor
