#include "tests/support/Collector.h"
#include "tests/support/Registry.h"

#include <csignal>

namespace calor::test {

/// What the collector does for those whom it serves, and how it stands failures.
class TestCollector : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase()
    {
        SKIP_WITHOUT_ROOT();
        for (const char* name : {"three", "tasks", "waits", "without_perf"})
            m_bench.compile(QString(name) + ".c", name);
        m_bench.shareCalor();
    }

    void init() { m_bench.shell("rm -f run*.calor* printed"); }

    void aMemberWhoMayNotOpenEventsGetsTheKernelAndWaits()
    {
        const Collector collector(m_bench);
        const Outcome outcome =
            m_bench.run(Collector::as(Collector::member)
                        + QStringList{"./without_perf", "./calor", "record", "-o", "run.calor", "--", "sh",
                                      "-c", "./waits turns; head -c 2G /dev/zero >/dev/null; exit 3"});
        QCOMPARE(outcome.status, 3);
        QCONTAINS(outcome.errors, "through the collector");
        QCOMPARE(m_bench.shell("stat -c '%n %u %g %a' run*"), "run.calor 61001 61001 600\n");
        QNEAR(m_bench.costOfStacks("^_start;.*;main;.*running"), 100, 10);
        QNEAR(m_bench.waitOfStacks("^_start;.*;main;.*sleeping;"),
              outcome.output.section(' ', 0, 0).toDouble(), 15);
        QVERIFY(m_bench.costOf("vfs_read") > 5);
        QCOMPARE(m_bench.profile()->runs[0].exitCode, 3);
        QTRY_VERIFY(collector.workers().empty());
    }

    void theWorkerIsTheUsersAndClosedToThem()
    {
        const Collector collector(m_bench);
        QProcess target;
        QProcess client;
        const QString pid =
            m_bench.startServing(target, Collector::as(Collector::member) + QStringList{"./waits", "serve"});
        m_bench.start(client,
                      Collector::as(Collector::member)
                          + QStringList{"./calor", "record", "-o", "run.calor", "-p", pid});
        m_bench.waitForSamples();
        const QString folder = QString("/proc/%1").arg(collector.workers().value(0));
        const QString status = m_bench.shell("cat " + folder + "/status").simplified();
        for (const char* line : {"Uid: 61001 61001 61001 61001", "Gid: 61001 61001 61001 61001",
                                 "Groups: 61000 N", "CapPrm: 0000000000000000", "NoNewPrivs: 1"})
            QCONTAINS(status, line);
        QCONTAINS(m_bench.run(Collector::as(Collector::member) + QStringList{"ls", folder + "/fd"}).errors,
                  "denied");
        Workbench::finish(target);
        QCOMPARE(Workbench::finish(client).status, 0);
        QVERIFY(m_bench.waitOfStacks("blockedThroughout") > 100);
    }

    void aProcessWhoseFirstThreadHasEndedIsAttachedTo()
    {
        const Collector collector(m_bench);
        QProcess target;
        const QString pid = m_bench.startServing(
            target, Collector::as(Collector::member) + QStringList{"./waits", "serve-without-main"});
        const Outcome outcome = m_bench.run(
            Collector::as(Collector::member)
            + QStringList{"./calor", "record", "-o", "run.calor", "-p", pid, "--duration", "0.4"});
        Workbench::finish(target);
        QCONTAINS(outcome.errors, "through the collector");
        QVERIFY(m_bench.costOfStacks("^[^[].*;working") > 50);
        QCOMPARE(m_bench.profile()->threads.size(), 3);
    }

    void eightRecordingsRunAtOnce()
    {
        const Collector collector(m_bench);
        std::array<QProcess, 8> clients;
        for (int number = 0; QProcess & client : clients) {
            const QString file = QString("run%1.calor").arg(number++);
            QCOMPARE(m_bench.startServing(
                         client,
                         Collector::as(Collector::member)
                             + QStringList{"./calor", "record", "-o", file, "--", "sh", "-c",
                                           QString("echo ready; read go; ./three %1").arg(10 * number)}),
                     "ready");
        }
        QCOMPARE(collector.workers().size(), 8);
        std::ranges::for_each(clients, &QProcess::closeWriteChannel);
        for (int number = 0; QProcess & client : clients) {
            QCONTAINS(Workbench::finish(client).errors, "through the collector");
            m_bench.shell(QString("mv run%1.calor run.calor").arg(number++));
            QNEAR(m_bench.costOfStacks("^_start;.*;main;first"), 50 * number, 15 + 3 * number);
        }
    }

    void aKillLeavesTheTargetAndAResult_data()
    {
        QTest::addColumn<QString>("victim");
        QTest::addColumn<int>("signal");
        QTest::addColumn<QString>("words");
        QTest::newRow("the client") << "client" << SIGKILL << "the program that asked for it was killed";
        QTest::newRow("the worker") << "worker" << SIGKILL << "was interrupted";
        QTest::newRow("the daemon") << "daemon" << SIGKILL << "exit status 0";
        QTest::newRow("the whole service is stopped")
            << "daemon worker" << SIGTERM << "the collector was stopped";
    }

    void aKillLeavesTheTargetAndAResult()
    {
        QFETCH(const QString, victim);
        QFETCH(const int, signal);
        QFETCH(const QString, words);
        Collector collector(m_bench);
        QProcess client;
        startSpinning(client);
        const int worker = collector.workers().value(0);
        for (const auto& [name, pid] : {std::pair("client", client.processId()),
                                        {"worker", worker},
                                        {"daemon", collector.process().processId()}}) {
            if (victim.contains(name))
                QVERIFY(pid > 0 && kill(static_cast<pid_t>(pid), signal) == 0);
        }
        QCOMPARE(Workbench::finish(client).errors.contains("worker was killed"), victim == "worker");
        QTRY_VERIFY_WITH_TIMEOUT(m_bench.shell("cat printed").contains("finished"), 60'000);
        QTRY_VERIFY(m_bench.shell(R"("$CALOR" info run.calor)").contains(words));
        QVERIFY(m_bench.costOfStacks(".") > 100);
        QTRY_VERIFY(collector.workers().empty());
    }

    void aClientThatStallsFreesWhatItHeld()
    {
        const Collector collector(m_bench, {"--patience", "2", "--recordings", "1"});
        QProcess client;
        startSpinning(client);
        kill(static_cast<pid_t>(client.processId()), SIGSTOP);
        const auto recordAs = [&](int user) {
            return m_bench
                .run(Collector::as(user)
                     + QStringList{"./calor", "record", "--method", "collector", "--", "true"})
                .status;
        };
        QCOMPARE(recordAs(Collector::otherMember), 0);
        QTRY_VERIFY_WITH_TIMEOUT(collector.workers().empty(), 30'000);
        QCOMPARE(recordAs(Collector::member), 0);
        kill(static_cast<pid_t>(client.processId()), SIGCONT);
        const Outcome outcome = Workbench::finish(client);
        QCOMPARE(outcome.status, 0);
        QCONTAINS(outcome.errors, "was stopped for over");
    }

    void pausesAndDurationsReachTheWorker()
    {
        const Collector collector(m_bench);
        m_bench.record({"./waits", "turns"},
                       {"--method", "collector", "--delay", "0.2", "--duration", "0.15"});
        const QJsonObject info = m_bench.json("info");
        QVERIFY(info["paused"].toDouble() >= 200e6);
        QNEAR(m_bench.waitOfStacks("blockedThroughout"),
              (info["duration"].toDouble() - info["paused"].toDouble()) / millisecond, 1);
    }

    void aClosedStandardErrorDoesNotEndTheRecording()
    {
        const Collector collector(m_bench);
        const QString info = m_bench.shell("./calor record --method collector -o run.calor -p $$ --duration "
                                           "0.2 2>&-; ./calor info run.calor");
        QVERIFY2(!info.contains("cut short"), qPrintable(info));
    }

    void aFileThatTheWorkerCannotSeeIsRecordedWithoutIt()
    {
        const Collector collector(m_bench);
        const Outcome outcome =
            m_bench.run({"unshare", "-m", "bash", "-ec", R"(mkdir -p private; mount -t tmpfs none private
            ./calor record -o private/run.calor -- ./three; cp private/run.calor .)"});
        QCONTAINS(outcome.errors, "The collector cannot reach private/run.calor");
        QNEAR(m_bench.costOf("first"), 100, 12);
        QCOMPARE(m_bench.shell("ls private"), "");
    }

    void systemdStartsItThroughItsSocket()
    {
        if (m_bench.run({"which", "systemd-socket-activate"}).status != 0)
            QSKIP("systemd is not installed");
        QProcess activator;
        activator.setReadChannel(QProcess::StandardError);
        QCONTAINS(m_bench.startServing(activator,
                                       {"systemd-socket-activate", "--listen", Collector::socket(),
                                        m_bench.path("calor-collector")}),
                  "Listening");
        QCONTAINS(m_bench.record({"./three"}).errors, "through the collector");
        activator.terminate();
        QCOMPARE(Workbench::finish(activator).status, 0);
        QVERIFY(QFile::remove(Collector::socket()));
        QCOMPARE(
            m_bench.shell(
                R"(sed "s|@.*/calor-collector|$CALOR-collector|; /^Documentation/d" "$W"/../../packaging/systemd/*.service.in >calor-collector.service
            cp "$W"/../../packaging/systemd/*.socket .; systemd-analyze verify ./calor-collector.s* 2>&1 | grep calor || true)"),
            "");
    }

    void aSecondDaemonLeavesTheFirstAndOtherFilesAlone()
    {
        const Collector collector(m_bench);
        QCONTAINS(m_bench.run({"./calor-collector", "--socket", Collector::socket()}).errors,
                  "already listening");
        QCONTAINS(m_bench.run({"./calor-collector", "--socket", "three"}).errors, "Cannot listen");
        QCONTAINS(m_bench.run(Collector::as(Collector::member) + QStringList{"./calor-collector"}).errors,
                  "must run as root");
        QCONTAINS(m_bench.record({"./three", "1"}).errors, "through the collector");
    }

private:
    void startSpinning(QProcess& client)
    {
        client.setStandardOutputFile(m_bench.path("printed"));
        m_bench.start(
            client,
            Collector::as(Collector::member)
                + QStringList{"./calor", "record", "-o", "run.calor", "--", "./tasks", "spin", "3500"});
        m_bench.waitForSamples();
    }

    Workbench m_bench;
};

CALOR_TEST(TestCollector);

} // namespace calor::test

#include "TestCollector.moc"
