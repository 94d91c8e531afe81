#include "app/cli/OpenSlice.h"
#include "app/cli/Terminal.h"

#include <unistd.h>

#include <filesystem>
#include <iostream>

namespace calor {

Result<int> runExport(const ExportOptions& options)
{
    const Slice slice = CALOR_TRY(openSlice(options.file, options.selection));
    if (options.output.empty() || options.output == "-" || options.output == "/dev/stdout") {
        if (options.format == ExportFormat::Pprof && isatty(STDOUT_FILENO) != 0)
            return fail("pprof is not text. Name a file with -o.");
        CALOR_TRY(exportSlice(slice, options.format, std::cout));
        return 0;
    }
    if (std::error_code missing; std::filesystem::equivalent(options.file, options.output, missing))
        return fail("{} is the result itself. Choose another name for the export.", options.output);
    OutputFile file = CALOR_TRY(OutputFile::create(options.output, overwriteIf(options.force)));
    const RemovedIfInterrupted draft(file.draftPath());
    CALOR_TRY(exportSlice(slice, options.format, std::move(file)));
    return 0;
}

} // namespace calor
