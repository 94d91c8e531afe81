#include "model/store/ChunkReading.h"

#include <sqlite3.h>
#include <unistd.h>

namespace calor {

void forEachChunk(Database& database, const char* table, std::optional<MetricId> metric,
                  const std::function<void(const StoredChunk&)>& use)
{
    Statement select =
        database.prepare(fmt::format("SELECT id, data, count FROM {} {} ORDER BY id", table,
                                     metric ? fmt::format("WHERE metric = {}", indexOf(*metric)) : ""));
    while (select.nextRow()) {
        const StoredChunk chunk{select.number(0), select.bytes(1),
                                static_cast<std::size_t>(select.number(2))};
        if (chunk.count > chunkRows)
            throwDamaged("a chunk is too large");
        use(chunk);
    }
}

bool fitsInMemory(double bytes)
{
    return bytes <= static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

void checkFitsInMemory(double bytes)
{
    if (!fitsInMemory(bytes))
        throw StoreFailure(
            SQLITE_NOMEM,
            fmt::format("it needs {:.0f} GB of memory, which is more than this machine has", bytes / 1e9));
}

SharedProfile checkedProfile(Batch batch, const Tables* earlier, const SampleSource& readSamples)
{
    const Result<SharedProfile> profile = Profile::from(std::move(batch), earlier, readSamples);
    if (!profile)
        throwDamaged(profile.error().message);
    return *profile;
}

} // namespace calor
