#include "model/symbols/DwarfNames.h"

#include <dwarf.h>
#include <fmt/core.h>

#include <algorithm>

namespace calor {
namespace {

/// Damaged debug information can link entries in a circle.
constexpr int mostLinks = 64;

void moveToDeclaration(Dwarf_Die& entry)
{
    Dwarf_Attribute link;
    for (int links = 0; links < mostLinks; ++links) {
        const bool isLinked = dwarf_attr(&entry, DW_AT_abstract_origin, &link) != nullptr
            || dwarf_attr(&entry, DW_AT_specification, &link) != nullptr;
        Dwarf_Die target;
        if (!isLinked || dwarf_formref_die(&link, &target) == nullptr)
            return;
        entry = target;
    }
}

std::string ownName(Dwarf_Die& entry, std::string_view member)
{
    if (const char* name = dwarf_diename(&entry))
        return name;
    int line = 0;
    int column = 0;
    dwarf_decl_line(&entry, &line);
    dwarf_decl_column(&entry, &column);
    return fmt::format("{{{} at {}:{}}}", member.starts_with("operator()") ? "lambda" : "unnamed", line,
                       column);
}

/// Whether a function can be declared or defined inside an entry with this tag.
bool canHoldFunctions(int tag)
{
    return tag == DW_TAG_namespace || tag == DW_TAG_module || tag == DW_TAG_class_type
        || tag == DW_TAG_structure_type || tag == DW_TAG_union_type || tag == DW_TAG_enumeration_type
        || tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block;
}

} // namespace

void walkEntries(Dwarf_Die* parent, const std::function<bool(Dwarf_Die&, std::size_t)>& visit)
{
    std::vector<Dwarf_Die> path(1);
    if (dwarf_child(parent, path.data()) != 0)
        return;
    while (!path.empty()) {
        Dwarf_Die child;
        if (visit(path.back(), path.size() - 1) && dwarf_child(&path.back(), &child) == 0) {
            path.push_back(child);
            continue;
        }
        while (!path.empty() && dwarf_siblingof(&path.back(), &path.back()) != 0)
            path.pop_back();
    }
}

DwarfNames::Parents DwarfNames::parentsIn(Dwarf_Die& unit, const std::function<void(Dwarf_Die&)>& onFunction)
{
    Parents parents;
    std::vector<Dwarf_Off> path;
    walkEntries(&unit, [&](Dwarf_Die& child, std::size_t depth) {
        const int tag = dwarf_tag(&child);
        if (!canHoldFunctions(tag))
            return false;
        if (tag == DW_TAG_subprogram)
            onFunction(child);
        path.resize(depth);
        if (depth > 0)
            parents.emplace_back(dwarf_dieoffset(&child), path.back());
        path.push_back(dwarf_dieoffset(&child));
        return true;
    });
    return parents;
}

bool DwarfNames::moveToParent(Dwarf_Die& entry)
{
    const auto [position, isNew] = m_parents.try_emplace(entry.cu);
    Parents& parents = position->second;
    if (Dwarf_Die unit; isNew && dwarf_diecu(&entry, &unit, nullptr, nullptr) != nullptr)
        parents = parentsIn(unit, [](Dwarf_Die&) {});
    const Dwarf_Off offset = dwarf_dieoffset(&entry);
    const auto found = std::ranges::lower_bound(parents, offset, {}, &Parents::value_type::first);
    return found != parents.end() && found->first == offset
        && dwarf_offdie(dwarf_cu_getdwarf(entry.cu), found->second, &entry) != nullptr;
}

std::optional<Dwarf_Die> DwarfNames::scopeOf(Dwarf_Die entry)
{
    moveToDeclaration(entry);
    return moveToParent(entry) ? std::optional(entry) : std::nullopt;
}

std::string DwarfNames::qualifiedName(Dwarf_Die entry)
{
    moveToDeclaration(entry);
    std::string name = ownName(entry, "");
    for (int links = 0; links < mostLinks && moveToParent(entry); ++links) {
        if (const int tag = dwarf_tag(&entry);
            tag == DW_TAG_lexical_block || (tag == DW_TAG_namespace && dwarf_diename(&entry) == nullptr))
            continue;
        moveToDeclaration(entry);
        name.insert(0, ownName(entry, name) + "::");
    }
    return name;
}

} // namespace calor
