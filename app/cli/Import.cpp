#include "model/imports/Import.h"
#include "app/cli/Options.h"
#include "app/cli/Terminal.h"
#include "model/base/Text.h"
#include "model/query/Overview.h"
#include "model/store/ResultWriter.h"

#include <filesystem>

namespace calor {

Result<int> runImport(const ImportOptions& options)
{
    for (const std::string& input : options.inputs) {
        if (std::error_code missing; std::filesystem::equivalent(input, options.output, missing))
            return fail("{} is the file to import. Choose another name for the result.", options.output);
    }
    OutputFile file =
        CALOR_TRY(options.output.empty() ? OutputFile::createNumbered("", "import")
                                         : OutputFile::create(options.output, overwriteIf(options.force)));
    const std::string path = file.path();
    const RemovedIfInterrupted draft(file.draftPath());
    Batch batch =
        CALOR_TRY(importFiles(options.inputs, {options.searchFolders, progressOnTerminal("importing")}));
    std::ranges::for_each(batch.samples, &Samples::sortByTime);
    const Overview overview =
        overviewOf(CALOR_TRY(ResultWriter::writeWhole(std::move(file), std::move(batch))).whole());
    std::string text = fmt::format("calor: imported {}\n", overview.statusLine());
    for (const std::string& remark : overview.remarks)
        text += fmt::format("calor: {}\n", printable(remark));
    say(text
        + fmt::format("calor: open it with: calor-gui {0}   or: calor report {0}\n",
                      printable(quoteForShell(path))));
    return 0;
}

} // namespace calor
