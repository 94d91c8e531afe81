#include "model/query/Names.h"

#include "model/base/File.h"
#include "model/base/Text.h"
#include "model/instructions/CodeMap.h"
#include "model/trace/CallLanes.h"

#include <absl/strings/str_replace.h>

#include <functional>

namespace calor {
namespace {

template <class Row>
using Match = std::function<bool(const Row&)>;

template <class Row>
std::string listSome(const std::vector<const Row*>& rows, const std::function<std::string(const Row&)>& spell)
{
    constexpr std::size_t most = 8;
    std::string list;
    for (const Row* row : std::span(rows).first(std::min(rows.size(), most)))
        list += "\n  " + printable(spell(*row));
    return rows.size() > most ? fmt::format("{}\n  and {} more", list, rows.size() - most) : list;
}

/// Tries the matches from strict to loose. The first that finds anything must find just one row.
template <class Row>
Result<decltype(Row::id)> findOne(const Table<Row>& table, std::string_view what, std::string_view name,
                                  std::initializer_list<Match<Row>> matches, const Match<Row>& isSimilar,
                                  const std::function<std::string(const Row&)>& spell)
{
    const auto rowsThat = [&](const Match<Row>& match) {
        std::vector<const Row*> found;
        for (const Row& row : table) {
            if (match(row))
                found.push_back(&row);
        }
        return found;
    };
    for (const Match<Row>& match : matches) {
        const auto found = rowsThat(match);
        if (found.size() == 1)
            return found.front()->id;
        if (!found.empty())
            return fail("More than one {} is called {}. Name one of:{}", what, name, listSome(found, spell));
    }
    const auto similar = rowsThat(isSimilar);
    if (similar.empty())
        return fail("This result has no {0} called {1}. `calor report --by {0}` lists them.", what, name);
    return fail("This result has no {} called {}. It has:{}", what, name, listSome(similar, spell));
}

/// Whether a name reads as `shortened`, in which each ellipsis stands for something left out.
bool isShortenedTo(std::string_view name, std::string_view shortened)
{
    std::size_t gap = shortened.find(ellipsis);
    if (gap == std::string_view::npos || !name.starts_with(shortened.substr(0, gap)))
        return false;
    for (std::size_t matched = gap;;) {
        shortened.remove_prefix(gap + ellipsis.size());
        gap = shortened.find(ellipsis);
        if (gap == std::string_view::npos)
            return name.substr(matched).ends_with(shortened);
        const std::size_t found = name.find(shortened.substr(0, gap), matched);
        if (found == std::string_view::npos)
            return false;
        matched = found + gap;
    }
}

std::string placeOf(const Profile& profile, const Function& function)
{
    if (!function.source)
        return profile.modules[function.module].path;
    return withLine(fileNameOf(profile.sources[*function.source].path), function.line);
}

std::string placedNameOf(const Profile& profile, const Function& function)
{
    const auto isTwin = [&](const Function& other) {
        return other.name == function.name && placeOf(profile, other) == placeOf(profile, function);
    };
    const bool placeIsShared = std::ranges::count_if(profile.functions, isTwin) > 1;
    return function.name + "@"
        + (placeIsShared ? profile.modules[function.module].path : placeOf(profile, function));
}

} // namespace

std::string nameOf(const Profile& profile, Key key, std::uint32_t id)
{
    switch (key) {
    case Key::Function:
        return profile.functions[id].name;
    case Key::Module:
        return profile.modules[id].name;
    case Key::Line:
        if (const Location& location = profile.locations[id]; location.source)
            return fmt::format("{}:{}", profile.sources[*location.source].path, location.line);
        return profile.functions[profile.locations[id].function].name + " (no lines)";
    case Key::Loop:
        return CodeMap::of(profile).loops[id].nameIn(profile);
    case Key::VectorWidth:
        return widthNames.at(id);
    case Key::InstructionKind:
        return kindNames.at(id);
    case Key::Extension:
        return std::string(id < extensions.size() ? extensions.at(id).name : noCodeName);
    case Key::Process:
        if (profile.processes[id].pid == 0)
            return profile.processes[id].name;
        return fmt::format("{} ({})", profile.processes[id].name, profile.processes[id].pid);
    case Key::Thread:
        if (profile.threads[id].tid == 0)
            return profile.threads[id].name;
        return fmt::format("{} ({})", profile.threads[id].name, profile.threads[id].tid);
    case Key::Cpu:
        if (profile.cpus[id].number == Cpu::unknown)
            return "unknown";
        if (profile.hosts.size() > 1)
            return fmt::format("{}:{}", profile.hosts[profile.cpus[id].host].name, profile.cpus[id].number);
        return std::to_string(profile.cpus[id].number);
    case Key::Rank:
        return std::to_string(profile.processes[id].rank.value_or(0));
    case Key::Host:
        return profile.hosts[id].name;
    case Key::Region:
        return profile.strings[id].text;
    case Key::MpiCall:
        return profile.routines[id].name;
    case Key::ParallelRegion:
        return nameOfRegionAt(profile, idAt<FrameId>(id));
    case Key::DeviceOp:
        return profile.operations[id].name;
    }
    return {};
}

std::string_view nameOf(const Profile& profile, std::optional<FunctionId> function)
{
    return function ? std::string_view(profile.functions[*function].name) : cutStackName;
}

std::string nameOf(const Profile& profile, const Transform& transform)
{
    using enum Transform::Kind;
    switch (transform.kind) {
    case Focus:
        return "under " + profile.functions[transform.function].name;
    case Drop:
        return "without " + profile.functions[transform.function].name;
    case Merge:
        return profile.functions[transform.function].name + " merged";
    case OnlyModule:
        return "in " + profile.modules[transform.module].name;
    case CollapseModule:
        return profile.modules[transform.module].name + " collapsed";
    case CollapseRecursion:
        return "recursion collapsed";
    case HideInlined:
        return "inlined frames hidden";
    }
    return {};
}

const char* titleOf(Key key)
{
    constexpr std::array titles{"Function",
                                "Module",
                                "Line",
                                "Loop",
                                "Process",
                                "Thread",
                                "CPU",
                                "Rank",
                                "Host",
                                "Region",
                                "MPI call",
                                "Parallel region",
                                "Device operation",
                                "Vector width",
                                "Instruction kind",
                                "Extension"};
    return titles.at(static_cast<std::size_t>(key));
}

const char* whyNoRows(const Profile& profile, Key key)
{
    if (profile.isImported()
        && (key == Key::Region || (isTraced(key) && (key != Key::DeviceOp || profile.deviceOps.empty()))))
        return "This file has nothing of that kind. Calor's own recordings trace MPI, OpenMP, regions and "
               "devices.";
    if (key == Key::Region && !profile.regionSums.empty())
        return profile.isCounted() ? "No region has exact counts here. They need all CPUs, whole calls, and "
                                     "perf events without the collector."
                                   : "No region ran in this selection.";
    if (key != Key::Region && profile.isCounted())
        return "A count knows no code, ranks or devices. For those, use `calor record -e`.";
    if (key == Key::Region)
        return "There is no region here. Mark some with calor_begin() and calor_end() from calor.h, and "
               "launch the program with Calor.";
    if (key == Key::MpiCall)
        return profile.mpiCalls.empty()
            ? "No MPI call was traced. That needs a launch by Calor without --no-tracing, MPI as a shared "
              "library, and a launcher that keeps LD_PRELOAD."
            : "No MPI call was made in this selection.";
    if (key == Key::ParallelRegion)
        return profile.teamParts.empty()
            ? "No parallel region was traced. Calor must launch the program, with OpenMP as a shared library."
            : "No parallel region ran in this selection.";
    if (key == Key::DeviceOp)
        return profile.deviceOps.empty()
            ? "No device was traced. If the program used one: tracing needs a launch by Calor without "
              "--no-tracing, a loader with layers for OpenCL, and CUPTI for CUDA."
            : "No device ran anything in this selection.";
    return key == Key::Loop ? "No sample here is in a loop of the code that the result holds."
                            : "No process here is an MPI rank. Record one with: calor record -- mpirun …";
}

std::string titleOf(const Metric& metric)
{
    if (metric.name == waitTimeMetric)
        return "Waiting time";
    if (metric.name == deviceTimeMetric)
        return "Device time";
    if (metric.name == spanTimeMetric)
        return "Span time";
    return metric.isCpuTime() ? "CPU time" : metric.name;
}

std::optional<FunctionId> functionOfRow(const Profile& profile, Key key, std::uint32_t id)
{
    if (key == Key::ParallelRegion)
        return profile.locations[*profile.frames[id].location].function;
    if (key == Key::Function)
        return idAt<FunctionId>(id);
    if (key == Key::Loop)
        return CodeMap::of(profile).loops[id].function;
    return key == Key::Line ? std::optional(profile.locations[id].function) : std::nullopt;
}

IdVector<FunctionId, char> functionsMatching(const Profile& profile, std::string_view text)
{
    const std::string needle(text);
    const auto holdsText = [&](const std::string& name) {
        return strcasestr(name.c_str(), needle.c_str()) != nullptr;
    };
    IdVector<FunctionId, char> matches(profile.functions.size());
    for (const Function& function : profile.functions)
        matches[function.id] =
            static_cast<char>(holdsText(function.name) || holdsText(profile.modules[function.module].name));
    return matches;
}

Result<FunctionId> findFunction(const Profile& profile, std::string_view name)
{
    if (const auto code = std::ranges::find(profile.code, name, &CodeBlock::symbol); name.starts_with('_')
        && code != profile.code.end() && std::ranges::count(profile.functions, name, &Function::name) == 0)
        return code->function;
    const std::size_t at = name.rfind('@');
    const std::string_view bare = name.substr(0, at);
    const std::string_view place = name.substr(at + 1);
    const auto isNamed = [](const Function& function, std::string_view text) {
        return function.name == text || (!text.empty() && function.signature == text);
    };
    const auto isPlaced = [&](const Function& function) {
        const Module& module = profile.modules[function.module];
        return at != std::string_view::npos && isNamed(function, bare)
            && (place == module.name || place == module.path || place == placeOf(profile, function));
    };
    const auto endsWithName = [&](const Function& function) {
        const std::string text = absl::StrReplaceAll(withTemplateDepth(function.name, 0), {{"<…>", ""}});
        return isShortenedTo(function.name, name) || text == name || text.ends_with(fmt::format("::{}", name))
            || text.starts_with(fmt::format("{}(", name));
    };
    return findOne<Function>(
        profile.functions, "function", name,
        {[&](const Function& function) { return isNamed(function, name); }, isPlaced, endsWithName},
        [&](const Function& function) {
            return bare.size() > 2 && function.name.find(bare) != std::string::npos;
        },
        [&](const Function& function) { return placedNameOf(profile, function); });
}

std::string uniqueNameOf(const Profile& profile, FunctionId id)
{
    const Function& function = profile.functions[id];
    return std::ranges::count(profile.functions, function.name, &Function::name) > 1
        ? placedNameOf(profile, function)
        : function.name;
}

Result<ModuleId> findModule(const Profile& profile, std::string_view name)
{
    const auto startsWithName = [&](const Module& module) {
        return module.name.starts_with(fmt::format("{}.", name))
            || module.name.starts_with(fmt::format("{}-", name)) || module.name == fmt::format("[{}]", name);
    };
    return findOne<Module>(
        profile.modules, "module", name,
        {[&](const Module& module) { return module.name == name || module.path == name; }, startsWithName},
        [&](const Module& module) { return module.path.find(name) != std::string::npos; }, &Module::path);
}

Result<MetricId> findMetric(const Profile& profile, std::string_view name)
{
    if (name == waitTimeMetric && !profile.waitMetric)
        return fail("This result has no waiting time. It needs perf events, and is left out by --no-waits; "
                    "see `calor doctor`.");
    if (name == deviceTimeMetric && !profile.deviceMetric)
        return fail("{}", whyNoRows(profile, Key::DeviceOp));
    if (const auto event = std::ranges::find(profile.events, name, &Event::name);
        event != profile.events.end() && event->state != EventState::Counted)
        return fail("This result has no {}. {}", name, whyMissing(event->state));
    return findOne<Metric>(
        profile.metrics, "metric", name,
        {[&](const Metric& metric) { return metric.name == name; },
         // As perf calls it, and with the modifiers that it adds.
         [&](const Metric& metric) {
             return metric.isCpuTime() ? name == cpuTimeMetric || name == "cpu-clock" || name == "task-clock"
                                       : metric.name.starts_with(fmt::format("{}:", name));
         }},
        [](const Metric&) { return true; }, &Metric::name);
}

Result<StringId> findRegion(const Profile& profile, std::string_view name)
{
    if (profile.isCounted())
        return fail("A count has only the totals of its regions: use --by region. To look inside one, use "
                    "`calor record -e`.");
    for (const RegionSum& sum : profile.regionSums) {
        if (profile.strings[sum.name].text == name)
            return sum.name;
    }
    return fail("This result has no region {}. `calor report --by region` lists them.", printable(name));
}

const char* whyMissing(EventState state)
{
    constexpr std::array reasons{
        "",
        "The run was too short for each to get a counter, or something else holds them; ask for fewer "
        "events.",
        "This machine has no such counter. Most virtual machines have none in hardware.",
        "You were not permitted to count that. `calor doctor` says how to see into the kernel."};
    return reasons.at(static_cast<std::size_t>(state));
}

std::string withLine(std::string_view file, std::int32_t line)
{
    return line > 0 ? fmt::format("{}:{}", file, line) : std::string(file);
}

} // namespace calor
