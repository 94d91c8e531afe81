#include "model/merge/Parts.h"

#include "model/base/Parallel.h"
#include "model/merge/ClockAlignment.h"
#include "model/merge/Merger.h"
#include "model/store/BatchStream.h"
#include "model/store/ResultReader.h"
#include "model/store/ResultWriter.h"
#include "model/trace/Consistency.h"

#include <unistd.h>

namespace calor {

namespace {

bool isResultFile(const std::string& path)
{
    constexpr std::string_view magic = "SQLite format 3";
    std::string start(magic.size(), '\0');
    return read(openRegularFile(path).get(), start.data(), start.size()) > 0 && start == magic;
}

Result<Batch> readPart(const std::string& path)
{
    if (isResultFile(path))
        return readStored(path);
    const std::optional<std::string> content = readFile(path);
    if (!content)
        return fail("Cannot read {}: {}.", path, errorText());
    Batch all;
    for (ByteView rest = bytesOf(*content);;) {
        Result<std::optional<Batch>> next = takeBatch(rest);
        if (!next && all.empty())
            return fail("{} is not a part of a job, or a result: {}.", path, next.error().message);
        // A node that lost its power can leave anything at the end.
        if (!next || !*next)
            break;
        all.append(std::move(**next));
    }
    all.settleRows();
    return all;
}

/// A node's part has text too, but only to bring it to the user's cache.
void notePackedTexts(const std::string& path, const Batch& batch,
                     std::map<std::string, std::string>& textOfHash)
{
    if (!isResultFile(path))
        return;
    for (const Source& source : batch.tables.sources) {
        if (!source.text.empty() && !source.hash.empty())
            textOfHash.try_emplace(source.hash, source.text);
    }
}

/// By their wall clocks.
Result<Batch> joinParts(std::span<const std::string> paths)
{
    constexpr std::size_t atATime = 32;
    constexpr std::size_t effortOfAPart = 1 << 20;
    constexpr std::int64_t longestApart = std::int64_t{1} << 48;
    Merger merger;
    Batch all;
    std::optional<std::int64_t> epoch;
    std::map<std::string, std::string> packedTexts;
    for (std::size_t first = 0; first < paths.size(); first += atATime) {
        std::vector<Result<Batch>> parts(std::min(atATime, paths.size() - first));
        inParallel(parts.size(), parts.size() * effortOfAPart, [&](std::size_t part, std::size_t end) {
            for (; part < end; ++part)
                parts[part] = readPart(paths[first + part]);
        });
        for (std::size_t part = 0; part < parts.size(); ++part) {
            Batch batch = CALOR_TRY(std::move(parts[part]));
            if (batch.tables.runs.empty())
                continue;
            notePackedTexts(paths[first + part], batch, packedTexts);
            const std::int64_t own =
                std::clamp<std::int64_t>(batch.tables.runs.front().epoch, 0, std::int64_t{1} << 56);
            epoch = epoch.value_or(own);
            Merger::Part& ids = merger.addPart(1000 * std::clamp(own - *epoch, -longestApart, longestApart));
            Result<Batch> translated = merger.translate(ids, std::move(batch));
            if (!translated)
                return fail("{} is damaged: {}. Move it away, and merge the rest.", paths[first + part],
                            translated.error().message);
            all.append(std::move(*translated));
            ids.stacks = {};
            ids.ids.clear();
        }
    }
    if (!epoch)
        return fail("The parts are empty: the job ended before anything was recorded.");
    all.settleRows();
    for (Source& source : all.tables.sources)
        source.text = packedTexts[source.hash];
    return all;
}

} // namespace

Result<Summary> mergeFiles(std::span<const std::string> paths, OutputFile output)
{
    Batch all = CALOR_TRY(joinParts(paths));
    if (const Result<> checked = checkConsistency(all); !checked)
        return fail("A part is damaged: {}.", checked.error().message);
    correctClocks(all, alignClocks(all));
    std::ranges::for_each(all.samples, &Samples::sortByTime);
    return ResultWriter::writeWhole(std::move(output), std::move(all));
}

} // namespace calor
