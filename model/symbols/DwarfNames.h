#pragma once

#include <absl/container/node_hash_map.h>
#include <elfutils/libdw.h>

#include <functional>
#include <optional>
#include <string>

namespace calor {

/// Calls `visit(entry, depth)` for the descendants of `parent`, and goes into those for which it returns
/// true.
void walkEntries(Dwarf_Die* parent, const std::function<bool(Dwarf_Die&, std::size_t)>& visit);

/// Builds qualified names from the nesting of entries, for functions that have no symbol to demangle.
class DwarfNames {
public:
    /// An entry's offset and that of its parent, which libdw does not link to. Sorted.
    using Parents = std::vector<std::pair<Dwarf_Off, Dwarf_Off>>;

    /// Walks a unit, and shows each function in it to `onFunction`.
    [[nodiscard]] static Parents parentsIn(Dwarf_Die& unit,
                                           const std::function<void(Dwarf_Die&)>& onFunction);
    /// Spares this a walk of its own.
    void learn(Dwarf_CU* unit, Parents&& parents) { m_parents.try_emplace(unit, std::move(parents)); }

    [[nodiscard]] std::string qualifiedName(Dwarf_Die entry);
    /// The entry in which this one is declared.
    [[nodiscard]] std::optional<Dwarf_Die> scopeOf(Dwarf_Die entry);

private:
    [[nodiscard]] bool moveToParent(Dwarf_Die& entry);

    absl::node_hash_map<Dwarf_CU*, Parents> m_parents;
};

} // namespace calor
