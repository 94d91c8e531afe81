#include "model/base/File.h"
#include "model/counters/MetricSets.h"
#include "tests/support/Collector.h"
#include "tests/support/Registry.h"

#include <QDir>
#include <QJsonDocument>

#include <csignal>

namespace calor::test {

class TestCounting : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase()
    {
        SKIP_WITHOUT_RECORDING();
        m_bench.compile("regions.c", "regions");
        m_bench.compile("fake_pmu.c", "fake.so", "-shared -fPIC");
        m_bench.shell(R"(mkdir -p own/calor/metrics && cp "$W/fake_pmu.toml" own/calor/metrics)");
    }

    void countsAgreeWithPerf_data()
    {
        QTest::addColumn<QString>("event");
        for (const char* name : {"page-faults", "minor-faults", "task-clock", "context-switches",
                                 "instructions:u", "branches:u"})
            QTest::newRow(name) << name;
    }

    /// Both count the same run.
    void countsAgreeWithPerf()
    {
        QFETCH(const QString, event);
        if (m_bench.run({"sh", "-c", "perf stat true"}).status != 0)
            QSKIP("perf does not run here");
        if (rowOf(stat("-e " + event + " true"), event)["value"].isNull())
            QSKIP("This machine has no such counter, or does not permit it");
        QProcess server;
        const QString pid =
            m_bench.startServing(server, {"sh", "-c", "echo $$; read go; ./regions pages; ./regions pages"});
        QProcess perf;
        QProcess calor;
        m_bench.start(perf, {"perf", "stat", "-x,", "-e", event, "-p", pid});
        m_bench.start(calor, {Workbench::calor(), "stat", "--format", "json", "-e", event, "-p", pid});
        for (const QProcess* counter : {&perf, &calor})
            QTRY_VERIFY(
                m_bench
                    .run({"sh", "-c",
                          QString("ls -l /proc/%1/fd | grep -q perf_event").arg(counter->processId())})
                    .status
                == 0);
        QTest::qWait(200);
        server.write("\n");
        Workbench::finish(server);
        const QJsonValue ours = rowOf(Workbench::finish(calor).output, event)["value"];
        kill(static_cast<pid_t>(perf.processId()), SIGINT);
        const double theirs = Workbench::finish(perf).errors.trimmed().section(',', 0, 0).toDouble()
            * (event == "task-clock" ? 1e6 : 1);
        QNEAR(ours.toDouble(), theirs, theirs * 0.02);
        QVERIFY(theirs > 100);
    }

    void aProgramKeepsItsStreamsAndItsStatus()
    {
        const Outcome outcome =
            m_bench.run({Workbench::calor(), "stat", "--", "sh", "-c", "./regions pages; echo done; exit 3"});
        QCOMPARE(outcome.output, "done\n");
        QCOMPARE(outcome.status, 3);
        QCONTAINS(outcome.errors, QRegularExpression(R"( 50,\d\d\d  page-faults)"));
        QCONTAINS(outcome.errors, QRegularExpression(R"((not supported|not counted|[1-9][\d,]*)  cycles)"));
        QCOMPARE(m_bench.run({Workbench::calor(), "stat", "--", "./absent"}).status, 127);
        m_bench.shell(R"(printf '#!/bin/sh\nrm once\n' >once; chmod +x once)");
        QCOMPARE(m_bench.run({Workbench::calor(), "stat", "--repeat", "2", "--", "./once"}).status, 127);
    }

    void whatIsRefusedIsNotZero()
    {
        SKIP_WITHOUT_ROOT();
        if (readFile("/proc/sys/kernel/perf_event_paranoid") != "2\n")
            QSKIP("This needs perf_event_paranoid at 2");
        m_bench.shareCalor();
        const QStringList command{"./calor", "stat",           "--format",  "json",
                                  "-e",      "cs,page-faults", "./regions", "pages"};
        const QString alone = m_bench.run(Workbench::asUser(Collector::outsider) + command).output;
        QCOMPARE(rowOf(alone, "cs")["state"], "not permitted");
        QVERIFY(rowOf(alone, "cs")["value"].isNull() && rowOf(alone, "page-faults")["user_only"].toBool());
        const Collector collector(m_bench);
        QVERIFY(rowOf(m_bench.run(Collector::as(Collector::member) + command).output, "cs")["value"].toInt()
                >= 100);
        QCONTAINS(
            m_bench
                .run(Collector::as(Collector::member) + QStringList{"./calor", "events", "context-switches"})
                .output,
            " yes ");
        QCONTAINS(m_bench
                      .run(Collector::as(Collector::member)
                           + QStringList{"./calor", "stat", "-a", "--duration", "0.1"})
                      .errors,
                  "needs root or an administrator");

        QCOMPARE(m_bench
                     .run(Collector::as(Collector::member)
                          + QStringList{"./calor", "record", "--force", "-o", "own.calor", "-e",
                                        "page-faults", "--method", "collector", "./regions", "nested"})
                     .status,
                 0);
        QCONTAINS(m_bench.shell(R"("$CALOR" counters own.calor --region touch --format csv)"),
                  "page-faults,4000,");
    }

    void eachThreadHasItsOwn()
    {
        QList<int> faults;
        for (const auto& row : rowsOf(stat("--by thread -e page-faults ./regions team")))
            faults << row[u"page-faults"].toInt();
        std::ranges::sort(faults);
        QCOMPARE(faults.size(), 3);
        QVERIFY(faults[0] < 500);
        QNEAR(faults[1], 2000, 50);
        QNEAR(faults[2], 5000, 50);
    }

    void eachCpuHasItsOwn()
    {
        const QString last =
            m_bench.shell("taskset -cp $$").trimmed().split(QRegularExpression("[ ,-]")).back();
        int faults = 0;
        for (const auto& row :
             rowsOf(stat("--by cpu -e page-faults taskset -c " + last + " ./regions pages")))
            faults += row[u"name"] == last ? row[u"page-faults"].toInt() : 0;
        QNEAR(faults, 50'000, 300);
    }

    void intervalsAddUpToTheResult()
    {
        const QStringList lines =
            stat("-I 0.05 -e page-faults --force -o run.calor ./regions pages").trimmed().split('\n');
        qint64 faults = 0;
        for (const QString& line : lines)
            faults += QJsonDocument::fromJson(line.toUtf8())["page-faults"].toInteger();
        QVERIFY(lines.size() >= 4);
        QNEAR(faults, 50'000, 300);
        QCOMPARE(m_bench.json("info")["metrics"][1]["total"].toInteger(), faults);
    }

    void repeatsGiveTheMeanAndItsSpreadAndCanBeCompared()
    {
        const QJsonObject row =
            rowOf(stat("--repeat 4 -e page-faults --force -o run.calor ./regions team"), "page-faults");
        QNEAR(row["value"].toDouble(), 7000, 300);
        QVERIFY(row["deviation"].isDouble() && row["deviation"].toDouble() < 50);
        stat("--repeat 4 -e page-faults --force -o other.calor ./regions nested");
        QCONTAINS(m_bench.shell(R"("$CALOR" compare run.calor other.calor)"),
                  QRegularExpression("faster +page-faults"));
    }

    void theWholeSystemHoldsOurProgram()
    {
        SKIP_WITHOUT_ROOT();
        const QString output = stat("-a -e page-faults ./regions pages");
        QVERIFY(rowOf(output, "page-faults")["value"].toInt() > 50'000);
        QVERIFY(rowOf(output, "cpu-time")["value"].toDouble() > 150e6);
    }

    void twoSampledEventsAreWeightedByPeriodAndKeptApart()
    {
        m_bench.record({"./regions", "pages"},
                       {"-F", "4000", "-e", "page-faults,task-clock,minor-faults/period=100/"});
        const auto totalOf = [&](const char* function, const char* metric) {
            return 1e6 * m_bench.costOf(function, "total", {"--metric", metric});
        };
        QNEAR(totalOf("touchPages", "page-faults"), 50'000, 7500);
        QNEAR(totalOf("touchPages", "minor-faults"), 50'000, 500);
        QNEAR(totalOf("main", "task-clock"), totalOf("main", "cpu-time"), 20e6);
        QVERIFY(m_bench.json("info")["metrics"][4]["samples"].toInt() < 600);
        QVERIFY(m_bench.rows({"--by", "module"})[0].toObject().contains("Page fault rate"));
    }

    void countersThatTakeTurnsAreScaledUp()
    {
        for (const char* options : {"", "--by cpu --force -o run.calor"}) {
            const QString output = withFakeCounters(
                QString("stat --format json -e cycles,instructions %1 ./regions pages").arg(options));
            const QString totals =
                *options != 0 ? m_bench.shell(R"("$CALOR" counters run.calor --format json)") : output;
            QNEAR(rowOf(totals, "Clock")["value"].toDouble(), 3, 0.03);
            QNEAR(rowOf(totals, "IPC")["value"].toDouble(), 2, 0.02);
            QNEAR(rowOf(totals, "cycles")["time_counted"].toDouble(), 0.25, 0.01);
        }
        withFakeCounters("record --force -o run.calor -e cycles ./regions nested");
        QNEAR(m_bench.costOf("solve", "total", {"--metric", "cycles"}), 4 * 200, 80);
        QCONTAINS(m_bench.shell(R"("$CALOR" counters run.calor)"),
                  QRegularExpression("% of the time, .*precise"));
        QNEAR(m_bench.costOf("solve <&>", "total", {"--metric", "cycles", "--by", "region"}), 3 * 200, 60);
        QCONTAINS(withFakeCounters("stat -e cycles true 2>&1", 0), "not counted  cycles");
    }

    void aUsersOwnSetGivesFiguresAndFindings()
    {
        const QString text = withFakeCounters("stat --set top-down ./regions nested 2>&1");
        QCONTAINS(text, QRegularExpression(R"(20\.\d%  Retiring|19\.\d%  Retiring)"));
        QCONTAINS(text,
                  QRegularExpression(
                      R"(Back end takes (69|70)\.\d% of the CPU's time.*\nNext: Look at the caches.)"));
        QVERIFY(!text.contains("Front end takes"));
    }

    void everySetEncodesForEachCpuThatItNames()
    {
        int checked = 0;
        for (const QFileInfo& path :
             QDir(CALOR_SOURCE_FOLDER "/resources/metrics").entryInfoList(QDir::Files)) {
            const MetricFile file =
                MetricFile::parse(readFile(path.filePath().toStdString()).value(), "").value();
            for (const std::string& cpu : file.cpus) {
                for (const auto& [set, formulas] : file.sets) {
                    const QString output = m_bench.shell(
                        QString(R"(LIBPFM_FORCE_PMU=%1 "$CALOR" stat --format json --set %2 true)")
                            .arg(cpu.c_str(), set.c_str()));
                    QCOMPARE(rowOf(output, formulas.back().name.c_str())["formula"].toString().toStdString(),
                             formulas.back().expression);
                    ++checked;
                }
            }
        }
        QVERIFY(checked > 50);
    }

    void eventsAreListedAndSearched()
    {
        QCONTAINS(m_bench.shell(R"("$CALOR" events page faults)"),
                  QRegularExpression("minor-faults +software +yes"));
        QCONTAINS(m_bench.shell(R"("$CALOR" events overview)"),
                  QRegularExpression("IPC\n  Counts: .*\n  Misses: "));
        QCONTAINS(m_bench.run({Workbench::calor(), "stat", "-e", "instrutions", "true"}).errors,
                  "Did you mean instructions?");
        if (QSysInfo::currentCpuArchitecture() != "x86_64")
            return;
        QCONTAINS(m_bench.shell(R"(LIBPFM_FORCE_PMU=skx "$CALOR" events fp_arith_inst_retired.512b)"),
                  "FP_ARITH_INST_RETIRED:512B_PACKED_DOUBLE");
        const QString listed = m_bench.shell(R"(LIBPFM_FORCE_PMU=spr "$CALOR" events topdown --format json)");
        QCOMPARE(rowOf(listed, "TOPDOWN:BACKEND_BOUND_SLOTS")["code"], "type=4,config=0x2a4");
        QCOMPARE(rowOf(listed, "TOPDOWN:BAD_SPEC_SLOTS")["code"], "type=4,config=0x4a4");
    }

private:
    // NOLINTNEXTLINE(modernize-use-nodiscard): also run for its effect
    QString stat(const QString& options) const
    {
        return m_bench.shell(R"("$CALOR" stat --format json )" + options);
    }

    // NOLINTNEXTLINE(modernize-use-nodiscard): also run for its effect
    QString withFakeCounters(const QString& options, int percent = 25) const
    {
        return m_bench.shell(
            QString(
                R"(ASAN_OPTIONS=verify_asan_link_order=0 XDG_CONFIG_HOME=$PWD/own FAKE_PMU_PERCENT=%1 LD_PRELOAD=$PWD/fake.so "$CALOR" )")
                .arg(percent)
            + options);
    }

    static QJsonArray rowsOf(const QString& json)
    {
        return QJsonDocument::fromJson(json.toUtf8())["rows"].toArray();
    }

    static QJsonObject rowOf(const QString& json, const QString& name)
    {
        for (const auto& row : rowsOf(json)) {
            if (row[u"name"] == name)
                return row.toObject();
        }
        throw std::runtime_error("No " + name.toStdString() + " in " + json.toStdString());
    }

    Workbench m_bench;
};

CALOR_TEST(TestCounting);

} // namespace calor::test

#include "TestCounting.moc"
