#include "model/counters/CounterTable.h"

#include "model/base/Text.h"
#include "model/counters/Calculation.h"
#include "model/query/Binning.h"
#include "model/query/DeviceOps.h"
#include "model/query/Facts.h"
#include "model/query/Names.h"
#include "model/query/Regions.h"
#include "model/trace/Schema.h"

#include <fmt/format.h>

#include <map>
#include <numeric>

namespace calor {
namespace {

using Values = std::map<std::uint32_t, double>;

/// Gathers a table column by column, and then derives the rest.
class TableMaker {
public:
    /// `costsOf(slice of a metric)` gives its rows. Those that it lacks are 0.
    TableMaker(const Slice& slice, const std::function<Values(const Slice&)>& costsOf)
        : m_profile(*slice.profile)
    {
        const auto addMetric = [&](const Metric& metric, const std::optional<Event>& event) {
            Selection selection = slice.selection;
            selection.metric = metric.id;
            add({metric.name, metric.unit, metric.id, event},
                selection == slice.selection ? costsOf(slice)
                                             : costsOf(Slice::of(slice.profile, selection, &slice)));
        };
        for (const Metric& metric : m_profile.metrics) {
            if ((metric.id == MetricId{} || !m_profile.isStretches(metric.id))
                && std::ranges::count(m_profile.events, metric.name, &Event::name) == 0)
                addMetric(metric, std::nullopt);
        }
        for (const Event& event : m_profile.events) {
            const auto metric = std::ranges::find(m_profile.metrics, event.name, &Metric::name);
            if (metric != m_profile.metrics.end() && event.state == EventState::Counted)
                addMetric(*metric, event);
            else
                add({.name = event.name, .event = event, .isPossible = metric != m_profile.metrics.end()},
                    std::nullopt);
        }
    }

    void add(CounterTable::Column column, std::optional<Values> values)
    {
        for (const auto& [id, value] : values.value_or(Values()))
            m_rows[id];
        m_table.columns.push_back(std::move(column));
        m_values.push_back(std::move(values));
    }

    /// For the rows that are there.
    void addOf(std::string_view name, std::string unit, const std::function<double(std::uint32_t)>& valueOf)
    {
        Values values;
        for (const auto& [id, row] : m_rows)
            values[id] = valueOf(id);
        add({std::string(name), std::move(unit)}, std::move(values));
    }

    void addRows(std::size_t count)
    {
        for (std::uint32_t id = 0; id < count; ++id)
            m_rows[id];
    }

    /// A ratio needs this many samples of one of its metrics. The elapsed time need not be a column.
    CounterTable finish(double leastSamples, double elapsed = NAN)
    {
        for (auto& [id, values] : m_rows) {
            for (std::optional<Values>& column : m_values)
                values.push_back(column ? (*column)[id] : NAN);
            m_table.rows.push_back({id, std::move(values)});
        }
        std::vector<double> enough;
        enough.reserve(m_table.columns.size());
        for (const CounterTable::Column& column : m_table.columns)
            enough.push_back(column.metric ? leastSamples * usualCostOf(*column.metric) : INFINITY);
        for (const Formula& formula : m_profile.formulas)
            derive(formula, enough, elapsed);
        return std::move(m_table);
    }

private:
    [[nodiscard]] double usualCostOf(MetricId metric) const
    {
        const std::vector<Cost>& costs = m_profile.samples[metric].costs;
        return m_profile.metrics[metric].isCounted || costs.empty()
            ? 0
            : std::accumulate(costs.begin(), costs.end(), 0.0) / static_cast<double>(costs.size());
    }

    void derive(const Formula& formula, std::span<const double> enough, double elapsed)
    {
        const Result<Calculation> calculate = Calculation::of(formula.expression);
        if (!calculate)
            return;
        std::vector<std::optional<std::size_t>> inputs;
        for (const std::string& name : calculate->names())
            inputs.push_back(m_table.columnNamed(name));
        std::vector<double> values(inputs.size());
        for (CounterTable::Row& row : m_table.rows) {
            bool isSound = false;
            for (std::size_t input = 0; input < inputs.size(); ++input) {
                const std::size_t column = inputs[input].value_or(enough.size());
                const double otherwise = calculate->names()[input] == elapsedName ? elapsed : NAN;
                values[input] = column < enough.size() ? row.values[column] : otherwise;
                isSound = isSound || (column < enough.size() && values[input] >= enough[column]);
            }
            row.values.push_back(isSound ? (*calculate)(values) : NAN);
        }
        m_table.columns.push_back({.name = formula.name,
                                   .unit = formula.unit,
                                   .formula = formula,
                                   .isPossible = std::ranges::all_of(inputs, [&](auto input) {
                                       return !input || m_table.columns[*input].isPossible;
                                   })});
    }

    const Profile& m_profile;
    CounterTable m_table;
    std::vector<std::optional<Values>> m_values;
    std::map<std::uint32_t, std::vector<double>> m_rows;
};

constexpr double samplesForARatio = 20;

/// By name: exact where that was counted, from samples where there are any, and otherwise not a number.
Values regionValuesOf(const Slice& slice)
{
    const auto exact = allowsRegionTotals(slice.selection)
        ? regionTotalsOf(*slice.profile, slice.selection, slice.selection.metric)
        : IdVector<StringId, RegionTotal>();
    Values values;
    for (const CostRow& row : regionRowsOf(slice))
        values[row.id] = static_cast<double>(
            row.id < exact.size() && exact[row.id].isExact() ? exact[row.id].total : row.total);
    if (const auto chosen = slice.selection.region; chosen && !exact.empty() && exact[*chosen].isExact())
        values[indexOf(*chosen)] = static_cast<double>(exact[*chosen].total);
    const auto elapsed = regionTotalsOf(*slice.profile, slice.selection, std::nullopt);
    for (std::uint32_t name = 0;
         name < elapsed.size() && slice.profile->isCounted() && allowsRegionTotals(slice.selection); ++name) {
        if (elapsed[name].calls > 0)
            values.try_emplace(name, NAN);
    }
    return values;
}

Values wholeOf(const Slice& slice)
{
    if (!slice.selection.region)
        return Values{{0, slice.whole()}};
    return Values{{0, regionValuesOf(slice)[indexOf(*slice.selection.region)]}};
}

CounterTable tableOfTraced(const Slice& slice, Key key)
{
    const auto number = [](const auto& value) { return static_cast<double>(value); };
    CounterTable table;
    table.columns = {{std::string(elapsedName), "ns"}, {std::string(callsName), ""}, {"waiting", "ns"}};
    if (key == Key::ParallelRegion) {
        for (const TeamTotal& team : teamTotalsOf(*slice.profile, slice.selection))
            table.rows.push_back(
                {indexOf(team.frame),
                 {number(team.elapsed), number(team.count), team.waiting() ? number(*team.waiting()) : NAN}});
        std::ranges::sort(table.rows, {}, &CounterTable::Row::id);
        return table;
    }
    table.columns.push_back({"bytes", "bytes"});
    if (key == Key::DeviceOp) {
        table.columns[2].name = "mean";
        for (std::uint32_t id = 0;
             const OperationTotal& total : deviceTotalsOf(*slice.profile, slice.selection))
            table.rows.push_back({id++,
                                  {number(total.time), number(total.count),
                                   total.count > 0 ? number(total.mean()) : 0, number(total.bytes)}});
        return table;
    }
    for (std::uint32_t routine = 0; const CallTotal& total : callTotalsOf(*slice.profile, slice.selection))
        table.rows.push_back(
            {routine++,
             {number(total.time), number(total.count), number(total.waiting), number(total.bytes)}});
    return table;
}

CounterTable tableByRun(const Slice& slice)
{
    const Profile& profile = *slice.profile;
    TableMaker maker(slice, [&](const Slice& ofMetric) {
        Values values;
        for (const CostRow& row : breakDown(ofMetric, Key::Process))
            values[indexOf(profile.processes[row.id].run)] += static_cast<double>(row.self);
        return values;
    });
    maker.addRows(profile.runs.size());
    maker.addOf(elapsedName, "ns", [&](std::uint32_t run) {
        return profile.runs[run].end.value_or(profile.duration) - profile.runs[run].start;
    });
    return maker.finish(0);
}

std::string significant(double value)
{
    // As it will be once it is rounded.
    const double size = std::abs(value) * 1.0005;
    if (size >= 100 || size == 0)
        return size < 1e18 ? formatCount(std::llround(value)) : fmt::format("{:.3g}", value);
    return fmt::format("{:.{}f}", value, std::min(2 - static_cast<int>(std::floor(std::log10(size))), 6));
}

} // namespace

CounterTable CounterTable::totalOf(const Slice& slice, std::optional<Nanoseconds> elapsed)
{
    TableMaker maker(slice, wholeOf);
    maker.addRows(1);
    if (const auto region = slice.selection.region) {
        auto totals = regionTotalsOf(*slice.profile, slice.selection, std::nullopt);
        totals.resize(slice.profile->strings.size());
        maker.addOf(callsName, "", [&](std::uint32_t) { return totals[*region].calls; });
        elapsed = totals[*region].total;
    }
    if (slice.profile->isTimed())
        maker.addOf(elapsedName, "ns", [&](std::uint32_t) {
            return elapsed.value_or(elapsedIn(*slice.profile, slice.selection));
        });
    return maker.finish(0);
}

CounterTable CounterTable::by(const Slice& slice, Key key, std::optional<Nanoseconds> elapsed)
{
    if (isTraced(key))
        return tableOfTraced(slice, key);
    TableMaker maker(slice, [key](const Slice& ofMetric) {
        if (key == Key::Region)
            return regionValuesOf(ofMetric);
        Values values;
        for (const CostRow& row : breakDown(ofMetric, key))
            values[row.id] = static_cast<double>(row.self);
        return values;
    });
    if (key == Key::Region) {
        const auto totals = regionTotalsOf(*slice.profile, slice.selection, std::nullopt);
        maker.addOf(callsName, "", [&](std::uint32_t name) { return totals[name].calls; });
        maker.addOf(elapsedName, "ns", [&](std::uint32_t name) { return totals[name].total; });
        return maker.finish(0);
    }
    const bool hasAllTheTime = key >= Key::Process && key < Key::Region && !slice.selection.region;
    return maker.finish(
        samplesForARatio,
        hasAllTheTime ? static_cast<double>(elapsed.value_or(elapsedIn(*slice.profile, slice.selection)))
                      : NAN);
}

CounterTable CounterTable::derivedBy(const Slice& slice, Key key)
{
    if (isTraced(key))
        return by(slice, key);
    if (key != Key::Region
        && (slice.profile->formulas.empty() || slice.profile->isStretches(slice.selection.metric)))
        return {};
    CounterTable table = by(slice, key);
    table.dropColumns([&](std::size_t column) { return table.columns[column].metric.has_value(); });
    table.dropEmptyColumns();
    return table;
}

CounterTable CounterTable::overTime(const Slice& slice, const Bins& bins)
{
    TableMaker maker(slice, [&](const Slice& ofMetric) {
        const SampleFilter filter(*ofMetric.profile, ofMetric.selection);
        std::vector<double> sums(bins.count);
        forEachBinned(*ofMetric.profile, ofMetric.selection.metric, bins,
                      [&](std::size_t sample, std::size_t bin, float cost) {
                          sums[bin] +=
                              filter.allowsPlaceOf(sample) && ofMetric.keeps(filter.samples().stacks[sample])
                              ? cost
                              : 0;
                      });
        Values values;
        for (std::uint32_t bin = 0; bin < bins.count; ++bin)
            values[bin] = sums[bin];
        return values;
    });
    maker.addRows(bins.count);
    return maker.finish(samplesForARatio / 4, static_cast<double>(bins.width));
}

std::optional<std::size_t> CounterTable::columnNamed(std::string_view name) const
{
    const auto column = std::ranges::find(columns, name, &Column::name);
    return column != columns.end() ? std::optional<std::size_t>(column - columns.begin()) : std::nullopt;
}

double CounterTable::valueAt(std::uint32_t id, std::size_t column) const
{
    const auto row = std::ranges::lower_bound(rows, id, {}, &Row::id);
    return row != rows.end() && row->id == id ? row->values[column] : NAN;
}

CounterTable::Spread CounterTable::spreadIn(const Slice& slice) const
{
    Spread spread{1, rows.front().values, std::vector<double>(columns.size(), NAN)};
    if (slice.profile->runs.size() < 2 || slice.selection.time || slice.selection.region)
        return spread;
    std::vector<Row> runs = tableByRun(slice).rows;
    std::erase_if(runs, [&](const Row& run) { return run.id > 0 && hasFailed(slice.profile->runs[run.id]); });
    spread.runs = runs.size();
    for (std::size_t column = 0; column < columns.size(); ++column) {
        std::vector<double> values;
        std::ranges::transform(runs, std::back_inserter(values),
                               [&](const Row& run) { return run.values[column]; });
        const auto count = static_cast<double>(values.size());
        const double mean = spread.means[column] = std::reduce(values.begin(), values.end()) / count;
        const double squares =
            std::transform_reduce(values.begin(), values.end(), 0.0, std::plus(),
                                  [mean](double value) { return (value - mean) * (value - mean); });
        spread.deviations[column] = count > 1 ? std::sqrt(squares / (count - 1)) : NAN;
    }
    return spread;
}

std::string CounterTable::Spread::describe(std::size_t column) const
{
    const double share = deviations[column] / std::abs(means[column]);
    return std::isfinite(share) ? fmt::format("± {:.1f}%", 100 * share) : "";
}

std::vector<const CounterTable::Row*> CounterTable::orderedRows(std::optional<Key> key, MetricId metric) const
{
    std::vector<const Row*> ordered(rows.size());
    std::ranges::transform(rows, ordered.begin(), [](const Row& row) { return &row; });
    const auto column =
        static_cast<std::size_t>(std::ranges::find(columns, metric, &Column::metric) - columns.begin());
    if (key != Key::Cpu && !columns.empty())
        std::ranges::stable_sort(ordered, std::greater(), [&](const Row* row) {
            return std::fmax(row->values[column % columns.size()], 0);
        });
    return ordered;
}

void CounterTable::dropColumns(const std::function<bool(std::size_t)>& isUnwanted)
{
    for (std::ptrdiff_t column = std::ssize(columns); column-- > 0;) {
        if (!isUnwanted(column))
            continue;
        columns.erase(columns.begin() + column);
        for (Row& row : rows)
            row.values.erase(row.values.begin() + column);
    }
}

void CounterTable::putDerivedFirst()
{
    const auto firstDerived =
        std::ranges::count(columns, false, [](const Column& column) { return column.formula.has_value(); });
    const auto rotate = [&](auto& cells) {
        std::rotate(cells.begin() + 1, cells.begin() + firstDerived, cells.end());
    };
    rotate(columns);
    for (Row& row : rows)
        rotate(row.values);
}

void CounterTable::dropEmptyColumns()
{
    dropColumns([&](std::size_t column) {
        return std::ranges::all_of(rows, [&](const Row& row) { return std::isnan(row.values[column]); });
    });
}

std::string CounterTable::Column::title() const
{
    return name == callsName ? "calls" : titleOf(Metric{.name = name});
}

std::string CounterTable::Column::format(double value) const
{
    if (std::isnan(value))
        return formula ? ""
                       : schema::words<EventState>.at(
                             static_cast<std::size_t>(isMissing() ? event->state : EventState::NotCounted));
    if (!formula)
        return formatCost(std::llround(value), unit);
    if (unit != "%")
        return significant(value);
    return (value != 0 && std::abs(value) < 0.01 ? significant(100 * value)
                                                 : fmt::format("{:.1f}", 100 * value))
        + "%";
}

std::string CounterTable::Column::remark() const
{
    if (!event || isMissing())
        return formula && unit != "%" ? unit : "";
    std::vector<std::string> parts;
    if (!unit.empty() && unit != "ns" && unit != "bytes" && unit != "events")
        parts.push_back(unit);
    if (event->timeCounted < Event::allTheTime)
        parts.push_back(
            fmt::format("estimated from {} of the time", formatShare(event->timeCounted, Event::allTheTime)));
    if (event->isUserOnly)
        parts.emplace_back("without the kernel");
    if (event->precision > 0)
        parts.emplace_back("precise");
    return fmt::format("{}", fmt::join(parts, ", "));
}

std::string CounterTable::Column::explanation() const
{
    if (isMissing())
        return whyMissing(event->state);
    return formula ? fmt::format("{} {}\n= {}", formula->counts, formula->misses, formula->expression)
                   : remark();
}

} // namespace calor
