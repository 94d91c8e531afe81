#pragma once

#include "model/binary/Binary.h"
#include "model/binary/SymbolTable.h"
#include "model/symbols/Catalog.h"
#include "model/symbols/DebugInfo.h"

#include <absl/container/flat_hash_set.h>

namespace calor {

/// Turns the addresses of one module into locations, and stores the code of each function that it meets.
class BinaryNames {
public:
    /// Either of the two further files may be null.
    BinaryNames(Catalog& catalog, Module module, std::shared_ptr<Binary> binary,
                std::unique_ptr<ElfFile> debugFile, std::unique_ptr<ElfFile> sharedFile);

    [[nodiscard]] NameSource nameSource() const;
    /// Uses several cores to read what these addresses will need.
    void prepare(std::span<const std::uint64_t> addresses);
    [[nodiscard]] LocationId locate(std::uint64_t address);

private:
    [[nodiscard]] FunctionId functionOf(const Symbol& symbol);
    [[nodiscard]] FunctionId functionOf(const Scope& scope, bool isInlined);
    [[nodiscard]] std::optional<SourceId> sourceOf(const SourceLine& position);
    void storeCode(FunctionId function, AddressRange range);
    void addLabels(CodeBlock& block);

    Catalog& m_catalog;
    Module m_module;
    std::shared_ptr<Binary> m_binary;
    std::unique_ptr<ElfFile> m_debugFile;
    std::unique_ptr<ElfFile> m_sharedFile;
    SymbolTable m_symbols;
    std::optional<DebugInfo> m_debugInfo;
    absl::flat_hash_map<const void*, FunctionId> m_functionsByEntry;
    absl::flat_hash_map<std::uint64_t, FunctionId> m_functionsByStart;
    absl::flat_hash_map<const std::string*, SourceId> m_sources;
    absl::flat_hash_set<std::uint64_t> m_labelled;
};

} // namespace calor
