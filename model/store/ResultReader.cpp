#include "model/store/ResultReader.h"

#include "model/base/File.h"
#include "model/base/Text.h"
#include "model/store/ChunkReading.h"
#include "model/store/Format.h"
#include "model/store/PlainTables.h"

#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <future>

namespace calor {
namespace {

double rowsIn(Database& database, std::string_view chunks)
{
    return static_cast<double>(database.queryNumber(fmt::format("SELECT total(abs(count)) FROM {}", chunks)));
}

template <class Row>
std::vector<Row> readChunks(Database& database, const char* table,
                            std::vector<Row> (*decode)(ByteView, std::size_t))
{
    std::vector<Row> rows;
    rows.reserve(static_cast<std::size_t>(rowsIn(database, table)));
    forEachChunk(database, table, {}, [&](const StoredChunk& chunk) {
        std::ranges::move(decode(chunk.data, chunk.count), std::back_inserter(rows));
    });
    return rows;
}

/// Unpacks them on another thread, which leaves the database to this one.
std::future<std::vector<Stack>> startReadingStacks(Database& database)
{
    std::vector<std::pair<Bytes, std::size_t>> chunks;
    std::size_t all = 0;
    forEachChunk(database, "stack_chunks", {}, [&](const StoredChunk& chunk) {
        chunks.emplace_back(Bytes(chunk.data.begin(), chunk.data.end()), chunk.count);
        all += chunk.count;
    });
    return std::async(std::launch::async, [chunks = std::move(chunks), all] {
        std::vector<Stack> stacks;
        stacks.reserve(all);
        for (const auto& [data, count] : chunks) {
            const std::vector<Stack> more = decodeStacks(data, count);
            stacks.insert(stacks.end(), more.begin(), more.end());
        }
        return stacks;
    });
}

Batch readAllButSamples(Database& database)
{
    constexpr double bytesForASample = 14;
    double bytes = rowsIn(database, "stack_chunks") * bytesForAStack
        + rowsIn(database, "sample_chunks") * bytesForASample
        + rowsIn(database, "code_chunks") * sizeof(CodeBlock);
    forEachTimedTable([&]<class Row>(const char* table, std::vector<Row> Batch::*, auto...) {
        bytes += rowsIn(database, table) * sizeof(Row);
    });
    checkFitsInMemory(bytes);
    std::future<std::vector<Stack>> stacks = startReadingStacks(database);
    Batch batch{readPlainTables(database)};
    forEachTimedTable([&](const char* table, auto rows, auto, auto decode) {
        batch.*rows = readChunks(database, table, decode);
    });
    batch.code = readChunks(database, "code_chunks", decodeCode);
    batch.stacks = stacks.get();
    return batch;
}

IdVector<MetricId, Samples> readSamples(Database& database, const Table<Metric>& metrics,
                                        const ReadProgress& progress)
{
    const double all = std::max(rowsIn(database, "sample_chunks"), 1.0);
    double done = 0;
    IdVector<MetricId, Samples> ofMetrics;
    for (const Metric& metric : metrics) {
        Samples& samples = ofMetrics.emplace_back();
        const auto count = static_cast<std::size_t>(
            rowsIn(database, fmt::format("sample_chunks WHERE metric = {}", indexOf(metric.id))));
        samples.times.reserve(count);
        samples.stacks.reserve(count);
        samples.threads.reserve(count);
        samples.cpus.reserve(count);
        forEachChunk(database, "sample_chunks", metric.id, [&](const StoredChunk& chunk) {
            if (progress && !progress(done / all))
                throw StoreFailure(SQLITE_INTERRUPT, "cancelled");
            samples.append(decodeSamples(chunk.data, chunk.count));
            done += static_cast<double>(chunk.count);
        });
    }
    return ofMetrics;
}

/// Read from the file itself, because SQLite says only "malformed" of a file that is cut short.
Result<> checkHeader(Database& database, const std::string& path, std::int64_t size)
{
    std::array<std::uint8_t, 100> header{};
    database.readStart(header);
    const auto numberAt = [&](std::size_t offset) {
        return static_cast<std::int32_t>(
            be32toh(ByteReader(ByteView(header).subspan(offset)).read<std::uint32_t>()));
    };
    if (size == 0)
        return fail("{} is empty, so it is not a Calor result. Copy it again, or record again.", path);
    const bool isSqlite = textOf(header).starts_with("SQLite format 3");
    if (isSqlite && size < std::ssize(header))
        throwDamaged("its header is incomplete");
    if (!isSqlite || numberAt(68) != resultApplicationId)
        return fail("{} is not a Calor result. Results are made by `calor record` and `calor import`.", path);
    if (numberAt(60) > resultFormatVersion)
        return fail("{} was made by a newer version of Calor (format {}; this version reads up to {}). "
                    "Upgrade Calor to open it.",
                    path, numberAt(60), resultFormatVersion);
    constexpr int smallestPage = 512;
    if (size % smallestPage != 0 && access((path + "-wal").c_str(), F_OK) != 0)
        throwDamaged("its last page is incomplete");
    return {};
}

template <class T>
Result<T> whileReading(const std::string& path, const std::function<T(Database&)>& read)
{
    try {
        struct stat status{};
        if (access(path.c_str(), F_OK) != 0 && access((path + partsSuffix).c_str(), F_OK) == 0)
            return fail(
                "{} is still in parts. Its job is running, or was killed; then `calor merge {}` joins them.",
                path, quoteForShell(path));
        if (stat(path.c_str(), &status) != 0 || access(path.c_str(), R_OK) != 0)
            return fail("Cannot open {}: {}.", path, errorText());
        if (!S_ISREG(status.st_mode))
            return fail("Cannot open {}: {}.", path,
                        S_ISDIR(status.st_mode) ? errorText(EISDIR) : "it is not a regular file");
        Database database(path, Database::Access::Read);
        CALOR_TRY(checkHeader(database, path, status.st_size));
        // One transaction gives one state of a file that is still growing.
        database.execute("BEGIN");
        return read(database);
    } catch (const StoreFailure& failure) {
        if (failure.code == SQLITE_CORRUPT || failure.code == SQLITE_NOTADB || failure.code == SQLITE_ERROR)
            return fail("{} is damaged or cut short ({}). Copy it again, or record again.", path,
                        failure.what());
        if (failure.code == SQLITE_READONLY || failure.code == SQLITE_CANTOPEN)
            return fail("{} was not finished, and cannot be opened from a read-only folder. Copy it, with "
                        "its -wal file, to a folder that you can write.",
                        path);
        return fail("Cannot open {}: {}.", path, failure.what());
    } catch (const std::bad_alloc&) {
        return fail("Cannot open {}: there is not enough memory.", path);
    }
}

} // namespace

bool isOfOtherFormat(const std::string& path)
{
    struct stat status{};
    if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return path == "-" || (S_ISDIR(status.st_mode) && access((path + "/data").c_str(), F_OK) == 0);
    try {
        std::array<std::uint8_t, 16> start{};
        Database(path, Database::Access::Read).readStart(start);
        return !textOf(start).starts_with("SQLite format 3");
    } catch (const StoreFailure&) {
        return false;
    }
}

Result<SharedProfile> readResult(const std::string& path, const ReadProgress& progress, const Tables* earlier)
{
    return whileReading<SharedProfile>(path, [&](Database& database) {
        Batch batch = readAllButSamples(database);
        const Table<Metric> metrics = batch.tables.metrics;
        return checkedProfile(std::move(batch), earlier,
                              [&] { return readSamples(database, metrics, progress); });
    });
}

Result<Batch> readStored(const std::string& path)
{
    return whileReading<Batch>(path, [](Database& database) {
        Batch batch = readAllButSamples(database);
        batch.samples = readSamples(database, batch.tables.metrics, {});
        return batch;
    });
}

Result<Tables> readTables(const std::string& path)
{
    return whileReading<Tables>(path, readPlainTables);
}

Result<Summary> readSummary(const std::string& path)
{
    return whileReading<Summary>(path, [](Database& database) { return summarise(database); });
}

} // namespace calor
