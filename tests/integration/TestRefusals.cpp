#include "collector/daemon/Protocol.h"
#include "collector/events/Pmus.h"
#include "tests/support/Collector.h"
#include "tests/support/Registry.h"

#include <sys/syscall.h>

#include <list>

namespace calor::test {

/// Who may do what through the collector, and what it makes of bad requests.
class TestRefusals : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase()
    {
        SKIP_WITHOUT_ROOT();
        for (const char* name : {"three", "waits"})
            m_bench.compile(QString(name) + ".c", name);
        m_bench.shareCalor();
    }

    void init() { m_bench.shell("rm -f run*.calor*"); }

    void anOutsiderIsToldHowToJoinAndRecordsWithoutIt()
    {
        const Collector collector(m_bench);
        const Outcome refused = record(Collector::outsider, {"--", "echo", "ran"});
        QCOMPARE(refused.status, 1);
        QCONTAINS(refused.errors, "sudo usermod -aG 61000 61003");
        QVERIFY(refused.output.isEmpty() && !QFile::exists(m_bench.path("run.calor")));

        const QStringList outsider = Collector::as(Collector::outsider);
        QCONTAINS(m_bench.run(outsider + QStringList{"./calor", "doctor"}).output,
                  "sudo usermod -aG 61000 61003");
        QCONTAINS(
            m_bench.run(outsider + QStringList{"./calor", "record", "-o", "run.calor", "./three"}).errors,
            "not in the group");
        QVERIFY(m_bench.profile()->runs[0].method != Method::Collector);
        QNEAR(m_bench.costOf("first"), 100, 25);
    }

    void othersAndTheWholeSystemNeedAGrant_data()
    {
        QTest::addColumn<QString>("policy");
        QTest::addColumn<QString>("action");
        QTest::newRow("by Calor's policy") << Workbench::workload("../../packaging/polkit/org.calor.policy")
                                           << "org.calor.record-everything";
        QTest::newRow("by pkexec's") << "" << "org.freedesktop.policykit.exec";
    }

    void othersAndTheWholeSystemNeedAGrant()
    {
        QFETCH(const QString, policy);
        QFETCH(const QString, action);
        if (!hasPolkit())
            QSKIP("polkit and D-Bus are not installed");
        QProcess target;
        m_bench.shell("rm -rf closed; mkdir -m 700 closed; install -m 700 waits closed");
        const QString pid = m_bench.startServing(target, {"closed/waits", "serve"});
        const Outcome outcome = withPolkit(policy, action,
                                           QString(R"(
            coproc ./calor-collector --socket "$CALOR_COLLECTOR" --group 61000 --until-input-ends 2>&1; read -u ${COPROC[0]}
            for what in -a '-p %1'; do %2 ./calor record $what --duration 0.1 || echo refused; done
            %3 ./calor record -o run.calor -p %1 --duration 0.5
            %3 ./calor record -o run-all.calor -a --duration 0.5
            kill $COPROC_PID; wait)")
                                               .arg(pid, Collector::as(Collector::otherMember).join(' '),
                                                    Collector::as(Collector::member).join(' ')));
        Workbench::finish(target);
        QVERIFY2(outcome.status == 0 && outcome.output == "refused\nrefused\n",
                 qPrintable(outcome.output + outcome.errors.right(700)));
        QCONTAINS(outcome.errors,
                  "the whole system needs root or an administrator's grant, and polkit did not give one");
        QCONTAINS(outcome.errors, "another user's process needs root");
        QCOMPARE(m_bench.shell("stat -c '%n %u' run*"), "run-all.calor 61001\nrun.calor 61001\n");
        QVERIFY(m_bench.costOfStacks("^[^[].*;working") > 50);
        QVERIFY(m_bench.waitOfStacks("blockedThroughout") > 400);
        m_bench.shell("mv run-all.calor run.calor");
        QVERIFY(m_bench.costOfStacks("^[^[].*;working") > 50);
    }

    void whoeverStartsItThroughPkexecIsServed()
    {
        if (!hasPolkit())
            QSKIP("polkit and D-Bus are not installed");
        const QString script =
            R"(coproc pkexec "$PWD/calor-collector" --socket "$CALOR_COLLECTOR" --until-input-ends 2>&1; read -u ${COPROC[0]}
            ./calor record -o run.calor -- ./three; exec {COPROC[1]}>&-; wait; test ! -e "$CALOR_COLLECTOR")";
        const Outcome outcome =
            withPolkit({}, "org.freedesktop.policykit.exec",
                       Workbench::asUser(Collector::member).join(' ') + " bash -ec '" + script + "'");
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        QCOMPARE(m_bench.profile()->runs[0].method, Method::Collector);
    }

    void aSetuidProgramIsNotRecorded()
    {
        const Collector collector(m_bench);
        m_bench.shell(
            "install -o 61002 -m 4755 three setuid-three; install -o 61002 -m 4755 waits setuid-waits");
        QProcess target;
        const QString pid = m_bench.startServing(
            target, Collector::as(Collector::member) + QStringList{"./setuid-waits", "serve"});
        const bool isSetuid = m_bench.shell("grep Uid /proc/" + pid + "/status").contains("61002");
        const Outcome attached = record(Collector::member, {"-p", pid, "--duration", "0.1"});
        Workbench::finish(target);
        if (!isSetuid)
            QSKIP("Programs in the temporary folder cannot be setuid");
        QCOMPARE(attached.status, 1);
        QCONTAINS(attached.errors, "it is setuid");

        const Outcome launched = record(Collector::member, {"--", "./setuid-three"});
        QVERIFY(launched.status == 0 && !launched.output.isEmpty());
        QCONTAINS(launched.errors, "Not recorded: setuid-three");
        QCOMPARE(m_bench.costOf("first"), 0);
    }

    void attachingToTheDaemonsAncestorLeavesTheDaemonOut()
    {
        if (!hasPolkit())
            QSKIP("polkit and D-Bus are not installed");
        const QString script =
            R"(coproc pkexec "$PWD/calor-collector" --socket "$CALOR_COLLECTOR" --until-input-ends 2>&1; read -u ${COPROC[0]}
            ./calor record -o run.calor -p $$ --duration 0.3; exec {COPROC[1]}>&-; wait)";
        withPolkit({}, "org.freedesktop.policykit.exec",
                   Workbench::asUser(Collector::member).join(' ') + " bash -ec '" + script + "'");
        const SharedProfile profile = m_bench.profile();
        QCOMPARE(profile->runs[0].method, Method::Collector);
        QCOMPARE(profile->processes.size(), 1);
    }

    void eachUserHasTheirOwnLimits_data()
    {
        QTest::addColumn<QStringList>("options");
        QTest::addColumn<QString>("words");
        QTest::newRow("on recordings")
            << QStringList{"--recordings", "2"} << "allows a user 2 recordings at once";
        QTest::newRow("on locked memory")
            << QStringList{"--locked-memory", QString::number(12 * sysconf(_SC_NPROCESSORS_CONF))}
            << "no locked memory left";
    }

    void eachUserHasTheirOwnLimits()
    {
        QFETCH(const QStringList, options);
        QFETCH(const QString, words);
        const Collector collector(m_bench, options);
        std::list<QProcess> clients;
        const auto startsAnother = [&] {
            m_bench.start(clients.emplace_back(),
                          Collector::as(Collector::member)
                              + QStringList{"./calor", "record", "--method", "collector", "--", "sh", "-c",
                                            "echo ready; cat"});
            return clients.back().waitForReadyRead();
        };
        while (clients.size() < 15 && startsAnother()) {}
        QVERIFY(clients.size() >= 3);
        QCONTAINS(Workbench::finish(clients.back()).errors, words);
        QCOMPARE(record(Collector::otherMember, {"--", "true"}).status, 0);
        for (QProcess& client : clients)
            Workbench::finish(client);
        QTRY_VERIFY(collector.workers().empty());
        QVERIFY(startsAnother());
        Workbench::finish(clients.back());
    }

    void badRequestsAreRefused_data()
    {
        const auto bytesFor = [](Request request) {
            return QByteArray(reinterpret_cast<const char*>(&request), sizeof request);
        };
        const Request::Kind system = Request::Kind::System;
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("words");
        QTest::newRow("nothing") << QByteArray() << "incomplete";
        QTest::newRow("half sent") << bytesFor({.kind = system, .rate = 10}).first(13) << "incomplete";
        QTest::newRow("another protocol") << QByteArray("GET / HTTP/1.0\r\n\r\n") << "not a request";
        QTest::newRow("another version") << bytesFor({.version = 2}) << "version 1";
        QTest::newRow("oversized") << bytesFor({.size = 60'000}) + QByteArray(60'000, 'x')
                                   << "must have 2584";
        QTest::newRow("an unknown kind") << bytesFor({.kind = static_cast<Request::Kind>(4)})
                                         << "malformed"; // NOLINT(*EnumCastOutOfRange)
        QTest::newRow("an unknown flag")
            << bytesFor({.kind = system, .rate = 10, .flags = 16}) << "malformed";
        QTest::newRow("too many events")
            << bytesFor({.kind = system, .codeCount = mostEventCodes + 1}) << "malformed";
        QTest::newRow("a tracepoint") << bytesFor(
            {.kind = system, .rate = 10, .codeCount = 1, .codes = {{{.type = PERF_TYPE_TRACEPOINT}}}})
                                      << "opens no probes";
        QTest::newRow("no process") << bytesFor({.kind = Request::Kind::Attach, .rate = 10}) << "malformed";
        QTest::newRow("no rate") << bytesFor({.kind = system}) << "The rate must be";
        QTest::newRow("a huge rate") << bytesFor({.kind = system, .rate = ~0U}) << "The rate must be";
    }

    void badRequestsAreRefused()
    {
        QFETCH(const QByteArray, bytes);
        QFETCH(const QString, words);
        const Collector collector(m_bench, {"--patience", "6"});
        const Descriptor connection = connect();
        sendBytes(connection, bytesOf(bytes.toStdString()));
        QCOMPARE(record(Collector::member, {"--", "true"}).status, 0);
        QCONTAINS(refusalOn(connection), words);
        QTRY_VERIFY(collector.workers().empty());
    }

    void aProcessThatHasGoneIsNotTakenForAnother()
    {
        const Collector collector(m_bench);
        QProcess target;
        const Descriptor process(static_cast<int>(
            syscall(SYS_pidfd_open, m_bench.startServing(target, {"./waits", "serve"}).toInt(), 0)));
        Workbench::finish(target);
        const Descriptor notAProcess = openRegularFile(m_bench.path("three").toStdString());
        for (const Descriptor* file : {&process, &notAProcess}) {
            const Descriptor connection = connect();
            Request request{.kind = Request::Kind::Attach, .rate = 1000};
            sendBytes(connection, bytesIn(request), *file);
            QCONTAINS(refusalOn(connection), "The process has ended");
        }
    }

private:
    [[nodiscard]] Outcome record(int user, const QStringList& options) const
    {
        return m_bench.run(Collector::as(user)
                           + QStringList{"./calor", "record", "--method", "collector", "-o", "run.calor"}
                           + options);
    }

    [[nodiscard]] bool hasPolkit() const
    {
        return m_bench.run({"which", "dbus-daemon", "pkexec", "/usr/lib/polkit-1/polkitd"}).status == 0;
    }

    // NOLINTNEXTLINE(modernize-use-nodiscard): also run for its effect
    Outcome withPolkit(const QString& policy, const QString& action, const QString& script) const
    {
        return m_bench.run({"env", "-u", "SUDO_UID", "SHELL=/bin/sh", "POLICY=" + policy, "ACTION=" + action,
                            "unshare", "-m", Workbench::workload("with_polkit.sh"), script});
    }

    static Descriptor connect() { return connectTo(addressOf(Collector::socket().toStdString()).value()); }

    static QString refusalOn(const Descriptor& connection)
    {
        const std::optional<Message> answer = receiveMessage(connection, now() + 30 * second);
        return answer && answer->kind == Message::Kind::Refused
            ? QString::fromStdString(std::string(calor::textOf(answer->body)))
            : "no refusal";
    }

    Workbench m_bench;
};

CALOR_TEST(TestRefusals);

} // namespace calor::test

#include "TestRefusals.moc"
