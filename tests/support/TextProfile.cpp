#include "tests/support/TextProfile.h"

#include "model/base/Text.h"
#include "model/formats/Folded.h"
#include "model/query/Names.h"

#include <QStringList>

#include <random>
#include <sstream>

namespace calor::test {
namespace {

/// The id of the first row that is the same, or else of this one, added.
template <class Row, class IsSame>
auto intern(Table<Row>& rows, Row row, IsSame isSame)
{
    row.id = idAt<decltype(Row::id)>(std::ranges::find_if(rows, isSame) - rows.begin());
    if (indexOf(row.id) == rows.size())
        rows.push_back(row);
    return row.id;
}

LocationId locationOf(Tables& tables, std::string_view name, std::optional<LocationId> inlinedAt)
{
    const std::string module(name.find(':') != std::string_view::npos ? takeUntil(name, ':') : "app");
    const ModuleId moduleId =
        intern(tables.modules, {.name = module, .path = "/" + module, .architecture = "x86_64"},
               [&](const Module& row) { return row.name == module; });
    const FunctionId function =
        intern(tables.functions, {.module = moduleId, .name = std::string(name), .source = SourceId{}},
               [&](const Function& row) { return row.name == name && row.module == moduleId; });
    return intern(
        tables.locations,
        {.function = function,
         .source = SourceId{},
         .line = static_cast<int>(indexOf(function)) + 1,
         .inlinedAt = inlinedAt},
        [&](const Location& row) { return row.function == function && row.inlinedAt == inlinedAt; });
}

StackId addStack(Batch& batch, std::string_view path)
{
    Tables& tables = batch.tables;
    StackId stack = StackId::Root;
    std::optional<LocationId> location;
    while (!path.empty()) {
        std::string_view name = takeUntil(path, ';');
        if (name == cutStackName) {
            stack = StackId::Cut;
            continue;
        }
        location = locationOf(tables, takeUntil(name, '*'), location);
        if (path.substr(0, path.find(';')).ends_with('*'))
            continue;
        const ModuleId module = tables.functions[tables.locations[*location].function].module;
        const FrameId frame =
            intern(tables.frames, {.module = module, .address = indexOf(*location), .location = location},
                   [&](const Frame& row) { return row.location == location; });
        batch.stacks.push_back({stack, frame});
        stack = idAt<StackId>(batch.stacks.size() - 1 + indexOf(StackId::First));
        location.reset();
    }
    return stack;
}

} // namespace

Batch batchFromText(std::string_view text)
{
    Batch batch{{.runs = {{.command = "app", .end = 0}},
                 .hosts = {{.name = "host"}},
                 .cpus = {{}},
                 .processes = {{.name = "app"}},
                 .threads = {{.name = "app"}},
                 .sources = {{.path = "/missing/app.c"}},
                 .metrics = {{.name = std::string(cpuTimeMetric), .unit = "ns"}}}};
    Samples& samples = batch.samplesOf(MetricId{});
    while (!text.empty()) {
        std::string_view line = takeUntil(text, '\n');
        const StackId stack = addStack(batch, takeUntil(line, ' '));
        for (int count = parseNumber<int>(line).value(); count > 0; --count)
            samples.add(std::ssize(samples.times), stack, {}, {}, 1);
    }
    return batch;
}

SharedProfile profileFromText(std::string_view text)
{
    return Profile::from(batchFromText(text)).value();
}

Batch randomBatch(std::uint32_t seed)
{
    std::mt19937 random(seed);
    const auto below = [&](std::size_t count) { return static_cast<std::uint32_t>(random() % count); };
    std::string text;
    for (std::uint32_t line = below(30) + 1; line > 0; --line) {
        text += below(8) == 0 ? "[truncated];a" : "main";
        for (std::uint32_t depth = below(7); depth > 0; --depth)
            text +=
                std::array{";a", ";b", ";c", ";c*", ";d*", ";main;d*", ";lib:x", ";lib:y", ";lib:x;lib:z*"}
                    .at(below(9));
        text += " 1\n";
    }
    // A function is inlined only into one of its own module.
    for (std::size_t at = 0; (at = text.find(";lib:", at)) != std::string::npos; ++at) {
        if (const std::size_t next = text.find_first_of("; ", at + 1);
            text[next] == ';' && text.compare(next + 2, 1, "*") == 0)
            text.erase(next + 2, 1);
    }
    Batch batch = batchFromText(text);
    Tables& tables = batch.tables;
    for (int number = 1; number < 4; ++number) {
        tables.cpus.push_back({.id = idAt<CpuId>(number), .number = number, .core = number});
        tables.processes.push_back(
            {.id = idAt<ProcessId>(number), .pid = number, .name = "rank", .rank = number - 1});
        for (int thread = 0; thread < 2; ++thread)
            tables.threads.push_back({.id = idAt<ThreadId>(tables.threads.size()),
                                      .process = idAt<ProcessId>(number),
                                      .tid = 10 * number + thread,
                                      .name = "rank"});
    }
    // Each frame's address is its location, and each is one `nop` of the function that holds it.
    for (const Frame& frame : tables.frames) {
        LocationId outermost = *frame.location;
        while (const auto caller = tables.locations[outermost].inlinedAt)
            outermost = *caller;
        batch.code.push_back({tables.locations[outermost].function, frame.address, {0x90}});
    }
    constexpr Nanoseconds period = 1000;
    const PackedColumn<StackId> stacks = std::exchange(batch.samples[0], {}).stacks;
    Nanoseconds time = period;
    for (std::uint32_t count = below(400); count > 0; --count, time += below(period))
        batch.samples[0].add(time, stacks[below(stacks.size())], idAt<ThreadId>(below(tables.threads.size())),
                             idAt<CpuId>(below(tables.cpus.size())), period);
    return batch;
}

Selection randomSelection(const Profile& profile, std::uint32_t seed)
{
    std::mt19937 random(seed);
    const auto below = [&](std::size_t count) { return static_cast<std::uint32_t>(random() % count); };
    Selection selection;
    if (below(2) == 0) {
        const Nanoseconds start = below(profile.duration);
        selection.time = {start, start + 1 + below(profile.duration - start)};
    }
    for (const Thread& thread : profile.threads) {
        if (seed % 3 == 0 && below(2) == 0)
            selection.threads.push_back(thread.id);
    }
    if (below(3) == 0)
        selection.cpus = {idAt<CpuId>(below(2)), idAt<CpuId>(2 + below(2))};
    if (below(5) == 0)
        selection.ranks = {0, 2};
    for (std::uint32_t count = below(4); count > 0; --count)
        selection.transforms.push_back({static_cast<Transform::Kind>(below(7)),
                                        idAt<FunctionId>(below(profile.functions.size())),
                                        idAt<ModuleId>(below(profile.modules.size()))});
    return selection;
}

FunctionId functionNamed(const Profile& profile, std::string_view name)
{
    return findFunction(profile, name).value();
}

QString foldedOf(const Slice& slice)
{
    std::ostringstream folded;
    writeFolded(slice, folded);
    QStringList lines = QString::fromStdString(folded.str()).split('\n', Qt::SkipEmptyParts);
    lines.sort();
    return lines.join('\n');
}

QString textOf(const Profile& profile, Key key, std::span<const CostRow> rows)
{
    QStringList lines;
    for (const CostRow& row : rows)
        lines << QString::fromStdString(
            fmt::format("{} {} {}", nameOf(profile, key, row.id), row.self, row.total));
    return lines.join('\n');
}

} // namespace calor::test
