#include "app/workflows/Finished.h"

#include "model/store/ResultReader.h"
#include "model/store/ResultWriter.h"

#include <unistd.h>

namespace calor {

Result<SharedProfile> readFinished(const std::string& path)
{
    if (isOfOtherFormat(path))
        return fail("{} is not a Calor result. If it is another tool's, make one of it with `calor import`.",
                    path);
    SharedProfile profile = CALOR_TRY(readSummary(path)).leaves;
    if (profile->isFinished())
        return profile;
    if (access(path.c_str(), W_OK) != 0 || access(folderOf(path).c_str(), W_OK) != 0)
        return fail("{} is unfinished, and it or its folder is read-only. Copy it elsewhere, with its -wal "
                    "file if it has one, and use the copy.",
                    path);
    if (!CALOR_TRY(ResultWriter::reopen(path))->leaveWalMode())
        return fail("{} is still being recorded. Try again when that has ended.", path);
    return profile;
}

Result<> amend(const std::string& path, Batch changes)
{
    const auto writer = CALOR_TRY(ResultWriter::reopen(path));
    CALOR_TRY(writer->write(std::move(changes)));
    CALOR_TRY(writer->finish());
    return {};
}

} // namespace calor
