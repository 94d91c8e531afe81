#include "model/compare/Observing.h"
#include "model/exports/Export.h"
#include "model/imports/Import.h"
#include "model/query/DeviceOps.h"
#include "model/sql/Sql.h"
#include "tests/support/Property.h"
#include "tests/support/Registry.h"
#include "tests/support/TextProfile.h"

#include <QXmlStreamReader>

#include <sstream>

namespace calor::test {

class TestTextFormats : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void roundTripsKeepEveryStack()
    {
        QVERIFY(holds([](std::uint32_t seed) {
            const SharedProfile profile = Profile::from(randomBatch(seed)).value();
            const Slice slice = Slice::of(profile, randomSelection(*profile, seed));
            RC_PRE(slice.whole() > 0);
            for (const ExportFormat format :
                 {ExportFormat::Folded, ExportFormat::Pprof, ExportFormat::Chrome})
                RC_ASSERT(foldedOf(imported(exported(slice, format))).toStdString()
                          == foldedOf(slice).toStdString());
        }));
    }

    void sqlAgreesWithTheSlice()
    {
        QVERIFY(holds([](std::uint32_t seed) {
            const SharedProfile profile = Profile::from(randomBatch(seed)).value();
            const Slice slice = Slice::of(profile, randomSelection(*profile, seed));
            const std::string metric = std::to_string(indexOf(slice.selection.metric));
            RC_ASSERT(answerTo(slice,
                               "SELECT ifnull(sum(cost), 0) FROM samples JOIN stacks ON stacks.id = stack "
                               "WHERE stacks.function = samples.function AND metric = "
                                   + metric)
                      == std::to_string(slice.whole()));
            RC_ASSERT(answerTo(slice,
                               "SELECT count(*) FROM (SELECT function, sum(cost) FROM samples WHERE metric = "
                                   + metric
                                   + " GROUP BY 1 EXCEPT SELECT function, self FROM function_totals)")
                      == "0");
        }));
    }

    void sqlOnlyReads()
    {
        const Slice slice = Slice::of(profileFromText("main 1"), {});
        for (const char* query : {"DELETE FROM functions", "DROP TABLE samples", "ATTACH 'other' AS other",
                                  "VACUUM INTO 'copy'", "PRAGMA writable_schema = 1"})
            QCONTAINS(QString::fromStdString(answerTo(slice, query)), "can only read");
        QCOMPARE(answerTo(slice, R"(SELECT count(*) FROM "Modules" JOIN [MODULES] AS b USING (id))"),
                 std::to_string(slice.profile->modules.size()));
        QCONTAINS(QString::fromStdString(answerTo(slice, "SELECT 1; SELECT 2")), "one statement");
        QVERIFY(!runSql(slice,
                        "WITH RECURSIVE endless(n) AS (SELECT 1 UNION ALL SELECT n FROM endless) SELECT "
                        "count(*) FROM endless",
                        {[](const auto&) {}, [](auto&) { return true; }, [] { return true; }}));
    }

    void foldedTextReadsAsUsersSaveIt()
    {
        const QString clean = "main;größe berechnen 2\nmain;描く (a b) 4 3";
        QCOMPARE(foldedOf(imported(clean.toStdString())), clean);
        QCOMPARE(foldedOf(imported("\xef\xbb\xbfmain;größe berechnen 1\r\n\r\n  \r\n# 5\r\nmain;描く (a b) "
                                   "4\t3 \r\nmain;größe berechnen  1")),
                 clean);
        QCOMPARE(foldedOf(imported("[truncated];{lambda} 1\n[unknown] 2")),
                 "[truncated];{lambda} 1\n[unknown] 2");
        QCOMPARE(foldedOf(imported("a 0.25\nb 1")), "a 250000\nb 1000000");
    }

    void overloadsInAPprofStayApart()
    {
        QCOMPARE(foldedOf(imported(exported(imported("_Z1fi 5\n_Z1fd 3"), ExportFormat::Pprof))),
                 "f(double) 3\nf(int) 5");
    }

    void aTraceReadsAsUsersSaveIt()
    {
        const std::string trace = readFile(CALOR_SOURCE_FOLDER "/tests/workloads/trace.json").value();
        const Slice slice = imported(trace);
        QCOMPARE(foldedOf(slice),
                 "never ended 50000\nstep 80000\nstep;inner 17000\nstep;inner;cudaLaunchKernel 3000");
        QCOMPARE(foldedOf(imported("\xef\xbb\xbf\r\n"
                                   + QString::fromStdString(trace).replace("\n", "\r\n\r\n").toStdString())),
                 foldedOf(slice));
        const Profile& profile = *slice.profile;
        QCOMPARE(foldedOf(Slice::of(slice.profile, {*profile.deviceMetric})),
                 "memcpy DtoH (Device -> Pinned) 10000\nstep;inner;cudaLaunchKernel;gemm 40250");
        QCOMPARE(describe(profile, profile.deviceOps.front()),
                 "gemm: 40.2 µs\nGrid 8×2, block 64, 30 registers\nStarted 8.00 µs after its launch");
        QCOMPARE(profile.threads[0].name + profile.processes[0].name + profile.devices[0].name,
                 "主 threadtrainCard");
        QCOMPARE(profile.processes[0].rank, 3);
        QCOMPARE(profile.arrows.size(), 2);
        QCOMPARE(answerTo(slice,
                          "SELECT group_concat(duration || ':' || ifnull(name, value), ' ') FROM spans WHERE "
                          "name IS NULL OR name = 'fetch'"),
                 "60000:10 20000:fetch 40000:30");
    }

    void aCompilersTraceNestsAndCountsOnce()
    {
        const Slice slice =
            imported(R"([{"ph":"X","name":"Source","ts":1,"dur":2,"tid":1,"args":{"detail":"a.h"}},
            {"ph":"X","name":"Frontend","ts":0,"dur":9,"tid":1}, {"ph":"X","name":"Compile","ts":0,"dur":9,"tid":1},
            {"ph":"X","name":"Total Source","ts":0,"dur":2,"tid":2,"args":{"count":1,"avg ms":0}}])");
        QCOMPARE(foldedOf(slice), "Compile;Frontend 7000\nCompile;Frontend;Source 2000");
        QCOMPARE(slice.profile->threads.size(), 1);
        QCOMPARE(answerTo(slice, "SELECT name FROM spans WHERE start_time = 1000"), "Source: a.h");
    }

    void aCounterKeepsItsFractions()
    {
        const Slice slice = imported(R"([{"ph":"X","name":"step","ts":0,"dur":9},
            {"ph":"C","name":"loss","ts":0,"args":{"value":2}}, {"ph":"C","name":"loss","ts":5,"args":{"value":0.37}}])");
        QCOMPARE(answerTo(slice, "SELECT group_concat(value, ' ') FROM spans WHERE name IS NULL"),
                 "2000000 370000");
        QCONTAINS(QString::fromStdString(exported(slice, ExportFormat::Chrome)), R"({"value":0.37})");
    }

    void shortExactSpansAreToldApart()
    {
        const auto observed = [](int microseconds) {
            const Slice slice =
                imported(fmt::format(R"([{{"ph":"X","name":"a","ts":0,"dur":{}}}])", microseconds));
            const double resolution = Observer::resolutionOf(*slice.profile, {});
            const auto cost = static_cast<double>(slice.whole());
            return Observed{{cost}, cost * resolution, resolution};
        };
        const Sides<Observed> sides{observed(100), observed(300)};
        QCOMPARE(judge(sides, sides, false).verdict, Verdict::Slower);
    }

    void sqlGivesValidText()
    {
        QCOMPARE(answerTo(imported("gr\xf6\xdf 1"), "SELECT name FROM functions"), "gr\uFFFD\uFFFD");
    }

    void badInputIsNamed_data()
    {
        QTest::addColumn<QByteArray>("input");
        QTest::newRow("not a Calor result, perf.data")
            << QByteArray("Dear all,\nsee page 4\nand write back.\n");
        QTest::newRow("iconv") << QByteArray("\xff\xfe"
                                             "a\0",
                                             4);
        QTest::newRow("gzip data is damaged") << QByteArray("\x1f\x8b\x08");
        QTest::newRow("without traceEvents") << QByteArray("{\"nodes\": []}");
        QTest::newRow("cut short") << QByteArray(R"({"traceEvents": [{"ph": "X")");
        QTest::newRow("header is damaged") << QByteArray("PERFILE2h");
        QTest::newRow("two numbers") << QByteArray("main;a 10 12\nmain;b 4 0\n");
        QTest::newRow("big-endian") << QByteArray("2ELIFREP");
        QTest::newRow("line 2 has more than 65,536 frames")
            << "a 1\n" + QByteArray("a;").repeated(70'000) + "a 1";
        QTest::newRow("out of range") << QByteArray("a 1000000000000000000\n").repeated(9);
    }

    void badInputIsNamed()
    {
        QFETCH(const QByteArray, input);
        QCONTAINS(QString::fromStdString(importBytes(bytesOf(input.toStdString())).error().message),
                  QTest::currentDataTag());
    }

    void changedBytesGiveAResultOrAMessage()
    {
        const Slice slice = Slice::of(Profile::from(randomBatch(1)).value(), {});
        const std::array files{exported(slice, ExportFormat::Folded),
                               readFile(CALOR_SOURCE_FOLDER "/tests/workloads/trace.json").value()};
        QVERIFY(holds([&](bool isTrace, const std::vector<std::pair<std::uint16_t, char>>& changes) {
            std::string file = files.at(isTrace ? 1 : 0);
            for (const auto& [position, byte] :
                 std::span(changes).first(std::min<std::size_t>(changes.size(), 2)))
                file[position % file.size()] = byte;
            const Result<Batch> batch = importBytes(bytesOf(file));
            const bool isAnswered = batch ? Profile::from(*batch).has_value()
                                          : batch.error().message.starts_with("Cannot import");
            RC_ASSERT(isAnswered);
        }));
    }

    void anImportCanBeCancelled()
    {
        const std::string many = QByteArray("a;b 1\n").repeated(50'000).toStdString();
        QCONTAINS(QString::fromStdString(
                      importBytes(bytesOf(many), {.progress = [](double) { return false; }}).error().message),
                  "cancelled");
    }

    void namesStayTextInAFlameGraph()
    {
        Batch batch = batchFromText("main;a 1\nmain 4000"); // The share of `a` reads <0.1%.
        batch.tables.functions[1].name = "]]></title><script>&\xff\x01";
        batch.tables.metrics[0].unit = "bytes<";
        QXmlStreamReader reader(QByteArray::fromStdString(
            exported(Slice::of(Profile::from(batch).value(), {}), ExportFormat::Svg)));
        QStringList titles;
        while (!reader.atEnd()) {
            if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == u"title")
                titles << reader.readElementText().section('\n', 0, 0);
        }
        QVERIFY(!reader.hasError());
        QCOMPARE(titles.join(' '), "all main ]]></title><script>&\uFFFD?");
    }

private:
    static Slice imported(const std::string& file)
    {
        return Slice::of(importBytes(bytesOf(file))
                             .and_then([](const Batch& batch) { return Profile::from(batch); })
                             .value(),
                         {});
    }

    static std::string exported(const Slice& slice, ExportFormat format)
    {
        std::ostringstream output;
        return exportSlice(slice, format, output) ? output.str() : "";
    }

    /// The first cell, or the error.
    static std::string answerTo(const Slice& slice, const std::string& query)
    {
        std::string text;
        const Result<> outcome = runSql(slice, query,
                                        {[](const auto&) {},
                                         [&](const auto& cells) {
                                             text = exactTextOf(cells.front());
                                             return false;
                                         }});
        return outcome ? text : outcome.error().message;
    }
};

CALOR_TEST(TestTextFormats);

} // namespace calor::test

#include "TestTextFormats.moc"
