#include "model/binary/SymbolTable.h"

#include "model/binary/UnwindEntries.h"

#include <absl/container/flat_hash_set.h>
#include <gelf.h>

#include <array>

namespace calor {
namespace {

struct Candidate {
    Symbol symbol;
    bool isLocal;
};

/// Of several names for one address, the one that a programmer would call.
auto preference(const Candidate& candidate)
{
    const Symbol& symbol = candidate.symbol;
    const std::size_t underscores = symbol.name.starts_with("_Z") ? 0 : symbol.name.find_first_not_of('_');
    const bool isOldVersion =
        symbol.name.find('@') != std::string_view::npos && symbol.name.find("@@") == std::string_view::npos;
    return std::tuple(symbol.range.start, symbol.range.start == symbol.range.end, isOldVersion,
                      candidate.isLocal, underscores, withoutCloneSuffix(symbol.name).size(), symbol.name);
}

bool readSymbols(const ElfFile& file, std::string_view tableName, std::vector<Candidate>& found)
{
    const Section* section = file.section(tableName);
    Elf_Scn* table = section != nullptr ? elf_getscn(file.handle(), section->index) : nullptr;
    GElf_Shdr header;
    if (table == nullptr || gelf_getshdr(table, &header) == nullptr)
        return false;
    Elf_Data* data = elf_getdata(table, nullptr);
    std::uint32_t unit = 0;
    GElf_Sym symbol;
    for (int index = 0; gelf_getsym(data, index, &symbol) != nullptr; ++index) {
        const int type = GELF_ST_TYPE(symbol.st_info);
        const bool isLocal = GELF_ST_BIND(symbol.st_info) == STB_LOCAL;
        unit += type == STT_FILE ? 1 : 0;
        // Local labels without a type or size mark places inside a function.
        const bool isLabel = type == STT_NOTYPE
            && (!isLocal || symbol.st_size > 0 || symbol.st_value == file.entry())
            && symbol.st_shndx < SHN_LORESERVE && file.codeSectionAt(symbol.st_value) != nullptr;
        if (symbol.st_shndx == SHN_UNDEF || !(type == STT_FUNC || type == STT_GNU_IFUNC || isLabel))
            continue;
        const char* name = elf_strptr(file.handle(), header.sh_link, symbol.st_name);
        if (name != nullptr && *name != '\0')
            found.push_back({{{symbol.st_value, symbol.st_value + symbol.st_size},
                              name,
                              isLocal ? unit : 0,
                              false,
                              type == STT_GNU_IFUNC},
                             isLocal});
    }
    return true;
}

/// A clone such as `f.cold` is always local. It belongs to a static `f` of its own file, or else to the
/// global.
void assignClones(std::vector<Symbol>& symbols)
{
    absl::flat_hash_set<std::pair<std::uint32_t, std::string_view>> originals;
    std::vector<Symbol*> clones;
    for (Symbol& symbol : symbols) {
        if (symbol.unit == 0)
            continue;
        if (withoutCloneSuffix(symbol.name) == symbol.name)
            originals.emplace(symbol.unit, symbol.name);
        else
            clones.push_back(&symbol);
    }
    for (Symbol* clone : clones) {
        if (!originals.contains({clone->unit, withoutCloneSuffix(clone->name)}))
            clone->unit = 0;
    }
}

template <class Rows, class StartOf>
auto firstAfter(const Rows& rows, std::uint64_t address, StartOf startOf)
{
    return std::ranges::upper_bound(rows, address, {}, startOf);
}

std::uint64_t startOfSymbol(const Symbol& symbol)
{
    return symbol.range.start;
}

} // namespace

std::string_view withoutCloneSuffix(std::string_view symbol)
{
    constexpr std::array suffixes{".cold",       ".part", ".isra",   ".constprop",  ".lto_priv",
                                  ".localalias", ".llvm", ".__uniq", ".specialized"};
    if (symbol.ends_with("@plt"))
        return symbol;
    symbol = symbol.substr(0, symbol.find('@', 1));
    for (std::size_t dot = symbol.find('.', 1); dot != std::string_view::npos;
         dot = symbol.find('.', dot + 1)) {
        if (std::ranges::count(suffixes, symbol.substr(dot, symbol.find('.', dot + 1) - dot)) > 0)
            return symbol.substr(0, dot);
    }
    return symbol;
}

SymbolTable::SymbolTable(const ElfFile& binary, const ElfFile* debugFile)
    : m_binary(binary)
    , m_slots(slotTargetsOf(binary))
{
    std::vector<Candidate> candidates;
    m_complete = (debugFile != nullptr && readSymbols(*debugFile, ".symtab", candidates))
        || readSymbols(binary, ".symtab", candidates);
    if (!m_complete)
        readSymbols(binary, ".dynsym", candidates);
    std::vector<std::pair<std::uint64_t, const Candidate*>> order;
    order.reserve(candidates.size());
    for (const Candidate& candidate : candidates)
        order.emplace_back(candidate.symbol.range.start, &candidate);
    std::ranges::sort(order, [](const auto& left, const auto& right) {
        return left.first != right.first ? left.first < right.first
                                         : preference(*left.second) < preference(*right.second);
    });
    m_symbols.reserve(order.size());
    for (const auto& entry : order) {
        const Candidate& candidate = *entry.second;
        const AddressRange& range = candidate.symbol.range;
        const bool isAlias = !m_symbols.empty()
            && (m_symbols.back().range.start == range.start || m_symbols.back().range.contains(range.start));
        (isAlias ? m_aliases : m_symbols).push_back(candidate.symbol);
    }
    assignClones(m_symbols);
    settleBounds();
    addLinkageStubs();
}

const std::vector<AddressRange>& SymbolTable::unwindEntries() const
{
    return m_unwindEntries.get(
        [this] { return std::make_shared<std::vector<AddressRange>>(unwindEntryRanges(m_binary)); });
}

/// A symbol from assembly often has no size. It reaches to whatever starts next.
void SymbolTable::settleBounds()
{
    for (std::size_t index = 0; index < m_symbols.size(); ++index) {
        AddressRange& range = m_symbols[index].range;
        const Section* section = range.start == range.end ? m_binary.codeSectionAt(range.start) : nullptr;
        if (section == nullptr)
            continue;
        range.end = section->range.end;
        if (index + 1 < m_symbols.size())
            range.end = std::min(range.end, m_symbols[index + 1].range.start);
        if (const auto entry = firstAfter(unwindEntries(), range.start, &AddressRange::start);
            entry != unwindEntries().end())
            range.end = std::min(range.end, entry->start);
    }
}

void SymbolTable::addLinkageStubs()
{
    std::vector<Symbol> stubs;
    for (const LinkageStub& stub : linkageStubs(m_binary, m_slots)) {
        if (const std::string_view target = nameInSlot(stub.slot); !target.empty())
            stubs.push_back(
                {stub.range, m_madeNames.emplace_back(fmt::format("{}@plt", withoutCloneSuffix(target)))});
    }
    for (const Section& section : m_binary.sections()) {
        if (isLinkageTable(section))
            std::erase_if(m_symbols,
                          [&](const Symbol& symbol) { return section.range.contains(symbol.range.start); });
    }
    std::ranges::sort(stubs, {}, startOfSymbol);
    const auto middle = m_symbols.insert(m_symbols.end(), stubs.begin(), stubs.end());
    std::ranges::inplace_merge(m_symbols, middle, {}, startOfSymbol);
}

std::vector<Symbol> SymbolTable::all() const
{
    std::vector<Symbol> symbols = m_symbols;
    symbols.insert(symbols.end(), m_aliases.begin(), m_aliases.end());
    return symbols;
}

std::string_view SymbolTable::nameInSlot(std::uint64_t slot) const
{
    const auto target = m_slots.find(slot);
    if (target == m_slots.end())
        return {};
    return target->second.name.empty() ? nameAt(target->second.address) : target->second.name;
}

std::string_view SymbolTable::nameAt(std::uint64_t address) const
{
    if (m_symbols.empty() || address < m_symbols.front().range.start || address >= m_symbols.back().range.end)
        return {};
    const Symbol& symbol = firstAfter(m_symbols, address, startOfSymbol)[-1];
    return symbol.range.contains(address) ? symbol.name : std::string_view();
}

Symbol SymbolTable::at(std::uint64_t address) const
{
    const Section* section = m_binary.codeSectionAt(address);
    AddressRange gap =
        section != nullptr ? section->range : AddressRange{0, address + m_binary.bytesAt(address).size()};

    const auto symbol = firstAfter(m_symbols, address, startOfSymbol);
    if (symbol != m_symbols.begin()) {
        if (symbol[-1].range.contains(address))
            return symbol[-1];
        gap.start = std::max(gap.start, symbol[-1].range.end);
    }
    if (symbol != m_symbols.end())
        gap.end = std::min(gap.end, symbol->range.start);

    const auto entry = firstAfter(unwindEntries(), address, &AddressRange::start);
    if (entry != unwindEntries().begin()) {
        if (entry[-1].contains(address))
            return {{std::max(gap.start, entry[-1].start), std::min(gap.end, entry[-1].end)}};
        gap.start = std::max(gap.start, entry[-1].end);
    }
    if (entry != unwindEntries().end())
        gap.end = std::min(gap.end, entry->start);
    return {.range = gap, .isStretch = true};
}

} // namespace calor
