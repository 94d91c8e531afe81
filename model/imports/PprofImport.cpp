#include "model/base/Text.h"
#include "model/formats/PprofFields.h"
#include "model/imports/BatchBuilder.h"
#include "model/query/Names.h"
#include "model/symbols/BinarySearch.h"
#include "model/symbols/Catalog.h"
#include "model/symbols/Demangler.h"
#include "model/symbols/Namer.h"
#include "model/trace/Statistics.h"

#include <protozero/pbf_reader.hpp>

#include <ranges>

namespace calor {

namespace {

/// A message whose fields have small numbers. It takes a repeated number packed or not.
template <class Field>
class PprofMessage {
public:
    void read(protozero::data_view bytes)
    {
        std::ranges::for_each(m_numbers, &std::vector<std::uint64_t>::clear);
        std::ranges::for_each(m_parts, &std::vector<protozero::data_view>::clear);
        for (protozero::pbf_reader reader(bytes); reader.next();) {
            if (reader.tag() < m_numbers.size() && reader.wire_type() == protozero::pbf_wire_type::varint)
                m_numbers.at(reader.tag()).push_back(reader.get_uint64());
            else if (reader.tag() < m_parts.size()
                     && reader.wire_type() == protozero::pbf_wire_type::length_delimited)
                m_parts.at(reader.tag()).push_back(reader.get_view());
            else
                reader.skip();
        }
    }

    [[nodiscard]] const std::vector<protozero::data_view>& parts(Field field) const
    {
        return m_parts.at(static_cast<std::size_t>(field));
    }

    [[nodiscard]] std::uint64_t operator[](Field field) const
    {
        const std::vector<std::uint64_t>& numbers = m_numbers.at(static_cast<std::size_t>(field));
        return numbers.empty() ? 0 : numbers.back();
    }

    [[nodiscard]] const std::vector<std::uint64_t>& numbers(Field field)
    {
        std::vector<std::uint64_t>& all = m_numbers.at(static_cast<std::size_t>(field));
        for (const protozero::data_view packed :
             std::exchange(m_parts.at(static_cast<std::size_t>(field)), {})) {
            for (const char *next = packed.data(), *end = next + packed.size(); next != end;)
                all.push_back(protozero::decode_varint(&next, end));
        }
        return all;
    }

    /// Calls `visit(message)` for each one in a field.
    template <class Inner, class Visit>
    void forEach(Field field, Visit visit) const
    {
        PprofMessage<Inner> inner;
        for (const protozero::data_view part : parts(field)) {
            inner.read(part);
            visit(inner);
        }
    }

private:
    std::array<std::vector<std::uint64_t>, 15> m_numbers;
    std::array<std::vector<protozero::data_view>, 15> m_parts;
};

class PprofReader {
public:
    PprofReader(const ImportSource& source, const PprofMessage<pprof::Profile>& profile)
        : m_source(source)
        , m_profile(profile)
    {
    }

    Batch read()
    {
        using enum pprof::Profile;
        addMetrics();
        m_profile.forEach<pprof::Mapping>(Mapping, [&](const auto& mapping) { addMapping(mapping); });
        m_profile.forEach<pprof::Function>(Function, [&](const auto& function) {
            using Field = pprof::Function;
            const std::string_view name = textAt(function[Field::Name]);
            m_functions[function[Field::Id]] = {name.empty() ? textAt(function[Field::Symbol]) : name,
                                                sourceOf(textAt(function[Field::Path])),
                                                lineOf(function[Field::Line])};
        });
        m_profile.forEach<pprof::Location>(Location, [&](const auto& location) { addLocation(location); });
        Tables& tables = m_builder.batch.tables;
        tables.functions = std::move(m_catalog.batch().tables.functions);
        tables.locations = std::move(m_catalog.batch().tables.locations);
        m_profile.forEach<pprof::Sample>(Sample, [&](auto& sample) { addSample(sample); });

        Run& run = tables.runs.front();
        setStartOfRun(run, static_cast<Nanoseconds>(m_profile[Time] & never));
        run.end = m_profile[Duration] < std::uint64_t{1} << 56 ? m_profile[Duration] : 0;
        m_profile.forEach<pprof::ValueType>(PeriodType, [&](const auto& type) {
            if (textAt(type[pprof::ValueType::Unit]) == "nanoseconds" && m_profile[Period] > 1)
                run.rate = static_cast<std::int64_t>(second / m_profile[Period]);
        });
        addStatistic(tables, statistic::sampleRecords, m_sampleCount);
        addStatistic(tables, statistic::uncheckedStacks, m_sampleCount);
        if (m_negativeCount > 0)
            refuse("{} negative, as in a difference of two profiles. Give both to `calor compare`",
                   formatCount(m_negativeCount, "value is", "values are"));
        nameAddresses();
        return std::move(m_builder.batch);
    }

private:
    struct Mapped {
        ModuleId module{};
        std::uint64_t start = 0;
        std::uint64_t size = 0;
        std::uint64_t offset = 0;
    };

    struct Named {
        std::string_view name;
        std::optional<SourceId> source;
        std::int32_t line = 0;
    };

    struct Column {
        MetricId metric{};
        Cost scale = 1;
    };

    [[nodiscard]] std::string_view textAt(std::uint64_t index) const
    {
        const auto& strings = m_profile.parts(pprof::Profile::String);
        if (index >= strings.size())
            refuse("it is damaged: string {} is missing", index);
        return {strings[index].data(), strings[index].size()};
    }

    template <class Value>
    [[nodiscard]] static const Value& rowOf(const absl::flat_hash_map<std::uint64_t, Value>& rows,
                                            std::uint64_t id, const char* what)
    {
        const auto row = rows.find(id);
        if (row == rows.end())
            refuse("it is damaged: {} {} is missing", what, id);
        return row->second;
    }

    [[nodiscard]] static std::int32_t lineOf(std::uint64_t number)
    {
        return number <= std::numeric_limits<std::int32_t>::max() ? static_cast<std::int32_t>(number) : 0;
    }

    std::optional<SourceId> sourceOf(std::string_view path)
    {
        Table<Source>& sources = m_builder.batch.tables.sources;
        if (path.empty())
            return std::nullopt;
        const auto [entry, isNew] = m_sources.try_emplace(path, idAt<SourceId>(sources.size()));
        if (isNew)
            sources.push_back({entry->second, std::string(path)});
        return entry->second;
    }

    /// The one that pprof would show comes first.
    void addMetrics()
    {
        constexpr std::size_t mostTypes = 256;
        std::vector<std::pair<std::string_view, std::string_view>> types;
        m_profile.forEach<pprof::ValueType>(pprof::Profile::SampleType, [&](const auto& type) {
            types.emplace_back(textAt(type[pprof::ValueType::Type]), textAt(type[pprof::ValueType::Unit]));
        });
        if (types.size() > mostTypes)
            refuse("it has more than {} sample types", mostTypes);
        const auto chosen = std::ranges::find(types, textAt(m_profile[pprof::Profile::DefaultType]),
                                              [](const auto& type) { return type.first; });
        const std::size_t first = std::min<std::size_t>(chosen - types.begin(), types.size() - 1);
        m_columns.resize(types.size());
        for (std::size_t turn = 0; turn < types.size(); ++turn) {
            const std::size_t column = turn == 0 ? first : turn - (turn <= first ? 1 : 0);
            auto [name, unit] = types[column];
            for (Cost scale = 1;
                 const std::string_view time : {"nanoseconds", "microseconds", "milliseconds", "seconds"}) {
                if (unit == time)
                    std::tie(unit, m_columns[column].scale) = std::pair("ns", scale);
                scale *= 1000;
            }
            // Those of these names are stretches of time, which sums are not.
            const bool isTaken = name == waitTimeMetric || name == deviceTimeMetric || name == spanTimeMetric;
            m_columns[column].metric = m_builder.addMetric(fmt::format("{}{}", name, isTaken ? "-sum" : ""),
                                                           unit == "count" ? "" : unit);
        }
    }

    void addMapping(const PprofMessage<pprof::Mapping>& mapping)
    {
        using enum pprof::Mapping;
        const std::string_view path = textAt(mapping[Path]);
        const ModuleId module = path.starts_with("[kernel")
            ? m_builder.module("[kernel]", ModuleKind::Kernel)
            : m_builder.module(path.empty() ? anyModuleName : path);
        m_builder.batch.tables.modules[module].buildId = textAt(mapping[BuildId]);
        m_mappings[mapping[Id]] = {module, mapping[Start], mapping[Limit] - mapping[Start], mapping[Offset]};
    }

    void addLocation(const PprofMessage<pprof::Location>& location)
    {
        using enum pprof::Location;
        Table<Frame>& frames = m_builder.batch.tables.frames;
        const Mapped mapped = location[Mapping] != 0 ? rowOf(m_mappings, location[Mapping], "mapping")
                                                     : Mapped{m_builder.module(anyModuleName)};
        const bool isKernel = m_builder.batch.tables.modules[mapped.module].kind == ModuleKind::Kernel;
        Frame frame{idAt<FrameId>(frames.size()), mapped.module,
                    isKernel || location[Address] == 0 ? 0
                                                       : location[Address] - mapped.start + mapped.offset};
        m_lines.clear();
        location.forEach<pprof::Line>(Line, [&](const auto& line) {
            if (line[pprof::Line::Function] != 0)
                m_lines.emplace_back(&rowOf(m_functions, line[pprof::Line::Function], "function"),
                                     lineOf(line[pprof::Line::Number]));
        });
        // The last is the function that holds the others.
        for (const auto& [holder, line] : std::views::reverse(m_lines)) {
            const Named& named = *holder;
            const auto [name, signature] =
                named.name.starts_with("_Z") ? demangle(named.name) : FunctionName{std::string(named.name)};
            const FunctionId function = m_catalog.function({.module = mapped.module,
                                                            .name = name.empty() ? "[unknown]" : name,
                                                            .signature = signature,
                                                            .source = named.source,
                                                            .line = named.line},
                                                           signature);
            frame.location = m_catalog.location({.function = function,
                                                 .source = line > 0 ? named.source : std::nullopt,
                                                 .line = line,
                                                 .inlinedAt = frame.location});
        }
        if (!m_lines.empty() && m_lines.front().second > 0)
            m_builder.batch.tables.modules[mapped.module].names = NameSource::DebugInformation;
        if (!frame.location)
            m_addresses.emplace_back(frame.id, mapped);
        m_frames[location[Id]] = frames.emplace_back(frame).id;
        if (m_lines.size() == 1 && m_lines.front().first->name == cutStackName)
            m_cutMark = frame.id;
    }

    ThreadId threadOf(const PprofMessage<pprof::Sample>& sample)
    {
        std::int32_t tid = 0;
        std::string_view name;
        sample.forEach<pprof::Label>(pprof::Sample::Label, [&](const auto& label) {
            const std::string_view key = textAt(label[pprof::Label::Key]);
            const std::string_view text = textAt(label[pprof::Label::Text]);
            if (key == "thread_id" || key == "tid" || key == "thread.id")
                tid = parseNumber<std::int32_t>(text).value_or(lineOf(label[pprof::Label::Number]));
            else if (key == "thread_name" || key == "thread" || key == "thread.name")
                name = text;
        });
        const auto [entry, isNew] = m_threads.try_emplace({tid, name});
        if (isNew)
            entry->second = m_builder.addThread(m_process, tid, !name.empty() || tid != 0 ? name : "all");
        return entry->second;
    }

    void addSample(PprofMessage<pprof::Sample>& sample)
    {
        if (constexpr std::int64_t samplesBetweenReports = 1 << 14;
            ++m_sampleCount % samplesBetweenReports == 0)
            m_source.report(m_sampleCount, m_profile.parts(pprof::Profile::Sample).size());
        const std::vector<std::uint64_t>& locations = sample.numbers(pprof::Sample::Location);
        const std::vector<std::uint64_t>& values = sample.numbers(pprof::Sample::Value);
        if (values.size() != m_columns.size())
            refuse("it is damaged: sample {} does not have a value of each type", m_sampleCount);
        if (locations.size() > deepestImportedStack)
            refuse("sample {} has more than {} frames", m_sampleCount, formatCount(deepestImportedStack));
        StackId stack = StackId::Root;
        for (const std::uint64_t location : std::views::reverse(locations)) {
            const FrameId frame = rowOf(m_frames, location, "location");
            stack =
                frame == m_cutMark && stack == StackId::Root ? StackId::Cut : m_builder.child(stack, frame);
        }
        const ThreadId thread = threadOf(sample);
        for (std::size_t column = 0; column < values.size(); ++column) {
            Cost cost = 0;
            if (__builtin_mul_overflow(static_cast<Cost>(values[column]), m_columns[column].scale, &cost))
                refuse("a value of sample {} is too large", m_sampleCount);
            m_negativeCount += cost < 0 ? 1 : 0;
            if (cost > 0)
                m_builder.addSample(m_columns[column].metric, 0, stack, thread, cost);
        }
    }

    /// From the binaries, for a profile that has no names of its own.
    void nameAddresses()
    {
        Tables& tables = m_builder.batch.tables;
        std::map<ModuleId, std::shared_ptr<Binary>> binaries;
        NamingWork work;
        for (const auto& [id, mapped] : m_addresses) {
            Module& module = tables.modules[mapped.module];
            const auto [binary, isNew] = binaries.try_emplace(module.id);
            if (isNew)
                binary->second = findBinary(module.path, module.buildId, m_source.settings.searchFolders);
            const auto start = binary->second
                ? binary->second->forUnwinding->addressOfMapping(mapped.offset, mapped.size)
                : std::nullopt;
            if (!start)
                continue;
            if (module.architecture.empty()) {
                module.architecture = nameOf(binary->second->forUnwinding->architecture());
                work.modules.push_back({module, binary->second});
            }
            work.frames.push_back({id, module.id, tables.frames[id].address - mapped.offset + *start});
        }
        if (work.frames.empty())
            return;
        CollectingSink names;
        Namer namer(names, {m_source.settings.searchFolders}, tables);
        namer.add(std::move(work));
        namer.finish(downloadPatience);
        m_builder.batch.append(std::move(names.batch));
    }

    const ImportSource& m_source;
    const PprofMessage<pprof::Profile>& m_profile;
    BatchBuilder m_builder{Method::Pprof};
    Catalog m_catalog{Tables()};
    ProcessId m_process = m_builder.addProcess(0, "all");
    std::vector<Column> m_columns;
    absl::flat_hash_map<std::string_view, SourceId> m_sources;
    absl::flat_hash_map<std::uint64_t, Mapped> m_mappings;
    absl::flat_hash_map<std::uint64_t, Named> m_functions;
    absl::flat_hash_map<std::uint64_t, FrameId> m_frames;
    absl::flat_hash_map<std::pair<std::int32_t, std::string_view>, ThreadId> m_threads;
    std::vector<std::pair<const Named*, std::int32_t>> m_lines;
    std::vector<std::pair<FrameId, Mapped>> m_addresses;
    std::optional<FrameId> m_cutMark;
    std::int64_t m_sampleCount = 0;
    std::int64_t m_negativeCount = 0;
};

} // namespace

std::optional<Batch> importPprof(const ImportSource& source)
{
    PprofMessage<pprof::Profile> profile;
    bool isWhole = true;
    try {
        profile.read({reinterpret_cast<const char*>(source.bytes.data()), source.bytes.size()});
    } catch (const protozero::exception&) {
        isWhole = false;
    }
    const auto& strings = profile.parts(pprof::Profile::String);
    if (profile.parts(pprof::Profile::SampleType).empty() || strings.empty() || !strings.front().empty())
        return std::nullopt;
    try {
        if (isWhole)
            return PprofReader(source, profile).read();
    } catch (const protozero::exception& error) {
        refuse("it is damaged ({}). Copy it again", error.what());
    }
    refuse("it is damaged or cut short. Copy it again");
}

} // namespace calor
