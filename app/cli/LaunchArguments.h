#pragma once

#include "app/cli/Arguments.h"

// The options of `record` and `stat`.

namespace calor {

CLI::Option* addSeconds(CLI::App& command, const char* name, auto& time, const char* help)
{
    constexpr double shortest = 0.001;
    constexpr double longest = 1e8;
    return command
        .add_option_function<double>(
            name, [&time](double seconds) { time = std::llround(seconds * second); }, help)
        ->type_name("S")
        ->check(numberBetween(shortest, longest));
}

/// What to observe, and which events.
inline void addSubject(CLI::App& command, RecordOptions& options, const std::vector<std::string>& methods)
{
    RecordRequest& request = options.request;
    // CLI11 would split a list of its own accord, and take brackets off it.
    const auto addList = [&](const char* name, const char* type, std::vector<std::string>& lists,
                             const char* help) {
        command.add_option(name)
            ->description(help)
            ->type_name(type)
            ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
            ->each([&lists](const std::string& list) { lists.push_back(list); });
    };
    addList("-e,--event", "EVENTS", request.events.events,
            "Events, with commas between them; `calor events` lists them");
    addList("--set", "NAME", request.events.sets, "The events of a metric set, such as top-down or caches");
    CLI::Option* pid = command
                           .add_option("-p,--pid", request.pid,
                                       "Attach to a running process, with its threads and descendants")
                           ->type_name("PID")
                           ->check(CLI::Range(1, std::numeric_limits<std::int32_t>::max()).description(""));
    command
        .add_flag_callback(
            "-a,--all", [&request] { request.scope = RunScope::System; },
            "The whole system; with a command, until that ends")
        ->excludes(pid);
    addSeconds(command, "--duration", request.duration, "End after this many seconds");
    constexpr int mostRuns = 1000;
    command
        .add_option("--repeat", request.runs,
                    "Run the command this many times into one result, which shows its noise")
        ->type_name("N")
        ->check(CLI::Range(1, mostRuns).description(""));
    command
        .add_option("--method",
                    "The default, any, takes the first that works: the collector, perf events, and for "
                    "samples a timer")
        ->type_name("TEXT")
        ->check(CLI::IsMember(methods))
        ->each([&request, methods](const std::string& word) {
            const auto position = std::ranges::find(methods, word) - methods.begin();
            request.method = position > 0 ? std::optional(static_cast<Method>(position - 1)) : std::nullopt;
        });
    command.add_flag("--force", options.force, "Replace an existing file");
    command.prefix_command();
    command.footer(fmt::format("The program and its arguments come last: calor {} [OPTIONS] -- COMMAND...",
                               command.get_name()));
}

inline void addRecordOptions(CLI::App& record, RecordOptions& options)
{
    RecordRequest& request = options.request;
    record.add_option("-o,--output", options.output, "The default is the next free run-NNN.calor")
        ->type_name("FILE");
    record.add_option("-F,--rate", request.rate, "Samples for each second of a thread's CPU time")
        ->type_name("HZ")
        ->capture_default_str();
    addSubject(record, options, {"any", "perf", "collector", "timer"});
    CLI::Option* delay =
        addSeconds(record, "--delay", request.delay, "Start paused, and resume after this many seconds");
    record.add_flag("--paused", request.startsPaused, "Start paused; SIGUSR2 resumes, and SIGUSR1 pauses")
        ->excludes(delay);
    record.add_flag_callback(
        "--no-waits", [&request] { request.wantsWaits = false; }, "Leave out waiting time");
    record.add_flag_callback(
        "--no-tracing", [&request] { request.tracesCalls = false; },
        "Leave out MPI, OpenMP, CUDA and OpenCL, and load nothing into the program for them");
    record
        .add_option("--on", request.hosts,
                    "Record there, through ssh; with several, on each, where `local` is this machine")
        ->type_name("HOST")
        ->delimiter(',')
        ->allow_extra_args(false);
    addSearchFolders(record, request.searchFolders);
}

inline void addStatOptions(CLI::App& stat, StatOptions& options)
{
    stat.add_option("-o,--output", options.output, "Also write a result, by CPU and over time")
        ->type_name("FILE");
    addSubject(stat, options, {"any", "perf", "collector"});
    addKey(stat, options.key, {"thread", "cpu", "region"});
    addSeconds(stat, "-I,--interval", options.interval, "Print the counts every so many seconds");
    addChoice(stat, "--format", options.format, {"text", "csv", "json"},
              "Text goes to standard error, and the others to standard output");
    addTop(stat, options.top);
}

/// The program's own arguments are kept from CLI11, which would read `[a,b]` as a list.
inline void parseWithProgram(CLI::App& app, std::span<char*> arguments, RecordRequest& request)
{
    const auto dashes = std::ranges::find(arguments, std::string_view("--"));
    app.parse(static_cast<int>(dashes - arguments.begin()), arguments.data());
    std::vector<std::string>& command = request.launch.command;
    command = app.get_subcommand(arguments[1])->remaining();
    if (!command.empty() && command.front().starts_with('-'))
        throw CLI::ExtrasError({command.front()});
    command.insert(command.end(), command.empty() && dashes != arguments.end() ? dashes + 1 : dashes,
                   arguments.end());
    if (request.pid != 0)
        request.scope = RunScope::Attach;
    if (request.scope == RunScope::Attach && !command.empty())
        throw CLI::ValidationError("-p attaches to a process that is running, so it takes no command; "
                                   "--duration ends it after a time");
    if (request.scope == RunScope::Launch && command.empty())
        throw CLI::RequiredError("A command after --, or -p PID, or -a,");
}

} // namespace calor
