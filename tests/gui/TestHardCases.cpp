#include "tests/gui/Driver.h"
#include "tests/support/Idle.h"
#include "tests/support/Registry.h"
#include "tests/support/TextProfile.h"
#include "tests/support/Workbench.h"
#include "views/common/CostCell.h"
#include "views/common/Theme.h"
#include "views/cores/HeatmapPlot.h"
#include "views/diagram/DiagramCanvas.h"
#include "views/source/AssemblyPane.h"
#include "views/source/SourcePane.h"
#include "views/timeline/TimelinePlot.h"

#include <QLabel>
#include <QThread>

#include <sched.h>

namespace calor::test {

/// Programs that profilers get wrong, seen through the real widgets.
class TestHardCases : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { SKIP_WITHOUT_RECORDING(); }

    void aThreadThatHopsDrawsACheckerboard()
    {
        if (QThread::idealThreadCount() < 2)
            QSKIP("This needs two CPUs");
        const Workbench bench;
        bench.compile("tasks.c", "tasks");
        const QStringList cores = bench.record({"./tasks", "hop"}).output.simplified().split(' ');
        Driver driver;
        driver.open(bench.path("run.calor"), View::Cores);
        auto& heatmap = driver.find<HeatmapPlot>();
        const Profile& profile = driver.exploration().profile();
        const std::vector<CoreRow> rows = coreRowsOf(profile);
        const auto rowOf = [&](int turn) -> std::size_t {
            return std::ranges::find(rows, cores[turn % 2].toInt(),
                                     [&](const CoreRow& row) { return profile.cpus[row.cpu].number; })
                - rows.begin();
        };
        // Each turn has a sixth of the samples, however the machine's load has stretched it.
        const auto columnOf = [&](int turn) -> std::size_t {
            return profile.samples[0].times[profile.samples[0].size() * (2 * turn + 1) / 12]
                / heatmap.grid().bins.width;
        };
        const QImage picture = heatmap.grab().toImage();
        for (int turn = 0; turn < 6; ++turn) {
            QVERIFY(heatmap.grid().at(rows[rowOf(turn)].cpu, columnOf(turn)) > 0);
            QCOMPARE(heatmap.grid().at(rows[rowOf(turn + 1)].cpu, columnOf(turn)), 0);
            QVERIFY(picture.pixelColor(heatmap.centreOf(rowOf(turn), columnOf(turn))).lightness()
                    < picture.pixelColor(heatmap.centreOf(rowOf(turn + 1), columnOf(turn))).lightness());
        }
        QCONTAINS(driver.textOf("coreFigures"), QRegularExpression("[56] migrations"));

        for (const int turn : {2, 3}) {
            const char* name = turn % 2 == 0 ? "onFirstCore" : "onSecondCore";
            const QPoint cell = heatmap.centreOf(rowOf(turn), columnOf(turn));
            QCONTAINS(heatmap.tipAt(cell), name);
            Driver::click(heatmap, cell);
            QCOMPARE(driver.exploration().chosenFunction(), functionNamed(profile, name));
        }
        Driver::drag(heatmap, heatmap.centreOf(rowOf(0), columnOf(0)),
                     heatmap.centreOf(rowOf(0), columnOf(4)));
        driver.press(Qt::Key_2, Qt::ControlModifier);
        auto& functions = driver.find<QTreeView>("functions");
        QNEAR(Driver::rowWith(functions, "onFirstCore").siblingAtColumn(2).data(CostRole).toDouble()
                  / millisecond,
              400, 30);
        QVERIFY(!Driver::rowWith(functions, "onSecondCore").isValid());

        driver.press(Qt::Key_0, Qt::ControlModifier);
        driver.press(Qt::Key_7, Qt::ControlModifier);
        driver.choose("heatmapColumns", "Cores by function");
        QNEAR(std::max(heatmap.grid().at(rows[rowOf(0)].cpu, 0), heatmap.grid().at(rows[rowOf(0)].cpu, 1))
                  / millisecond,
              600, 30);
        QCOMPARE(std::min(heatmap.grid().at(rows[rowOf(0)].cpu, 0), heatmap.grid().at(rows[rowOf(0)].cpu, 1)),
                 0);
    }

    void aHeaderInlinedTwiceShowsItsOwnLines()
    {
        const Workbench bench;
        bench.compile("inlined.c", "app");
        bench.record({"./app"});
        bench.shell("rm app");
        Driver driver;
        driver.open(bench.path("run.calor"), View::Functions);
        auto& functions = driver.find<QTreeView>("functions");
        const QPoint host = Driver::pointAt(functions, Driver::rowWith(functions, "host"));
        QTest::mouseClick(functions.viewport(), Qt::LeftButton, {}, host);
        QTest::mouseDClick(functions.viewport(), Qt::LeftButton, {}, host);
        waitUntilDrawn();

        auto& source = driver.find<SourcePane>();
        auto& assembly = driver.find<AssemblyPane>();
        QCOMPARE(driver.find<QComboBox>("sourceFiles").currentText(), "kernel.h");
        QCONTAINS(source.currentIndex().siblingAtColumn(3).data().toString(),
                  QRegularExpression("the hot line|turn < turns"));
        QCONTAINS(driver.textOf("inlineChain"),
                  QRegularExpression(R"(mix \(kernel.h:[56]\) ← host \(inlined.c:19\))"));
        const double inHeader = sumOf(source, ListingTable::SelfColumn);
        driver.choose("sourceFiles", "inlined.c");
        QCOMPARE(sumOf(assembly, ListingTable::SelfColumn),
                 inHeader + sumOf(source, ListingTable::SelfColumn));
        QCOMPARE(sumOf(assembly, ListingTable::SelfColumn),
                 bench.costOf("host", "self") + bench.costOf("mix", "self"));
        QCOMPARE(sumOf(source, ListingTable::TotalColumn), bench.costOf("host"));

        Driver::click(*source.viewport(), Driver::pointAt(source, Driver::rowWith(source, "14")));
        QCONTAINS(driver.textOf("inlineChain"), "← host (inlined.c:14)");
        const QModelIndex call = Driver::rowWith(assembly, "inlined.c:16");
        Driver::click(*assembly.viewport(), Driver::pointAt(assembly, call));
        QCOMPARE(source.currentIndex().siblingAtColumn(2).data().toString(), "16");

        const auto costCells = [&] {
            return assembly
                .grab(
                    {0, 0, assembly.columnWidth(0) + assembly.columnWidth(1), assembly.viewport()->height()})
                .toImage();
        };
        assembly.clearFocus();
        const QImage unscrolled = costCells();
        assembly.horizontalScrollBar()->setValue(150);
        QCOMPARE(assembly.horizontalScrollBar()->value(), 150);
        QCOMPARE(costCells(), unscrolled);
        assembly.horizontalScrollBar()->setValue(0);

        driver.choose("listing", "Control flow");
        const Diagram& flow = driver.find<DiagramCanvas>().diagram();
        QCOMPARE(std::ranges::count_if(flow.edges,
                                       [&](const Diagram::Edge& edge) {
                                           return edge.from == edge.to && flow.nodes[edge.to].heat > 0.3;
                                       }),
                 2);

        driver.choose("listing", "Intel syntax");
        int row = 0;
        while (
            row < assembly.model()->rowCount()
            && !assembly.model()->index(row, AssemblyPane::TextColumn).data().toString().endsWith(" rarely"))
            ++row;
        assembly.scrollTo(assembly.model()->index(row, AssemblyPane::TextColumn));
        Driver::click(*assembly.viewport(), assembly.linkAt(row).center());
        QCOMPARE(driver.textOf("sourceTitle"), "rarely");
        driver.click("back");
        QCOMPARE(driver.textOf("sourceTitle"), "host");
    }

    void aMissingSourceIsLocatedOnce()
    {
        const Workbench bench;
        bench.shell(R"(mkdir old; cp "$W"/{three.c,spin.h} old; gcc -O2 -g old/three.c -o app)");
        bench.record({"./app"});
        bench.shell(R"(mv old new; rm -r "$XDG_CACHE_HOME"/calor)");
        Driver driver;
        driver.open(bench.path("run.calor"), View::Source);
        QCONTAINS(driver.textOf("sourceProblem"), "old/three.c is not on this machine");
        driver.click("locateSource");
        driver.answerDialog(bench.path("new/three.c"));
        QCONTAINS(driver.find<SourcePane>().currentIndex().siblingAtColumn(3).data().toString(),
                  "SPIN(5 * unit)");
        driver.open(bench.path("run.calor"), View::Source);
        QCONTAINS(driver.find<SourcePane>().currentIndex().siblingAtColumn(3).data().toString(),
                  "SPIN(5 * unit)");
    }

    void aFindingLeadsToItsLoopAndItsModel()
    {
        const Workbench bench;
        bench.compile("vectors.c", "vectors", "-fno-tree-vectorize");
        bench.record({"./vectors", "floats"});
        Driver driver;
        driver.open(bench.path("run.calor"));
        QCONTAINS(driver.textOf("findings"), "A loop in floats (vectors.c:");
        QCONTAINS(driver.textOf("mix"), "scalar&nbsp;FP");

        auto& findings = driver.find<QLabel>("findings");
        findings.setFocus();
        QTest::keyClick(&findings, Qt::Key_Tab);
        driver.press(Qt::Key_Return);
        QCOMPARE(driver.textOf("sourceTitle"), "floats");
        QCONTAINS(driver.textOf("inlineChain"), "scalar floating point, in a loop at depth 2");
        QCONTAINS(driver.textOf("extensions"), QRegularExpression("^Uses (SSE|FP)"));
        QVERIFY(Driver::rowWith(driver.find<AssemblyPane>(), "scalar fp").isValid());
        driver.choose("listing", "Pipeline model");
        QCONTAINS(driver.textOf("pipelineConclusion"),
                  QRegularExpression("^A model of the loop floats .* cycles an iteration"));
        QCONTAINS(driver.textOf("pipelineRemarks"), "not a measurement");
        driver.click("onlyBlock");
        QCONTAINS(driver.textOf("pipelineConclusion"), "A model of the block at");

        driver.press(Qt::Key_2, Qt::ControlModifier);
        auto& table = driver.find<QTreeView>("functions");
        QCONTAINS(Driver::rowWith(table, "floats").siblingAtColumn(3).data().toString(), "scalar");
        driver.choose("groupBy", "Loop");
        QCOMPARE(table.model()->index(0, 4).data(), "scalar floating point");
        driver.choose("groupBy", "Vector width");
        QNEAR(Driver::rowWith(table, "scalar").siblingAtColumn(2).data(CostRole).toDouble() / millisecond,
              300, 45);
    }

    void aFindingAboutThreadsUnfoldsTheirProcesses()
    {
        const Workbench bench;
        bench.compile("tasks.c", "tasks");
        bench.record({"taskset", "-c", QString::number(sched_getcpu()), "sh", "-c",
                      "for turn in 1 2 3; do ./tasks spin 200 & done; wait"});
        Driver driver;
        driver.open(bench.path("run.calor"));
        const auto threadRows = [&] {
            return std::ranges::count(driver.find<TimelinePlot>().scene().list.rows(), Place::Kind::Thread,
                                      [](const LaneRow& row) { return row.place.kind; });
        };
        QCOMPARE(threadRows(), 0);
        const auto link =
            QRegularExpression(R"(href='(\d)'>See the threads)").match(driver.textOf("findings"));
        QVERIFY(link.hasMatch());
        Q_EMIT driver.find<QLabel>("findings").linkActivated(link.captured(1));
        waitUntilDrawn();
        QVERIFY(threadRows() >= 3);
    }

    void lostSamplesAreMarkedOnTheTimeline()
    {
        const Workbench bench;
        bench.compile("tasks.c", "tasks");
        bench.recordWithoutBpf(
            {"sh", "-c",
             "./tasks spin 300; kill -STOP $PPID; ./tasks spin 1000; kill -CONT $PPID; ./tasks spin 300"});
        Driver driver;
        driver.open(bench.path("run.calor"));
        QCONTAINS(driver.find<QAbstractButton>("diagnostics").text(), QRegularExpression(R"(\d{3} lost)"));
        auto& timeline = driver.find<TimelinePlot>();
        const Gap gap = std::ranges::max(driver.exploration().profile().gaps, {}, &Gap::samples);
        const TimeScale scale = timeline.scene().lanes;
        const QPoint inGap(qRound(scale.xOf(std::midpoint(gap.start, gap.end))), scale.area.top() + 1);
        QCOMPARE(timeline.grab().toImage().pixelColor(inGap), alarmColor(timeline.palette()));
        QCONTAINS(timeline.tipAt(inGap), "samples were lost");
    }

private:
    /// In milliseconds.
    static double sumOf(const QTreeView& table, int column)
    {
        double sum = 0;
        for (int row = 0; row < table.model()->rowCount(); ++row)
            sum += table.model()->index(row, column).data(CostRole).toDouble() / millisecond;
        return sum;
    }
};

CALOR_TEST(TestHardCases);

} // namespace calor::test

#include "TestHardCases.moc"
