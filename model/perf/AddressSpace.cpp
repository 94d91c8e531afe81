#include "model/perf/AddressSpace.h"

namespace calor {

void AddressSpace::map(const Mapping& mapping)
{
    const auto first = std::ranges::upper_bound(m_mappings, mapping.start, {}, &Mapping::end);
    const auto last = std::ranges::lower_bound(first, m_mappings.end(), mapping.end, {}, &Mapping::start);
    std::vector<Mapping> pieces{mapping};
    if (first != last && first->start < mapping.start)
        pieces.insert(pieces.begin(), *first)->end = mapping.start;
    if (first != last && last[-1].end > mapping.end)
        pieces.emplace_back(last[-1]).start = mapping.end;
    m_mappings.insert(m_mappings.erase(first, last), pieces.begin(), pieces.end());
    m_recentRules.clear();
    ++m_version;
}

void AddressSpace::clear()
{
    m_mappings.clear();
    m_recentRules.clear();
    ++m_version;
}

const Mapping* AddressSpace::find(std::uint64_t address)
{
    const auto holds = [&](std::size_t index) {
        return index < m_mappings.size() && address >= m_mappings[index].start
            && address < m_mappings[index].end;
    };
    if (holds(m_lastFound))
        return &m_mappings[m_lastFound];
    m_lastFound = std::ranges::upper_bound(m_mappings, address, {}, &Mapping::end) - m_mappings.begin();
    return holds(m_lastFound) ? &m_mappings[m_lastFound] : nullptr;
}

const Rule* AddressSpace::ruleAt(std::uint64_t address, AddressKind kind)
{
    // It grows with the code that a process runs, since most run little.
    constexpr std::size_t fewest = 1 << 9;
    constexpr std::size_t most = 1 << 13;
    if (const std::size_t size = m_recentRules.size(); m_misses >= 16 * size && size < most) [[unlikely]] {
        m_recentRules.assign(std::max(4 * size, fewest), {});
        m_misses = 0;
    }
    // The kinds of one address never share a place.
    RecentRule& recent = m_recentRules[((address * 0x9e3779b97f4a7c15 >> 40) ^ static_cast<unsigned>(kind))
                                       & (m_recentRules.size() - 1)];
    if (recent.address != address || recent.rule == nullptr) {
        recent = {address, findRule(address, kind)};
        ++m_misses;
    }
    return recent.rule;
}

const Rule* AddressSpace::findRule(std::uint64_t address, AddressKind kind)
{
    const Mapping* mapping = find(kind == AddressKind::Return ? address - 1 : address);
    if (mapping == nullptr)
        return nullptr;
    RuleTable* rules = mapping->module->rules;
    return rules != nullptr ? &rules->ruleAt(address - mapping->bias, kind)
                            : &framePointerRule(m_architecture);
}

} // namespace calor
