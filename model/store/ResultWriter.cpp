#include "model/store/ResultWriter.h"

#include "model/base/Parallel.h"
#include "model/store/Chunks.h"
#include "model/store/Format.h"
#include "model/store/PlainTables.h"

#include <fcntl.h>
#include <sqlite3.h>
#include <unistd.h>

#include <future>
#include <thread>

namespace calor {
namespace {

constexpr auto chunkTables = R"(
CREATE TABLE stack_chunks (id INTEGER PRIMARY KEY, count INTEGER NOT NULL, data BLOB NOT NULL);
CREATE TABLE sample_chunks (id INTEGER PRIMARY KEY, metric INTEGER NOT NULL, start_time INTEGER NOT NULL,
    end_time INTEGER NOT NULL, count INTEGER NOT NULL, data BLOB NOT NULL);
CREATE TABLE code_chunks (id INTEGER PRIMARY KEY, count INTEGER NOT NULL, data BLOB NOT NULL);
CREATE TABLE function_totals (metric INTEGER, function INTEGER, self INTEGER NOT NULL, total INTEGER NOT NULL,
    PRIMARY KEY (metric, function)) WITHOUT ROWID;
)";

template <class Work>
auto whileWriting(const std::string& path, Work work) -> Result<decltype(work())>
{
    try {
        if constexpr (std::is_void_v<decltype(work())>) {
            work();
            return {};
        } else {
            return work();
        }
    } catch (const StoreFailure& failure) {
        if (failure.code == SQLITE_FULL || failure.errorNumber == ENOSPC || failure.errorNumber == EDQUOT)
            return fail("Cannot write {}: the disk is full. Free some space, or choose another folder.",
                        path);
        const bool fromSystem = failure.code == SQLITE_IOERR && failure.errorNumber != 0;
        return fail("Cannot write {}: {}. Choose another folder.", path,
                    fromSystem ? errorText(failure.errorNumber) : failure.what());
    }
}

/// SQLite would apply the log of an earlier file of this name to the new one.
void removeLogs(const std::string& path)
{
    for (const char* suffix : {"-wal", "-shm", "-journal"})
        unlink((path + suffix).c_str());
}

TimeRange timesOf(const Span& span)
{
    return {span.start, span.start + span.duration};
}

TimeRange timesOf(const Arrow& arrow)
{
    return {std::min(arrow.fromTime, arrow.toTime), std::max(arrow.fromTime, arrow.toTime)};
}

TimeRange timesOf(const auto& call)
{
    return {call.start, call.start + call.length};
}

std::int64_t rowCount(const auto& rows)
{
    return static_cast<std::int64_t>(rows.size());
}

struct CodeChunk {
    std::span<const CodeBlock> blocks;
    Bytes data;
};

std::vector<CodeChunk> chunksOf(std::span<const CodeBlock> blocks)
{
    std::vector<CodeChunk> chunks;
    for (; !blocks.empty(); blocks = blocks.subspan(chunks.back().blocks.size()))
        chunks.push_back({blocks.first(blocksInAChunk(blocks))});
    inParallel(chunks.size(), chunks.size() * chunkCodeSize / 64, [&](std::size_t first, std::size_t end) {
        for (CodeChunk& chunk : std::span(chunks).subspan(first, end - first))
            chunk.data = encodeCode(chunk.blocks);
    });
    return chunks;
}

void insertCode(Database& database, std::span<const CodeChunk> chunks)
{
    for (const CodeChunk& chunk : chunks)
        database.prepare("INSERT INTO code_chunks VALUES (NULL, ?, ?)")
            .bind(rowCount(chunk.blocks))
            .bind(chunk.data)
            .run();
}

} // namespace

Result<> ResultWriter::prepare(const std::string& draftPath, const std::string& path, const Tables& first)
{
    removeLogs(draftPath);
    return whileWriting(path, [&] {
        Database database(draftPath, Database::Access::Write);
        database.execute(fmt::format("PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY; BEGIN;"
                                     "PRAGMA application_id = {}; PRAGMA user_version = {};",
                                     resultApplicationId, resultFormatVersion));
        createPlainTables(database);
        database.execute(chunkTables);
        forEachTimedTable([&](const char* table, auto...) {
            database.execute(
                fmt::format("CREATE TABLE {} (id INTEGER PRIMARY KEY, start_time INTEGER NOT NULL, end_time "
                            "INTEGER NOT NULL, count INTEGER NOT NULL, data BLOB NOT NULL)",
                            table));
        });
        writePlainTables(database, first);
        database.execute("COMMIT");
    });
}

Result<std::unique_ptr<ResultWriter>> ResultWriter::begin(const std::string& path)
{
    removeLogs(path);
    return reopen(path);
}

Result<std::unique_ptr<ResultWriter>> ResultWriter::create(OutputFile file, const Tables& first)
{
    CALOR_TRY(prepare(file.draftPath(), file.path(), first));
    CALOR_TRY(file.keep());
    return begin(file.path());
}

Result<Summary> ResultWriter::writeWhole(OutputFile file, Batch batch)
{
    CALOR_TRY(prepare(file.draftPath(), file.path(), {}));
    Summary summary = CALOR_TRY(whileWriting(file.path(), [&] {
        // Without a log it needs no shared memory, which a network file system lacks.
        ResultWriter writer(file.draftPath(), "MEMORY");
        // Summing up, compressing code and writing the rest take about as long as each other.
        batch.settleRows();
        auto chunks = std::async(std::launch::async, chunksOf, std::span(batch.code));
        auto summing = std::async(std::launch::async, [&] { return summarise(batch); });
        writer.m_database.execute("BEGIN");
        writer.writeAllButCode(batch);
        insertCode(writer.m_database, chunks.get());
        writer.m_database.execute("COMMIT");
        return writer.withTotalsWritten(summing.get());
    }));
    removeLogs(file.path());
    CALOR_TRY(file.keep());
    return summary;
}

Result<std::unique_ptr<ResultWriter>> ResultWriter::reopen(const std::string& path)
{
    return whileWriting(path, [&] { return std::unique_ptr<ResultWriter>(new ResultWriter(path, "WAL")); });
}

ResultWriter::ResultWriter(const std::string& path, const char* journal)
    : m_path(path)
    , m_file(open(path.c_str(), O_PATH | O_CLOEXEC))
    , m_database(path, Database::Access::Write)
{
    // Syncing would make the result wait for the target's own writes. Each commit is copied into the main
    // file at once, so that the file is of use even when it is parted from its log after a kill.
    m_database.execute(fmt::format(
        "PRAGMA synchronous = OFF; PRAGMA journal_mode = {}; PRAGMA wal_autocheckpoint = 1", journal));
}

Result<> ResultWriter::write(Batch batch)
{
    CALOR_TRY(m_status);
    batch.settleRows();
    return m_status = whileWriting(m_path, [&] {
               m_database.execute("BEGIN");
               writeAllButCode(batch);
               insertCode(m_database, chunksOf(batch.code));
               m_database.execute("COMMIT");
           });
}

void ResultWriter::writeAllButCode(const Batch& batch)
{
    writePlainTables(m_database, batch.tables);
    writeRows<Stack>("stack_chunks", batch.stacks, encodeStacks);
    for (std::size_t metric = 0; metric < batch.samples.size(); ++metric)
        writeSamples(idAt<MetricId>(metric), batch.samples[metric]);
    forEachTimedTable([&]<class Row>(const char* table, std::vector<Row> Batch::* rows, auto encode, auto) {
        writeRows<Row>(table, batch.*rows, encode);
    });
}

template <class Rows>
Statement ResultWriter::replaceChunk(const char* table, const char* parameters, OpenChunk<Rows>& chunk)
{
    if (!chunk.id)
        chunk.id = m_database.queryNumber(fmt::format("SELECT max(id) + 1 FROM {}", table));
    return m_database.prepare(fmt::format("REPLACE INTO {} VALUES ({}, {})", table, *chunk.id, parameters));
}

void ResultWriter::writeSamples(MetricId metric, const Samples& samples)
{
    m_openSamples.resize(std::max<std::size_t>(m_openSamples.size(), indexOf(metric) + 1));
    OpenChunk<Samples>& chunk = m_openSamples[metric];
    for (std::size_t next = 0; next < samples.size();) {
        if (chunk.rows.size() == chunkRows)
            chunk = {};
        for (; next < samples.size() && chunk.rows.size() < chunkRows; ++next)
            chunk.rows.add(samples.times[next], samples.stacks[next], samples.threads[next],
                           samples.cpus[next], samples.cost(next));
        const auto [first, last] = std::ranges::minmax(chunk.rows.times);
        replaceChunk("sample_chunks", "?, ?, ?, ?, ?", chunk)
            .bind(indexOf(metric))
            .bind(first)
            .bind(last)
            .bind(rowCount(chunk.rows))
            .bind(encodeSamples(chunk.rows))
            .run();
    }
}

template <class Row>
void ResultWriter::writeRows(const char* table, std::span<const Row> rows,
                             Bytes (*encode)(std::span<const Row>))
{
    auto& chunk = std::get<OpenChunk<std::vector<Row>>>(m_openRows);
    while (!rows.empty()) {
        if (chunk.rows.size() == chunkRows)
            chunk = {};
        const auto part = rows.first(std::min(rows.size(), chunkRows - chunk.rows.size()));
        chunk.rows.insert(chunk.rows.end(), part.begin(), part.end());
        rows = rows.subspan(part.size());

        constexpr bool isTimed = !std::is_same_v<Row, Stack>;
        Statement statement = replaceChunk(table, isTimed ? "?, ?, ?, ?" : "?, ?", chunk);
        if constexpr (isTimed) {
            TimeRange all = timesOf(chunk.rows.front());
            for (const Row& row : chunk.rows)
                all = {std::min(all.start, timesOf(row).start), std::max(all.end, timesOf(row).end)};
            statement.bind(all.start).bind(all.end);
        }
        statement.bind(rowCount(chunk.rows)).bind(encode(chunk.rows)).run();
    }
}

Summary ResultWriter::withTotalsWritten(Summary summary)
{
    m_database.execute("BEGIN; DELETE FROM function_totals");
    Statement insert = m_database.prepare("INSERT INTO function_totals VALUES (?, ?, ?, ?)");
    for (const Metric& metric : summary.leaves->metrics) {
        std::vector<CostRow> rows = summary.functions[metric.id];
        std::ranges::sort(rows, {}, &CostRow::id);
        for (const CostRow& row : rows)
            insert.bind(indexOf(metric.id)).bind(row.id).bind(row.self).bind(row.total).run();
    }
    m_database.execute("COMMIT");
    return summary;
}

bool ResultWriter::leaveWalMode()
{
    return whileWriting(m_path, [&] { m_database.execute("PRAGMA journal_mode = DELETE"); }).has_value();
}

Result<Summary> ResultWriter::finish()
{
    CALOR_TRY(m_status);
    Summary summary =
        CALOR_TRY(whileWriting(m_path, [&] { return withTotalsWritten(summarise(m_database)); }));
    if (!isAt(m_file, m_path)) {
        CALOR_TRY(whileWriting(m_path, [&] { m_database.execute("PRAGMA wal_checkpoint(TRUNCATE)"); }));
        m_path = CALOR_TRY(findOrRestore(m_file, m_path));
        CALOR_TRY(whileWriting(m_path, [&] { m_database = Database(m_path, Database::Access::Write); }));
    }
    // This fails while a reader, such as a live view, has the file open. The result is whole either way.
    for (const Nanoseconds deadline = now() + 2 * second; !leaveWalMode() && now() < deadline;)
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    return summary;
}

} // namespace calor
