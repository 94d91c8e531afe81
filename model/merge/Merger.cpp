#include "model/merge/Merger.h"

#include "model/code/SourceCache.h"
#include "model/trace/Wire.h"

namespace calor {

namespace {

/// Its address stands for a table.
template <class Id>
constexpr char tableOf = 0;

std::string joined(const auto&... fields)
{
    WireWriter writer;
    (writer.write(fields), ...);
    return std::string(textOf(writer.bytes));
}

/// A damaged part's times may wrap. The check of the whole refuses them.
void shiftTime(Nanoseconds& time, Nanoseconds shift)
{
    time = static_cast<Nanoseconds>(static_cast<std::uint64_t>(time) + shift);
}

template <class Row>
void shiftRow(Row& row, Nanoseconds shift)
{
    if constexpr (requires { row.start; }) {
        shiftTime(row.start, shift);
        if constexpr (!schema::isOptional<decltype(row.end)>)
            shiftTime(row.end, shift);
        else if (row.end)
            shiftTime(*row.end, shift);
    }
}

void addToRun(Run& all, const Run& run)
{
    all.start = std::min(all.start, run.start);
    all.end = all.end && run.end ? std::max(all.end, run.end) : std::nullopt;
    all.kernelSampled = all.kernelSampled && run.kernelSampled;
    all.method = std::max(all.method, run.method);
    if (!all.exitSignal && all.exitCode.value_or(0) == 0 && (run.exitSignal || run.exitCode)) {
        all.exitCode = run.exitCode;
        all.exitSignal = run.exitSignal;
    }
    for (const auto field : {&Run::userTime, &Run::systemTime, &Run::pageFaults})
        all.*field = run.*field ? (all.*field).value_or(0) + *(run.*field) : all.*field;
}

} // namespace

Merger::Part& Merger::addPart(Nanoseconds shift)
{
    return m_parts.emplace_back(Part{shift});
}

template <class Value>
void Merger::translateId(Part& part, Value& value)
{
    if constexpr (schema::isOptional<Value>) {
        if (value)
            translateId(part, *value);
    } else if constexpr (std::is_same_v<Value, RunId>) {
        m_isOutOfRange = m_isOutOfRange || indexOf(value) >= part.runs.size();
    } else if constexpr (std::is_same_v<Value, StackId>) {
        m_isOutOfRange = m_isOutOfRange || indexOf(value) >= part.stacks.size();
        value = m_isOutOfRange ? value : part.stacks[value];
    } else if constexpr (IdType<Value>) {
        const std::vector<std::uint32_t>& ids = part.ids[&tableOf<Value>];
        m_isOutOfRange = m_isOutOfRange || indexOf(value) >= ids.size();
        value = m_isOutOfRange ? value : idAt<Value>(ids[indexOf(value)]);
    }
}

/// Rows with the same identity are one. It is asked once their ids are the result's.
template <class Row>
std::optional<std::string> Merger::identityOf(const Row& row) const
{
    if constexpr (Is<Row, Host> || Is<Row, Event> || Is<Row, Routine>)
        return row.name;
    else if constexpr (Is<Row, String> || Is<Row, Note>)
        return row.text;
    else if constexpr (Is<Row, Cpu>)
        return joined(row.host, row.number);
    else if constexpr (Is<Row, Module>)
        return joined(row.kind, row.name, row.path, row.buildId, row.architecture);
    else if constexpr (Is<Row, Source>)
        return joined(row.path, row.hash);
    else if constexpr (Is<Row, Function>)
        return joined(row.module, row.name, row.signature, row.source, row.line);
    else if constexpr (Is<Row, Location>)
        return joined(row.function, row.source, row.line, row.inlinedAt);
    else if constexpr (Is<Row, Formula>)
        return joined(row.set, row.name);
    else if constexpr (Is<Row, Operation>)
        return joined(row.kind, row.name);
    else if constexpr (Is<Row, Shape>)
        return joined(row.grid, row.block, row.registers, row.sharedMemory);
    else if constexpr (Is<Row, Communicator>)
        return joined(row.job, row.size, row.members);
    else if constexpr (!Is<Row, Frame>)
        return std::nullopt;
    // Only a build id says that an address means the same everywhere. An import may have no addresses.
    else if (m_fileModules.contains(row.module) && row.address != 0)
        return joined(row.module, row.address);
    else
        return row.location ? std::optional(joined(row.module, row.address, row.location)) : std::nullopt;
}

bool Merger::isNewsOf(const Frame& frame, bool isFirstSight)
{
    if (frame.location)
        return m_unnamedFrames.erase(frame.id) > 0 || isFirstSight;
    if (isFirstSight)
        m_unnamedFrames.insert(frame.id);
    return isFirstSight;
}

template <class Row>
void Merger::translateRows(Part& part, Table<Row>& rows)
{
    using Id = decltype(Row::id);
    std::vector<std::uint32_t>& ids = part.ids[&tableOf<Id>];
    Known& known = m_known[&tableOf<Id>];
    Table<Row> changed;
    for (Row& row : rows) {
        const std::uint32_t own = indexOf(row.id);
        schema::forEachField<Row>([&](std::string_view name, auto field) {
            if (name != "id")
                translateId(part, row.*field);
        });
        shiftRow(row, part.shift);
        m_isOutOfRange = m_isOutOfRange || own > ids.size();
        if (m_isOutOfRange)
            return;
        bool isNews = true;
        if (own == ids.size()) {
            std::optional<std::string> identity = identityOf(row);
            if constexpr (Is<Row, Metric>)
                identity = joined(row.name, part.metricsOfName[row.name]++);
            ids.push_back(identity ? known.ids.try_emplace(std::move(*identity), known.count).first->second
                                   : known.count);
            isNews = ids.back() == known.count;
            known.count += isNews ? 1 : 0;
        }
        row.id = idAt<Id>(ids[own]);
        if constexpr (Is<Row, Module>) {
            if (!row.buildId.empty())
                m_fileModules.insert(row.id);
        } else if constexpr (Is<Row, Frame>) {
            isNews = isNewsOf(row, isNews);
        }
        if (isNews)
            changed.push_back(std::move(row));
    }
    rows = std::move(changed);
}

void Merger::joinRuns(Part& part, Table<Run>& runs)
{
    for (Run& run : runs) {
        const std::uint32_t index = indexOf(run.id);
        m_isOutOfRange = m_isOutOfRange || index > part.runs.size();
        if (m_isOutOfRange)
            return;
        shiftRow(run, part.shift);
        run.epoch -= part.shift / 1000;
        part.runs.resize(std::max<std::size_t>(part.runs.size(), index + 1));
        part.runs[index] = run;
        std::optional<Run> all;
        for (const Part& other : m_parts) {
            if (index < other.runs.size() && all)
                addToRun(*all, other.runs[index]);
            else if (index < other.runs.size())
                all = other.runs[index];
        }
        run = std::move(*all);
    }
}

void Merger::joinStatistics(Part& part, Table<Statistic>& statistics)
{
    for (Statistic& row : statistics) {
        auto before = std::ranges::find(part.statistics, row.name, &Statistic::name);
        if (before == part.statistics.end())
            before = part.statistics.insert(before, {.name = row.name});
        Statistic& all =
            m_statistics.try_emplace(row.name, Statistic{idAt<StatisticId>(m_statistics.size()), row.name})
                .first->second;
        all.value += row.value - std::exchange(before->value, row.value);
        row = all;
    }
}

void Merger::translateStacks(Part& part, std::vector<Stack>& stacks)
{
    std::vector<Stack> added;
    for (Stack stack : stacks) {
        translateId(part, stack.parent);
        translateId(part, stack.frame);
        const auto [entry, isNew] = m_stacks.try_emplace(
            {stack.parent, stack.frame}, idAt<StackId>(indexOf(StackId::First) + m_stacks.size()));
        part.stacks.push_back(entry->second);
        if (isNew)
            added.push_back(stack);
    }
    stacks = std::move(added);
}

void Merger::translateTimed(Part& part, Batch& batch)
{
    const auto translateAll = [&](auto&... values) { (translateId(part, values), ...); };
    const auto translateColumn = [&]<class Id>(PackedColumn<Id>& column) {
        const std::vector<std::uint32_t>& ids = part.ids[&tableOf<Id>];
        m_isOutOfRange = m_isOutOfRange || indexOf(std::ranges::max(column)) >= ids.size();
        if (!m_isOutOfRange)
            column.change([&](Id& id) { id = idAt<Id>(ids[indexOf(id)]); });
    };
    IdVector<MetricId, Samples> byOwnMetric = std::exchange(batch.samples, {});
    for (std::size_t own = 0; own < byOwnMetric.size(); ++own) {
        Samples& samples = byOwnMetric[own];
        if (samples.size() == 0)
            continue;
        auto metric = idAt<MetricId>(own);
        translateId(part, metric);
        translateColumn(samples.threads);
        translateColumn(samples.cpus);
        samples.stacks.change([&](StackId& stack) { translateId(part, stack); });
        samples.times.change([&](Nanoseconds& time) { shiftTime(time, part.shift); });
        batch.samplesOf(metric) = std::move(samples);
    }
    for (Span& span : batch.spans) {
        translateAll(span.lane, span.stack);
        // A counter's spans have no name.
        if (!part.ids[&tableOf<StringId>].empty())
            translateId(part, span.name);
        shiftTime(span.start, part.shift);
    }
    for (Arrow& arrow : batch.arrows) {
        translateAll(arrow.fromLane, arrow.toLane);
        shiftTime(arrow.fromTime, part.shift);
        shiftTime(arrow.toTime, part.shift);
    }
    for (MpiCall& call : batch.mpiCalls) {
        translateAll(call.thread, call.routine, call.communicator);
        shiftTime(call.start, part.shift);
    }
    for (DeviceOp& op : batch.deviceOps) {
        translateAll(op.thread, op.device, op.operation, op.shape);
        shiftTime(op.start, part.shift);
    }
    for (HostCall& call : batch.hostCalls) {
        translateAll(call.thread, call.operation, call.stack);
        shiftTime(call.start, part.shift);
    }
    for (TeamPart& member : batch.teamParts) {
        translateAll(member.thread, member.frame);
        shiftTime(member.start, part.shift);
    }
}

void Merger::translateCode(Part& part, std::vector<CodeBlock>& blocks)
{
    std::vector<CodeBlock> added;
    for (CodeBlock& block : blocks) {
        translateId(part, block.function);
        if (!m_code.emplace(block.function, block.address).second)
            continue;
        for (CodeLine& line : block.lines) {
            if (line.line != 0)
                translateId(part, line.source);
            if (line.outerLine != 0)
                translateId(part, line.outerSource);
        }
        added.push_back(std::move(block));
    }
    blocks = std::move(added);
}

Result<Batch> Merger::translate(Part& part, Batch batch)
{
    batch.settleRows();
    schema::forEachField<Tables>([&]<class Rows>(const char*, Rows Tables::* table) {
        if constexpr (Is<Rows, Table<Run>>)
            joinRuns(part, batch.tables.*table);
        else if constexpr (Is<Rows, Table<Statistic>>)
            joinStatistics(part, batch.tables.*table);
        else
            translateRows<typename Rows::value_type>(part, batch.tables.*table);
    });
    translateStacks(part, batch.stacks);
    translateTimed(part, batch);
    translateCode(part, batch.code);
    if (m_isOutOfRange)
        return fail("an id is out of range");
    for (Source& source : batch.tables.sources) {
        if (!source.text.empty())
            cacheSource(std::exchange(source.text, {}));
    }
    return batch;
}

} // namespace calor
