#include "model/instructions/Extensions.h"
#include "tests/support/Collector.h"
#include "tests/support/Registry.h"

#include <QThread>

namespace calor::test {

/// Each rule has a program that raises it, and a mended one that does not.
class TestFindings : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase()
    {
        SKIP_WITHOUT_RECORDING();
        m_bench.compile("faults.c", "faults", "-fopenmp");
    }

    void faultsOfTheProgram_data()
    {
        QTest::addColumn<QString>("function");
        for (const auto& [rule, function] : {std::pair("serial-phase", "prepare"),
                                             {"uneven-threads", "solve"},
                                             {"uneven-threads, started anew", "solve"},
                                             {"oversubscription", ""},
                                             {"migrations", ""},
                                             {"lock-waits", "update"},
                                             {"lock-waits, in OpenMP", "criticalSections._omp_fn.0"},
                                             {"allocator", "allocator"},
                                             {"copies", "copies"},
                                             {"page-faults", "pageFaults"}})
            QTest::newRow(rule) << function;
    }

    void faultsOfTheProgram()
    {
        QFETCH(const QString, function);
        const QString fault = QTest::currentDataTag();
        const QString rule = fault.section(',', 0, 0);
        if (QThread::idealThreadCount() < 2)
            QSKIP("This needs two CPUs");
        m_bench.record({"./faults", fault});
        const QJsonObject finding = findingOf(rule);
        QVERIFY2(!finding.empty(), qPrintable(m_bench.shell(R"("$CALOR" findings run.calor)")));
        if (rule != "page-faults" || m_bench.profile()->runs[0].kernelSampled)
            QCOMPARE(finding["function"].toString(), function);
        QVERIFY(!finding["evidence"].toString().contains("''"));
        if (const QString evidence = finding["evidence"].toString(); evidence.startsWith("calor "))
            QCONTAINS(m_bench.shell(R"("$CALOR")" + evidence.mid(5)), QRegularExpression(R"(\d ms)"));
        m_bench.record({"./faults", fault, "mended"});
        QCOMPARE(rulesRaised(), "");
    }

    void faultsOfTheBuild_data()
    {
        QTest::addColumn<QString>("build");
        QTest::addColumn<QString>("rules");
        QTest::newRow("GCC without -O") << "gcc -g" << "unoptimised";
        QTest::newRow("Clang without -O or -g") << "clang" << "unoptimised";
        QTest::newRow("scalar") << "gcc -O2 -g -fno-tree-vectorize -fno-omit-frame-pointer" << "scalar-loop";
        QTest::newRow("SSE") << "gcc -O3 -g" << "narrow-vectors";
        QTest::newRow("stripped") << "gcc -O3 -s -march=native" << "missing-symbols";
        QTest::newRow("mended") << "gcc -O3 -g -march=native" << "";
    }

    void faultsOfTheBuild()
    {
        QFETCH(const QString, build);
        QFETCH(const QString, rules);
        m_bench.shell(build + R"( "$W/vectors.c" -lm -o vectors)");
        m_bench.record({"./vectors", "floats"});
        if (!hasFlag(m_bench.profile()->hosts[0].cpuFeatures, "avx2"))
            QSKIP("The widths here are those of a CPU with AVX2");
        QCOMPARE(rulesRaised(), rules);
    }

    void scalarCallsFromALoop()
    {
        m_bench.compile("vectors.c", "vectors");
        m_bench.record({"./vectors", "powers"});
        QCOMPARE(findingOf("scalar-calls")["function"], "powers");
        m_bench.compile("vectors.c", "vectors", "-O3 -ffast-math -march=native");
        m_bench.record({"./vectors", "powers"});
        QVERIFY(findingOf("scalar-calls").empty());
    }

    void aLongNumericRunOnOneThreadLeavesCoresIdle()
    {
        if (QThread::idealThreadCount() < 2)
            QSKIP("This needs two CPUs");
        m_bench.shell(
            R"(g++ -std=c++20 -O3 -ffast-math -march=native -g "$W/../../resources/example/particles.cpp" -o particles)");
        const auto recordOn = [&](const char* threads) {
            m_bench.shell(
                QString(
                    R"("$CALOR" record --force -o run.calor -- sh -c 'ulimit -t 3; ./particles 100000 %1 1000 >/dev/null' || true)")
                    .arg(threads));
        };
        recordOn("1");
        QCOMPARE(findingOf("idle-cores")["function"], "accelerate");
        recordOn("2");
        QVERIFY(findingOf("idle-cores").empty());
    }

    void pageFaultsShowWithoutKernelFrames()
    {
        SKIP_WITHOUT_ROOT();
        const Workbench bench;
        bench.shareCalor();
        bench.compile("faults.c", "faults", "-fopenmp");
        std::ignore =
            bench.run(Workbench::asUser(Collector::outsider)
                      + QStringList{"./calor", "record", "-o", "run.calor", "--", "./faults", "page-faults"});
        QCOMPARE(bench.json("findings")["rows"][0]["name"], "page-faults");
    }

    void theMostAtStakeComesFirstAndASelectionNarrowsThem()
    {
        m_bench.compile("vectors.c", "vectors", "-fno-tree-vectorize");
        m_bench.record({"sh", "-c", "./faults allocator; ./vectors floats; ./vectors floats"});
        QCOMPARE(rulesRaised(), "scalar-loop allocator");
        QCOMPARE(rulesRaised({"--under", "allocator"}), "allocator");
        QCONTAINS(m_bench.shell(R"("$CALOR" findings run.calor)"),
                  QRegularExpression(
                      R"(^1\. A loop in floats \(vectors.c:\d+-\d+\) spends .*\n   Next: .*\n   See: )"));
    }

private:
    [[nodiscard]] QJsonObject findingOf(const QString& rule) const
    {
        for (const auto& row : m_bench.json("findings")["rows"].toArray()) {
            if (row[u"name"] == rule)
                return row.toObject();
        }
        return {};
    }

    /// Without what the machine's other load causes.
    [[nodiscard]] QString rulesRaised(const QStringList& options = {}) const
    {
        QStringList rules;
        for (const auto& row : m_bench.json("findings", options)["rows"].toArray()) {
            if (!row[u"text"].toString().contains("other programs"))
                rules << row[u"name"].toString();
        }
        return rules.join(' ');
    }

    Workbench m_bench;
};

CALOR_TEST(TestFindings);

} // namespace calor::test

#include "TestFindings.moc"
