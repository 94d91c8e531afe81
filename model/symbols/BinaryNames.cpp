#include "model/symbols/BinaryNames.h"

#include "model/base/Text.h"
#include "model/instructions/Disassembler.h"
#include "model/symbols/Demangler.h"

namespace calor {
namespace {

/// Above this a "function" is really a stretch of a binary that has neither symbols nor unwind entries.
constexpr std::uint64_t largestFunction = 4 << 20;

} // namespace

BinaryNames::BinaryNames(Catalog& catalog, Module module, std::shared_ptr<Binary> binary,
                         std::unique_ptr<ElfFile> debugFile, std::unique_ptr<ElfFile> sharedFile)
    : m_catalog(catalog)
    , m_module(std::move(module))
    , m_binary(std::move(binary))
    , m_debugFile(std::move(debugFile))
    , m_sharedFile(std::move(sharedFile))
    , m_symbols(*m_binary->forNames, m_debugFile.get())
{
    ElfFile& file = m_debugFile ? *m_debugFile : *m_binary->forNames;
    if (file.hasDebugSection("info"))
        m_debugInfo.emplace(file, m_sharedFile.get());
}

NameSource BinaryNames::nameSource() const
{
    if (m_debugInfo)
        return NameSource::DebugInformation;
    return m_symbols.isComplete() ? NameSource::Symbols : NameSource::None;
}

void BinaryNames::prepare(std::span<const std::uint64_t> addresses)
{
    if (m_debugInfo)
        m_debugInfo->readUnitsOf(addresses);
}

LocationId BinaryNames::locate(std::uint64_t address)
{
    std::optional<LocationId> location;
    const auto descendTo = [&](FunctionId function, const SourceLine& position) {
        const auto source = sourceOf(position);
        location = m_catalog.location({.function = function,
                                       .source = source,
                                       .line = source ? position.line : 0,
                                       .inlinedAt = location});
    };
    if (m_debugInfo) {
        for (const Scope& scope : m_debugInfo->scopesAt(address))
            descendTo(functionOf(scope, location.has_value()), scope.position);
    }
    if (!location)
        descendTo(functionOf(m_symbols.at(address)),
                  m_debugInfo ? m_debugInfo->lineAt(address) : SourceLine());
    return *location;
}

FunctionId BinaryNames::functionOf(const Symbol& symbol)
{
    if (const auto known = m_functionsByStart.find(symbol.range.start); known != m_functionsByStart.end())
        return known->second;
    const bool isNamed = !symbol.name.empty();
    FunctionName name = isNamed ? demangle(symbol.name)
                                : FunctionName{fmt::format("{}+{:#x}", m_module.name, symbol.range.start)};
    if (symbol.isStretch)
        name.name += fmt::format("..{:#x}", symbol.range.end);
    const FunctionId function = m_catalog.function(
        {.module = m_module.id, .name = name.name, .signature = name.signature, .named = isNamed},
        fmt::format("{} {}", symbol.unit, name.signature));
    storeCode(function, symbol.range);
    return m_functionsByStart[symbol.range.start] = function;
}

FunctionId BinaryNames::functionOf(const Scope& scope, bool isInlined)
{
    Dwarf_Die* const entry = scope.function;
    if (const auto known = m_functionsByEntry.find(entry->addr); known != m_functionsByEntry.end())
        return known->second;
    const Declaration declaration = m_debugInfo->declarationOf(entry);
    const std::vector<AddressRange> ranges =
        isInlined ? std::vector<AddressRange>() : DebugInfo::rangesOf(entry);
    const FunctionName linked = demangle(declaration.linkageName);

    // A symbol has the name that callers use, `malloc` and not `__GI___libc_malloc`. Fortran's are decorated,
    // so there the source name is better, except for bodies that the compiler outlined.
    const std::string_view symbol = isInlined ? std::string_view() : m_symbols.nameAt(ranges.front().start);
    FunctionName name = symbol.empty() ? linked : demangle(symbol);
    if (name.name.empty() || (declaration.isFortran && name.name.find("._") == std::string::npos))
        name.name = m_debugInfo->qualifiedNameOf(entry);

    // With -g1 a bare name is all there is, and every lambda has the same. Their files tell most apart.
    const bool isBare = isInlined && declaration.position.path == nullptr && declaration.linkageName.empty();
    const auto source = sourceOf(isBare ? scope.position : declaration.position);
    const FunctionId function = m_catalog.function({.module = m_module.id,
                                                    .name = name.name,
                                                    .signature = name.signature,
                                                    .source = source,
                                                    .line = declaration.position.line},
                                                   linked.signature);
    for (const AddressRange& range : ranges)
        storeCode(function, range);
    return m_functionsByEntry[entry->addr] = function;
}

std::optional<SourceId> BinaryNames::sourceOf(const SourceLine& position)
{
    if (position.path == nullptr)
        return std::nullopt;
    const auto [entry, isNew] = m_sources.try_emplace(position.path);
    if (isNew)
        entry->second = m_catalog.source(*position.path, *m_binary, m_module.path);
    return entry->second;
}

void BinaryNames::storeCode(FunctionId function, AddressRange range)
{
    const ByteView code = m_binary->forNames->bytesAt(range.start);
    const std::uint64_t size = range.end - range.start;
    if (size == 0 || size > std::min(code.size(), largestFunction))
        return;
    CodeBlock block{function, range.start,
                    Bytes(code.begin(), code.begin() + static_cast<std::ptrdiff_t>(size))};
    std::pair<SourceLine, SourceLine> last;
    for (const auto& [address, inner, outer] :
         m_debugInfo ? m_debugInfo->lineStartsIn(range) : std::vector<LineStart>()) {
        if (std::exchange(last, {inner, outer}) == std::pair(inner, outer))
            continue;
        const auto innerSource = sourceOf(inner);
        const auto outerSource = sourceOf(outer);
        block.lines.push_back({static_cast<std::uint32_t>(address - range.start),
                               innerSource.value_or(SourceId{}), innerSource ? inner.line : 0,
                               outerSource.value_or(SourceId{}), outerSource ? outer.line : 0});
    }
    addLabels(block);
    constexpr std::size_t longestSymbol = 8192;
    if (const Symbol symbol = m_symbols.at(range.start);
        symbol.range.start == range.start && symbol.name.size() <= longestSymbol)
        block.symbol = symbol.name;
    m_catalog.batch().code.push_back(std::move(block));
}

void BinaryNames::addLabels(CodeBlock& block)
{
    constexpr std::size_t longestLabel = 200;
    for (const auto& [target, isThroughSlot] :
         possibleExitsOf(m_binary->forNames->architecture(), block.bytes, block.address)) {
        if (m_labelled.contains(target))
            continue;
        const std::string_view symbol =
            isThroughSlot ? m_symbols.nameInSlot(target) : m_symbols.nameAt(target);
        if (!symbol.empty() && m_labelled.insert(target).second)
            block.labels.push_back(
                {target, shortenName(demangle(symbol).name, longestLabel) + (isThroughSlot ? "@got" : "")});
    }
}

} // namespace calor
