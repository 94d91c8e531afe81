#include "model/base/Text.h"
#include "model/imports/CallChains.h"
#include "model/imports/PerfRecords.h"
#include "model/imports/RecordedMachine.h"
#include "model/perf/RecordConverter.h"
#include "model/store/ChunkReading.h"
#include "model/trace/QueuedSink.h"
#include "model/trace/Statistics.h"

namespace calor {

namespace {

/// Until the end, when it is known which have samples, each event has a metric after the converter's own two.
constexpr std::size_t firstEventMetric = 2;

bool isClockEvent(const perf_event_attr& event)
{
    return event.type == PERF_TYPE_SOFTWARE && event.config <= PERF_COUNT_SW_TASK_CLOCK;
}

class PerfReader {
public:
    explicit PerfReader(const ImportSource& source)
        : m_source(source)
        , m_header(source.bytes)
        , m_machine(source, m_header)
    {
    }

    Batch read()
    {
        if (m_header.isOfFolder && m_source.moreRecords.empty())
            refuse("it is only the head of a folder that `perf record --threads` wrote. Name the folder");
        const PerfReading reading =
            forEachPerfRecord(m_source, m_header, [this](const StoredRecord& record) { onRecord(record); });
        if (m_header.events.empty())
            refuse("it names no event, so perf had not begun to record");
        begin(m_time);
        m_converter->finish(m_time);
        handOn();
        m_namer->finish(downloadPatience);
        std::ignore = m_queue.finish();

        Batch batch = std::move(m_collected.batch);
        batch.settleRows();
        addMetrics(batch);
        describeMachine(batch);
        describeRun(batch.tables, reading);
        return batch;
    }

private:
    /// The result starts with the first sample or switch. What a tool made up before that can have any time.
    void onRecord(const StoredRecord& stored)
    {
        const auto header = ByteReader(stored.bytes).read<perf_event_header>();
        Record record = decodeRecord(stored.bytes, m_header.events[stored.event].layout);
        if (!m_converter && !std::holds_alternative<SampleRecord>(record)
            && !std::holds_alternative<SwitchRecord>(record)) {
            m_early.push_back(std::move(record));
            return;
        }
        begin(stored.time);
        if (constexpr Nanoseconds longest = Nanoseconds{1} << 56; stored.time - m_origin > longest)
            refuse("its records are more than two years apart, so they are not on one clock");
        m_time = std::max(m_time, stored.time);
        const bool knowsCpu = stored.cpu && *stored.cpu < PerfHeader::mostCpus;
        const auto cpu = idAt<CpuId>(knowsCpu ? *stored.cpu + 1 : 0);
        if (auto* sample = std::get_if<SampleRecord>(&record))
            onSample(*sample, stored.event, header.misc & PERF_RECORD_MISC_CPUMODE_MASK, cpu);
        else
            onOther(record, cpu);
        if (constexpr std::int64_t recordsInABatch = 1 << 12; ++m_recordCount % recordsInABatch == 0) {
            m_converter->advanceTo(m_time);
            handOn();
        }
    }

    void begin(Nanoseconds time)
    {
        if (m_converter)
            return;
        m_origin = m_time = time;
        m_architecture = m_header.host.architecture.empty() ? nativeArchitecture
                                                            : architectureNamed(m_header.host.architecture);
        RecordConverter::Settings settings{
            .architecture = m_architecture, .origin = time, .period = millisecond, .isOfFile = true};
        settings.recordsWaits = m_hasSwitches =
            std::ranges::any_of(m_header.events, [](const PerfHeader::Event& event) {
                return event.attributes.context_switch != 0;
            });
        for (std::size_t event = 0; event < PerfHeader::mostEvents; ++event)
            settings.metricOfEvent.emplace_back(idAt<MetricId>(firstEventMetric + event));
        m_converter.emplace(m_machine, std::move(settings));
        const bool knowsCpus = (m_header.events.front().layout.fields & PERF_SAMPLE_CPU) != 0;
        for (Record& record : std::exchange(m_early, {}))
            onOther(record, idAt<CpuId>(knowsCpus ? 1 : 0));
    }

    void onOther(Record& record, CpuId cpu)
    {
        bool isOfUse =
            !std::holds_alternative<std::monostate>(record) && !std::holds_alternative<ReadRecord>(record);
        if (auto* map = std::get_if<MapRecord>(&record)) {
            if (const auto listed = m_header.buildIds.find(map->path);
                listed != m_header.buildIds.end() && map->buildId.empty())
                map->buildId = listed->second;
            if (map->task.pid < 0) {
                m_machine.noteKernel(*map);
                return;
            }
            isOfUse = map->start + map->size > map->start;
        } else if (const auto* fork = std::get_if<ForkRecord>(&record)) {
            isOfUse = fork->task.tid != fork->parent.tid;
        } else if (const auto* lost = std::get_if<LostRecord>(&record)) {
            isOfUse = lost->count >= 0 && lost->count <= std::numeric_limits<std::uint32_t>::max();
        } else if (std::holds_alternative<SwitchRecord>(record)) {
            isOfUse = m_hasSwitches;
        }
        if (isOfUse)
            m_converter->convert(record, cpu, m_time);
        else
            ++m_skipped;
    }

    void onSample(SampleRecord& sample, std::uint16_t position, std::uint16_t cpuMode, CpuId cpu)
    {
        const perf_event_attr& event = m_header.events[position].attributes;
        ++m_sampleCount;
        m_uncheckedCount += m_chains.prepare(sample, event, cpuMode, m_architecture) ? 0 : 1;
        m_isTimed = m_isTimed && (event.sample_type & PERF_SAMPLE_TIME) != 0;
        const auto add = [&](std::uint16_t of, std::uint64_t period) {
            sample.of = {of, std::min<std::uint64_t>(period, never)};
            m_converter->convert(sample, cpu, m_time);
        };
        if (sample.counts.empty() || (event.read_format & PERF_FORMAT_ID) == 0)
            add(position,
                (event.sample_type & PERF_SAMPLE_PERIOD) != 0 ? sample.period : event.sample_period);
        // A group's leader samples for all, and each gets what it has counted since the last time.
        for (ByteReader counts(sample.counts);
             (event.read_format & PERF_FORMAT_ID) != 0 && !counts.rest().empty();) {
            const auto [value, id] = counts.read<std::array<std::uint64_t, 2>>();
            counts.take((event.read_format & PERF_FORMAT_LOST) != 0 ? 8 : 0);
            const std::uint64_t before =
                std::exchange(m_counts[{id, event.inherit != 0 ? sample.task.tid : 0}], value);
            if (const auto member = m_header.eventWithId(id); member && value > before)
                add(*member, value - before);
        }
        if (m_hasSwitches && isTakenAtSwitches(position)) {
            sample.isWait = true;
            m_converter->convert(sample, cpu, m_time);
        }
    }

    bool isTakenAtSwitches(std::uint16_t position)
    {
        const auto [entry, isNew] = m_isAtSwitches.try_emplace(position);
        if (const std::string name = isNew ? m_header.nameOfEvent(position) : ""; isNew)
            entry->second =
                name == "sched:sched_switch" || name.starts_with("context-switches") || name == "cs";
        return entry->second;
    }

    void handOn()
    {
        constexpr double bytesForASample = 48;
        if (!fitsInMemory(static_cast<double>(m_converter->sampleCount()) * bytesForASample))
            throw std::bad_alloc();
        if (!m_namer) {
            NameSources sources = m_machine.nameSources();
            sources.namesKernelLast = true;
            m_namer.emplace(m_queue, std::move(sources));
            m_namer->allowSlowWork(true);
        }
        std::ignore = m_converter->handOn(m_queue, *m_namer);
    }

    /// Events of one name share a metric, and those without samples get none.
    void addMetrics(Batch& batch) const
    {
        IdVector<MetricId, Samples> ofEvents = std::exchange(batch.samples, {});
        ofEvents.resize(firstEventMetric + m_header.events.size());
        Table<Metric>& metrics = batch.tables.metrics;
        const auto add = [&](const std::string& name, const char* unit, const Samples& samples) {
            const auto metric =
                idAt<MetricId>(std::ranges::find(metrics, name, &Metric::name) - metrics.begin());
            if (indexOf(metric) == metrics.size())
                metrics.push_back({metric, name, unit});
            batch.samplesOf(metric).append(samples);
        };
        std::optional<std::string> clock;
        for (std::size_t position = 0; position < m_header.events.size(); ++position) {
            const Samples samples = std::move(ofEvents[firstEventMetric + position]);
            if (samples.size() == 0 && (m_converter->sampleCount() > 0 || position > 0))
                continue;
            const std::string name = m_header.nameOfEvent(position);
            const bool isClock = isClockEvent(m_header.events[position].attributes);
            clock = isClock ? clock.value_or(name) : clock;
            add(name == clock ? std::string(cpuTimeMetric) : name, isClock ? "ns" : "events", samples);
        }
        if (ofEvents[1].size() > 0)
            add(std::string(waitTimeMetric), "ns", ofEvents[1]);
    }

    /// Until now, an unknown CPU has had the id 0, and any other its number plus 1.
    void describeMachine(Batch& batch) const
    {
        Table<Cpu>& cpus = batch.tables.cpus = m_header.cpus;
        const auto forEachCpu = [&](auto visit) {
            for (Samples& samples : batch.samples)
                samples.cpus.change(visit);
            std::ranges::for_each(batch.tables.gaps, visit, &Gap::cpu);
        };
        bool hasUnknown = cpus.empty() && m_sampleCount == 0;
        forEachCpu([&](CpuId cpu) {
            hasUnknown = hasUnknown || cpu == CpuId{};
            for (auto number = static_cast<std::int32_t>(cpus.size()); cpus.size() < indexOf(cpu); ++number)
                cpus.push_back({.id = idAt<CpuId>(number), .number = number, .core = number});
        });
        const auto unknown = idAt<CpuId>(cpus.size());
        if (hasUnknown)
            cpus.push_back({.id = unknown, .number = Cpu::unknown, .core = Cpu::unknown});
        forEachCpu([&](CpuId& cpu) { cpu = cpu == CpuId{} ? unknown : idAt<CpuId>(indexOf(cpu) - 1); });
        batch.tables.hosts.push_back(m_header.host);
    }

    void describeRun(Tables& tables, const PerfReading& reading) const
    {
        const perf_event_attr& first = m_header.events.front().attributes;
        const std::vector<std::string>& words = m_header.command;
        const auto program = std::ranges::find(words, "--");
        const bool isOfSystem = std::any_of(words.begin(), program, [](const std::string& word) {
            return word == "-a" || word == "--all-cpus";
        });
        Run& run = tables.runs.emplace_back(
            Run{.command = quoteForShell({program != words.end() ? program + 1 : words.begin(), words.end()}),
                .scope = isOfSystem ? RunScope::System : RunScope::Launch,
                .method = Method::PerfData,
                .kernelSampled = first.exclude_kernel == 0,
                .end = m_time - m_origin,
                .isTimed = m_isTimed});
        if (first.freq != 0 || (isClockEvent(first) && first.sample_period > 0))
            run.rate = static_cast<std::int64_t>(std::min<std::uint64_t>(
                first.freq != 0 ? first.sample_freq : second / first.sample_period, second));
        setStartOfRun(run, m_origin + m_header.wallClockLead.value_or(0));
        // Only newer kernels tell an exec from a new name.
        for (const Thread& thread : tables.threads) {
            if (Process& process = tables.processes[thread.process]; thread.tid == process.pid)
                process.name = thread.name;
        }

        addStatistic(tables, statistic::sampleRecords, m_sampleCount);
        addStatistic(tables, statistic::uncheckedStacks, m_uncheckedCount);
        addStatistic(tables, statistic::skippedRecords, m_skipped + reading.skipped);
        if (m_header.isUnfinished || reading.isCut)
            addNote(tables, "perf did not finish this file. All its whole records were read.");
        if (m_machine.hasUsedUncheckedBinaries() && m_header.buildIds.empty())
            addNote(tables,
                    "The file has no build ids, so names come from binaries that could not be checked "
                    "against it.");
        if (!m_machine.newerBinaries().empty())
            addNote(tables,
                    fmt::format(
                        "Newer than the recording: {}. A copy does no harm, but a rebuild gives wrong names.",
                        fmt::join(m_machine.newerBinaries(), ", ")));
        if (m_uncheckedCount > 0
            && (first.sample_type & (PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_STACK_USER)) == 0)
            addNote(
                tables,
                "The samples have no callers. perf records them with --call-graph dwarf, and Calor always.");
    }

    const ImportSource& m_source;
    PerfHeader m_header;
    RecordedMachine m_machine;
    CollectingSink m_collected;
    QueuedSink m_queue{m_collected, 100 * millisecond};
    std::optional<Namer> m_namer;
    std::optional<RecordConverter> m_converter;
    CallChains m_chains;
    std::vector<Record> m_early;
    absl::flat_hash_map<std::pair<std::uint64_t, std::int32_t>, std::uint64_t> m_counts;
    absl::flat_hash_map<std::uint16_t, bool> m_isAtSwitches;
    Architecture m_architecture = nativeArchitecture;
    bool m_hasSwitches = false;
    bool m_isTimed = true;
    Nanoseconds m_origin = 0;
    Nanoseconds m_time = 0;
    std::int64_t m_recordCount = 0;
    std::int64_t m_sampleCount = 0;
    std::int64_t m_uncheckedCount = 0;
    std::int64_t m_skipped = 0;
};

} // namespace

Batch importPerfData(const ImportSource& source)
{
    return PerfReader(source).read();
}

} // namespace calor
