#include "model/unwind/RuleTable.h"
#include "model/unwind/Unwinder.h"
#include "tests/support/Property.h"
#include "tests/support/Registry.h"

#include <random>

namespace calor::test {

/// The rules of this test program itself.
class OwnRules final : public RuleSource {
public:
    const Rule* ruleAt(std::uint64_t address, AddressKind kind) override
    {
        return text.contains(address) ? &m_table.ruleAt(address, kind) : nullptr;
    }
    [[nodiscard]] std::uint64_t version() const override { return 0; }

    std::unique_ptr<ElfFile> file = ElfFile::open(openRegularFile("/proc/self/exe"));
    AddressRange text = file->section(".text")->range;

private:
    RuleTable m_table{*file};
};

/// One address for each way in which an x86-64 function finds its caller.
class FewRules final : public RuleSource {
public:
    const Rule* ruleAt(std::uint64_t address, AddressKind /*kind*/) override
    {
        return address < rules.size() ? &rules[(address + shift) % rules.size()] : nullptr;
    }
    [[nodiscard]] std::uint64_t version() const override { return shift; }

    static constexpr std::uint8_t rbx = 3, rbp = 6, rsp = 7, rip = 16;
    static Rule from(std::uint8_t base, std::int32_t size, std::vector<Rule::Saved> saved = {})
    {
        saved.push_back({rip, -8});
        return {.baseRegister = base, .returnRegister = rip, .baseOffset = size, .saved = std::move(saved)};
    }

    std::vector<Rule> rules{from(rsp, 16),
                            from(rsp, 32),
                            from(rsp, 16, {{rbp, -16}}),
                            from(rsp, 16, {{rbx, -16}}),
                            from(rbp, 16, {{rbp, -16}}),
                            from(rbx, 16),
                            {.isSignalFrame = true,
                             .baseRegister = rsp,
                             .returnRegister = rip,
                             .baseOffset = 16,
                             .saved = {{rip, -8}}},
                            {.kind = Rule::Kind::Outermost}};
    std::uint64_t shift = 0;
};

class TestUnwinder : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aStackOfNoiseIsNeverWalkedPastItsEnd()
    {
        OwnRules rules;
        const RegisterRoles& roles = rolesOf(nativeArchitecture);
        QVERIFY(holds([&] {
            const auto word =
                rc::gen::resize(100,
                                rc::gen::oneOf(rc::gen::inRange(rules.text.start, rules.text.end),
                                               rc::gen::inRange<std::uint64_t>(0x1000, 0x1400)));
            Bytes stack;
            for (const std::uint64_t value : *rc::gen::container<std::vector<std::uint64_t>>(word))
                appendValue(stack, value);
            Registers registers{};
            std::ranges::generate(registers, [&] { return *word; });
            registers[roles.stackPointer] = 0x1000;
            Unwound result;
            unwind(nativeArchitecture, registers, stack, rules, result);
            RC_ASSERT(result.addresses.front() == registers[roles.programCounter]);
            RC_ASSERT(result.addresses.size() <= stack.size() / 8 + 2);
        }));
    }

    void keptCallersAreThoseOfAFreshWalk()
    {
        constexpr std::uint64_t bottom = 0x1000;
        std::size_t reused = 0;
        QVERIFY(holds([&] {
            std::mt19937_64 random(*rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()));
            FewRules rules;
            // Return addresses alternate with pointers to a little further up.
            const auto wordAt = [&](std::size_t place) {
                return place % 2 == 1 ? random() % rules.rules.size()
                                      : bottom + 8 * place + random() % 4 * 16;
            };
            std::array<std::uint64_t, 48> words{};
            for (std::size_t place = 0; place < words.size(); ++place)
                words[place] = wordAt(place);
            Unwound kept;
            for (int sample = 0; sample < 300; ++sample) {
                const std::size_t changed = random() % words.size();
                words[changed] = wordAt(changed);
                rules.shift += random() % 50 == 0 ? 1 : 0;
                const std::size_t first = random() % 3 * 2;
                Registers registers{};
                registers[FewRules::rsp] = bottom + 8 * first;
                registers[FewRules::rbp] = wordAt(first);
                registers[FewRules::rbx] = wordAt(first);
                registers[FewRules::rip] = random() % 3;
                Bytes stack;
                for (const std::uint64_t word : std::span(words).subspan(first, 8 + random() % 36))
                    appendValue(stack, word);
                Unwound fresh;
                unwind(Architecture::X86_64, registers, stack, rules, fresh);
                unwind(Architecture::X86_64, registers, stack, rules, kept);
                RC_ASSERT(kept.addresses == fresh.addresses);
                RC_ASSERT(kept.end == fresh.end);
                reused += kept.reusedCallers;
            }
        }));
        QVERIFY(reused > 1000);
    }

    void theExpressionOfALinkageTableCountsItsPush()
    {
        // rsp + 8 + ((rip & 15) >= 11) << 3, as linkers write it.
        const Expression frameAddress{{0x77, 8}, {0x80, 0}, {0x3f}, {0x1a}, {0x3b},
                                      {0x2a},    {0x33},    {0x24}, {0x22}};
        Registers registers{};
        registers[x86Roles.stackPointer] = 100;
        QCOMPARE(evaluate(frameAddress, registers, 0, {}), 108U);
        registers[x86Roles.programCounter] = 11;
        QCOMPARE(evaluate(frameAddress, registers, 0, {}), 116U);
        QVERIFY(!evaluate({{0x22}}, registers, 0, {}));
    }
};

CALOR_TEST(TestUnwinder);

} // namespace calor::test

#include "TestUnwinder.moc"
