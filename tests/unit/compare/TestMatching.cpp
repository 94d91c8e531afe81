#include "model/compare/Alignment.h"
#include "model/compare/Changes.h"
#include "model/compare/Headline.h"
#include "tests/support/Property.h"
#include "tests/support/Registry.h"
#include "tests/support/TextProfile.h"

namespace calor::test {

namespace {

SharedComparison compare(Batch before, Batch after)
{
    return Comparison::of(
        Pairing::of({Profile::from(std::move(before)).value(), Profile::from(std::move(after)).value()},
                    Pairing::For::Tables)
            .value(),
        {}, false);
}

/// `name before after` for each row, sorted.
QString tableOf(Batch before, Batch after, Key key = Key::Function)
{
    const SharedComparison comparison = compare(std::move(before), std::move(after));
    QStringList lines;
    for (const ChangeRow& row : ChangeTable::of(*comparison, *comparison->joint->paths, key).rows)
        lines << QString("%1 %2 %3").arg(row.name.c_str()).arg(row.change.before).arg(row.change.after);
    lines.sort();
    return lines.join(", ");
}

/// Functions whose names hold a plus have only an address.
Batch strippedBatch(std::string_view text, const char* buildId)
{
    Batch batch = batchFromText(text);
    batch.tables.modules.back().buildId = buildId;
    for (Function& function : batch.tables.functions)
        function.named = function.name.find('+') == std::string::npos;
    return batch;
}

} // namespace

class TestMatching : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void namesThatARebuildChanges_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("stable");
        QTest::newRow("parameters") << "Grid::at(int, int) const" << "Grid::at";
        QTest::newRow("ABI tag") << "describe[abi:cxx11]" << "describe";
        QTest::newRow("lambda") << "main::{lambda(int)#2}::operator()" << "main::{lambda}::operator";
        QTest::newRow("inlined lambda") << "main::{lambda at 7:3}::operator()" << "main::{lambda}::operator";
        QTest::newRow("anonymous") << "(anonymous namespace)::f" << "(anonymous namespace)::f";
        QTest::newRow("Go") << "main.(*File).Read" << "main.(*File).Read";
        QTest::newRow("template") << "call<void (int)>" << "call<void (int)>";
    }

    void namesThatARebuildChanges()
    {
        QFETCH(const QString, name);
        QFETCH(const QString, stable);
        QCOMPARE(QString::fromStdString(stableNameOf(name.toStdString())), stable);
    }

    void anyNameHasAStableOne()
    {
        QVERIFY(holds([] {
            std::string name;
            for (const char* part :
                 *rc::gen::container<std::vector<const char*>>(rc::gen::element<const char*>(
                     "f", "(", ")", "<", ">", "{lambda", "}", "[abi:", "]", " const", "operator", "::")))
                name += part;
            RC_ASSERT(stableNameOf(name).size() <= name.size() + 1);
        }));
    }

    void aLibraryMatchesAcrossVersions()
    {
        QCOMPARE(withoutVersion("libopenblas-r0.3.21.so"), withoutVersion("libopenblas.so.0"));
        QVERIFY(withoutVersion("libopen-pal.so.40") != withoutVersion("libopen-rte.so.40"));
        QCOMPARE(tableOf(batchFromText("main;libz.so.1.2:inflate 3"),
                         batchFromText("main;libz.so.1.3:inflate 5"), Key::Module),
                 "libz.so.1.2 → libz.so.1.3 3 5");
    }

    void aFunctionMatchesWhereverItMoved()
    {
        QCOMPARE(tableOf(batchFromText("main;solve 3\nmain;old 1"),
                         batchFromText("main;lib:solve 5\nmain;fresh 2")),
                 "fresh 0 2, old 1 0, solve 3 5");
        QCOMPARE(tableOf(batchFromText("main;f 3\nmain 1"), batchFromText("main;f* 3\nmain 1")),
                 "f 3 3, main 1 1");
    }

    void aCountBelowTheNumberOfRunsStaysInTheJointTree()
    {
        Batch batch = batchFromText("main 1");
        Tables& tables = batch.tables;
        tables.runs[0].end = second;
        for (std::size_t run = 1; run < 3; ++run) {
            tables.runs.emplace_back(Run(tables.runs[0])).id = idAt<RunId>(run);
            Process process = tables.processes[0];
            process.id = idAt<ProcessId>(tables.processes.size());
            process.run = idAt<RunId>(run);
            tables.processes.push_back(process);
            Thread thread = tables.threads[0];
            thread.id = idAt<ThreadId>(tables.threads.size());
            thread.process = process.id;
            tables.threads.push_back(thread);
            Samples& samples = batch.samples[0];
            samples.add(samples.times[0], samples.stacks[0], thread.id, {}, 1);
        }
        const Samples joint = compare(batch, batch)->joint->samples.front();
        Cost ofBothSides = 0;
        for (std::size_t sample = 0; sample < joint.size(); ++sample)
            ofBothSides += joint.cost(sample);
        QCOMPARE(ofBothSides, 2);
    }

    void namesakesInTwoModulesStayApart()
    {
        QCOMPARE(tableOf(batchFromText("main;a:init 1\nmain;b:init 9"),
                         batchFromText("main;b:init 8\nmain;a:init 2")),
                 "init 1 2, init 9 8");
    }

    void anEqualNameMatchesAmongMoreNamesakes()
    {
        QCOMPARE(tableOf(batchFromText("f(1) 1\nf(2) 9"), batchFromText("f(2) 8")), "f(1) 1 0, f(2) 9 8");
    }

    void anAddressMatchesOnlyInTheSameBinary()
    {
        const char* before = "main;lib:lib+0x10 3\nmain;lib:lib+0x10;lib:lib+0x20 4";
        const char* after = "main;lib:lib+0x20 5\nmain;lib:lib+0x30 2";
        QCOMPARE(tableOf(strippedBatch(before, "aa"), strippedBatch(after, "aa")),
                 "lib+0x10 3 0, lib+0x20 4 5, lib+0x30 0 2");
        QCOMPARE(tableOf(strippedBatch(before, "aa"), strippedBatch(after, "bb")),
                 "lib (unnamed functions) 7 7");
    }

    void noCommonMetricIsAnError()
    {
        Batch other = batchFromText("main 1");
        other.tables.metrics[0].name = "cycles";
        const auto pairing = Pairing::of({profileFromText("main 1"), Profile::from(std::move(other)).value()},
                                         Pairing::For::Tables);
        QVERIFY(!pairing);
        QCONTAINS(QString::fromStdString(pairing.error().message),
                  "no metric in common: the first has cpu-time, and the second cycles");
    }

    void everyKeyAddsUpToEachSidesWhole()
    {
        QVERIFY(holds([](std::uint32_t first, std::uint32_t second) {
            const SharedComparison comparison = compare(randomBatch(first), randomBatch(second));
            const Paths& joint = *comparison->joint->paths;
            for (const Key key :
                 {Key::Function, Key::Module, Key::Line, Key::Process, Key::Thread, Key::Cpu, Key::Host}) {
                Sides<double> sums{};
                for (const ChangeRow& row : ChangeTable::of(*comparison, joint, key).rows)
                    sums = {sums[Before] + row.change.before, sums[After] + row.change.after};
                for (const Side side : bothSides)
                    RC_ASSERT(std::llround(sums[side])
                              == Slice::of(comparison->sides[side].profile, {}).whole());
            }
        }));
    }

    void aResultEqualsItself()
    {
        QVERIFY(holds([](std::uint32_t seed) {
            const SharedComparison comparison = compare(randomBatch(seed), randomBatch(seed));
            const Paths& joint = *comparison->joint->paths;
            for (const Key key : {Key::Function, Key::Line, Key::Thread}) {
                for (const ChangeRow& row : ChangeTable::of(*comparison, joint, key).rows)
                    RC_ASSERT(row.change.amount() == 0.0 && !row.change.isReal());
            }
            RC_ASSERT(Headline::of(*comparison, joint).differences.empty());
        }));
    }

    void alignedTextsKeepEveryLineInOrder()
    {
        QVERIFY(holds([] {
            const auto text = rc::gen::container<std::vector<const char*>>(
                rc::gen::element<const char*>("a", "b", "c", ""));
            Sides<std::vector<std::string_view>> texts;
            for (auto& lines : texts)
                std::ranges::copy(*text, std::back_inserter(lines));
            Sides<std::size_t> next{};
            for (const AlignedLine& row : alignLines(texts[Before], texts[After])) {
                RC_ASSERT(row.lines[Before] || row.lines[After]);
                if (row.isSame)
                    RC_ASSERT(texts[Before][*row.lines[Before]] == texts[After][*row.lines[After]]);
                for (const Side side : bothSides) {
                    if (row.lines[side])
                        RC_ASSERT(*row.lines[side] == next[side]++);
                }
            }
            RC_ASSERT(next[Before] == texts[Before].size() && next[After] == texts[After].size());
        }));
    }
};

CALOR_TEST(TestMatching);

} // namespace calor::test

#include "TestMatching.moc"
