#pragma once

#include "model/base/Memo.h"
#include "model/binary/LinkageTable.h"

#include <deque>

namespace calor {

struct Symbol {
    AddressRange range;
    std::string_view name; ///< Empty where only the bounds are known.
    /// Tells static functions of one name apart: the same for all parts of one, and 0 for a global one.
    std::uint32_t unit = 0;
    /// Nothing says where its functions start, so it may hold several.
    bool isStretch = false;
    /// It only chooses, when the program starts, the function that is called by this name.
    bool isResolver = false;
};

/// Divides all of a binary's code into functions, by its symbols and, where it has none, its unwind entries.
class SymbolTable {
public:
    /// Both files must outlive the table.
    SymbolTable(const ElfFile& binary, const ElfFile* debugFile);

    /// Code that nothing describes is one stretch from the end of the function before to the start of the
    /// next.
    [[nodiscard]] Symbol at(std::uint64_t address) const;
    [[nodiscard]] std::string_view nameAt(std::uint64_t address) const;

    /// Those with names, and then the further names that some of them have.
    [[nodiscard]] std::vector<Symbol> all() const;

    /// The function that a call through this word reaches. Empty where that is not known.
    [[nodiscard]] std::string_view nameInSlot(std::uint64_t slot) const;

    /// False where only the exported names are there.
    [[nodiscard]] bool isComplete() const { return m_complete; }

private:
    [[nodiscard]] const std::vector<AddressRange>& unwindEntries() const;
    void addLinkageStubs();
    void settleBounds();

    const ElfFile& m_binary;
    std::vector<Symbol> m_symbols;
    std::vector<Symbol> m_aliases;
    Memo<std::vector<AddressRange>> m_unwindEntries;
    SlotTargets m_slots;
    std::deque<std::string> m_madeNames;
    bool m_complete = false;
};

/// `f` for `f.cold`, `f.isra.0`, `f@@VERSION` and the like.
[[nodiscard]] std::string_view withoutCloneSuffix(std::string_view symbol);

} // namespace calor
