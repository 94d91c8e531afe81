#include "tests/support/Collector.h"
#include "tests/support/Registry.h"

#include "model/store/ResultReader.h"

#include <QJsonDocument>

namespace calor::test {

namespace {

/// `change.c`, or another program, recorded under a name.
void recordAs(const Workbench& bench, const QString& name, const QString& command,
              const QString& options = {})
{
    bench.shell(QString(R"("$CALOR" record --force -o %1 %2 -- %3)").arg(name, options, command));
}

QJsonObject comparisonOf(const Workbench& bench, const QString& arguments = "a b")
{
    return QJsonDocument::fromJson(bench.shell(R"("$CALOR" compare --format json )" + arguments).toUtf8())
        .object();
}

QJsonObject rowNamed(const QJsonValue& rows, const QString& name)
{
    for (const auto& row : rows.toArray()) {
        if (row[u"name"] == name)
            return row.toObject();
    }
    throw std::runtime_error("No row is named " + name.toStdString() + " in "
                             + QJsonDocument(rows.toArray()).toJson().toStdString());
}

QString realChangesIn(const QJsonObject& comparison)
{
    QStringList changes;
    for (const auto& row : comparison["rows"].toArray()) {
        if (const QString verdict = row[u"verdict"].toString(); verdict == "slower" || verdict == "faster")
            changes << row[u"name"].toString() + " " + verdict;
    }
    changes.sort();
    return changes.join(", ");
}

} // namespace

class TestCompare : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase()
    {
        SKIP_WITHOUT_RECORDING();
        m_bench.compile("change.c", "change");
        recordAs(m_bench, "a", "./change 300 700");
        recordAs(m_bench, "b", "./change 600 700");
    }

    void aFunctionWhoseShareFellIsNotFlagged()
    {
        const QJsonObject comparison = comparisonOf(m_bench);
        QCOMPARE(realChangesIn(comparison), "f slower");
        const QJsonObject row = comparison["rows"][0].toObject();
        QNEAR(row["before"].toDouble() / millisecond, 300, 30);
        QNEAR(row["after"].toDouble() / millisecond, 600, 40);
        QVERIFY(row["low"].toDouble() < 300 * millisecond && row["high"].toDouble() > 300 * millisecond);
        QCOMPARE(rowNamed(comparison["totals"], "CPU time")["verdict"], "slower");
        QCOMPARE(rowNamed(comparison["differences"], "Command")["after"], "./change 600 700");
        QCONTAINS(comparison["remarks"][0].toString(), "from run to run is unknown");

        QCOMPARE(realChangesIn(comparisonOf(m_bench, "b a")), "f faster");
        QCOMPARE(realChangesIn(comparisonOf(m_bench, "a b --shares")), "f slower, g faster");
        QCOMPARE(realChangesIn(comparisonOf(m_bench, "a b --by module")), "change slower");
        QCOMPARE(realChangesIn(comparisonOf(m_bench, "a b --by thread")), "change #1 slower");
        QCOMPARE(realChangesIn(comparisonOf(m_bench, "a b --without f")), "");
    }

    void theSameProgramFlagsNothingAtAnyRate()
    {
        recordAs(m_bench, "again", "./change 300 700");
        QCOMPARE(realChangesIn(comparisonOf(m_bench, "a again")), "");
        recordAs(m_bench, "again", "./change 300 700", "-F 300");
        const QJsonObject comparison = comparisonOf(m_bench, "a again");
        QCOMPARE(realChangesIn(comparison), "");
        QCOMPARE(rowNamed(comparison["differences"], "Rate")["after"], "300 Hz");
    }

    void twoPhasesOfOneRun()
    {
        const SharedProfile profile = readResult(m_bench.path("a").toStdString()).value();
        const PackedColumn<Nanoseconds>& times = profile->samples[0].times;
        const QJsonObject comparison = comparisonOf(m_bench,
                                                    QString("a a --before-to %1 --after-from %2")
                                                        .arg(toSeconds(times[times.size() / 5]))
                                                        .arg(toSeconds(times[times.size() * 4 / 5])));
        QCOMPARE(realChangesIn(comparison), "f faster, g slower");
        QCOMPARE(rowNamed(comparison["rows"], "f")["after"], 0);
    }

    void failAboveIsForRealRegressions()
    {
        const auto run = [&](const QString& words) {
            return m_bench.run(QStringList{Workbench::calor(), "compare"} + words.split(' '));
        };
        const Outcome failed = run("a b --fail-above 10");
        QCOMPARE(failed.status, 3);
        QCONTAINS(failed.errors, "a regression of more than 10% of the whole. f: ");
        QCONTAINS(failed.output, "1 function is slower.");
        QCOMPARE(run("a b --fail-above 50").status, 0);
        QCOMPARE(run("b a --fail-above 0").status, 0);
        QCOMPARE(run("a a --fail-above 0").status, 0);
        QCOMPARE(run("a missing --fail-above 10").status, 1);
    }

    void namesStayTextInEveryFormat()
    {
        m_bench.shell("cp change '=a|b*<i>'");
        recordAs(m_bench, "odd", "'./=a|b*<i>' 100 0");
        const QString command = R"("$CALOR" compare odd odd --by module --format )";
        QCONTAINS(m_bench.shell(command + "markdown"), R"(a\|b\*\<i\> |)");
        QCONTAINS(m_bench.shell(command + "csv"),
                  QRegularExpression(R"(^name,before,after,change,low,high,verdict\r?\n.?'=a\|b)"));
    }

    void functionsMatchAcrossARebuild_data()
    {
        QTest::addColumn<QString>("build");
        const QString gcc = "gcc -O2 -g -fno-ipa-icf ";
        QTest::newRow("moved and renamed") << gcc + "moved/other.c -o next";
        QTest::newRow("another linker, fixed addresses")
            << gcc + "-no-pie -fuse-ld=gold moved/other.c -o next";
        QTest::newRow("clones")
            << "sed -i 's/double milliseconds/&, int unused/; s/NULL))/NULL), 0)/' moved/other.c; " + gcc
                + "-O3 moved/other.c -o next; nm next | grep -q 'f[.]'";
        QTest::newRow("inlined") << "sed -i 's/FRAME/inline __attribute__((always_inline))/' moved/other.c; "
                + gcc + "moved/other.c -o next";
        QTest::newRow("without -g") << "gcc -O2 -fno-ipa-icf moved/other.c -o next";
    }

    void functionsMatchAcrossARebuild()
    {
        QFETCH(const QString, build);
        m_bench.shell(
            R"(mkdir -p moved; cp "$W/spin.h" moved; (echo; echo; cat "$W/change.c") >moved/other.c; )"
            + build);
        recordAs(m_bench, "next.calor", "./next 300 200");
        const QJsonObject comparison = comparisonOf(m_bench, "a next.calor");
        QCOMPARE(realChangesIn(comparison), "g faster");
        QNEAR(rowNamed(comparison["rows"], "f")["after"].toDouble() / millisecond, 300, 30);
        QCOMPARE(rowNamed(comparison["rows"], "f")["module"], "change → next");
        QCONTAINS(rowNamed(comparison["differences"], "Module")["after"].toString(), "next, build id");
    }

    void linesMoveWithTheirText()
    {
        const Workbench bench;
        const QString build = "gcc -O2 -g -fno-ipa-icf change.c -o change";
        bench.shell(R"(cp "$W"/{spin.h,change.c} .; )" + build);
        recordAs(bench, "a", "./change 200 200");
        bench.shell(R"(sed -i '8i\\n\n' change.c; )" + build);
        recordAs(bench, "b", "./change 200 500");
        QCOMPARE(realChangesIn(comparisonOf(bench, "a b --by line")), bench.path("change.c:16 slower"));
        QCOMPARE(realChangesIn(comparisonOf(bench, "a b --by loop")), "g (change.c:16) slower");
        QCOMPARE(realChangesIn(comparisonOf(bench, "a b --by vector-width")), "scalar slower");
    }

    void aChangedStrippedBinaryIsComparedAsAModule()
    {
        m_bench.compile("change.c", "bare", "-s");
        recordAs(m_bench, "bare1", "./bare 100 100");
        m_bench.compile("change.c", "bare", "-s -falign-functions=256");
        recordAs(m_bench, "bare2", "./bare 300 200");
        QCOMPARE(realChangesIn(comparisonOf(m_bench, "bare1 bare2")), "bare (unnamed functions) slower");
    }

    void repeatsFindWhatSingleRunsCannot()
    {
        recordAs(m_bench, "a5", "./change 100 30", "--repeat 5");
        recordAs(m_bench, "b5", "./change 130 30", "--repeat 5");
        const QJsonObject comparison = comparisonOf(m_bench, "a5 b5");
        QCOMPARE(realChangesIn(comparison), "f slower");
        QNEAR(rowNamed(comparison["rows"], "f")["after"].toDouble() / millisecond, 130, 10);
        QCONTAINS(comparison["remarks"][0].toString(), "between 5 runs before and 5 after");
        recordAs(m_bench, "a1", "./change 100 30");
        recordAs(m_bench, "b1", "./change 130 30");
        QCOMPARE(realChangesIn(comparisonOf(m_bench, "a1 b1")), "");
    }

    void repeatsKeepTheirRunsApart_data()
    {
        QTest::addColumn<QString>("method");
        for (const char* method : {"perf", "timer", "collector"})
            QTest::newRow(method) << method;
    }

    void repeatsKeepTheirRunsApart()
    {
        QFETCH(const QString, method);
        const Workbench bench;
        std::optional<Collector> collector;
        if (method == "collector") {
            SKIP_WITHOUT_ROOT();
            bench.shareCalor();
            collector.emplace(bench);
        }
        bench.compile("change.c", "change");
        // The third run fails, and ends the series.
        const Outcome outcome = bench.run(
            {Workbench::calor(), "record", "-o", "run.calor", "--repeat", "5", "--method", method, "--", "sh",
             "-c", "echo >>count; ./change 100 0; test $(wc -l <count) -lt 3 || exit 7"});
        QCOMPARE(outcome.status, 7);
        const SharedProfile profile = bench.profile();
        QCOMPARE(profile->runs.size(), 3U);
        const Samples& samples = profile->samples[0];
        for (std::size_t sample = 0; sample < samples.size(); ++sample) {
            const Run& run =
                profile->runs[profile->processes[profile->threads[samples.threads[sample]].process].run];
            QVERIFY(samples.times[sample] >= run.start && samples.times[sample] <= run.end);
        }
        QNEAR(bench.costOf("f"), 300, 40);
        const QJsonObject comparison = comparisonOf(bench, "run.calor run.calor");
        QCOMPARE(comparison["runs"]["before"], 2);
        QNEAR(rowNamed(comparison["rows"], "f")["before"].toDouble() / millisecond, 100, 15);
    }

    void eachRunReadsTheSameInput()
    {
        QCOMPARE(m_bench.shell(R"(echo word >input; "$CALOR" record --force -o r --repeat 3 -- cat <input)"),
                 "word\nword\nword\n");
    }

private:
    Workbench m_bench;
};

CALOR_TEST(TestCompare);

} // namespace calor::test

#include "TestCompare.moc"
