#include "tests/support/Registry.h"
#include "tests/support/Workbench.h"

namespace calor::test {

class TestCommands : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase()
    {
        SKIP_WITHOUT_RECORDING();
        m_bench.compile("three.c", "three");
        m_bench.record({"./three", "40"});
        m_bench.shell(
            R"(cp run.calor original; : >empty.calor; head -c 30000 run.calor >cut.calor; head -c 32768 run.calor >pages.calor
                         patch() { cp run.calor $1; printf '\x00\x00\x00\x63' | dd of=$1 bs=1 seek=$2 conv=notrunc 2>/dev/null; }
                         patch newer.calor 60; patch foreign.calor 68
                         printf '#!/bin/sh\r\n' >crlf.sh; chmod +x crlf.sh; mkfifo pipe)");
    }

    void selectionsNarrowTheReport()
    {
        QNEAR(m_bench.costOf("second", "total", {"--under", "outer"}), 120, 12);
        QCOMPARE(m_bench.costOf("first", "total", {"--under", "outer"}), 0);
        QCOMPARE(m_bench.costOf("second", "total", {"--without", "outer"}), 0);
        QNEAR(m_bench.costOf("outer", "self", {"--merge", "second"}), 120, 12);
        QCOMPARE(m_bench.costOf("third", "total", {"--to", "0.1"}), 0);
        QCOMPARE(m_bench.costOf("first", "total", {"--to", "0.1"})
                     + m_bench.costOf("first", "total", {"--from", "0.1"}),
                 m_bench.costOf("first"));
        for (const QJsonValue row : m_bench.rows({"--module", "three"}))
            QCOMPARE(row["module"].toString(), "three");
    }

    void everyKeyAndFormatHasTheSameTotal()
    {
        const double total = m_bench.json("info").value("metrics")[0]["total"].toDouble();
        for (const char* key : {"function", "module", "line", "process", "thread", "cpu", "host"}) {
            double sum = 0;
            for (const QJsonValue row : m_bench.rows({"--by", key}))
                sum += row["self"].toDouble();
            QCOMPARE(sum, total);
        }
        QCOMPARE(m_bench.costOfStacks(".") * millisecond, total);
        QCOMPARE(
            m_bench
                .shell(
                    R"("$CALOR" report run.calor --by module --format csv | awk -F, 'NR > 1 { sum += $2 } END { printf "%d", sum }')")
                .toDouble(),
            total);
    }

    void badInputGetsOneClearMessage_data()
    {
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("message");
        QTest::newRow("record -o new.calor -- no-such-program") << 127 << "no such program in PATH";
        QTest::newRow("record -o new.calor -- three") << 127 << "write ./three";
        QTest::newRow("record -o new.calor -- ./crlf.sh") << 127 << "line ending";
        QTest::newRow("record -o new.calor -- ./original") << 126 << "not an executable";
        QTest::newRow("record -o run.calor --force -- ./missing") << 127 << "no such file";
        QTest::newRow("record -o run.calor -- echo ran") << 1 << "already exists";
        QTest::newRow("record -o nowhere/new.calor -- echo ran") << 1 << "does not exist";
        QTest::newRow("record -o /proc/sys/new.calor -- echo ran") << 1 << "Cannot write";
        QTest::newRow("record -o pipe --force -- echo ran") << 1 << "not a regular file";
        QTest::newRow("record -o new.calor -F 0 -- echo ran") << 1 << "rate must be between";
        QTest::newRow("info missing.calor") << 1 << "No such file";
        QTest::newRow("info .") << 1 << "directory";
        QTest::newRow("info pipe") << 1 << "not a regular file";
        QTest::newRow("info empty.calor") << 1 << "is empty";
        QTest::newRow("info three") << 1 << "not a Calor result";
        QTest::newRow("info foreign.calor") << 1 << "not a Calor result";
        QTest::newRow("report newer.calor") << 1 << "newer version";
        QTest::newRow("report cut.calor") << 1 << "cut short";
        QTest::newRow("report pages.calor") << 1 << "cut short";
        QTest::newRow("report run.calor --under nobody") << 1 << "no function called nobody";
        QTest::newRow("report run.calor --rank 4") << 1 << "no rank 4";
        QTest::newRow("report run.calor --from 99") << 1 << "outside the recording";
        QTest::newRow("export run.calor --format folded -o original") << 1 << "already exists";
        QTest::newRow("export run.calor --format folded -o run.calor --force") << 1 << "the result itself";
    }

    void badInputGetsOneClearMessage()
    {
        QFETCH(const int, status);
        QFETCH(const QString, message);
        const QString before = m_bench.shell("ls -A");
        const Outcome outcome =
            m_bench.run(QStringList{Workbench::calor()} + QString(QTest::currentDataTag()).split(' '));
        QCONTAINS(outcome.errors, message);
        QCOMPARE(outcome.errors.count('\n'), 1);
        QCOMPARE(outcome.status, status);
        QCOMPARE(outcome.output, "");
        QCOMPARE(m_bench.shell("cmp run.calor original; ls -A"), before);
    }

    void nanIsInNoRange()
    {
        for (const QString command : {"record --duration nan true", "stat -I nan true",
                                      "compare run.calor run.calor --fail-above nan"})
            QCONTAINS(m_bench.run(QStringList{Workbench::calor()} + command.split(' ')).errors,
                      "not a number");
    }

    void aPackedCopyIsNotMixedWithTheLogOfAKilledRecorder()
    {
        m_bench.shell(
            R"("$CALOR" record -o copy.calor -- sh -c 'until [ -s copy.calor-wal ]; do sleep 0.05; done; kill -KILL $PPID' || true
            "$CALOR" pack run.calor -o copy.calor --force)");
        QCOMPARE(m_bench.shell("ls copy.calor*"), "copy.calor\n");
        QCOMPARE(m_bench.shell(R"("$CALOR" report copy.calor)"),
                 m_bench.shell(R"("$CALOR" report run.calor)"));
    }

    void aFolderThatCannotBeWrittenIsReadAndLeftAsItIs_data()
    {
        QTest::addColumn<QString>("closing");
        QTest::newRow("read-only") << "mount -o remount,ro,bind .";
        QTest::newRow("full") << "cat /dev/zero >filler 2>/dev/null";
    }

    void aFolderThatCannotBeWrittenIsReadAndLeftAsItIs()
    {
        QFETCH(const QString, closing);
        if (m_bench.run({"unshare", "-rm", "true"}).status != 0)
            QSKIP("This user may not mount a small file system");
        const Outcome outcome = m_bench.run({"unshare", "-rm", "bash", "-c",
                                             R"(
            mkdir -p small; mount -t tmpfs -o size=4m none small; cd small; cp ../run.calor .; )"
                                                 + closing + R"(
            for command in 'record echo ran' 'record -o run.calor --force echo ran' 'stat -o new echo ran' \
                'export run.calor --format folded -o new' 'pack run.calor -o new' 'merge run.calor run.calor -o new'; do
                "$CALOR" $command && echo "$command succeeded"
            done
            "$CALOR" report run.calor | grep -o first; cmp run.calor ../run.calor; ls -A -I filler)"});
        QVERIFY2(outcome.errors.count("calor: Cannot write") == 6, qPrintable(outcome.errors));
        QCOMPARE(outcome.output, "first\nrun.calor\n");
    }

private:
    Workbench m_bench;
};

CALOR_TEST(TestCommands);

} // namespace calor::test

#include "TestCommands.moc"
