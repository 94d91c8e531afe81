#include "model/compare/RowKeys.h"

#include "model/base/File.h"
#include "model/code/SourceText.h"
#include "model/compare/Alignment.h"
#include "model/compare/Observing.h"
#include "model/query/Mix.h"
#include "model/query/Names.h"
#include "model/trace/Paths.h"

#include <absl/container/flat_hash_map.h>

#include <map>

namespace calor {
namespace {

/// Says where each line of the first side is on the second.
class LineMover {
public:
    explicit LineMover(const Pairing& pairing)
        : m_pairing(pairing)
        , m_sources(pairing.sides[Before]->sources.size())
    {
        std::map<std::string_view, SourceId> byPath;
        for (const Source& source : pairing.sides[After]->sources)
            byPath.emplace(source.path, source.id);
        for (const Matching::FunctionPair& pair : pairing.matching.functions) {
            const auto before = pair.members[Before] ? functionOf(pair, Before).source : std::nullopt;
            if (before && pair.members[After] && !m_sources[*before])
                m_sources[*before] = functionOf(pair, After).source;
        }
        for (const Source& source : pairing.sides[Before]->sources) {
            if (const auto same = byPath.find(source.path); same != byPath.end())
                m_sources[source.id] = same->second;
        }
    }

    /// Nothing where the line is gone.
    std::optional<std::int64_t> lineAfter(const Location& location)
    {
        const std::optional<SourceId> id = m_sources[*location.source];
        return id ? lineOf(location, m_pairing.sides[Before]->sources[*location.source],
                           m_pairing.sides[After]->sources[*id])
                  : std::nullopt;
    }

    std::string nameOf(const Location& location)
    {
        const Source& before = m_pairing.sides[Before]->sources[*location.source];
        if (const auto line = lineAfter(location))
            return fmt::format("{}:{}", m_pairing.sides[After]->sources[*m_sources[before.id]].path, *line);
        return fmt::format("{}:{} (before)", before.path, location.line);
    }

private:
    [[nodiscard]] const Function& functionOf(const Matching::FunctionPair& pair, Side side) const
    {
        return m_pairing.sides[side]->functions[*pair.members[side]];
    }

    /// Empty unless both texts are there.
    [[nodiscard]] static std::vector<std::optional<std::int64_t>> movesBetween(const Source& before,
                                                                               const Source& after)
    {
        std::vector<std::optional<std::int64_t>> moves;
        const Sides<Result<std::string>> texts{textOf(before), textOf(after)};
        if (!texts[Before] || !texts[After])
            return moves;
        for (const AlignedLine& row : alignLines(linesOf(*texts[Before]), linesOf(*texts[After]))) {
            if (row.lines[Before])
                moves.push_back(row.lines[After] ? std::optional<std::int64_t>(*row.lines[After] + 1)
                                                 : std::nullopt);
        }
        return moves;
    }

    std::optional<std::int64_t> lineOf(const Location& location, const Source& before, const Source& after)
    {
        if (before.hash == after.hash && !before.hash.empty())
            return withItsFunction(location).value_or(location.line);
        const auto [moves, isNew] = m_moves.try_emplace(before.id);
        if (isNew)
            moves->second = movesBetween(before, after);
        if (location.line > 0 && location.line <= std::ssize(moves->second))
            return moves->second[location.line - 1];
        return withItsFunction(location);
    }

    [[nodiscard]] std::optional<std::int64_t> withItsFunction(const Location& location) const
    {
        const Matching::FunctionPair& pair =
            m_pairing.matching.functions[m_pairing.matching.pairOfFunction[Before][location.function]];
        return pair.members[After]
            ? std::optional(location.line + functionOf(pair, After).line - functionOf(pair, Before).line)
            : std::nullopt;
    }

    const Pairing& m_pairing;
    IdVector<SourceId, std::optional<SourceId>> m_sources;
    std::map<SourceId, std::vector<std::optional<std::int64_t>>> m_moves;
};

class KeyMaker {
public:
    KeyMaker(const Comparison& comparison, const Paths& joint)
        : m_pairing(*comparison.pairing)
        , m_joint(joint)
    {
    }

    RowKeys make(Key key)
    {
        if (key == Key::Function || key == Key::Module)
            byCode(key);
        else if (key == Key::Line)
            byLine();
        else if (key == Key::Loop || key >= Key::VectorWidth)
            byInstruction(key);
        else if (isTraced(key))
            std::ranges::for_each(bothSides, [&](Side side) {
                byStack(side, [](StackId, FunctionId) { return Observer::noRow; });
            });
        else if (key == Key::Region)
            std::ranges::for_each(bothSides, [&](Side side) { byRegion(side); });
        else
            std::ranges::for_each(bothSides, [&](Side side) { byPlace(side, key); });
        return std::move(m_keys);
    }

private:
    /// `rowOf(stack, joint function)` is asked for the stacks that are kept.
    template <class RowOf>
    void byStack(Side side, RowOf rowOf)
    {
        std::vector<std::uint32_t>& rows = m_keys.rowOf[side];
        rows.resize(m_pairing.sides[side]->calls->stacks.size());
        for (std::size_t index = 0; index < rows.size(); ++index) {
            const Site* end = m_joint.endOf(m_pairing.jointStackOf(side, idAt<StackId>(index)));
            rows[index] = end != nullptr ? rowOf(idAt<StackId>(index), end->function) : Observer::noRow;
        }
    }

    void byCode(Key key)
    {
        const Profile& joint = m_pairing.joint;
        if (key == Key::Function) {
            for (const Function& function : joint.functions)
                m_keys.rows.push_back({function.name, function.id, function.module});
        } else {
            for (const Module& module : joint.modules)
                m_keys.rows.push_back({module.name, std::nullopt, module.id});
        }
        const Matching& matching = m_pairing.matching;
        onBothSides([&](Side side) {
            byStack(side, [&](StackId, FunctionId function) {
                if (key == Key::Function)
                    return indexOf(function);
                // A function may have moved to another module.
                const Matching::FunctionPair& pair = matching.functions[function];
                return indexOf(
                    pair.members[side]
                        ? matching.pairOfModule[side]
                                               [m_pairing.sides[side]->functions[*pair.members[side]].module]
                        : pair.module);
            });
        });
    }

    void byLine()
    {
        LineMover mover(m_pairing);
        for (const Side side : bothSides) {
            const Profile& profile = *m_pairing.sides[side];
            IdVector<LocationId, std::uint32_t> known(profile.locations.size(), Observer::noRow);
            byStack(side, [&](StackId stack, FunctionId function) {
                const Location& location = profile.locations[profile.paths->endOf(stack)->location];
                const Function& joint = m_pairing.joint.functions[function];
                // Where the stack's own end was merged into a caller, its line is not that caller's.
                if (!location.source
                    || m_pairing.matching.pairOfFunction[side][location.function] != function)
                    return rowNamed({joint.name + " (no lines)", function, joint.module});
                if (known[location.id] == Observer::noRow)
                    known[location.id] =
                        rowNamed({side == Before ? mover.nameOf(location)
                                                 : nameOf(profile, Key::Line, indexOf(location.id)),
                                  function, joint.module});
                return known[location.id];
            });
        }
    }

    void byInstruction(Key key)
    {
        m_laterLoops.resize(m_pairing.joint.functions.size());
        for (const Loop& loop : CodeMap::of(*m_pairing.sides[After]).loops) {
            if (loop.source)
                m_laterLoops[m_pairing.matching.pairOfFunction[After][loop.function]].push_back(&loop);
        }
        LineMover mover(m_pairing);
        for (const Side side : bothSides) {
            const Profile& profile = *m_pairing.sides[side];
            const CodeMap& code = CodeMap::of(profile);
            std::map<std::uint32_t, std::uint32_t> known;
            byStack(side, [&](StackId stack, FunctionId) {
                const CodeMap::Spot& spot = code.spots[profile.paths->endOf(stack)->frame];
                if (key == Key::Loop && !spot.loop)
                    return Observer::noRow;
                const auto [entry, isNew] =
                    known.try_emplace(key == Key::Loop ? indexOf(*spot.loop) : classRowOf(spot, key));
                if (isNew)
                    entry->second =
                        rowNamed(key == Key::Loop ? rowOfLoop(side, code.loops[*spot.loop], mover)
                                                  : RowKeys::Row{nameOf(profile, key, entry->first)});
                return entry->second;
            });
        }
    }

    /// Builds differ in the lines that they give a loop, so this is the later one of its function whose lines
    /// are nearest.
    const Loop* successorOf(const Loop& loop, LineMover& mover) const
    {
        const auto moved = [&](std::int32_t line) {
            return mover.lineAfter({.function = loop.function, .source = loop.source, .line = line});
        };
        const auto last = moved(loop.lastLine);
        const std::int64_t length = loop.lastLine - loop.firstLine;
        const std::int64_t first = moved(loop.firstLine).value_or(last.value_or(loop.lastLine) - length);
        const Loop* found = nullptr;
        std::int64_t nearest = 2 * length + 3;
        for (const Loop* later : m_laterLoops[m_pairing.matching.pairOfFunction[Before][loop.function]]) {
            const std::int64_t distance = std::abs(later->firstLine - first)
                + std::abs(later->lastLine - last.value_or(first + length));
            if (distance < nearest) {
                nearest = distance;
                found = later;
            }
        }
        return found;
    }

    /// Without lines, the loops of one function and depth are one row.
    RowKeys::Row rowOfLoop(Side side, const Loop& own, LineMover& mover) const
    {
        const Function& function =
            m_pairing.joint.functions[m_pairing.matching.pairOfFunction[side][own.function]];
        const Loop* later = side == Before && own.source ? successorOf(own, mover) : nullptr;
        const Loop& loop = later != nullptr ? *later : own;
        const Side owner = later != nullptr ? After : side;
        const std::string place = loop.source
            ? fmt::format("{}:{}{}", fileNameOf(m_pairing.sides[owner]->sources[*loop.source].path),
                          loop.firstLine, owner == Before ? ", before" : "")
            : fmt::format("loops at depth {}", loop.depth + 1);
        return {fmt::format("{} ({})", function.name, place), function.id, function.module};
    }

    void byRegion(Side side)
    {
        const Profile& profile = *m_pairing.sides[side];
        m_keys.by = RowKeys::By::Region;
        m_keys.rowOf[side] = {Observer::noRow};
        for (std::size_t path = 1; path < profile.regionPaths.size(); ++path)
            m_keys.rowOf[side].push_back(rowNamed({profile.strings[profile.regionPaths[path].name].text}));
    }

    /// Ids differ from run to run, so a process goes by its rank and name, and a thread by its name and its
    /// turn among its like.
    void byPlace(Side side, Key key)
    {
        const Profile& profile = *m_pairing.sides[side];
        std::vector<std::uint32_t>& rows = m_keys.rowOf[side];
        m_keys.by = key == Key::Cpu ? RowKeys::By::Cpu : RowKeys::By::Thread;
        if (key == Key::Cpu) {
            for (const Cpu& cpu : profile.cpus)
                rows.push_back(rowNamed({nameOf(profile, key, indexOf(cpu.id))}));
            return;
        }
        std::map<std::string, std::string> renamed;
        for (const Module& module : profile.modules) {
            if (const auto& later =
                    m_pairing.matching.modules[m_pairing.matching.pairOfModule[side][module.id]]
                        .members[After];
                side == Before && later.size() == 1)
                renamed[processNameOf(module)] =
                    processNameOf(m_pairing.sides[After]->modules[later.front()]);
        }
        const auto current = [&](const std::string& name) {
            return renamed.contains(name) ? renamed[name] : name;
        };
        std::map<std::pair<ProcessId, std::string>, int> turns;
        for (const Thread& thread : profile.threads) {
            const Process& process = profile.processes[thread.process];
            std::string name = process.rank
                ? fmt::format("rank {} · {}", *process.rank, current(process.name))
                : current(process.name);
            if (key == Key::Thread)
                name += fmt::format("{} #{}", thread.name != process.name ? " · " + thread.name : "",
                                    ++turns[{process.id, thread.name}]);
            else if (key == Key::Rank)
                name = process.rank ? std::to_string(*process.rank) : "";
            else if (key == Key::Host)
                name = hostNameOf(profile, process.host);
            rows.push_back(name.empty() ? Observer::noRow : rowNamed({name}));
        }
    }

    [[nodiscard]] std::string hostNameOf(const Profile& profile, HostId host) const
    {
        const Table<Host>& before = m_pairing.sides[Before]->hosts;
        const Table<Host>& after = m_pairing.sides[After]->hosts;
        const bool hasMoved = before.size() == 1 && after.size() == 1 && before[0].name != after[0].name;
        return hasMoved ? before[0].name + " → " + after[0].name : profile.hosts[host].name;
    }

    std::uint32_t rowNamed(RowKeys::Row row)
    {
        const auto [entry, isNew] =
            m_rowOfName.try_emplace(row.name, static_cast<std::uint32_t>(m_keys.rows.size()));
        if (isNew)
            m_keys.rows.push_back(std::move(row));
        return entry->second;
    }

    const Pairing& m_pairing;
    const Paths& m_joint;
    RowKeys m_keys;
    IdVector<FunctionId, std::vector<const Loop*>> m_laterLoops; ///< Those with lines, by joint function.
    absl::flat_hash_map<std::string, std::uint32_t> m_rowOfName;
};

} // namespace

RowKeys RowKeys::of(const Comparison& comparison, const Paths& joint, Key key)
{
    return KeyMaker(comparison, joint).make(key);
}

} // namespace calor
