#pragma once

#include "model/query/Breakdown.h"

// What things are called, for both front ends, and how a name that the user typed is found.

namespace calor {

constexpr std::string_view cutStackName = "[truncated]";

/// The name of a CostRow.
[[nodiscard]] std::string nameOf(const Profile& profile, Key key, std::uint32_t id);
/// No function means the marker of cut stacks.
[[nodiscard]] std::string_view nameOf(const Profile& profile, std::optional<FunctionId> function);
[[nodiscard]] std::string nameOf(const Profile& profile, const Transform& transform);
/// `CPU` for cpu.
[[nodiscard]] const char* titleOf(Key key);
/// For a key that can have no rows although there are samples.
[[nodiscard]] const char* whyNoRows(const Profile& profile, Key key);
/// `CPU time` for cpu-time.
[[nodiscard]] std::string titleOf(const Metric& metric);

/// The function that a row of functions, lines or loops is in.
[[nodiscard]] std::optional<FunctionId> functionOfRow(const Profile& profile, Key key, std::uint32_t id);

/// Marks the functions whose name or module holds the text, in either case.
[[nodiscard]] IdVector<FunctionId, char> functionsMatching(const Profile& profile, std::string_view text);

/// By name, symbol, signature, shortened name, or name without namespaces or template arguments.
/// `NAME@MODULE` and `NAME@FILE:LINE` choose between namesakes. An error lists the candidates.
[[nodiscard]] Result<FunctionId> findFunction(const Profile& profile, std::string_view name);
/// One by which that finds it.
[[nodiscard]] std::string uniqueNameOf(const Profile& profile, FunctionId id);
/// By path, name, or the name up to a dot or dash: `libc` finds libc.so.6.
[[nodiscard]] Result<ModuleId> findModule(const Profile& profile, std::string_view name);
[[nodiscard]] Result<MetricId> findMetric(const Profile& profile, std::string_view name);
[[nodiscard]] Result<StringId> findRegion(const Profile& profile, std::string_view name);

constexpr const char* whyNoTimes =
    "This file has no times, only sums. Calor's own recordings, perf.data and Chrome traces have them.";
constexpr const char* whyNoCpus = "This file does not say on which CPU anything ran. Calor's own recordings "
                                  "do, and perf's with --sample-cpu.";

[[nodiscard]] const char* whyMissing(EventState state);

/// `solver.cpp:12`, or only the file for a line of 0.
[[nodiscard]] std::string withLine(std::string_view file, std::int32_t line);

} // namespace calor
