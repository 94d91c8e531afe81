#include "collector/sampling/TimerSampler.h"

#include "collector/events/Processes.h"
#include "collector/launch/Preload.h"
#include "model/base/Text.h"

#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <numeric>
#include <thread>

namespace calor {
namespace {

using timer::Letter;
using timer::Mailbox;

constexpr const char* libraryName = "libcalor-timer.so";

std::size_t mailboxSize(std::uint32_t slotCount)
{
    return sizeof(Mailbox) + slotCount * sizeof(timer::Slot);
}

} // namespace

Result<std::unique_ptr<TimerSampler>> TimerSampler::open(std::int64_t rate)
{
    CALOR_TRY(checkPreload(libraryName, "The timer sampler"));

    const auto slotCount = std::clamp<std::uint32_t>(
        32 * static_cast<std::uint32_t>(sysconf(_SC_NPROCESSORS_ONLN)), 512, Mailbox::mostSlots);
    const std::size_t size = mailboxSize(slotCount);
    Descriptor file = createSharedMemory(timer::mailboxName, size);
    void* memory = file ? mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0) : MAP_FAILED;
    if (memory == MAP_FAILED)
        return fail("Cannot make memory for the timer sampler: {}.", errorText());
    timespec tick{};
    clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
    auto* mailbox =
        new (memory) Mailbox{std::max(second / rate, toNanoseconds(tick)), toNanoseconds(tick), slotCount};
    return std::unique_ptr<TimerSampler>(new TimerSampler(std::move(file), mailbox, rate));
}

TimerSampler::TimerSampler(Descriptor memory, Mailbox* mailbox, std::int64_t rate)
    : m_memory(std::move(memory))
    , m_mailbox(mailbox)
    , m_askedRate(rate)
    , m_slotCount(mailbox->slotCount)
    , m_period(mailbox->period)
    , m_cpuCount(sysconf(_SC_NPROCESSORS_CONF))
{
}

TimerSampler::~TimerSampler()
{
    m_mailbox->isClosed = true;
    munmap(m_mailbox, mailboxSize(m_slotCount));
}

void TimerSampler::addTo(std::vector<std::string>& environment) const
{
    addPreload(environment, libraryName);
    environment.push_back(variableFor(timer::mailboxVariable, m_memory));
}

Result<> TimerSampler::follow(std::int32_t pid)
{
    m_target = pid;
    m_processes[pid];
    return {};
}

RecordSource::Coverage TimerSampler::coverage() const
{
    Coverage coverage{.period = m_period, .cpuNumbers = std::vector<std::int32_t>(m_cpuCount)};
    std::iota(coverage.cpuNumbers.begin(), coverage.cpuNumbers.end(), 0);
    return coverage;
}

std::vector<std::string> TimerSampler::notes() const
{
    std::vector<std::string> notes{"The timer sampler cannot see static or setuid programs, waiting time, or "
                                   "into the kernel, whose time goes to "
                                   "the code that called it."};
    if (m_period > second / m_askedRate)
        notes.front() += fmt::format(" Its real rate is {} Hz, the kernel's tick, and not {} Hz.",
                                     formatCount(second / m_period), formatCount(m_askedRate));
    if (!m_hasTargetStarted && !m_processes.contains(m_target))
        notes.emplace_back("The program itself was not sampled: it is linked statically or is setuid, so it "
                           "did not load the "
                           "timer sampler. Link it dynamically, or see `calor doctor`.");
    return notes;
}

void TimerSampler::wait(Nanoseconds longest)
{
    std::this_thread::sleep_for(std::chrono::nanoseconds(longest));
}

/// No letter tells of a kill or of _exit. With many processes it skips turns, to stay cheap.
std::vector<std::int32_t> TimerSampler::endedProcesses()
{
    std::vector<std::int32_t> ended;
    if (now() < m_nextRollCall)
        return ended;
    const Nanoseconds cpuTimeBefore = now(CLOCK_THREAD_CPUTIME_ID);
    for (const auto& [pid, process] : m_processes) {
        if (const auto status = statusOf(pid); !status || (status->isZombie && status->threadCount <= 1))
            ended.push_back(pid);
    }
    m_nextRollCall = now() + 200 * (now(CLOCK_THREAD_CPUTIME_ID) - cpuTimeBefore);
    return ended;
}

void TimerSampler::drain(const RecordHandler& handle)
{
    // Whatever an ended process, or a fork that is no longer awaited, has written is older than the horizon.
    const std::vector<std::int32_t> ended = endedProcesses();
    // A fork that failed is never heard of again.
    if (const std::int32_t unborn = m_mailbox->unborn; std::exchange(m_unborn, unborn) != unborn)
        m_lastFork = now();
    const bool awaitsFork = m_unborn > 0 && now() - m_lastFork < second;
    const Nanoseconds horizon = now();
    std::vector<std::pair<Nanoseconds, std::uint32_t>> order;
    for (std::uint32_t index = 0; index < m_slotCount; ++index) {
        if (m_mailbox->states.at(index) == Mailbox::State::Full
            && m_mailbox->slot(index).letter.time <= horizon)
            order.emplace_back(m_mailbox->slot(index).letter.time, index);
    }
    std::ranges::sort(order);
    for (const auto& [time, index] : order) {
        const timer::Slot& slot = m_mailbox->slot(index);
        const Letter letter = slot.letter;
        deliver(letter, ByteView(slot.bytes).first(std::min(letter.size, largestStackCopy)), handle);
        m_mailbox->states.at(index) = Mailbox::State::Free;
    }
    if (const std::int64_t lost = m_mailbox->lost.exchange(0); lost > 0)
        handle(LostRecord{lost}, {}, horizon);
    for (const std::int32_t pid : ended) {
        for (const auto process = m_processes.extract(pid);
             const auto& [tid, name] : process.mapped().threadNames)
            handle(ExitRecord{{pid, tid}}, {}, horizon);
    }
    m_allTasksEnded = m_processes.empty() && !awaitsFork;
}

void TimerSampler::deliver(const Letter& letter, ByteView bytes, const RecordHandler& handle)
{
    const auto emit = [&](const Record& record) { handle(record, {}, letter.time); };
    const TaskId leader{letter.task.pid, letter.task.pid};
    SampledProcess& process = m_processes[leader.pid];
    if (process.threadNames.try_emplace(leader.tid).second && m_processes.contains(letter.parent))
        emit(ForkRecord{leader, {letter.parent, letter.parent}});

    if (letter.kind == Letter::Kind::Started) {
        m_hasTargetStarted = m_hasTargetStarted || letter.parent == getpid() || leader.pid == m_target;
        process = {.threadNames = {
                       {leader.tid,
                        std::string(letter.name.data(), strnlen(letter.name.data(), letter.name.size()))}}};
        emit(NameRecord{leader, process.threadNames[leader.tid], true});
    } else if (letter.kind == Letter::Kind::Mappings) {
        const auto before = std::exchange(process.mappings, {});
        for (std::string_view text = textOf(bytes); !text.empty();) {
            const std::string& line = *process.mappings.emplace(takeUntil(text, '\n')).first;
            if (!before.contains(line))
                std::ranges::for_each(parseMappings(line, leader.pid), emit);
        }
    } else if (letter.kind == Letter::Kind::Sample) {
        deliverSample(letter, bytes, handle);
    } else if (letter.kind == Letter::Kind::ThreadEnded && letter.task.tid != leader.tid) {
        process.threadNames.erase(letter.task.tid);
        emit(ExitRecord{letter.task});
    }
}

void TimerSampler::deliverSample(const Letter& letter, ByteView stack, const RecordHandler& handle)
{
    const auto cpu = idAt<CpuId>(std::min<std::size_t>(letter.cpu, m_cpuCount - 1));
    // A thread is first heard of with its first sample, so a flood of short ones costs no slots.
    const auto [thread, isNew] = m_processes[letter.task.pid].threadNames.try_emplace(letter.task.tid);
    if (isNew)
        handle(ForkRecord{letter.task, {letter.task.pid, letter.task.pid}}, cpu, letter.threadStart);
    if (const std::string_view name(letter.name.data(), strnlen(letter.name.data(), letter.name.size()));
        thread->second != name)
        handle(NameRecord{letter.task, thread->second = name}, cpu, letter.time);

    const SampleRecord sample{
        .task = letter.task,
        .userState = SampleRecord::UserState::Wide,
        .userRegisters = {reinterpret_cast<const std::uint8_t*>(letter.registers.data()),
                          sizeof letter.registers},
        .userStack = stack,
        .stackFilledCopy = stack.size() == largestStackCopy};
    constexpr Nanoseconds longestCall = 600 * second;
    for (Nanoseconds periods = std::min<Nanoseconds>(letter.periods, longestCall / m_period); periods-- > 0;)
        handle(sample, cpu, letter.time - periods * m_period);
}

} // namespace calor
