#pragma once

#include "model/base/Bytes.h"

#include <Zydis/DecoderTypes.h>

#include <algorithm>
#include <array>

namespace calor {

/// Remembers a fact about x86 instructions, as a tree of the bytes before their displacement and immediate.
/// Those alone decide what an instruction is, a program has few such starts, and decoding is 20 times slower.
template <class Fact>
class X86Memo {
public:
    /// Null if no instruction that starts like this code was added.
    [[nodiscard]] const Fact* find(ByteView code) const
    {
        std::uint16_t entry = 0;
        for (const std::uint8_t byte : code) {
            entry = m_nodes[entry][byte];
            if (entry >= firstFact) {
                const auto& [fact, length] = m_facts[entry - firstFact];
                return length <= code.size() ? &fact : nullptr;
            }
            if (entry == 0)
                break;
        }
        return nullptr;
    }

    void add(ByteView code, const ZydisDecodedInstruction& decoded, const Fact& fact)
    {
        std::size_t deciding = decoded.length;
        if (decoded.raw.imm[0].size > 0)
            deciding = decoded.raw.imm[0].offset;
        if (decoded.raw.disp.size > 0)
            deciding = decoded.raw.disp.offset;
        // 3DNow! has its opcode last.
        if (decoded.encoding == ZYDIS_INSTRUCTION_ENCODING_3DNOW || m_facts.size() == firstFact
            || m_nodes.size() + deciding > firstFact)
            return;
        std::size_t node = 0;
        for (const std::uint8_t byte : code.first(deciding - 1)) {
            if (m_nodes[node][byte] == 0) {
                m_nodes[node][byte] = static_cast<std::uint16_t>(m_nodes.size());
                m_nodes.emplace_back();
            }
            node = m_nodes[node][byte];
            if (node >= firstFact)
                return;
        }
        m_nodes[node][code[deciding - 1]] = static_cast<std::uint16_t>(firstFact + m_facts.size());
        m_facts.emplace_back(fact, decoded.length);
    }

private:
    /// An entry is 0 for nothing, below this a node, and from it on a fact.
    static constexpr std::size_t firstFact = 1 << 15;

    std::vector<std::array<std::uint16_t, 256>> m_nodes{1};
    std::vector<std::pair<Fact, std::uint8_t>> m_facts;
};

} // namespace calor
