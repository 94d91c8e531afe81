#include "model/compare/Matching.h"

#include "model/base/File.h"

#include <absl/container/flat_hash_map.h>

#include <map>
#include <set>

namespace calor {
namespace {

/// The functions of both sides that have one stable name.
using Namesakes = Sides<std::vector<FunctionId>>;

class Matcher {
public:
    explicit Matcher(const Sides<SharedProfile>& sides)
        : m_sides{sides[Before].get(), sides[After].get()}
    {
        for (const Side side : bothSides) {
            m_matching.pairOfFunction[side].resize(m_sides[side]->functions.size());
            for (const Function& function : m_sides[side]->functions) {
                if (hasName(side, function))
                    namesakesOf(stableNameOf(function.name))[side].push_back(function.id);
            }
        }
    }

    Matching match()
    {
        pairModules();
        for (const Namesakes& group : m_groups)
            pairNamesakes(group);
        pairUnnamed();
        return std::move(m_matching);
    }

private:
    /// Marks such as `[unknown]` have no address either.
    [[nodiscard]] bool hasName(Side side, const Function& function) const
    {
        return function.named || function.name == m_sides[side]->modules[function.module].name;
    }

    Namesakes& namesakesOf(const std::string& name)
    {
        const auto [entry, isNew] = m_groupOfName.try_emplace(name, m_groups.size());
        return isNew ? m_groups.emplace_back() : m_groups[entry->second];
    }

    void pairModules()
    {
        // Each module gets a label, and modules with one label are a pair.
        Sides<IdVector<ModuleId, std::string>> labels;
        for (const Side side : bothSides) {
            for (const Module& module : m_sides[side]->modules)
                labels[side].push_back(withoutVersion(module.name));
        }
        for (const auto& [from, to] : renamedModules(labels))
            std::ranges::replace(labels[Before], from, to);

        std::map<std::string, ModuleId> pairs;
        for (const Side side : bothSides) {
            for (const Module& module : m_sides[side]->modules) {
                const ModuleId pair =
                    pairs.try_emplace(labels[side][module.id], idAt<ModuleId>(pairs.size())).first->second;
                m_matching.modules.resize(pairs.size());
                m_matching.modules[pair].members[side].push_back(module.id);
                m_matching.pairOfModule[side].push_back(pair);
            }
        }
        for (Matching::ModulePair& pair : m_matching.modules) {
            std::set<std::string> buildIds;
            for (const Side side : bothSides) {
                for (const ModuleId module : pair.members[side])
                    buildIds.insert(m_sides[side]->modules[module].buildId);
            }
            pair.isSameBinary = pair.isOnBothSides() && buildIds.size() == 1 && !buildIds.begin()->empty();
        }
    }

    /// Of the labels that only one side has, those belong together that share a build id, or the most
    /// functions, or are the programs that were launched.
    [[nodiscard]] std::vector<std::pair<std::string, std::string>>
    renamedModules(const Sides<IdVector<ModuleId, std::string>>& labels) const
    {
        Sides<std::set<std::string>> lone;
        for (const Side side : bothSides) {
            lone[side].insert(labels[side].begin(), labels[side].end());
            for (const std::string& label : labels[opposite(side)])
                lone[side].erase(label);
        }
        std::map<std::pair<std::string, std::string>, std::size_t> kinship;
        const auto add = [&](ModuleId before, ModuleId after, std::size_t points) {
            if (lone[Before].contains(labels[Before][before]) && lone[After].contains(labels[After][after]))
                kinship[{labels[Before][before], labels[After][after]}] += points;
        };
        for (const Namesakes& group : m_groups) {
            if (group[Before].size() == 1 && group[After].size() == 1
                && !functionOf(Before, group[Before][0]).name.ends_with("@plt"))
                add(functionOf(Before, group[Before][0]).module, functionOf(After, group[After][0]).module,
                    1);
        }
        for (const Module& before : m_sides[Before]->modules) {
            for (const Module& after : m_sides[After]->modules) {
                if (!before.buildId.empty() && before.buildId == after.buildId)
                    add(before.id, after.id, std::size_t{1} << 40);
                else if (isLaunched(Before, before) && isLaunched(After, after))
                    add(before.id, after.id, 1);
            }
        }
        std::vector<std::pair<std::pair<std::string, std::string>, std::size_t>> ranked(kinship.begin(),
                                                                                        kinship.end());
        std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second; });
        std::vector<std::pair<std::string, std::string>> renamed;
        for (const auto& [pair, points] : ranked) {
            if (lone[Before].contains(pair.first) && lone[After].erase(pair.second) > 0) {
                lone[Before].erase(pair.first);
                renamed.push_back(pair);
            }
        }
        return renamed;
    }

    [[nodiscard]] bool isLaunched(Side side, const Module& module) const
    {
        const Table<Process>& processes = m_sides[side]->processes;
        return !processes.empty() && processNameOf(module) == processes.front().name;
    }

    [[nodiscard]] const Function& functionOf(Side side, FunctionId id) const
    {
        return m_sides[side]->functions[id];
    }

    /// What tells namesakes apart, from the most lasting to the least.
    [[nodiscard]] std::string traitOf(Side side, FunctionId id, int level) const
    {
        const Function& function = functionOf(side, id);
        if (level == 0)
            return std::to_string(indexOf(m_matching.pairOfModule[side][function.module]));
        if (level == 1)
            return function.signature;
        if (level == 3)
            return function.name;
        return function.source ? std::string(fileNameOf(m_sides[side]->sources[*function.source].path)) : "";
    }

    /// Gives those that found no partner.
    Namesakes pairBy(Namesakes group, int level) // NOLINT(misc-no-recursion)
    {
        // A whole name can hold a line that has moved, so it counts only where their order cannot pair them.
        const int traitCount = group[Before].size() == group[After].size() ? 3 : 4;
        if (group[Before].empty() || group[After].empty())
            return group;
        if (level < traitCount && group[Before].size() + group[After].size() > 2) {
            std::map<std::string, Namesakes> parts;
            for (const Side side : bothSides) {
                for (const FunctionId id : std::exchange(group[side], {}))
                    parts[traitOf(side, id, level)][side].push_back(id);
            }
            for (auto& [trait, part] : parts) {
                const Namesakes left = pairBy(std::move(part), level + 1);
                for (const Side side : bothSides)
                    group[side].insert(group[side].end(), left[side].begin(), left[side].end());
            }
        }
        if (group[Before].size() != group[After].size())
            return group;
        for (const Side side : bothSides)
            std::ranges::sort(group[side], {}, [&](FunctionId id) {
                return std::tie(functionOf(side, id).line, functionOf(side, id).name);
            });
        for (std::size_t position = 0; position < group[Before].size(); ++position)
            addPair({group[Before][position], group[After][position]});
        return {};
    }

    void pairNamesakes(const Namesakes& group)
    {
        const Namesakes left = pairBy(group, 0);
        for (const FunctionId id : left[Before])
            addPair({id, std::nullopt});
        for (const FunctionId id : left[After])
            addPair({std::nullopt, id});
    }

    void addPair(const Sides<std::optional<FunctionId>>& members)
    {
        Matching::FunctionPair pair{members};
        for (const Side side : bothSides) {
            if (members[side]) {
                m_matching.pairOfFunction[side][*members[side]] =
                    idAt<FunctionId>(m_matching.functions.size());
                pair.module = m_matching.pairOfModule[side][functionOf(side, *members[side]).module];
            }
        }
        m_matching.functions.push_back(pair);
    }

    /// An address names a function only within one and the same binary.
    void pairUnnamed()
    {
        absl::flat_hash_map<std::pair<ModuleId, std::string_view>, FunctionId> pairs;
        for (const Side side : bothSides) {
            for (const Function& function : m_sides[side]->functions) {
                if (hasName(side, function))
                    continue;
                const ModuleId module = m_matching.pairOfModule[side][function.module];
                const bool isSame = m_matching.modules[module].isSameBinary;
                const std::string_view address =
                    isSame ? std::string_view(function.name).substr(function.name.rfind('+') + 1) : "";
                const auto [entry, isNew] =
                    pairs.try_emplace({module, address}, idAt<FunctionId>(m_matching.functions.size()));
                if (isNew)
                    m_matching.functions.push_back({.module = module, .isUnnamedRest = !isSame});
                if (isSame)
                    m_matching.functions[entry->second].members[side] = function.id;
                m_matching.pairOfFunction[side][function.id] = entry->second;
            }
        }
    }

    Sides<const Profile*> m_sides;
    absl::flat_hash_map<std::string, std::size_t> m_groupOfName;
    std::vector<Namesakes> m_groups;
    Matching m_matching;
};

/// Those with which the text starts.
void skipBrackets(std::string_view& text)
{
    const char opening = text.front();
    const char closing = opening == '(' ? ')' : static_cast<char>(opening + 2);
    int depth = 0;
    do {
        depth += (text.front() == opening ? 1 : 0) - (text.front() == closing ? 1 : 0);
        text.remove_prefix(1);
    } while (depth > 0 && !text.empty());
}

} // namespace

Matching Matching::of(const Sides<SharedProfile>& sides)
{
    return Matcher(sides).match();
}

std::string processNameOf(const Module& program)
{
    constexpr std::size_t longest = 15;
    return program.name.substr(0, longest);
}

std::string withoutVersion(std::string_view moduleName)
{
    const std::size_t suffix = moduleName.find(".so");
    if (suffix == std::string_view::npos)
        return std::string(moduleName);
    const std::string_view stem = moduleName.substr(0, suffix);
    for (std::size_t dash = 0; (dash = stem.find('-', dash + 1)) != std::string_view::npos;) {
        if (const std::size_t digit = stem.find_first_not_of("rv", dash + 1);
            digit != std::string_view::npos && std::isdigit(stem[digit] & 0xff) != 0)
            return std::string(stem.substr(0, dash));
    }
    return std::string(stem);
}

std::string stableNameOf(std::string_view functionName)
{
    std::string name;
    int angles = 0;
    for (std::string_view rest = functionName; !rest.empty();) {
        const bool isLambda = rest.starts_with("{lambda");
        // Go writes a method as `main.(*Type).Read`.
        const bool isParameters = rest.front() == '(' && angles == 0 && !name.empty() && !name.ends_with('.');
        if (!isLambda && !isParameters && !rest.starts_with("[abi:")) {
            if (!name.ends_with("operator") && !name.ends_with("operator<") && !name.ends_with("operator-"))
                angles = std::max(angles + (rest.front() == '<' ? 1 : 0) - (rest.front() == '>' ? 1 : 0), 0);
            name += rest.front();
            rest.remove_prefix(1);
            continue;
        }
        const char opening = rest.front();
        skipBrackets(rest);
        name += isLambda ? "{lambda}" : "";
        if (opening == '(' && rest.starts_with(" const"))
            rest.remove_prefix(std::string_view(" const").size());
    }
    return name;
}

} // namespace calor
