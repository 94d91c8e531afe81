#include "app/workflows/Pack.h"

#include "app/workflows/Finished.h"
#include "model/base/Text.h"
#include "model/code/SourceText.h"
#include "model/store/ResultWriter.h"

#include <filesystem>

namespace calor {

std::string Packed::describe() const
{
    return fmt::format(
        "Packed {}{}.", formatCount(sources, "source file", "source files"),
        missing > 0
            ? fmt::format("; {} more, such as those of system libraries, are not on this machine", missing)
            : "");
}

Result<Packed> pack(const std::string& path)
{
    const SharedProfile profile = CALOR_TRY(readFinished(path));
    Batch changes;
    for (const Source& source : profile->sources) {
        // Without the hash, a result from someone else could name any file of the user's and have it packed.
        if (Result<std::string> found = textOf(source); found && !source.hash.empty())
            changes.tables.sources.emplace_back(source).text = std::move(*found);
    }
    const Packed packed{std::ssize(changes.tables.sources),
                        std::ssize(profile->sources) - std::ssize(changes.tables.sources)};
    CALOR_TRY(amend(path, std::move(changes)));
    return packed;
}

Result<Packed> packCopy(const std::string& original, const std::string& copy, Overwrite overwrite)
{
    CALOR_TRY(readFinished(original));
    OutputFile file = CALOR_TRY(OutputFile::create(copy, overwrite));
    std::error_code error;
    std::filesystem::copy_file(original, file.draftPath(), std::filesystem::copy_options::overwrite_existing,
                               error);
    if (!error)
        std::filesystem::permissions(file.draftPath(),
                                     std::filesystem::perms::owner_read | std::filesystem::perms::owner_write,
                                     error);
    if (error)
        return fail("Cannot write {}: {}.", copy, error.message());
    const Packed packed = CALOR_TRY(pack(file.draftPath()));
    CALOR_TRY(file.keep());
    // This removes the log that a killed recorder may have left under the same name.
    std::ignore = CALOR_TRY(ResultWriter::begin(copy))->leaveWalMode();
    return packed;
}

} // namespace calor
