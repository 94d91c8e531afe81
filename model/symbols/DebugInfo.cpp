#include "model/symbols/DebugInfo.h"

#include "model/base/Parallel.h"

#include <dwarf.h>

#include <atomic>
#include <filesystem>
#include <map>

namespace calor {
namespace {

/// Of its entries, in bytes.
std::size_t sizeOfUnit(Dwarf_Die& unit)
{
    const Dwarf_Off start = dwarf_dieoffset(&unit) - dwarf_cuoffset(&unit);
    Dwarf_Off end = start;
    dwarf_nextcu(dwarf_cu_getdwarf(unit.cu), start, &end, nullptr, nullptr, nullptr, nullptr);
    return end - start;
}

std::uint64_t startOfRange(const std::pair<AddressRange, std::size_t>& entry)
{
    return entry.first.start;
}

} // namespace

void DebugInfo::RangeIndex::add(Dwarf_Die* entry, std::size_t value)
{
    for (const AddressRange& range : rangesOf(entry))
        m_ranges.emplace_back(range, value);
}

void DebugInfo::RangeIndex::sort()
{
    std::ranges::stable_sort(m_ranges, {}, startOfRange);
}

std::optional<std::size_t> DebugInfo::RangeIndex::find(std::uint64_t address) const
{
    const auto after = std::ranges::upper_bound(m_ranges, address, {}, startOfRange);
    return after != m_ranges.begin() && after[-1].first.contains(address) ? std::optional(after[-1].second)
                                                                          : std::nullopt;
}

DebugInfo::Reader::Reader(const ElfFile& file, const ElfFile* sharedFile)
    : shared(sharedFile != nullptr ? dwarf_begin_elf(sharedFile->handle(), DWARF_C_READ, nullptr) : nullptr)
    , dwarf(dwarf_begin_elf(file.handle(), DWARF_C_READ, nullptr))
{
    if (dwarf && shared)
        dwarf_setalt(dwarf.get(), shared.get());
}

DebugInfo::DebugInfo(ElfFile& file, ElfFile* shared)
    : m_file(file)
    , m_sharedFile(shared)
{
    file.inflateDebugSections();
    if (shared != nullptr)
        shared->inflateDebugSections();
    Dwarf* const dwarf = m_readers.emplace_back(file, shared).dwarf.get();
    // Clang writes no .debug_aranges, so the units' own ranges are read.
    Dwarf_Die entry;
    std::uint8_t type = 0;
    for (Dwarf_CU* unit = nullptr;
         dwarf_get_units(dwarf, unit, &unit, nullptr, &type, &entry, nullptr) == 0;) {
        if (type != DW_UT_compile && type != DW_UT_skeleton)
            continue;
        m_units.innerRanges.add(&entry, m_units.inner.size());
        m_units.inner.push_back({.entry = entry, .isUnit = true});
    }
    m_units.innerRanges.sort();
}

std::vector<AddressRange> DebugInfo::rangesOf(Dwarf_Die* entry)
{
    std::vector<AddressRange> ranges;
    Dwarf_Addr base = 0;
    AddressRange range;
    for (std::ptrdiff_t offset = 0;
         (offset = dwarf_ranges(entry, offset, &base, &range.start, &range.end)) > 0;) {
        // Linkers leave the ranges of discarded code at 0 or 1.
        if (range.start > 1 && range.start < range.end)
            ranges.push_back(range);
    }
    return ranges;
}

DebugInfo::Body* DebugInfo::unitAt(std::uint64_t address)
{
    const auto index = m_units.innerRanges.find(address);
    return index ? &m_units.inner[*index] : nullptr;
}

void DebugInfo::readUnitsOf(std::span<const std::uint64_t> addresses)
{
    std::map<Body*, std::vector<std::uint64_t>> ofUnit;
    for (const std::uint64_t address : addresses) {
        if (Body* unit = unitAt(address); unit != nullptr && !unit->isRead)
            ofUnit[unit].push_back(address);
    }
    std::vector<Body*> units;
    std::size_t bytes = 0;
    for (const auto& entry : ofUnit)
        bytes += sizeOfUnit(units.emplace_back(entry.first)->entry);
    while (m_readers.size() < threadsFor(units.size(), bytes))
        m_readers.emplace_back(m_file, m_sharedFile);
    std::atomic<std::size_t> nextReader = 0;
    std::atomic<std::size_t> nextUnit = 0;
    inParallel(units.size(), bytes, [&](std::size_t, std::size_t) {
        Dwarf* const dwarf = m_readers[nextReader++].dwarf.get();
        for (std::size_t index = 0; (index = nextUnit++) < units.size();) {
            Body& unit = *units[index];
            if (Dwarf_Die own; dwarf_offdie(dwarf, dwarf_dieoffset(&unit.entry), &own) != nullptr) {
                unit.entry = own;
                readAround(unit, ofUnit.at(&unit));
            }
        }
    });
}

/// The lines, and the calls that were inlined at these addresses.
void DebugInfo::readAround(Body& unit, std::span<const std::uint64_t> addresses)
{
    readFunctions(unit);
    dwarf_getsrc_die(&unit.entry, 0);
    for (const std::uint64_t address : addresses) {
        for (Body* body = &unit; body != nullptr;)
            body = innerAt(*body, address);
    }
}

DebugInfo::Body* DebugInfo::innerAt(Body& body, std::uint64_t address)
{
    if (!body.isRead && body.isUnit)
        readFunctions(body);
    else if (!body.isRead)
        readInlinedCalls(body);
    const auto index = body.innerRanges.find(address);
    return index ? &body.inner[*index] : nullptr;
}

void DebugInfo::readFunctions(Body& unit)
{
    Dwarf_Die split{};
    dwarf_cu_info(unit.entry.cu, nullptr, nullptr, nullptr, &split, nullptr, nullptr, nullptr);
    Dwarf_Die& top = split.addr != nullptr ? split : unit.entry;
    DwarfNames::Parents parents = DwarfNames::parentsIn(top, [&](Dwarf_Die& entry) {
        if (dwarf_hasattr(&entry, DW_AT_low_pc) != 0 || dwarf_hasattr(&entry, DW_AT_ranges) != 0) {
            unit.innerRanges.add(&entry, unit.inner.size());
            unit.inner.push_back({.entry = entry});
        }
    });
    unit.innerRanges.sort();
    unit.isRead = true;
    const std::scoped_lock lock(m_mutex);
    m_names.learn(top.cu, std::move(parents));
    if (split.addr != nullptr)
        m_skeletons[split.cu] = unit.entry;
}

void DebugInfo::readInlinedCalls(Body& body)
{
    walkEntries(&body.entry, [&](Dwarf_Die& entry, std::size_t) {
        const int tag = dwarf_tag(&entry);
        if (tag == DW_TAG_inlined_subroutine) {
            body.innerRanges.add(&entry, body.inner.size());
            body.inner.push_back({.entry = entry});
        }
        return tag == DW_TAG_lexical_block || tag == DW_TAG_try_block || tag == DW_TAG_catch_block;
    });
    body.innerRanges.sort();
    body.isRead = true;
}

std::vector<Scope> DebugInfo::scopesAt(std::uint64_t address)
{
    std::vector<Scope> scopes;
    for (Body* body = unitAt(address); body != nullptr && (body = innerAt(*body, address)) != nullptr;) {
        if (!scopes.empty())
            scopes.back().position = positionOf(&body->entry, DW_AT_call_file, DW_AT_call_line);
        scopes.push_back({&body->entry, {}});
    }
    if (!scopes.empty())
        scopes.back().position = lineAt(address);
    return scopes;
}

SourceLine DebugInfo::lineAt(std::uint64_t address)
{
    Body* unit = unitAt(address);
    return unit != nullptr ? lineOf(*unit, dwarf_getsrc_die(&unit->entry, address)) : SourceLine();
}

SourceLine DebugInfo::lineOf(Body& unit, Dwarf_Line* row)
{
    int line = 0;
    bool isEnd = false;
    if (dwarf_lineno(row, &line) != 0 || line == 0 || dwarf_lineendsequence(row, &isEnd) != 0 || isEnd)
        return {};
    return {pathOf(&unit.entry, dwarf_linesrc(row, nullptr, nullptr)), line};
}

std::vector<LineStart> DebugInfo::lineStartsIn(AddressRange range)
{
    Body* unit = unitAt(range.start);
    Dwarf_Lines* rows = nullptr;
    std::size_t count = 0;
    if (unit == nullptr || dwarf_getsrclines(&unit->entry, &rows, &count) != 0)
        return {};
    const auto addressOfRow = [&](std::size_t row) {
        Dwarf_Addr address = 0;
        dwarf_lineaddr(dwarf_onesrcline(rows, row), &address);
        return address;
    };
    std::size_t first = 0;
    for (std::size_t end = count; first < end;) {
        const std::size_t middle = first + (end - first) / 2;
        if (addressOfRow(middle) < range.start)
            first = middle + 1;
        else
            end = middle;
    }
    std::vector<LineStart> starts{{range.start, lineAt(range.start)}};
    for (std::size_t row = first; row < count && addressOfRow(row) < range.end; ++row) {
        // Of the rows for one address the last holds.
        if (const std::uint64_t address = addressOfRow(row);
            address != range.start && (row + 1 == count || addressOfRow(row + 1) != address))
            starts.push_back({address, lineOf(*unit, dwarf_onesrcline(rows, row))});
    }
    std::pair<Body*, SourceLine> lastCall;
    for (LineStart& start : starts) {
        Body* function = innerAt(*unit, start.address);
        Body* call = function != nullptr ? innerAt(*function, start.address) : nullptr;
        if (call != nullptr && call != lastCall.first)
            lastCall = {call, positionOf(&call->entry, DW_AT_call_file, DW_AT_call_line)};
        start.outer = call != nullptr ? lastCall.second : start.inner;
    }
    return starts;
}

Declaration DebugInfo::declarationOf(Dwarf_Die* function)
{
    Declaration declaration{.position = positionOf(function, DW_AT_decl_file, DW_AT_decl_line)};
    // GCC gives a lambda's place only for its class.
    if (auto scope = declaration.position.path == nullptr ? m_names.scopeOf(*function) : std::nullopt)
        declaration.position = positionOf(&*scope, DW_AT_decl_file, DW_AT_decl_line);
    Dwarf_Attribute attribute;
    for (const unsigned name : {DW_AT_linkage_name, DW_AT_MIPS_linkage_name}) {
        if (const char* text = dwarf_formstring(dwarf_attr_integrate(function, name, &attribute)))
            declaration.linkageName = text;
    }
    Dwarf_Die unit;
    const int language = dwarf_srclang(dwarf_diecu(function, &unit, nullptr, nullptr));
    declaration.isFortran = language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90
        || language == DW_LANG_Fortran95 || language == DW_LANG_Fortran03 || language == DW_LANG_Fortran08;
    return declaration;
}

SourceLine DebugInfo::positionOf(Dwarf_Die* entry, unsigned fileAttribute, unsigned lineAttribute)
{
    Dwarf_Attribute attribute;
    Dwarf_Word line = 0;
    Dwarf_Word file = 0;
    if (dwarf_formudata(dwarf_attr_integrate(entry, lineAttribute, &attribute), &line) != 0 || line == 0
        || dwarf_formudata(dwarf_attr_integrate(entry, fileAttribute, &attribute), &file) != 0)
        return {};
    // The number counts in the unit that holds the attribute, which need not be the entry's own.
    Dwarf_Die unit{};
    if (const auto skeleton = m_skeletons.find(attribute.cu); skeleton != m_skeletons.end())
        unit = skeleton->second;
    else
        dwarf_cu_info(attribute.cu, nullptr, nullptr, &unit, nullptr, nullptr, nullptr, nullptr);
    Dwarf_Files* files = nullptr;
    if (unit.addr == nullptr || dwarf_getsrcfiles(&unit, &files, nullptr) != 0)
        return {};
    return {pathOf(&unit, dwarf_filesrc(files, file, nullptr, nullptr)), static_cast<std::int32_t>(line)};
}

const std::string* DebugInfo::pathOf(Dwarf_Die* unit, const char* name)
{
    if (name == nullptr)
        return nullptr;
    const std::string*& path = m_pathsByName[name];
    if (path == nullptr) {
        Dwarf_Attribute attribute;
        const char* folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
        // libdw has already put the folder before the names of files that are directly in it.
        const bool needsFolder =
            folder != nullptr && !std::string_view(name).starts_with(std::string(folder) + '/');
        path = &*m_paths.insert((std::filesystem::path(needsFolder ? folder : "") / name).lexically_normal())
                     .first;
    }
    return path;
}

} // namespace calor
