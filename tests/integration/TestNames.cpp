#include "tests/support/Registry.h"
#include "tests/support/Workbench.h"

#include <QRegularExpression>

namespace calor::test {

class TestNames : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { SKIP_WITHOUT_RECORDING(); }

    void debugInformationIsFoundInEveryForm_data()
    {
        QTest::addColumn<QString>("script");
        const QString gcc = R"(gcc -O2 -g "$W/inlined.c" -o app )";
        const QString clang = R"(clang -O2 -g "$W/inlined.c" )";
        const QString split = "; objcopy --only-keep-debug app app.dbg; strip app; ";
        QTest::newRow("DWARF 4") << gcc + "-gdwarf-4";
        QTest::newRow("DWARF 5") << gcc + "-gdwarf-5";
        QTest::newRow("clang") << clang + "-o app";
        QTest::newRow("link-time optimisation") << gcc + "-flto";
        QTest::newRow("zlib sections") << gcc + "-gz";
        QTest::newRow("zstd sections") << gcc + "; objcopy --compress-debug-sections=zstd app";
        QTest::newRow("split DWARF 4") << gcc + "-gsplit-dwarf -gdwarf-4";
        QTest::newRow("split DWARF 5") << gcc + "-gsplit-dwarf";
        QTest::newRow("split DWARF of clang") << clang + "-gsplit-dwarf -c; clang inlined.o -o app";
        QTest::newRow("debug link") << gcc + split + "objcopy --add-gnu-debuglink=app.dbg app";
        QTest::newRow("debug link without a build id") << gcc + "-Wl,--build-id=none" + split
                + "objcopy --add-gnu-debuglink=app.dbg app; mkdir .debug; mv app.dbg .debug";
        QTest::newRow("build-id folder") << gcc + "-Wl,--build-id=0xabcdef0123456789" + split
                + "mkdir -p found/.build-id/ab; mv app.dbg found/.build-id/ab/cdef0123456789.debug";
        QTest::newRow("unstripped copy") << gcc + "; cp app found; strip app";
        QTest::newRow("dwz") << gcc + "; cp app twin; dwz -m shared.debug app twin";
    }

    void debugInformationIsFoundInEveryForm()
    {
        QFETCH(const QString, script);
        const Workbench bench;
        bench.shell("mkdir found; " + script);
        bench.record({"./app"}, {"--search-dir", "found"});
        QNEAR(bench.costOfStacks("main;host;mix"), 450, 30);
        QNEAR(bench.costOfStacks("main;host;rarely"), 50, 10);
        QCONTAINS(bench.rows({"--by", "line"}).at(0)["name"].toString(),
                  QRegularExpression("^/.*/workloads/kernel.h:[56]$"));
        QNEAR(bench.costOf(Workbench::workload("inlined.c:19"), "total", {"--by", "line"}), 300, 45);
    }

    void lambdasThatHaveOnlyABareNameAreToldApartByTheirFiles()
    {
        const Workbench bench;
        bench.shell(R"(for name in one two; do
                echo "static void $name() { [] { for (volatile int turn = 0; turn < 100000000; turn = turn + 1); }(); }" >$name.h
            done
            printf '#include "one.h"\n#include "two.h"\nint main() { one(); two(); }\n' >main.cpp
            g++ -O2 -g1 -fno-ipa-icf main.cpp -o app)");
        bench.record({"./app"});
        QStringList files;
        for (const QJsonValue row : bench.rows()) {
            if (row["name"] == "operator()")
                files << row["file"].toString().section('/', -1);
        }
        files.sort();
        QCOMPARE(files.join(' '), "one.h two.h");
    }

    void aStrippedFunctionIsOneRow()
    {
        const Workbench bench;
        bench.compile("three.c", "app");
        const QString start = bench.shell("nm app | sed -n 's/^0*//; s/ t first$//p'; strip app").trimmed();
        bench.record({"./app", "40"});
        QCOMPARE(bench.rows().at(0)["name"].toString(), "app+0x" + start);
        QNEAR(bench.costOf("app+0x" + start), 200, 15);
        QCOMPARE(bench.costOfStacks(R"(\?\?)"), 0);
    }

    void aDebugFileOfAnotherBuildIsRefused()
    {
        const Workbench bench;
        bench.compile("inlined.c", "app.debug");
        bench.compile("three.c", "app", "-s");
        bench.record({"./app"}, {"--search-dir", "."});
        QCONTAINS(bench.rows().at(0)["name"].toString(), "app+0x");
    }

    void withoutDebugInformationAColdPartJoinsItsFunction()
    {
        const Workbench bench;
        bench.compile("inlined.c", "app", "-g0");
        QCONTAINS(bench.shell("nm app"), "host.cold");
        bench.record({"./app"});
        QNEAR(bench.costOf("host"), 500, 25);
    }

    void namesAreAddedLaterByResolve()
    {
        const Workbench bench;
        bench.compile("three.c", "app");
        bench.shell("mkdir later; cp app later; strip app");
        bench.record({"./app"});
        QCOMPARE(bench.costOf("first"), 0);
        QCONTAINS(bench.shell(R"("$CALOR" resolve run.calor --search-dir later)"), "Added names for app");
        QNEAR(bench.costOf("first"), 100, 12);
        QVERIFY(!bench.json("annotate", {"first"})["instructions"].toArray().empty());
    }

    void aDebugFileAloneIsEnoughToResolve()
    {
        const Workbench bench;
        bench.compile("three.c", "app");
        bench.shell("mkdir later; objcopy --only-keep-debug app later/app.debug; strip app");
        bench.record({"./app"});
        QCONTAINS(bench.shell(R"(rm app; "$CALOR" resolve run.calor --search-dir later)"),
                  "Added names for app");
        QNEAR(bench.costOf("first"), 100, 12);
        QVERIFY(!bench.json("annotate", {"first"})["instructions"].toArray().empty());
    }

    void aBinaryThatChangesDuringTheRunKeepsItsNames_data()
    {
        QTest::addColumn<QString>("script");
        QTest::newRow("deleted while it runs") << "./app & sleep 0.05; rm app; wait; ./other";
        QTest::newRow("deleted before it runs") << "exec 3<app; rm app; /proc/self/fd/3; ./other";
        QTest::newRow("overwritten in place") << "./app; cp other app; ./app";
    }

    void aBinaryThatChangesDuringTheRunKeepsItsNames()
    {
        QFETCH(const QString, script);
        const Workbench bench;
        bench.compile("three.c", "app");
        bench.compile("inlined.c", "other");
        bench.record({"sh", "-c", script});
        QNEAR(bench.costOfStacks("main;first"), 100, 12);
        QNEAR(bench.costOfStacks("main;host"), 500, 25);
    }

    void aBinaryInAnotherMountNamespaceIsTheOneThatRan_data()
    {
        QTest::addColumn<QString>("options");
        QTest::newRow("with a build id") << "";
        QTest::newRow("without") << "-Wl,--build-id=none";
    }

    void aBinaryInAnotherMountNamespaceIsTheOneThatRan()
    {
        QFETCH(const QString, options);
        const Workbench bench;
        if (bench.run({"unshare", "-rm", "true"}).status != 0)
            QSKIP("This user may not make namespaces");
        bench.shell("mkdir box");
        bench.compile("three.c", "inside", options);
        bench.compile("inlined.c", "box/app", options);
        bench.record(
            {"unshare", "-rm", "sh", "-c", "mount -t tmpfs none box && cp inside box/app && exec box/app"});
        QNEAR(bench.costOfStacks("main;first"), 100, 12);
        QCOMPARE(bench.costOf("host"), 0);
    }

    void jitCodeHasTheNameThatHeldAtTheTime_data()
    {
        QTest::addColumn<bool>("hasCode");
        QTest::newRow("map") << false;
        QTest::newRow("dump") << true;
    }

    void jitCodeHasTheNameThatHeldAtTheTime()
    {
        QFETCH(const bool, hasCode);
        const Workbench bench;
        bench.compile("jit.c", "app");
        bench.record({"./app", QTest::currentDataTag()});
        QNEAR(bench.costOfStacks("main;runGenerated;old function"), 200, 20);
        QNEAR(bench.costOfStacks("main;runGenerated;new function"), 100, 20);
        QNEAR(bench.json("info")["stacks-by-frame-pointer"].toDouble(), 300, 30);
        QCOMPARE(!bench.json("annotate", {"old function"})["instructions"].toArray().empty(), hasCode);
    }

    void cppNamesAreReadable()
    {
        const Workbench bench;
        bench.compile("templates.cpp", "app", "-fopenmp");
        bench.record({"./app"});
        QNEAR(bench.costOfStacks("main;deep::visit<(deep::Box<){200}int"), 100, 12);
        QNEAR(bench.costOfStacks("main;deep::doubled<13, int>;.*;deep::doubled<0, deep::Pair<"), 100, 12);
        QNEAR(bench.costOf("deep::overloaded(int)"), 100, 12);
        QNEAR(bench.costOf("deep::overloaded(double)"), 50, 10);
        QNEAR(bench.costOf("deep::Worker::hidden"), 100, 12);
        QNEAR(bench.costOf("deep::parallel._omp_fn.0"), 200, 20);
        QStringList lambdas;
        for (const QJsonValue row : bench.rows()) {
            if (row["name"].toString().startsWith("main::{lambda at"))
                lambdas << row["name"].toString();
        }
        QCOMPARE(lambdas.size(), 2);
        QNEAR(bench.costOf(lambdas[0]), 60, 10);

        const QString text = bench.shell(R"("$CALOR" report run.calor)");
        for (const QString& line : text.split('\n'))
            QVERIFY(line.size() < 160);
        const QString shortened = QRegularExpression(R"(deep::visit<\S*….*>)").match(text).captured();
        for (const QString& name : {shortened, QString("deep::visit")})
            QNEAR(bench.json("annotate", {name})["self"].toDouble(), 100e6, 12e6);
    }

    void fortranAndRustNamesAreReadable_data()
    {
        QTest::addColumn<QString>("script");
        QTest::addColumn<QString>("path");
        QTest::newRow("Fortran") << R"(gfortran -O2 -g -fno-inline "$W/solver.f90" -o app)"
                                 << "main;heat;solver::relax";
        QTest::newRow("Fortran, inlined")
            << R"(gfortran -O2 -g -flto "$W/solver.f90" -o app)" << "main;heat;solver::relax";
        QTest::newRow("Fortran, symbols only")
            << R"(gfortran -O2 -fno-inline "$W/solver.f90" -o app)" << "main;.*solver::relax";
        QTest::newRow("Rust") << R"(rustc -O -g "$W/crunch.rs" -o app)"
                              << "crunch::main;crunch::engine::Mixer::stir";
        QTest::newRow("Rust, new mangling")
            << R"(rustc -O -C symbol-mangling-version=v0 "$W/crunch.rs" -o app)"
            << "crunch::main;<crunch::engine::Mixer>::stir";
    }

    void fortranAndRustNamesAreReadable()
    {
        QFETCH(const QString, script);
        QFETCH(const QString, path);
        const Workbench bench;
        bench.shell(script);
        bench.record({"./app"});
        QVERIFY(bench.costOfStacks("^_start;.*" + path) > 0.9 * bench.costOfStacks("."));
    }

    void kernelFramesAreNamedWithoutTheirAddresses()
    {
        const Workbench bench;
        bench.record({"dd", "if=/dev/urandom", "of=/dev/null", "bs=1M", "count=100"});
        const SharedProfile profile = bench.profile();
        if (!profile->runs[0].kernelSampled)
            QSKIP("This user may not sample the kernel");
        QVERIFY(bench.costOfStacks("libc_start.*read.*;vfs_read;") > 0.8 * bench.costOfStacks("."));
        for (const Frame& frame : profile->frames)
            QVERIFY(frame.address < std::uint64_t{1} << 48);
    }
};

CALOR_TEST(TestNames);

} // namespace calor::test

#include "TestNames.moc"
