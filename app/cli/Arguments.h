#pragma once

#include "app/cli/Options.h"

#include <CLI/CLI.hpp>

// Options that several commands have. Only main.cpp includes this, because CLI11 is slow to compile.

namespace calor {

/// An option whose words stand for the values of an enumeration, in order.
template <class Enum>
void addChoice(CLI::App& command, const char* name, Enum& value, const std::vector<std::string>& words,
               const char* help)
{
    const auto choose = [&value, words](const std::string& word) {
        value = static_cast<std::remove_cvref_t<decltype(std::optional(value).value())>>(
            std::ranges::find(words, word) - words.begin());
    };
    command.add_option(name)
        ->description(help)
        ->type_name("TEXT")
        ->check(CLI::IsMember(words))
        ->each(choose)
        ->default_str(words.front());
}

/// CLI11's own range lets `nan` pass.
inline CLI::Validator numberBetween(double least, double most)
{
    const auto refuseNan = [](const std::string& word) {
        return std::isnan(std::strtod(word.c_str(), nullptr)) ? word + " is not a number" : "";
    };
    return (CLI::Validator(refuseNan, "") & CLI::Range(least, most)).description("");
}

inline void addFile(CLI::App& command, std::string& file)
{
    command.add_option("FILE", file, "A result, or a file that `calor import` takes")->required();
}

inline void addFormat(CLI::App& command, TableFormat& format)
{
    addChoice(command, "--format", format, {"text", "csv", "json"},
              "CSV and JSON hold every row, with times in nanoseconds");
}

inline void addSearchFolders(CLI::App& command, std::vector<std::string>& folders)
{
    command.add_option("--search-dir", folders, "Also look for debug files here")
        ->type_name("DIR")
        ->allow_extra_args(false)
        ->check(CLI::ExistingDirectory.description(""));
}

inline void addSelection(CLI::App& command, SelectionOptions& options)
{
    const auto addNumbers = [&](const char* name, std::vector<std::int32_t>& numbers, const char* help) {
        command.add_option(name, numbers, help)->type_name("N")->delimiter(',')->allow_extra_args(false);
    };
    command.add_option("--metric", options.metric, "What to count")
        ->type_name("NAME")
        ->default_str("cpu-time");
    command.add_option("--from", options.from, "Only from this many seconds into the run")->type_name("S");
    command.add_option("--to", options.to, "Only until this many seconds into the run")->type_name("S");
    addNumbers("--rank", options.ranks, "Only these MPI ranks");
    addNumbers("--thread", options.threads, "Only the threads with these ids");
    addNumbers("--cpu", options.cpus, "Only these CPUs");
    command.add_option("--region", options.region, "Only what ran in this region")->type_name("NAME");
    command.add_option("--module", options.module, "Only what ran in this program or library")
        ->type_name("NAME");
    command.add_option("--under", options.under, "Only this function and what it calls")
        ->type_name("FUNCTION");
    command.add_option("--without", options.without, "Leave out this function and what it calls")
        ->type_name("FUNCTION")
        ->allow_extra_args(false);
    command.add_option("--merge", options.merged, "Charge this function to its callers")
        ->type_name("FUNCTION")
        ->allow_extra_args(false);
    command
        .add_option("--collapse", options.collapsed,
                    "Charge calls inside this module to the function that entered it")
        ->type_name("MODULE")
        ->allow_extra_args(false);
    command.add_flag("--collapse-recursion", options.collapseRecursion, "Cut out cycles of calls");
    command.add_flag("--hide-inlined", options.hideInlined,
                     "Charge inlined code to the function that holds it");
}

inline void addFunction(CLI::App& command, AnnotateOptions& options)
{
    command.add_option("FILE", options.file, "A result, or a program or library")->required();
    command.add_option("FUNCTION", options.function, "As `calor report` names it")->required();
    addSelection(command, options.selection);
}

/// A choice among these keys, or none.
inline void addKey(CLI::App& command, std::optional<Key>& key, const std::vector<std::string>& names)
{
    command.add_option("--by", "A row for each of these, in place of the totals")
        ->type_name("TEXT")
        ->check(CLI::IsMember(names))
        ->each([&key](const std::string& word) {
            key = static_cast<Key>(std::ranges::find(keyNames, word) - keyNames.begin());
        });
}

inline void addTop(CLI::App& command, std::size_t& top)
{
    command.add_option("--top", top, "How many rows of text to show")->type_name("N")->capture_default_str();
}

} // namespace calor
