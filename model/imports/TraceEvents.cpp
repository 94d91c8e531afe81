#include "model/imports/TraceEvents.h"

#include "model/base/Text.h"

#include <absl/container/flat_hash_map.h>
#include <simdjson.h>

#include <cmath>

namespace calor {

namespace {

namespace json = simdjson::ondemand;

/// A string's content or a number's digits. Anything else gives nothing.
std::string_view scalarOf(json::value value)
{
    const json::json_type type = value.type();
    if (type == json::json_type::string)
        return value.get_string().value();
    const std::string_view token =
        type == json::json_type::number ? value.raw_json_token() : std::string_view();
    return token.substr(0, token.find_last_not_of(" \t\r\n") + 1);
}

std::optional<double> realOf(std::string_view text)
{
    double value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc() && end == text.end() && std::abs(value) < 4e15 ? std::optional(value)
                                                                               : std::nullopt;
}

std::int64_t wholeOf(std::string_view text)
{
    return std::llround(realOf(text).value_or(0));
}

/// From microseconds. Those since 1970 have more digits than a double.
std::optional<Nanoseconds> timeOf(std::string_view text)
{
    constexpr std::int64_t latest = 4'000'000'000'000'000;
    const std::size_t point = std::min(text.find('.'), text.size());
    const auto whole = parseNumber<std::int64_t>(text.substr(0, point));
    const auto fraction = point < text.size() ? realOf(text.substr(point)) : 0;
    if (whole > 0 && whole < latest && fraction && text.find_first_of("eE") == std::string_view::npos)
        return *whole * 1000 + std::llround(*fraction * 1000);
    const auto real = realOf(text);
    return real ? std::optional(std::llround(*real * 1000)) : std::nullopt;
}

/// `128×4`
std::string sizesOf(json::value value)
{
    std::string text;
    for (const json::value size : value.get_array())
        text.append(text.empty() ? "" : "×").append(scalarOf(size));
    for (constexpr std::string_view flat = "×1"; text.ends_with(flat);)
        text.resize(text.size() - flat.size());
    return text;
}

/// Calls `visit(key, value)`, if it is an object.
template <class Visit>
void forEachField(json::value value, Visit visit)
{
    if (value.type() != json::json_type::object)
        return;
    for (json::field field : value.get_object()) {
        const std::string_view key = field.unescaped_key();
        visit(key, field.value());
    }
}

class TraceParser {
public:
    TraceParser(const ImportSource& source, const char* start, TraceEvents& trace)
        : m_source(source)
        , m_start(start)
        , m_trace(trace)
    {
    }

    void readEvents(json::value events)
    {
        for (json::value event : events.get_array()) {
            if (constexpr std::int64_t eventsBetweenReports = 1 << 14;
                ++m_trace.count % eventsBetweenReports == 0)
                m_source.report(event.raw_json_token().data() - m_start, m_source.bytes.size() * 3 / 2);
            readEvent(event);
        }
    }

    void readObject(json::value object)
    {
        bool hasEvents = false;
        forEachField(object, [&](std::string_view key, json::value value) {
            if (key == "traceEvents") {
                hasEvents = true;
                readEvents(value);
            } else if (key == "baseTimeNanoseconds") {
                m_trace.baseTime = std::clamp<Nanoseconds>(
                    parseNumber<Nanoseconds>(scalarOf(value)).value_or(0), 0, never / 2);
            } else if (key == "distributedInfo") {
                forEachField(value, [&](std::string_view name, json::value rank) {
                    if (const auto number =
                            name == "rank" ? parseNumber<std::int32_t>(scalarOf(rank)) : std::nullopt;
                        number >= 0)
                        m_trace.rank = number;
                });
            } else if (key == "deviceProperties" && value.type() == json::json_type::array) {
                for (const json::value device : value.get_array())
                    readDevice(device);
            }
        });
        if (!hasEvents)
            refuse("it is JSON without traceEvents, so it is not a Chrome trace");
    }

private:
    void readDevice(json::value device)
    {
        std::int64_t id = 0;
        std::string_view name;
        forEachField(device, [&](std::string_view key, json::value value) {
            if (key == "id")
                id = wholeOf(scalarOf(value));
            else if (key == "name")
                name = scalarOf(value);
        });
        m_trace.deviceNames[id] = name;
    }

    void readArgument(std::string_view key, json::value value)
    {
        if (value.type() != json::json_type::array)
            m_arguments.emplace_back(key, scalarOf(value));
        else if (key == "grid" || key == "block")
            (key == "grid" ? m_shape.grid : m_shape.block) = sizesOf(value);
    }

    [[nodiscard]] std::string_view argument(std::string_view key) const
    {
        const auto found = std::ranges::find(m_arguments, key, [](const auto& entry) { return entry.first; });
        return found != m_arguments.end() ? found->second : std::string_view();
    }

    void readEvent(json::value object)
    {
        TraceEvents::Event event;
        TraceEvents::Task task;
        std::string_view phase;
        std::optional<Nanoseconds> time;
        m_arguments.clear();
        m_shape = {};
        const std::array<std::pair<std::string_view, std::string_view*>, 6> texts{{{"ph", &phase},
                                                                                   {"name", &event.name},
                                                                                   {"cat", &event.category},
                                                                                   {"pid", &task.pid},
                                                                                   {"tid", &task.tid},
                                                                                   {"id", &event.id}}};
        forEachField(object, [&](std::string_view key, json::value value) {
            if (const auto* text =
                    std::ranges::find(texts, key, [](const auto& entry) { return entry.first; });
                text != texts.end())
                *text->second = scalarOf(value);
            else if (key == "ts")
                time = timeOf(scalarOf(value));
            else if (key == "dur")
                event.duration = std::max<Nanoseconds>(timeOf(scalarOf(value)).value_or(0), 0);
            else if (key == "args")
                forEachField(value,
                             [&](std::string_view name, json::value inner) { readArgument(name, inner); });
            else if (key == "id2")
                forEachField(value, [&](std::string_view, json::value id) { event.id = scalarOf(id); });
        });
        const auto [entry, isNew] =
            m_tasks.try_emplace({task.pid, task.tid}, static_cast<std::uint32_t>(m_trace.tasks.size()));
        if (isNew)
            m_trace.tasks.push_back(task);
        event.task = entry->second;
        event.phase = phase.size() == 1 ? phase.front() : '?';
        event.time = time.value_or(0);
        if (event.phase == 'M')
            addMetadata(event);
        else if (time)
            addEvent(event);
        else
            ++m_trace.withoutTime;
    }

    void addMetadata(const TraceEvents::Event& event)
    {
        if (event.name == "thread_name")
            m_trace.tasks[event.task].name = argument("name");
        else if (event.name == "process_name")
            m_trace.processNames[m_trace.tasks[event.task].pid] = argument("name");
    }

    void addEvent(TraceEvents::Event event)
    {
        if (event.phase == 'C') {
            for (const auto& [series, value] : m_arguments) {
                event.id = series;
                event.reading = realOf(value).value_or(0);
                m_trace.events.push_back(event);
            }
            return;
        }
        event.detail = argument("detail");
        if (event.name.starts_with("Total ") && !argument("avg ms").empty())
            event.category = traceCategoryOfTotals;
        if (event.phase == 'X')
            event.id = argument("correlation");
        if (event.phase == 'X' && !argument("stream").empty()) {
            m_shape.registers = static_cast<std::int32_t>(wholeOf(argument("registers per thread")));
            m_shape.sharedMemory = static_cast<std::int32_t>(wholeOf(argument("shared memory")));
            m_trace.onDevices.push_back({wholeOf(argument("device")), wholeOf(argument("stream")),
                                         wholeOf(argument("bytes")), m_shape});
            event.value = std::ssize(m_trace.onDevices);
        }
        m_trace.events.push_back(event);
    }

    const ImportSource& m_source;
    const char* m_start;
    TraceEvents& m_trace;
    absl::flat_hash_map<std::pair<std::string_view, std::string_view>, std::uint32_t> m_tasks;
    std::vector<std::pair<std::string_view, std::string_view>> m_arguments;
    Shape m_shape;
};

/// A program that streams its events may never close their array.
std::string closedAndPadded(std::string_view text)
{
    const bool isArray = text[text.find_first_of("[{")] == '[';
    const auto trim = [&](const char* characters) {
        text = text.substr(0, text.find_last_not_of(characters) + 1);
    };
    trim(" \t\r\n");
    if (isArray && text.ends_with(']'))
        text.remove_suffix(1);
    if (isArray)
        trim(" \t\r\n,");
    std::string closed;
    closed.reserve(text.size() + 1 + simdjson::SIMDJSON_PADDING);
    closed.append(text).append(isArray ? "]" : "");
    return closed;
}

} // namespace

TraceEvents TraceEvents::parse(const ImportSource& source)
{
    if (source.bytes.size() >= simdjson::SIMDJSON_MAXSIZE_BYTES)
        refuse("a Chrome trace may have {} at most. Record a shorter time",
               formatBytes(simdjson::SIMDJSON_MAXSIZE_BYTES));
    const auto kept = std::make_shared<std::pair<std::string, json::parser>>();
    auto& [text, parser] = *kept;
    text = closedAndPadded(textOf(source.bytes));
    TraceEvents trace{.texts = kept};
    try {
        json::document document = parser.iterate(text.data(), text.size(), text.capacity());
        TraceParser reader(source, text.data(), trace);
        if (document.type() == json::json_type::array)
            reader.readEvents(document.get_value());
        else
            reader.readObject(document.get_value());
        if (document.current_location().error() == simdjson::SUCCESS)
            refuse("more follows the end of its JSON. Put each trace in a file of its own");
    } catch (const simdjson::simdjson_error& error) {
        const std::string_view why = error.what();
        refuse("its JSON is damaged or cut short after {} ({})", formatCount(trace.count, "event", "events"),
               why.substr(0, why.find_last_not_of('.') + 1));
    }
    return trace;
}

} // namespace calor
