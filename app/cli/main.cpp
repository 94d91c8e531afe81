#include "app/cli/LaunchArguments.h"
#include "app/cli/Terminal.h"
#include "model/devices/DeviceTables.h"
#include "model/ranks/RankTables.h"
#include "model/sql/Sql.h"

#include <fmt/format.h>

namespace calor {
namespace {

constexpr int failureStatus = 1;
constexpr int usageStatus = 2;

void addEventsOptions(CLI::App& events, EventsOptions& options)
{
    events.add_option("WORDS", options.words,
                      "Only those that mention these; a set's name also explains its metrics");
    addFormat(events, options.format);
}

void addInfoOptions(CLI::App& info, ReportOptions& options)
{
    addFile(info, options.file);
    addFormat(info, options.format);
}

void addReportOptions(CLI::App& report, ReportOptions& options)
{
    addFile(report, options.file);
    addChoice(report, "--by", options.key, {keyNames.begin(), keyNames.end()}, "What each row is");
    report
        .add_option("--split",
                    "Give each row's self cost by class too, for functions, modules, lines and loops")
        ->type_name("TEXT")
        ->check(CLI::IsMember({"vector-width", "instruction-kind"}))
        ->each([&options](const std::string& word) {
            options.split = word == "vector-width" ? Key::VectorWidth : Key::InstructionKind;
        });
    addSelection(report, options.selection);
    addFormat(report, options.format);
    addTop(report, options.top);
}

void addCountersOptions(CLI::App& counters, CountersOptions& options)
{
    addFile(counters, options.file);
    addKey(counters, options.key, {keyNames.begin(), keyNames.end()});
    addSelection(counters, options.selection);
    addFormat(counters, options.format);
    addTop(counters, options.top);
}

template <class Tables>
void addFigureOptions(CLI::App& command, FigureOptions& options)
{
    addFile(command, options.file);
    addChoice(command, "--table", options.table, {Tables::names.begin(), Tables::names.end()},
              "Only this one; CSV otherwise holds the first");
    command.get_option("--table")->default_str("");
    addSelection(command, options.selection);
    addFormat(command, options.format);
    command.add_option("--top", options.top, "How many rows of text to show")->type_name("N");
}

void addMergeOptions(CLI::App& merge, MergeOptions& options)
{
    merge
        .add_option("FILE", options.inputs,
                    "The result that the job was to write; or several parts and results")
        ->required();
    merge.add_option("-o,--output", options.output, "The default is that result")->type_name("FILE");
    merge.add_flag("--force", options.force, "Replace an existing file");
}

void addAnnotateOptions(CLI::App& annotate, AnnotateOptions& options)
{
    addFunction(annotate, options);
    addChoice(annotate, "--syntax", options.syntax, {"att", "intel"}, "For x86-64");
    addFormat(annotate, options.format);
}

void addPipelineOptions(CLI::App& pipeline, PipelineOptions& options)
{
    addFunction(pipeline, options);
    pipeline.add_option("--at", options.address, "The loop around this address instead")->type_name("HEX");
    pipeline.add_flag("--block", options.onlyBlock, "Only the one block, and not its loop");
    pipeline.add_option("--model", options.model, "Another CPU than the recording's, as LLVM names it")
        ->type_name("CPU");
    addChoice(pipeline, "--format", options.format, {"text", "csv", "json"}, "CSV holds the instructions");
}

void addFindingsOptions(CLI::App& findings, ReportOptions& options)
{
    addInfoOptions(findings, options);
    addSelection(findings, options.selection);
}

void addCompareOptions(CLI::App& compare, CompareOptions& options)
{
    compare.add_option("BEFORE", options.files[Before], "A result")->required();
    compare.add_option("AFTER", options.files[After], "Another, or the same with another time")->required();
    addChoice(compare, "--by", options.key, {keyNames.begin(), keyNames.end()}, "What each row is");
    compare.add_flag("--shares", options.asShares, "Compare each row's share of its side, and not its cost");
    compare
        .add_option("--fail-above", options.failAbove,
                    "Exit with 3 if a function, or all together, is really slower by more than this part "
                    "of the whole")
        ->type_name("PERCENT")
        ->check(numberBetween(0, 1e9));
    addSelection(compare, options.selection);
    for (const auto& [side, name] : {std::pair(Before, "before"), {After, "after"}}) {
        compare.add_option(fmt::format("--{}-from", name), options.from[side], "--from for that side alone")
            ->type_name("S");
        compare.add_option(fmt::format("--{}-to", name), options.to[side], "--to for that side alone")
            ->type_name("S");
    }
    addChoice(compare, "--format", options.format, {"text", "csv", "json", "markdown"},
              "CSV and JSON hold every row, with times in nanoseconds");
    compare.add_option("--top", options.top, "How many rows of text or Markdown to show")
        ->type_name("N")
        ->capture_default_str();
}

void addPackOptions(CLI::App& pack, PackOptions& options)
{
    addFile(pack, options.file);
    pack.add_option("-o,--output", options.output, "Pack a copy, and leave the result as it is")
        ->type_name("FILE");
    pack.add_flag("--force", options.force, "Replace an existing file");
}

void addExportOptions(CLI::App& exporter, ExportOptions& options)
{
    addFile(exporter, options.file);
    addChoice(
        exporter, "--format", options.format, {exportFormatNames.begin(), exportFormatNames.end()},
        "chrome is for Perfetto, callgrind for KCachegrind, svg a flame graph, and symbol-order for lld");
    exporter.get_option("--format")->required()->default_str("");
    exporter.add_option("-o,--output", options.output, "The default is standard output")->type_name("FILE");
    exporter.add_flag("--force", options.force, "Replace an existing file");
    addSelection(exporter, options.selection);
}

void addImportOptions(CLI::App& importer, ImportOptions& options)
{
    importer
        .add_option("FILE", options.inputs,
                    "Told apart by content; several are the ranks of a job, and - is standard input")
        ->required();
    importer.add_option("-o,--output", options.output, "The default is import-001.calor, and so on")
        ->type_name("FILE");
    importer.add_flag("--force", options.force, "Replace an existing file");
    addSearchFolders(importer, options.searchFolders);
}

void addSqlOptions(CLI::App& sql, SqlOptions& options)
{
    addFile(sql, options.file);
    sql.add_option("QUERY", options.query, "One statement of SQLite that only reads")->required();
    addSelection(sql, options.selection);
    addFormat(sql, options.format);
    addTop(sql, options.top);
    sql.footer(
        fmt::format("Tables, in which times are nanoseconds:\n  {}", fmt::join(describeSqlTables(), "\n  ")));
}

void addResolveOptions(CLI::App& resolve, ResolveOptions& options)
{
    addFile(resolve, options.file);
    addSearchFolders(resolve, options.searchFolders);
}

class Commands {
public:
    explicit Commands(std::span<char*> arguments)
        : m_arguments(arguments)
        , m_name(arguments.size() > 1 ? arguments[1] : "")
    {
        m_app.set_version_flag("--version", "calor " CALOR_VERSION);
        m_app.require_subcommand(0, 1);
        m_app.failure_message([](const CLI::App*, const CLI::Error& error) {
            return fmt::format("calor: {}. See --help.\n", error.what());
        });
        add("record", "Record where the time goes: in a program, a running process or the whole system",
            addRecordOptions, runRecord);
        add("stat", "Count events, such as cycles or page faults, without sampling", addStatOptions, runStat);
        add("events", "List this CPU's events and metric sets, and which of them open here", addEventsOptions,
            runEvents);
        add("doctor", "Say what this machine lets you record, and how to unlock the rest", addFormat,
            runDoctor);
        add("info", "Say what a result holds, and what is missing from it", addInfoOptions, runInfo);
        add("report", "List where the time went", addReportOptions, runReport);
        add("counters", "Give a result's events side by side, with what is derived from them",
            addCountersOptions, runCounters);
        add("ranks", "Say how MPI ranks and OpenMP threads share the work, and who waits for whom",
            addFigureOptions<RankTables>, runRanks);
        add("devices", "Say how busy GPUs were, what they ran, and what they waited for",
            addFigureOptions<DeviceTables>, runDevices);
        add("annotate", "Show a function's source and machine code with their costs", addAnnotateOptions,
            runAnnotate);
        add("pipeline", "Model how a function's hottest loop goes through the CPU, with llvm-mca",
            addPipelineOptions, runPipeline);
        add("findings", "Say in a few sentences what costs the most, and what to do next", addFindingsOptions,
            runFindings);
        add("compare", "Say what really changed between two results", addCompareOptions, runCompare);
        add("merge", "Join the parts of a job that was killed", addMergeOptions, runMerge);
        add("pack", "Put the source text into a result, to pass it on", addPackOptions, runPack);
        add("import", "Make a result of perf.data, pprof, folded stacks or a Chrome trace", addImportOptions,
            runImport);
        add("sql", "Ask a result anything, with samples and spans as rows", addSqlOptions, runSqlCommand);
        add("export", "Write a result for another tool", addExportOptions, runExport);
        add("resolve", "Add names from debug files that were missing when recording", addResolveOptions,
            runResolve);
    }

    int run()
    {
        // What --on starts. It is not for users.
        if (m_name == "agent")
            return runAgentCommand().value_or(failureStatus);
        try {
            if (m_request != nullptr)
                parseWithProgram(m_app, m_arguments, *m_request);
            else if (!m_chosen && !m_name.empty() && !m_name.starts_with('-'))
                throw CLI::ValidationError(fmt::format("There is no command called {}", m_name));
            else
                m_app.parse(static_cast<int>(m_arguments.size()), m_arguments.data());
        } catch (const CLI::ParseError& error) {
            return m_app.exit(error) == 0 ? 0 : usageStatus;
        }
        if (!m_chosen) {
            std::cerr << m_app.help();
            return usageStatus;
        }
        const Result<int> status = m_chosen();
        if (status)
            return *status;
        // Of the ranks of a job, only one says what is wrong.
        if (!status.error().message.empty())
            std::cerr << "calor: " + status.error().message + "\n";
        return status.error().exitStatus != 0 ? status.error().exitStatus : failureStatus;
    }

private:
    /// Only the command that was named gets its options, since making all takes longer than most commands do.
    template <class Options, class Run>
    void add(const char* name, const char* help, void (*addOptions)(CLI::App&, Options&), Run action)
    {
        CLI::App* command = m_app.add_subcommand(name, help);
        if (name != m_name)
            return;
        const auto options = std::make_shared<Options>();
        addOptions(*command, *options);
        m_chosen = [options, action] { return action(*options); };
        if constexpr (std::is_base_of_v<RecordOptions, Options>)
            m_request = &options->request;
    }

    std::span<char*> m_arguments;
    std::string_view m_name;
    CLI::App m_app{"Calor records a program and shows where its time went.", "calor"};
    std::function<Result<int>()> m_chosen;
    RecordRequest* m_request = nullptr; ///< Where the command is followed by a program.
};

} // namespace
} // namespace calor

int main(int count, char** arguments)
{
    calor::reserveStandardStreams();
    int status = calor::failureStatus;
    try {
        status = calor::Commands({arguments, arguments + count}).run();
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
            throw std::system_error(errno, std::generic_category(), "Cannot write the output");
    } catch (const std::exception& error) {
        std::cerr << "calor: " << error.what() << ".\n";
        status = calor::failureStatus;
    }
    // An abandoned download may still be running in a library that exit() would tear down under it.
    std::_Exit(status);
}
