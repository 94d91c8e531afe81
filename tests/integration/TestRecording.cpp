#include "tests/support/Registry.h"
#include "tests/support/Workbench.h"

#include "model/store/Database.h"

#include <QDir>
#include <QThread>

#include <unistd.h>

#include <csignal>

namespace calor::test {

class TestRecording : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase()
    {
        SKIP_WITHOUT_RECORDING();
        m_bench.compile("tasks.c", "tasks");
        m_bench.compile("three.c", "three");
    }

    void init() { QFile::remove(m_bench.path("run.calor")); }

    void twoThousandShortProcessesShareTheirBinaries()
    {
        m_bench.record({"bash", "-c", "for ((turn = 0; turn < 2000; ++turn)); do ./three 0.5; done"});
        const QJsonObject info = m_bench.json("info");
        QCOMPARE(info["lost"].toInt(), 0);
        QCOMPARE(info["processes"].toInt(), 2001);
        QVERIFY(info["binaries-opened"].toInt() < 10);
        // Each has two or three samples, depending on where in the period it starts.
        QNEAR(m_bench.costOfStacks("^_start;.*;main;first"), 5000, 1500);
        QCOMPARE(m_bench.costOfStacks(R"(^\[truncated\].*(first|second|third))"), 0);
    }

    void fiveThousandShortThreadsAreAllSeen()
    {
        m_bench.record({"./tasks", "threads"}, {"-F", "5000"});
        const QJsonObject info = m_bench.json("info");
        QCOMPARE(info["lost"].toInt(), 0);
        QCOMPARE(info["threads"].toInt(), 5001);
        QNEAR(m_bench.costOfStacks("^[^[].*;shortThread"), 5000, 800);
    }

    void threeHundredLibrariesNeedNoDescriptors()
    {
        m_bench.compile("loader.c", "loader");
        m_bench.shell(R"(gcc -O2 -g -fPIC -c "$W/plugin.c"
                         for n in $(seq 300); do ld -shared --eh-frame-hdr --build-id=uuid plugin.o -o $n.so; pairs+=" ./$n.so 4"; done
                         ulimit -n 128
                         "$CALOR" record -o run.calor -- ./loader keep $pairs)");
        const QJsonObject info = m_bench.json("info");
        QCOMPARE(info["lost"].toInt(), 0);
        QNEAR(info["binaries-opened"].toInt(), 305, 1);
        QNEAR(m_bench.costOfStacks("^_start;.*;main;run;work"), 1200, 120);
        QVERIFY(m_bench.rows({"--by", "module"}).size() > 300);
    }

    void theStatusIsTheTargets_data()
    {
        QTest::addColumn<QStringList>("command");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("words");
        QTest::newRow("exit 3") << QStringList{"sh", "-c", "./three; exit 3"} << 3 << "exit status 3";
        QTest::newRow("a crash") << QStringList{"./tasks", "crash"} << 128 + SIGSEGV << "SIGSEGV";
        QTest::newRow("no samples") << QStringList{"true"} << 0 << "0 samples";
    }

    void theStatusIsTheTargets()
    {
        QFETCH(const QStringList, command);
        QFETCH(const int, status);
        QFETCH(const QString, words);
        const Outcome outcome = m_bench.run(
            QStringList{Workbench::calor(), "record", "-F", "10", "-o", "run.calor", "--"} + command);
        QCOMPARE(outcome.status, status);
        QCONTAINS(outcome.errors, "calor-gui run.calor");
        QCONTAINS(outcome.errors, words);
        QCONTAINS(m_bench.shell(R"("$CALOR" info run.calor; "$CALOR" report run.calor)"), words);
    }

    void anInterruptEndsTheTargetAndKeepsTheResult_data()
    {
        QTest::addColumn<bool>("reachesGroup");
        QTest::newRow("as from a terminal") << true;
        QTest::newRow("to the recorder alone") << false;
    }

    void anInterruptEndsTheTargetAndKeepsTheResult()
    {
        QFETCH(const bool, reachesGroup);
        QProcess recorder;
        const pid_t pid = startSpinning(recorder, 60'000);
        m_bench.waitForSamples();
        kill(reachesGroup ? -pid : pid, SIGINT);
        QCOMPARE(Workbench::finish(recorder).status, 128 + SIGINT);
        QVERIFY(m_bench.costOf("untilStopped") > 0);
        QCOMPARE(m_bench.profile()->runs[0].exitSignal, SIGINT);
    }

    void aSignalDuringTheStartLeavesNoProgramAndNoResult()
    {
        for (const int number : {SIGINT, SIGKILL}) {
            m_bench.compile("signal_at_fork.c", "signal.so",
                            QString("-shared -fPIC -DSIGNAL=%1").arg(number));
            for (const char* command : {"record", "record -o early/run.calor", "stat -o early/run.calor"}) {
                const QString script = R"(rm -rf early; mkdir early; [[ "%1" == record ]] && cd early
                    env --default-signal LD_PRELOAD="%2" "$CALOR" %1 -- echo started; echo $? $(ls %3 "%4"))";
                QCOMPARE(m_bench
                             .run({"bash", "-c",
                                   script.arg(command, m_bench.path("signal.so"),
                                              number == SIGINT ? "-A" : "", m_bench.path("early"))})
                             .output,
                         QString::number(128 + number) + "\n");
            }
        }
    }

    void pathsArgumentsAndStreamsPassExactly()
    {
        const QString script = "my prögram's dir/ech o";
        QDir(m_bench.path()).mkdir("my prögram's dir");
        QCOMPARE(m_bench.run({"cp", "/usr/bin/printf", script}).status, 0);
        const Outcome outcome = m_bench.record(
            {"./" + script, "[%s]", "", "two words", "'\"", "$HOME", "--", "-o", "é\n", "[a,b]"});
        QCOMPARE(outcome.output, "[][two words]['\"][$HOME][--][-o][é\n][[a,b]]");
        QCOMPARE(m_bench.shell(QString::fromStdString(m_bench.profile()->runs[0].command)), outcome.output);
        QCOMPARE(
            m_bench.shell(
                R"(echo in | "$CALOR" record -o "odd ?é.calor" -- cat; "$CALOR" info "odd ?é.calor" >&2)"),
            "in\n");
    }

    void anOrdinaryUserWithoutLockedMemoryRecords()
    {
        m_bench.shareCalor();
        const Outcome outcome = m_bench.run({"bash", "-c",
                                             "ulimit -l 0; " + Workbench::asUser(65534).join(' ')
                                                 + " ./calor record -o run.calor -- ./three 40"});
        if (outcome.errors.contains("perf_event_paranoid is"))
            QSKIP("This kernel refuses perf events to ordinary users");
        QCOMPARE(outcome.status, 0);
        QCONTAINS(outcome.errors, "locked memory");
        const double lost = m_bench.json("info")["lost"].toDouble();
        QNEAR(m_bench.costOfStacks("^_start;.*;main;first"), 200, 15 + lost);
        QVERIFY(lost < 100);
    }

    void aStoppedRecorderCountsWhatItLost_data()
    {
        QTest::addColumn<int>("spinMilliseconds");
        QTest::newRow("in the middle") << 2500;
        QTest::newRow("until after the end") << 700;
    }

    void aStoppedRecorderCountsWhatItLost()
    {
        QFETCH(const int, spinMilliseconds);
        QProcess recorder;
        const pid_t pid = startSpinning(recorder, spinMilliseconds);
        kill(pid, SIGSTOP);
        QThread::sleep(1);
        kill(pid, SIGCONT);
        QCONTAINS(Workbench::finish(recorder).errors, "samples were lost");
        const QJsonObject info = m_bench.json("info");
        QVERIFY(info["lost"].toInt() > 100);
        QNEAR(info["samples"].toInt() + info["lost"].toInt(), spinMilliseconds, 0.05 * spinMilliseconds);
        const SharedProfile profile = m_bench.profile();
        QVERIFY(std::ranges::any_of(profile->gaps,
                                    [](const Gap& gap) { return gap.end - gap.start > 100 * millisecond; }));
    }

    void aLossAtAHighRateIsOverWhenTheRecorderRunsAgain()
    {
        m_bench.recordWithoutBpf(
            {"sh", "-c",
             "./tasks spin 1500 & sleep 0.2; kill -STOP $PPID; sleep 0.3; kill -CONT $PPID; wait"},
            {"-F", "20000"});
        const SharedProfile profile = m_bench.profile();
        QVERIFY(!profile->gaps.empty() && profile->gaps.size() < 20);
        QCOMPARE(m_bench.costOf("[unknown]"), 0);
    }

    void aKilledRecorderLeavesTheTargetAndWhatWasCommitted()
    {
        QProcess recorder;
        recorder.setStandardOutputFile(m_bench.path("printed"));
        m_bench.start(recorder,
                      {Workbench::calor(), "record", "-o", "run.calor", "--", "./tasks", "spin", "3000"});
        m_bench.waitForSamples();
        QCONTAINS(m_bench.run({Workbench::calor(), "pack", "run.calor"}).errors, "still being recorded");
        recorder.kill();
        recorder.waitForFinished();
        QVERIFY(m_bench.costOfStacks(".") > 100);
        QCONTAINS(m_bench.shell(R"("$CALOR" info run.calor)"), "interrupted");
        QCOMPARE(m_bench.shell(R"("$CALOR" pack run.calor >&2; ls run.calor*)"), "run.calor\n");
        QTRY_VERIFY_WITH_TIMEOUT(m_bench.shell("cat printed").contains("finished"), 60'000);
    }

    void aFullDiskLeavesTheTargetAndWhatWasCommitted()
    {
        if (m_bench.run({"unshare", "-rm", "true"}).status != 0)
            QSKIP("This user may not mount a small file system");
        const Outcome outcome = m_bench.run({"unshare", "-rm", "bash", "-c", R"(
            mkdir -p small; mount -t tmpfs -o size=4m none small
            "$CALOR" record -F 10000 -o small/run.calor -- sh -c './three 100; cat /dev/zero >small/filler; ./tasks threads; echo finished'
            echo "status $?"
            "$CALOR" report small/run.calor
            cat /dev/zero >>small/filler
            "$CALOR" record -o small/next.calor -- echo started || ls small)"});
        QCONTAINS(outcome.errors, "Cannot write small/run.calor: the disk is full");
        QCONTAINS(outcome.output, "finished\nstatus 1");
        QCONTAINS(outcome.output, "first");
        QCONTAINS(outcome.errors, "Cannot write small/next.calor: the disk is full");
        QVERIFY(!outcome.output.contains("started") && !outcome.output.contains("next.calor"));
    }

    void aResultThatTheTargetRemovesOrMovesIsKept()
    {
        for (const char* tidying : {"rm -r out", "mv out moved"}) {
            m_bench.shell(
                QString(
                    R"(rm -rf out moved; mkdir out; "$CALOR" record -o out/run.calor -- sh -c './three; %1; ./three 60')")
                    .arg(tidying));
            QCOMPARE(m_bench.shell("ls out moved 2>/dev/null | grep run; cp [om]*/run.calor ."),
                     "run.calor\n");
            QNEAR(m_bench.costOf("first"), 400, 25);
        }
    }

    void anIdleDaemonDoesNotKeepTheRecordingOpen()
    {
        const Outcome outcome = m_bench.record({"sh", "-c", "sleep 100 >/dev/null 2>&1 & echo $!"});
        QCOMPARE(kill(outcome.output.toInt(), SIGTERM), 0);
        QCONTAINS(outcome.errors, "1 process that the program started had not ended");
    }

    void ranksAndCountersAreRecorded()
    {
        m_bench.record(
            {"sh", "-c",
             "PMI_RANK=0 ./three; PMI_RANK=1 ./three 40; timeout 0.5 cat /dev/zero >/dev/null; true"});
        QNEAR(m_bench.costOf("1", "self", {"--by", "rank"}), 400, 25);
        QNEAR(m_bench.costOf("first", "total", {"--rank", "0"}), 100, 12);
        const SharedProfile profile = m_bench.profile();
        const auto highest = [&](std::string_view process, std::string_view lane) {
            std::int64_t value = 0;
            for (const Span& span : profile->spans) {
                if (const Lane& row = profile->lanes[span.lane];
                    row.name == lane && profile->processes[row.process].name == process)
                    value = std::max(value, span.value);
            }
            return value;
        };
        QVERIFY(highest("three", "Memory") > 100'000 && highest("three", "Memory") < 20'000'000);
        QVERIFY(highest("cat", "I/O") > 50'000'000);
        QVERIFY(highest("three", "I/O") < 1'000'000);
    }

    void theResultIsOnePrivateFileWithPlainTables()
    {
        const Workbench bench;
        bench.compile("three.c", "app");
        bench.shell(R"(umask 0; SECRET=swordfish42 "$CALOR" record -- ./app; "$CALOR" record -- true)");
        QCOMPARE(bench.shell("stat -c '%n %a' run*"), "run-001.calor 600\nrun-002.calor 600\n");
        QCOMPARE(bench.shell("grep -c -e swordfish42 -e threadMilliseconds.void run-001.calor || true"),
                 "0\n");
        Database database(bench.path("run-001.calor").toStdString(), Database::Access::Read);
        QNEAR(database.queryNumber(
                  "SELECT total FROM function_totals JOIN functions ON id = function WHERE name = 'outer'"),
              100e6, 12e6);
        // Bytes 18 and 19 of the header are 1 outside WAL mode.
        QCOMPARE(bench.shell("od -An -j18 -N2 -tu1 run-001.calor").simplified(), "1 1");
    }

private:
    /// In a process group of its own.
    pid_t startSpinning(QProcess& recorder, int milliseconds)
    {
        recorder.setChildProcessModifier([] {
            setsid();
            std::ignore = std::signal(SIGINT, SIG_DFL);
        });
        m_bench.start(recorder,
                      Workbench::withoutBpf()
                          + QStringList{Workbench::calor(), "record", "-o", "run.calor", "--", "./tasks",
                                        "spin", QString::number(milliseconds)});
        recorder.waitForReadyRead();
        return static_cast<pid_t>(recorder.processId());
    }

    Workbench m_bench;
};

CALOR_TEST(TestRecording);

} // namespace calor::test

#include "TestRecording.moc"
