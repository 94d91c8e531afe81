#include "model/symbols/DebugInfo.h"
#include "model/symbols/Demangler.h"
#include "model/symbols/JitCode.h"
#include "model/symbols/KernelSymbols.h"
#include "tests/support/Property.h"
#include "tests/support/Registry.h"

namespace calor::test {

class TestSymbols : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void symbolsRead_data()
    {
        QTest::addColumn<QString>("name");
        QTest::newRow("_ZN2ns3fooIiEEvT_.isra.0.cold") << "ns::foo<int>";
        QTest::newRow("_ZN12_GLOBAL__N_14workEv") << "work";
        QTest::newRow("_Z4stepv._omp_fn.1") << "step._omp_fn.1";
        QTest::newRow("_Znwm@plt") << "operator new@plt";
        QTest::newRow("memcpy@@GLIBC_2.14") << "memcpy";
        QTest::newRow("_ZN4core3ptr23drop_in_place$LT$u8$GT$17h0123456789abcdefE.llvm.42")
            << "core::ptr::drop_in_place<u8>";
        QTest::newRow("__fft_base_MOD_cft_1z") << "fft_base::cft_1z";
        QTest::newRow("fft_mp_run_") << "fft::run";
        QTest::newRow("runtime.main") << "runtime.main";
        QTest::newRow("_Znot_mangled") << "_Znot_mangled";
    }

    void symbolsRead()
    {
        QFETCH(const QString, name);
        QCOMPARE(demangle(QTest::currentDataTag()).name, name.toStdString());
    }

    void anySymbolGetsAName()
    {
        QVERIFY(holds([] {
            const auto parts = *rc::gen::container<std::vector<std::string>>(rc::gen::element<std::string>(
                "N", "3foo", "I", "E", "S_", "S0_", "T_", "v", "L", "P", ".", "@"));
            std::string symbol = *rc::gen::element<std::string>("_Z", "_R", "__", "_QM");
            for (const std::string& part : parts)
                symbol += part;
            RC_ASSERT(!demangle(symbol).name.empty());
        }));
    }

    void aPerfMapReadsTheSameHoweverItWasSaved()
    {
        for (const std::string_view text : {"1000 20 a b\n", "0x1000 0x20 a b\r\n",
                                            "\xef\xbb\xbf"
                                            "1000  20 a b\n\n",
                                            "junk\n1000 20 a b\n2000 1"}) {
            JitCode code;
            code.readPerfMap(text, 0);
            QCOMPARE(code.at(0x101f, 0)->name, "a b");
            QVERIFY(!code.at(0x1020, 0) && !code.at(0x2000, 0));
        }
    }

    void anImportedJitdumpKeepsItsTimes()
    {
        Bytes dump;
        appendValue(dump, std::array<std::uint32_t, 10>{0x4a695444, 1, 40});
        for (const std::uint64_t name : {std::uint64_t{'a'}, std::uint64_t{'b'}})
            appendValue(dump,
                        std::array<std::uint64_t, 8>{std::uint64_t{64} << 32, name * second, 0, 0x1000,
                                                     0x1000, 6, 0, name});
        JitCode code;
        code.readDump(dump, 0);
        QCOMPARE(code.at(0x1005, 'a' * second)->name + code.at(0x1005, 'b' * second)->name, "ab");
    }

    void aJitdumpReadsTheSameInAnyPieces()
    {
        Bytes dump;
        appendValue(dump, std::array<std::uint32_t, 10>{0x4a695444, 1, 40});
        for (const std::uint64_t time : {100, 200}) {
            appendValue(dump,
                        std::array<std::uint64_t, 8>{std::uint64_t{64} << 32, time, 0, 0x1000, 0x1000, 6, 0,
                                                     time == 100 ? 0x61U : 0x62U});
        }
        QVERIFY(holds([&] {
            JitCode code;
            for (std::size_t used = 0, end = 0; end < dump.size();) {
                end = std::min(dump.size(), end + *rc::gen::inRange(1, 60));
                used += code.readDump(ByteView(dump).subspan(used, end - used), 300);
            }
            RC_ASSERT(code.at(0x1005, 50)->name + code.at(0x1005, 199)->name + code.at(0x1005, 200)->name
                      == "aab");
        }));
        QVERIFY(holds([&](const Bytes& junk) {
            Bytes damaged(dump.begin(), dump.begin() + *rc::gen::inRange(0, 100));
            damaged.insert(damaged.end(), junk.begin(), junk.end());
            RC_ASSERT(JitCode().readDump(damaged, 0) <= damaged.size());
        }));
    }

    void unitsThatAreReadOnSeveralThreadsSayTheSame()
    {
        const auto describe = [](bool readsAhead) {
            const auto file = ElfFile::open(openRegularFile("/proc/self/exe"));
            const AddressRange code = file->section(".text")->range;
            std::vector<std::uint64_t> addresses(40);
            for (std::size_t part = 0; part < addresses.size(); ++part)
                addresses[part] = code.start + (code.end - code.start) / 80 * part;
            DebugInfo info(*file, nullptr);
            if (readsAhead)
                info.readUnitsOf(addresses);
            std::string text;
            for (const std::uint64_t address : addresses) {
                for (const Scope& scope : info.scopesAt(address))
                    text += fmt::format("{}:{}\n", info.qualifiedNameOf(scope.function), scope.position.line);
            }
            return text;
        };
        const std::string alone = describe(false);
        if (alone.empty())
            QSKIP("The tests were built without debug information");
        QCOMPARE(describe(true), alone);
    }

    void kernelSymbolsThatAreHiddenNameNothing()
    {
        const KernelSymbols shown("ffff0100 T read\nffff0200 t ext4_read\t[ext4]\nffff0180 D data\n");
        QCOMPARE(shown.at(0xffff0190)->name, "read");
        QCOMPARE(shown.at(0xffff0204)->name, "ext4_read");
        QVERIFY(!KernelSymbols("0000000000000000 T read\n").at(0xffff0190));
    }
};

CALOR_TEST(TestSymbols);

} // namespace calor::test

#include "TestSymbols.moc"
