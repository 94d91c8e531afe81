#include "app/cli/OpenSlice.h"

#include "model/base/Text.h"
#include "model/findings/Findings.h"
#include "model/formats/Sheet.h"
#include "model/query/Names.h"

namespace calor {
namespace {

/// The command that shows it.
std::string commandFor(const Profile& profile, const Evidence& evidence, const std::string& file)
{
    const std::string function = evidence.function ? uniqueNameOf(profile, *evidence.function) : "";
    std::vector<std::string> words;
    switch (evidence.kind) {
    case Evidence::Kind::Source:
        words = {"calor", "annotate", file, function};
        break;
    case Evidence::Kind::Callers:
        words = {"calor", "report", file, "--under", function};
        break;
    case Evidence::Kind::Threads:
        words = {"calor", "report", file, "--by", "thread"};
        if (evidence.function)
            words.insert(words.end(), {"--under", function});
        break;
    case Evidence::Kind::Counters:
        words = {"calor", "counters", file, "--by", profile.isCounted() ? "cpu" : "function"};
        break;
    case Evidence::Kind::Ranks:
        words = {"calor", "ranks", file};
        break;
    case Evidence::Kind::Devices:
        words = {"calor", "devices", file};
        break;
    default:
        words = {"calor-gui", file, "--view", evidence.kind == Evidence::Kind::Cores ? "cores" : "timeline"};
    }
    if (evidence.isInWaits)
        words.insert(words.end(), {"--metric", std::string(waitTimeMetric)});
    return quoteForShell(words);
}

} // namespace

Result<int> runFindings(const ReportOptions& options)
{
    const Slice slice = CALOR_TRY(openSlice(options.file, options.selection));
    const std::vector<Finding> findings = findingsOf(slice);
    Sheet sheet{.columns = {"name", "at_stake", "text", "next_step", "function", "evidence"}};
    std::string text;
    for (const Finding& finding : findings) {
        const std::string command = commandFor(*slice.profile, finding.evidence, options.file);
        const auto function = finding.evidence.function;
        sheet.rows.push_back({finding.rule, finding.atStake, finding.text, finding.nextStep,
                              function ? Json(slice.profile->functions[*function].name) : Json(), command});
        text +=
            fmt::format("{}{}. {}\n   Next: {}\n   See:  {}\n", text.empty() ? "" : "\n", sheet.rows.size(),
                        printable(finding.text), printable(finding.nextStep), printable(command));
    }
    if (options.format == TableFormat::Text)
        fmt::print("{}",
                   findings.empty() ? fmt::format("No findings: {}\n", whyNoFindings(*slice.profile)) : text);
    else
        fmt::print("{}",
                   options.format == TableFormat::Csv ? sheet.toCsv() : jsonText({{"rows", sheet.toJson()}}));
    return 0;
}

} // namespace calor
