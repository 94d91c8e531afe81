#include "tests/support/Registry.h"
#include "tests/support/Workbench.h"

#include <QRegularExpression>

#include <unistd.h>

namespace calor::test {

class TestImport : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { m_bench.compile("three.c", "three", "-fno-omit-frame-pointer"); }

    void publicFilesGiveTheTotalsOfTheirManifest_data()
    {
        QFile manifest(publicFolder + "MANIFEST.tsv");
        if (!manifest.open(QFile::ReadOnly))
            QSKIP("The public files are not beside this checkout");
        QTest::addColumn<QString>("reference");
        for (const QString& line : QString(manifest.readAll()).split('\n', Qt::SkipEmptyParts).mid(1))
            QTest::newRow(qPrintable(line.section('\t', 0, 0))) << line.section('\t', -1);
    }

    void publicFilesGiveTheTotalsOfTheirManifest()
    {
        QFETCH(const QString, reference);
        m_bench.shell(R"("$CALOR" import --force -o run.calor )" + publicFolder + QTest::currentDataTag());
        const QJsonObject info = m_bench.json("info");
        int checked = 0;
        const auto expect = [&](const char* label, const std::function<double()>& actual) {
            if (const auto match = QRegularExpression(QString(label) + "=([0-9.]+)").match(reference);
                match.hasMatch()) {
                QCOMPARE(actual(), match.captured(1).toDouble());
                ++checked;
            }
        };
        expect("(?:SAMPLE records|sample records|stack lines)", [&] { return info["samples"].toDouble(); });
        expect(" avail", [&] { return info["cpus"].toDouble(); });
        expect("total weight", [&] { return info["metrics"][0]["total"].toDouble(); });
        expect("count: events", [&] { return info["trace-events"].toDouble(); });
        expect("GPU kernels", [&] {
            return sql("SELECT count(*) FROM device_ops JOIN operations AS o ON o.id = operation WHERE kind "
                       "= 'kernel'")
                .toDouble();
        });
        expect("streams, sum of dur", [&] {
            return sql("SELECT sum(duration) / 1e3 FROM device_ops JOIN operations AS o ON o.id = operation "
                       "WHERE kind = 'kernel'")
                .toDouble();
        });
        if (!reference.contains(QRegularExpression("[ ,][Bb]=")))
            expect("sum of X dur", [&] { return sql("SELECT sum(duration) / 1e3 FROM spans").toDouble(); });
        QVERIFY(checked > 0);
        for (const QJsonValue metric : info["metrics"].toArray()) {
            if (reference.contains("SAMPLE") && metric["name"] != "wait-time")
                QCONTAINS(reference,
                          QRegularExpression(QString("=%1\\b").arg(metric["samples"].toInteger())));
            if (reference.contains("totals"))
                QCONTAINS(reference,
                          QRegularExpression(QString("%1/\\w+=%2\\b")
                                                 .arg(metric["name"].toString())
                                                 .arg(metric["total"].toInteger())));
        }
    }

    void theFilesOfRanksBecomeOneJob()
    {
        m_bench.shell(R"(printf 'main;solve 3\n' >rank2.txt; printf 'main;solve 5\n' | gzip >rank10.txt.gz
                         "$CALOR" import --force -o run.calor rank10.txt.gz rank2.txt)");
        QCOMPARE(m_bench.shell(R"("$CALOR" report run.calor --by rank --format csv)"),
                 "name,self,total\n10,5,5\n2,3,3\n");
        QCONTAINS(m_bench.run({Workbench::calor(), "report", "run.calor", "--to", "1"}).errors, "no times");
        QVERIFY(!m_bench.shell(R"("$CALOR" ranks run.calor)").contains(" ns"));
        QCONTAINS(m_bench.shell(R"("$CALOR" merge run.calor run.calor --force -o twice.calor 2>&1)"),
                  "sampled 16 samples");
    }

    void recordingsOfPerfAgreeWithItsReport_data()
    {
        QTest::addColumn<QString>("options");
        for (const char* options :
             {"-g -o perf.data", "--call-graph dwarf -o perf.data", "-z --call-graph dwarf -o perf.data",
              "-a -g -o perf.data", "--threads -g -o perf.data", "-g -o - >perf.data"})
            QTest::newRow(options) << options;
    }

    void recordingsOfPerfAgreeWithItsReport()
    {
        SKIP_WITHOUT_RECORDING();
        QFETCH(const QString, options);
        if (options.startsWith("-a") && geteuid() != 0)
            QSKIP("The whole system needs root");
        const auto removal = qScopeGuard([&] { m_bench.shell("rm -rf perf.data run.calor"); });
        // Some kernels refuse an ordinary user the kernel's part of a chain, even an empty one.
        m_bench.shell(QString("rm -f run.calor; perf record -q -e cpu-clock -c 500000 ")
                      + (geteuid() != 0 ? "--user-callchains " : "") + options
                      + R"( -- sh -c './three >/dev/null'; "$CALOR" import perf.data -o run.calor)");
        const QString report = m_bench.shell(
            "perf report -i perf.data --stdio --no-children -g none -n --dsos three --sort symbol");
        for (const QString function : {"first", "second", "third"}) {
            const double samples =
                QRegularExpression(R"((\d+) +\[.\] )" + function).match(report).captured(1).toDouble();
            QVERIFY(samples > 10);
            QCOMPARE(m_bench.costOf(function, "self", {"--module", "three", "--hide-inlined"}), samples / 2);
        }
        if (options.contains("dwarf"))
            QVERIFY(m_bench.costOfStacks("^_start;.*;main;outer;second") > 40);
        else
            QVERIFY(m_bench.costOfStacks("main;outer;second") > 40);
    }

    void switchesBecomeWaitingTime()
    {
        SKIP_WITHOUT_RECORDING();
        m_bench.shell(
            R"(perf record -q -e cpu-clock --switch-events -o waits.data sleep 0.3; "$CALOR" import --force waits.data -o run.calor)");
        QVERIFY(m_bench.waitOfStacks(".") > 295);
    }

    void aKilledPerfLeavesItsSamples()
    {
        SKIP_WITHOUT_RECORDING();
        m_bench.shell(
            R"(perf record -q -e cpu-clock --user-callchains -m 2 -g -o killed.data -- sh -c './three; kill -9 $PPID' || true)");
        QCONTAINS(m_bench.shell(R"("$CALOR" import --force killed.data -o run.calor 2>&1)"),
                  "perf did not finish");
        QVERIFY(m_bench.costOf("first") > 80);
    }

    void onlyTheBinaryThatRanGivesNames()
    {
        SKIP_WITHOUT_RECORDING();
        m_bench.shell("mkdir -p old; cp three old/app; cp three app; perf record -q -N -e cpu-clock "
                      "--user-callchains -o "
                      "app.data ./app; rm -rf app ~/.debug");
        m_bench.compile("three.c", "app", "-O1");
        m_bench.shell(R"("$CALOR" import --force app.data -o run.calor)");
        QCOMPARE(m_bench.costOf("first"), 0);
        QVERIFY(m_bench.costOf("app") > 150);
        m_bench.shell(R"("$CALOR" import --force app.data -o run.calor --search-dir old)");
        QVERIFY(m_bench.costOf("first") > 80);
    }

    void aFailureLeavesNoFile()
    {
        const QString before =
            m_bench.shell(R"(echo 'main 1' >good; printf PERFILE2 >bad; echo old >kept; mkfifo slow; ls -A)");
        QCOMPARE(m_bench.run({Workbench::calor(), "import", "good", "bad", "-o", "new.calor"}).status, 1);
        QCOMPARE(m_bench.run({Workbench::calor(), "import", "bad", "-o", "kept", "--force"}).status, 1);
        QCOMPARE(m_bench.run({Workbench::calor(), "import", "good", "-o", "good", "--force"}).status, 1);
        // Opening the pipe waits until the import has begun.
        m_bench.shell(R"("$CALOR" import slow -o new.calor & exec 3>slow; kill $!; wait $! || true)");
        QCOMPARE(m_bench.shell("cat kept good; ls -A"), "old\nmain 1\n" + before);
    }

    void exportsHaveTheSameTotalsInTheirConsumers()
    {
        SKIP_WITHOUT_RECORDING();
        m_bench.record({"./three"});
        m_bench.shell(
            R"(for format in pprof callgrind sqlite; do "$CALOR" export run.calor --under main --format $format -o out.$format; done)");
        const QString pprof = m_bench.shell("go tool pprof -top -unit ms out.pprof");
        const QString callgrind =
            m_bench.shell("callgrind_annotate --auto=no --inclusive=yes out.callgrind").remove(',');
        for (const QString function : {"main", "outer", "second"}) {
            const auto total = std::llround(m_bench.costOf(function));
            QCONTAINS(pprof, QRegularExpression(QString(" %1ms +[0-9.]+% +%2\n").arg(total).arg(function)));
            QCONTAINS(callgrind,
                      QRegularExpression(QString("\\b%1 .*:%2 ").arg(total * millisecond).arg(function)));
        }
        QCOMPARE(m_bench.shell("sqlite3 out.sqlite 'SELECT sum(cost) / 1e6 FROM samples'").toDouble(),
                 m_bench.costOf("main"));
    }

    void theManualsQueriesRun()
    {
        SKIP_WITHOUT_RECORDING();
        m_bench.record({"./three"});
        QFile manual(CALOR_SOURCE_FOLDER "/docs/sql.md");
        QVERIFY(manual.open(QFile::ReadOnly));
        int count = 0;
        for (const auto& query : QRegularExpression("```sql\n([^`]*)").globalMatch(manual.readAll())) {
            QCOMPARE(m_bench.run({Workbench::calor(), "sql", "run.calor", query.captured(1)}).errors, "");
            ++count;
        }
        QVERIFY(count >= 4);
        QCOMPARE(m_bench.json("sql", {"SELECT count(*) AS n FROM samples"})["rows"][0]["n"],
                 m_bench.json("info")["samples"]);
    }

private:
    [[nodiscard]] QString sql(const QString& query) const
    {
        return m_bench.run({Workbench::calor(), "sql", "run.calor", query, "--format", "csv"})
            .output.section('\n', 1, 1);
    }

    static inline const QString publicFolder = CALOR_SOURCE_FOLDER "/../shared/profiles/";
    Workbench m_bench;
};

CALOR_TEST(TestImport);

} // namespace calor::test

#include "TestImport.moc"
