#pragma once

#include "model/symbols/Namer.h"
#include "model/unwind/RuleTable.h"
#include "model/unwind/Unwinder.h"

namespace calor {

/// A module as the recorder sees it. It gets an id only once it is hit.
struct LoadedModule : ModuleToName {
    RuleTable* rules = nullptr;
    bool hasId = false;
    bool isTracer = false;
};

struct Mapping {
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    std::uint64_t bias = 0; ///< An address in the process, less this, is the module's own.
    Nanoseconds since = 0;
    LoadedModule* module = nullptr;
};

/// The executable mappings of one process. No record tells of munmap, so a newer mapping replaces an older.
class AddressSpace final : public RuleSource {
public:
    explicit AddressSpace(Architecture architecture)
        : m_architecture(architecture)
    {
    }

    void map(const Mapping& mapping);
    void clear();

    [[nodiscard]] bool empty() const { return m_mappings.empty(); }
    [[nodiscard]] const Mapping* find(std::uint64_t address);
    [[nodiscard]] const Rule* ruleAt(std::uint64_t address, AddressKind kind) override;
    [[nodiscard]] std::uint64_t version() const override { return m_version; }

private:
    [[nodiscard]] const Rule* findRule(std::uint64_t address, AddressKind kind);

    struct RecentRule {
        std::uint64_t address = 0;
        const Rule* rule = nullptr;
    };

    Architecture m_architecture;
    std::vector<Mapping> m_mappings;
    std::size_t m_lastFound = 0;
    std::uint64_t m_version = 0;
    std::size_t m_misses = 0;
    std::vector<RecentRule> m_recentRules; ///< By a hash. Emptied by each change of the mappings.
};

} // namespace calor
