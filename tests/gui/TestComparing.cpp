#include "tests/gui/Driver.h"
#include "tests/support/Idle.h"
#include "tests/support/Registry.h"
#include "tests/support/Workbench.h"
#include "views/common/CostCell.h"
#include "views/cores/HeatmapPlot.h"
#include "views/diagram/DiagramCanvas.h"
#include "views/flame/FlameCanvas.h"
#include "views/timeline/TimelinePlot.h"

#include "app/gui/ComparePage.h"

#include <QMessageBox>
#include <QSpinBox>

namespace calor::test {

class TestComparing : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase()
    {
        SKIP_WITHOUT_RECORDING();
        m_bench.shell(R"(cp "$W"/{spin.h,change.c} .; gcc -O2 -g -fno-ipa-icf change.c -o change
            "$CALOR" record -o a.calor -- ./change 300 700; "$CALOR" record -o again.calor -- ./change 300 700
            sed -i '8s/milliseconds/2 * &/; 5i/* A new line. */' change.c; gcc -O2 -g -fno-ipa-icf change.c -o change
            "$CALOR" record -o b.calor -- ./change 300 700)");
    }

    void onlyTheSlowerFunctionIsFlaggedInEveryView()
    {
        Driver driver;
        compare(driver, "a.calor", "b.calor");
        QCOMPARE(driver.textOf("headline"), "1 function is slower");
        QCOMPARE(driver.find<QTreeView>("regressions").model()->index(0, 0).data(), "f");
        QCONTAINS(driver.textOf("differences"), "change, build id");
        QCONTAINS(driver.textOf("basis"), "unknown");
        QCONTAINS(driver.find<QAbstractButton>("diagnostics").text(),
                  QRegularExpression("Before: .* After: "));

        for (const Qt::Key view : {Qt::Key_2, Qt::Key_3}) {
            driver.press(view, Qt::ControlModifier);
            QCONTAINS(rowText(driver.find<QTreeView>(), "f"), "slower");
            QCONTAINS(rowText(driver.find<QTreeView>(), "g"), QRegularExpression("same|unclear"));
        }

        driver.press(Qt::Key_4, Qt::ControlModifier);
        auto& flame = driver.find<FlameCanvas>();
        const QImage picture = flame.viewport()->grab().toImage();
        QStringList tinted;
        for (const FlameBox& box : flame.graph().boxes) {
            const auto function = flame.graph().slice->functionOf(box.node);
            const QString name =
                function ? driver.exploration().profile().functions[*function].name.c_str() : "";
            const QRectF rect = flame.rectOf(box);
            if (name.size() == 1 && picture.pixelColor(rect.center().toPoint()).hsvSaturationF() > 0.1)
                tinted << name;
        }
        QCOMPARE(tinted, QStringList{"f"});

        driver.press(Qt::Key_5, Qt::ControlModifier);
        QStringList changed;
        for (const Diagram::Node& node : driver.find<DiagramCanvas>().diagram().nodes) {
            if (node.lines[0].size() == 1 && node.change > 0)
                changed << node.lines[0];
        }
        QCOMPARE(changed, QStringList{"f"});

        driver.press(Qt::Key_6, Qt::ControlModifier);
        auto& code = driver.find<QTreeView>("pairedCode");
        const auto cell = [&](int column) { return code.currentIndex().siblingAtColumn(column); };
        QCOMPARE(cell(1).data().toString() + cell(2).data().toString(), "8    SPIN(milliseconds);");
        QCOMPARE(cell(5).data().toString() + cell(6).data().toString(), "9    SPIN(2 * milliseconds);");
        QNEAR(cell(3).data(NumberRole).toDouble() / millisecond, 300, 40);
        driver.choose("listing", "Assembly (Intel)");
        QVERIFY(Driver::rowWith(code, "ret").isValid());
    }

    void theSameProgramFlagsNothing()
    {
        Driver driver;
        compare(driver, "a.calor", "again.calor");
        QCOMPARE(driver.textOf("headline"), "No function changed by more than noise");
        driver.click("repeat");
        QCOMPARE(driver.find<QSpinBox>("runs").value(), 5);
        QCOMPARE(driver.find<QLineEdit>("program").text(), "./change");
    }

    void sidesSwapAndSharesAreAnOption()
    {
        Driver driver;
        compare(driver, "a.calor", "b.calor");
        driver.click("swap");
        QCOMPARE(driver.textOf("headline"), "1 function is faster");
        QCONTAINS(driver.window.windowTitle(), "b.calor → a.calor");
        driver.click("shares");
        QCOMPARE(driver.textOf("headline"), "1 function is slower, and 1 is faster");
    }

    void aSwapKeepsTheTransformsAndTheChosenFunction()
    {
        Driver driver;
        compare(driver, "a.calor", "b.calor");
        const auto named = [&](std::string_view name) {
            return std::ranges::find(driver.exploration().profile().functions, name, &Function::name)->id;
        };
        driver.exploration().addTransform({.kind = Transform::Kind::Drop, .function = named("f")});
        driver.exploration().chooseFunction(named("g"));
        driver.click("swap");
        QCONTAINS(driver.window.windowTitle(), "b.calor → a.calor");
        QVERIFY(driver.exploration().chosenFunction() == named("g"));
        QVERIFY(driver.exploration().selection().transforms.at(0).function == named("f"));
    }

    void timelinesZoomTogetherAndSelectApart()
    {
        Driver driver;
        compare(driver, "a.calor", "a.calor");
        driver.press(Qt::Key_7, Qt::ControlModifier);
        QList<TimelinePlot*> timelines = driver.window.findChildren<TimelinePlot*>();
        std::ranges::sort(timelines, {}, [](const QWidget* plot) { return plot->mapToGlobal(QPoint()).x(); });
        const auto& times = qobject_cast<ComparePage*>(driver.window.currentPage())
                                ->comparing()
                                .side(Before)
                                .profile()
                                .samples[0]
                                .times;
        const auto pointAt = [&](Side side, std::size_t percent) {
            const TimeScale scale = timelines[side]->scene().lanes;
            return QPoint(qRound(scale.xOf(times[times.size() * percent / 100])), scale.area.top() + 5);
        };
        Driver::drag(*timelines[Before], pointAt(Before, 5), pointAt(Before, 25));
        Driver::drag(*timelines[After], pointAt(After, 60), pointAt(After, 80));

        const int unzoomed = pointAt(After, 80).x();
        Driver::wheel(*timelines[Before], pointAt(Before, 25), 3);
        QVERIFY(pointAt(After, 80).x() > unzoomed + 50);
        QNEAR(pointAt(After, 80).x(), pointAt(Before, 80).x(), 3);
        const QList<HeatmapPlot*> heatmaps = driver.window.findChildren<HeatmapPlot*>();
        QCOMPARE(heatmaps[0]->xAxis->range(), heatmaps[1]->xAxis->range());

        driver.press(Qt::Key_2, Qt::ControlModifier);
        QCONTAINS(rowText(driver.find<QTreeView>(), "f"), "gone");
        QCONTAINS(rowText(driver.find<QTreeView>(), "g"), "new");
        driver.choose("changeFilter", "Gone");
        QVERIFY(!Driver::rowWith(driver.find<QTreeView>(), "g").isValid());
        driver.press(Qt::Key_0, Qt::ControlModifier);
        for (const TimelinePlot* timeline : timelines)
            QVERIFY(!timeline->scene().selected);

        const auto selectedAfter = [&](Qt::Key key) {
            driver.press(key, Qt::AltModifier);
            return QString(timelines[Before]->scene().selected ? "before" : "-")
                + (timelines[After]->scene().selected ? " after" : " -");
        };
        QCOMPARE(selectedAfter(Qt::Key_Left), "before after");
        QCOMPARE(selectedAfter(Qt::Key_Left), "before -");
        QCOMPARE(selectedAfter(Qt::Key_Left), "- -");
        QCOMPARE(selectedAfter(Qt::Key_Right), "before -");
    }

    void heatmapsAreEquallyWideWhateverTheirLabels()
    {
        Driver driver;
        QFile::copy(CALOR_SOURCE_FOLDER "/tests/results/format-1.calor", m_bench.path("devices.calor"));
        compare(driver, "a.calor", "devices.calor");
        driver.press(Qt::Key_7, Qt::ControlModifier);
        const QList<HeatmapPlot*> heatmaps = driver.window.findChildren<HeatmapPlot*>();
        QCOMPARE(heatmaps[0]->axisRect()->margins(), heatmaps[1]->axisRect()->margins());
    }

    void recordAgainThenCompareWithThePreviousRun()
    {
        Driver driver;
        m_bench.shell("echo 50 >amount");
        driver.fill("program", "sh");
        driver.fill("arguments", QString("-c 'cd %1; ./change 20 $(cat amount)'").arg(m_bench.path()));
        driver.find<QSpinBox>("runs").setValue(3);
        driver.click("record");
        driver.waitForResult();
        m_bench.shell("echo 200 >amount");
        driver.press(Qt::Key_F5);
        driver.waitForResult();
        driver.press(Qt::Key_F6);
        QCONTAINS(driver.textOf("basis"), "3 runs before and 3 after");
        QCOMPARE(driver.find<QTreeView>("regressions").model()->index(0, 0).data(), "g");
    }

    void twoOpenResultsAreProposed()
    {
        Driver driver;
        driver.open(m_bench.path("a.calor"));
        driver.open(m_bench.path("b.calor"));
        driver.press(Qt::Key_F6, Qt::ShiftModifier);
        driver.click("startComparing");
        QCOMPARE(driver.textOf("headline"), "1 function is slower");
    }

    void aFileThatIsNoResultGetsAMessage()
    {
        Driver driver;
        compare(driver, "a.calor", "change.c");
        QCONTAINS(driver.find<QMessageBox>().text(), "change.c");
    }

    void theProgramTakesTwoFiles()
    {
        m_bench.shell("\"" CALOR_BIN_FOLDER
                      "/calor-gui\" a.calor b.calor --view compare --screenshot both.png");
        QVERIFY(!QImage(m_bench.path("both.png")).isNull());
    }

private:
    void compare(Driver& driver, const QString& before, const QString& after) const
    {
        driver.window.compare({m_bench.path(before), m_bench.path(after)});
        waitUntilDrawn();
    }

    static QString rowText(const QTreeView& table, const QString& name)
    {
        QStringList cells;
        for (int column = 0; column < table.model()->columnCount(); ++column)
            cells << Driver::rowWith(table, name).siblingAtColumn(column).data().toString();
        return cells.join('|');
    }

    Workbench m_bench;
};

CALOR_TEST(TestComparing);

} // namespace calor::test

#include "TestComparing.moc"
