#include "model/instructions/Disassembler.h"
#include "model/instructions/InstructionClass.h"
#include "tests/support/Property.h"
#include "tests/support/Registry.h"

#include <random>

namespace calor::test {

class TestDisassembler : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void avx512ReadsInBothSyntaxes()
    {
        const Bytes code{0x62, 0xf1, 0xf5, 0x49, 0x58, 0x47, 0x01, 0xc5, 0xfb, 0x58, 0x07, 0x75, 0xf3};
        const auto att = disassemble(Architecture::X86_64, code, 0x100, Syntax::Att);
        QCOMPARE(att[0].text, "vaddpd 0x40(%rdi), %zmm1, %zmm0 {%k1}");
        QCOMPARE(att[1].text, "vaddsd (%rdi), %xmm0, %xmm0");
        QCOMPARE(att[2].text, "jne 0x100");
        QCOMPARE(att[2].target, 0x100U);
        QCOMPARE(disassemble(Architecture::X86_64, code, 0x100, Syntax::Intel)[0].text,
                 "vaddpd zmm0 {k1}, zmm1, [rdi+0x40]");
    }

    /// Mutants of an instruction share its start, and so meet what was remembered of it.
    void whatIsRememberedIsWhatDecodingGives()
    {
        std::mt19937 random(1); // NOLINT(cert-msc32-c, cert-msc51-cpp): the same bytes every time
        Bytes code(16);
        for (int turn = 0; turn < 200'000; ++turn) {
            for (std::size_t byte = turn % 4 == 0 ? 0 : random() % 6; byte < code.size(); ++byte)
                code[byte] = static_cast<std::uint8_t>(random());
            const ByteView bytes = ByteView(code).first(turn % 8 == 0 ? 1 + random() % 6 : code.size());
            const auto outlineOf = [&](Syntax syntax) {
                const Instruction first = disassemble(Architecture::X86_64, bytes, 0x1000, syntax).front();
                return std::tuple(first.bytes.size(), first.flow, first.target, first.isThroughSlot,
                                  first.isFiller);
            };
            const auto classWith = [&](Detail detail) {
                const InstructionClass type = classOfX86(bytes, detail);
                return std::tuple(type.width, type.kind, type.extension, type.isWork, type.isSlow,
                                  type.stores);
            };
            QVERIFY2(outlineOf(Syntax::None) == outlineOf(Syntax::Intel)
                         && classWith(Detail::Plain) == classWith(Detail::WithSlot),
                     toHex(bytes).c_str());
        }
    }

    void armBranchesHaveTheirTargets()
    {
        Bytes code;
        appendValue(code,
                    std::array<std::uint32_t, 5>{0xf1000400, 0x54ffffe1, 0x94000004, 0x36080040, 0xd65f03c0});
        const auto instructions = disassemble(Architecture::AArch64, code, 0x100, Syntax::Att);
        QCOMPARE(instructions[0].text, "subs x0, x0, #1");
        QCOMPARE(instructions[1].target, 0x100U);
        QVERIFY(instructions[2].flow == Instruction::Flow::Call && instructions[2].target == 0x118U);
        QCOMPARE(instructions[3].target, 0x114U);
        QVERIFY(instructions[4].flow == Instruction::Flow::Stop);
    }

    void anyBytesAreCoveredWithoutAGap()
    {
        QVERIFY(holds([](const Bytes& code) {
            std::uint64_t next = 0;
            for (const Instruction& instruction : disassemble(Architecture::X86_64, code, 0, Syntax::Att)) {
                RC_ASSERT(instruction.address == next && !instruction.text.empty());
                next += instruction.bytes.size();
            }
            RC_ASSERT(next == code.size());
        }));
    }
};

CALOR_TEST(TestDisassembler);

} // namespace calor::test

#include "TestDisassembler.moc"
