#include "collector/counters/Counting.h"

#include "model/base/Text.h"

#include <unistd.h>

#include <cmath>

namespace calor {
namespace {

Batch bareResult()
{
    return {.tables = {.modules = {{.kind = ModuleKind::Unknown, .name = "[counted]"}},
                       .functions = {{.name = "[counted, without stacks]"}},
                       .locations = {Location()},
                       .frames = {{.location = LocationId{}}},
                       .metrics = {{.name = std::string(cpuTimeMetric), .unit = "ns", .isCounted = true}}},
            .stacks = {Stack()}};
}

/// By the number of the CPU, and only for the whole system. A CPU's own clock runs while it idles too.
std::vector<Nanoseconds> readBusyTimes(const CounterSet& counters)
{
    if (counters.places.front().task.pid >= 0)
        return {};
    const std::string file = readFile("/proc/stat").value_or("");
    std::vector<Nanoseconds> times;
    for (std::string_view text = file; text.starts_with("cpu");) {
        std::string_view line = takeUntil(text, '\n');
        const auto cpu = parseNumber<std::uint16_t>(takeUntil(line, ' ').substr(3));
        if (!cpu)
            continue;
        times.resize(std::max<std::size_t>(times.size(), *cpu + 1));
        // User, nice, system, idle, waiting for I/O, and two kinds of interrupt.
        for (const int isBusy : {1, 1, 1, 0, 0, 1, 1})
            times[*cpu] += isBusy * parseNumber<std::int64_t>(takeUntil(line, ' ')).value_or(0)
                * (second / sysconf(_SC_CLK_TCK));
    }
    return times;
}

} // namespace

Counting::Counting(CounterSet counters, const EventPlan& plan, Nanoseconds origin)
    : m_counters(std::move(counters))
    , m_plan(plan)
    , m_codes(plan.codes())
    , m_origin(origin)
    , m_cpuCount(m_counters.cpuNumbers().size())
    , m_preamble(bareResult())
    , m_events(plan, m_counters.outcomes, m_preamble.tables)
    , m_last(m_counters.places.size(), std::vector<CounterReading>(m_codes.size() + 1))
    , m_multiplexing(m_codes.size())
    , m_sinceTaken(plan.events.size())
{
    const std::vector<Nanoseconds> busyTimes = readBusyTimes(m_counters);
    for (std::size_t place = 0; place < m_last.size(); ++place)
        std::ignore = readPlace(place, busyTimes);
}

Result<> Counting::splitThreads(Threads threads)
{
    m_threads = threads;
    if (threads == Threads::AsTheyEnd)
        m_exits = CALOR_TRY(ThreadExits::open(m_counters));
    return {};
}

std::vector<std::string> Counting::notes() const
{
    std::vector<std::string> notes = m_events.notes;
    if (m_exits && m_exits->hasLost())
        notes.emplace_back(
            "So many threads ended at once that some of their counts are under the program's first thread.");
    else if (m_exits && m_exits->stillRunning() > 0)
        notes.push_back(formatCount(m_exits->stillRunning(), "thread", "threads")
                        + " had not ended with the program. Those counts are under its first thread.");
    return notes;
}

Counting::Account Counting::accountOf(std::size_t place, ThreadId thread) const
{
    return {thread, idAt<CpuId>(place % m_cpuCount),
            IdVector<MetricId, double>(m_preamble.tables.metrics.size())};
}

void Counting::beginRun(const Run& run, std::int32_t pid)
{
    m_tasks.beginRun(run);
    drainExits();
    m_accounts.clear();
    for (std::size_t place = 0; place < m_last.size(); ++place) {
        const std::array<TaskId, 3> tasks{{{pid, 0}, m_counters.places[place].task, {pid, pid}}};
        m_accounts.push_back(
            accountOf(place, m_tasks.rowOf(tasks.at(static_cast<std::size_t>(m_threads))).id));
    }
}

void Counting::drainExits()
{
    if (m_exits)
        m_exits->drain(m_tasks, m_origin);
}

std::vector<CounterReading> Counting::readPlace(std::size_t place, std::span<const Nanoseconds> busyTimes)
{
    const CounterSet::Place& own = m_counters.places[place];
    std::vector<CounterReading> added;
    for (CounterReading& last : m_last[place]) {
        CounterReading reading = last;
        if (const Descriptor& counter = own.counters[added.size()])
            std::ignore = ::read(counter.get(), &reading, sizeof reading);
        if (added.empty() && static_cast<std::size_t>(own.cpu) < busyTimes.size())
            reading.value = busyTimes[own.cpu];
        added.push_back(reading - std::exchange(last, reading));
    }
    return added;
}

void Counting::charge(std::size_t account, std::span<const CounterReading> added,
                      const CounterSet::Place& place)
{
    IdVector<MetricId, double>& amounts = m_accounts[account].amounts;
    amounts.front() += static_cast<double>(std::max<Cost>(added.front().value, 0));
    for (std::size_t code = 0; code < m_codes.size(); ++code) {
        if (!place.counters[code + 1])
            continue;
        CounterReading reading = added[code + 1];
        // A task's counter on one CPU is enabled while the task is on the others too.
        if (m_codes[code].type == PERF_TYPE_SOFTWARE)
            reading.wanted = reading.running;
        else if (place.task.tid >= 0 && place.cpu >= 0)
            reading.wanted = added.front().running;
        const std::size_t event = m_codes[code].event;
        m_sinceTaken[event] += reading;
        amounts[*m_events.metricOfEvent[event]] +=
            static_cast<double>(m_multiplexing[code].add(account, reading)) * m_plan.events[event].scale;
    }
}

void Counting::read()
{
    if (m_exits)
        return;
    const std::vector<Nanoseconds> busyTimes = readBusyTimes(m_counters);
    for (std::size_t place = 0; place < m_last.size(); ++place)
        charge(place, readPlace(place, busyTimes), m_counters.places[place]);
}

/// A counter holds those of its task's descendants too, so the task has what they leave over.
void Counting::chargeExits()
{
    drainExits();
    std::vector<std::vector<CounterReading>> rests;
    rests.reserve(m_last.size());
    for (std::size_t place = 0; place < m_last.size(); ++place)
        rests.push_back(readPlace(place, {}));
    for (const auto& [key, counts] : m_exits->take()) {
        const auto [thread, place] = key;
        std::ranges::transform(rests[place], counts.readings, rests[place].begin(), std::minus());
        if (counts.readings.front().value == 0)
            continue;
        m_accounts.emplace_back(accountOf(place, thread)).time = counts.time;
        charge(m_accounts.size() - 1, counts.readings, m_counters.places[place]);
    }
    for (std::size_t place = 0; place < rests.size(); ++place)
        charge(place, rests[place], m_counters.places[place]);
}

Batch Counting::take(Nanoseconds time, bool endsRun)
{
    if (m_exits && endsRun)
        chargeExits();
    Batch batch;
    for (std::size_t account = 0; account < m_accounts.size() && (endsRun || !m_exits); ++account) {
        Account& own = m_accounts[account];
        for (std::size_t code = 0; code < m_codes.size() && endsRun; ++code) {
            if (const auto metric = m_events.metricOfEvent[m_codes[code].event])
                own.amounts[*metric] += static_cast<double>(m_multiplexing[code].settle(account))
                    * m_plan.events[m_codes[code].event].scale;
        }
        for (std::size_t metric = 0; metric < own.amounts.size(); ++metric) {
            const double whole = std::floor(own.amounts[metric]);
            own.amounts[metric] -= whole;
            batch.samplesOf(idAt<MetricId>(metric))
                .add(std::min(own.time.value_or(time), time), StackId::First, own.thread, own.cpu,
                     std::llround(whole));
        }
    }
    batch.tables.events = m_events.events;
    for (Event& event : batch.tables.events)
        noteCounting(event, std::exchange(m_sinceTaken[indexOf(event.id)], {}));
    return batch;
}

Table<Event> Counting::eventsSoFar() const
{
    std::vector<CounterReading> readings(m_plan.events.size());
    for (std::size_t code = 0; code < m_codes.size(); ++code)
        readings[m_codes[code].event] += m_multiplexing[code].all();
    Table<Event> events = m_events.events;
    for (Event& event : events)
        noteCounting(event, readings[indexOf(event.id)]);
    return events;
}

} // namespace calor
