#include "tests/gui/Driver.h"
#include "tests/support/Collector.h"
#include "tests/support/Idle.h"
#include "tests/support/Registry.h"
#include "views/cores/HeatmapPlot.h"
#include "views/timeline/TimelinePlot.h"

#include "model/query/Names.h"

namespace calor::test {

/// Recording from the window beyond a plain launch, and looking at a result while it grows.
class TestLive : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase()
    {
        SKIP_WITHOUT_RECORDING();
        m_bench.compile("waits.c", "waits");
        m_bench.shareCalor();
    }

    void cleanup() { QSettings().clear(); }

    void aProcessIsFoundAttachedWatchedPausedAndLeft()
    {
        QProcess target;
        const QString pid = m_bench.startServing(target, {m_bench.path("waits"), "serve"});
        Driver driver;
        driver.find<QTabWidget>("scopes").setCurrentIndex(1);
        waitUntilDrawn();
        driver.fill("processSearch", m_bench.path("waits"));
        QCOMPARE(driver.find<QTreeView>("processes").model()->rowCount(), 1);
        QCOMPARE(driver.find<QLineEdit>("commandLine").text(), "calor record -p " + pid);
        driver.click("record");
        QTRY_VERIFY_WITH_TIMEOUT(driver.window.currentPage() != nullptr, patience);
        QCOMPARE(driver.textOf("state"), "Recording with perf events");
        checkViewsFillIn(driver);

        driver.click("pause");
        QTRY_COMPARE(driver.textOf("state"), "Paused");
        QTRY_VERIFY_WITH_TIMEOUT(driver.exploration().overview().paused > 0, patience);
        driver.click("pause");
        QTRY_COMPARE(driver.textOf("state"), "Recording with perf events");
        driver.click("stop");
        driver.waitForResult();
        QCONTAINS(driver.window.windowTitle(), ".calor");
        QCOMPARE(driver.exploration().profile().gaps.size(), 1);
        QVERIFY(!QFile::exists(driver.window.currentPath() + "-wal"));
        QCOMPARE(Workbench::finish(target).status, 0);
    }

    void aResultThatAnotherProcessWritesIsFollowed()
    {
        QProcess recorder;
        m_bench.start(recorder, {Workbench::calor(), "record", "-o", "run.calor", "--", "./waits", "serve"});
        m_bench.waitForSamples();
        Driver driver;
        driver.open(m_bench.path("run.calor"));
        QTRY_VERIFY(driver.window.findChild<QWidget*>("state") != nullptr);
        QCOMPARE(driver.textOf("state"), "Another process is recording");
        checkViewsFillIn(driver);

        const TimeRange chosen{100 * millisecond, 300 * millisecond};
        driver.exploration().selectTime(chosen);
        driver.fill("search", "work");
        QCOMPARE(Workbench::finish(recorder).status, 0);
        driver.waitForResult();
        QCOMPARE(driver.exploration().slice()->selection.time, chosen);
        QCOMPARE(driver.exploration().matches()->size(), driver.exploration().profile().functions.size());
        QCOMPARE(m_bench.shell("ls run.calor*"), "run.calor\n");
    }

    void waitsShowOnTheTimelineAndInEveryView()
    {
        m_bench.record({"./waits", "turns"});
        Driver driver;
        driver.open(m_bench.path("run.calor"), View::Timeline);
        const auto& timeline = driver.find<TimelinePlot>();
        const TimelineScene scene = timeline.scene();
        const auto idler = std::ranges::find_if(
            scene.list.rows(), [](const LaneRow& row) { return row.name.starts_with("idler"); });
        QVERIFY(idler != scene.list.rows().end());
        const QPoint strip(scene.lanes.area.center().x(), scene.topOf(*idler) + idler->height - 2);
        QCOMPARE(driver.find<TimelinePlot>().grab().toImage().pixelColor(strip), blockedColor());
        QCONTAINS(timeline.tipAt(strip), QRegularExpression("Blocked.*blockedThroughout"));

        driver.choose("metric", "Waiting time");
        QVERIFY(Driver::rowWith(driver.find<QTreeView>("topFunctions"), "locking").isValid());
        driver.exploration().chooseFunction(findFunction(driver.exploration().profile(), "sleeping").value());
        for (const View view :
             {View::Functions, View::Tree, View::Flame, View::Graph, View::Source, View::Cores}) {
            driver.window.currentPage()->showView(view);
            driver.choose("metric", "CPU time");
            const QImage running = driver.find<QTabWidget>("views").grab().toImage();
            driver.choose("metric", "Waiting time");
            QVERIFY2(driver.find<QTabWidget>("views").grab().toImage() != running,
                     viewNames.at(static_cast<std::size_t>(view)));
        }
    }

    void theWindowUsesTheCollectorAndSaysSo()
    {
        SKIP_WITHOUT_ROOT();
        const Collector collector(m_bench);
        Driver driver;
        waitUntilDrawn();
        QVERIFY(std::ranges::any_of(driver.window.findChildren<QLabel*>(), [](const QLabel* label) {
            return label->text().startsWith("It serves you");
        }));
        driver.fill("program", m_bench.path("waits"));
        driver.fill("arguments", "turns");
        driver.find<QDoubleSpinBox>("delay").setValue(0.1);
        QCONTAINS(driver.find<QLineEdit>("commandLine").text(), "calor record --delay 0.1 --");
        driver.click("record");
        QTRY_COMPARE(driver.textOf("state"), "Recording through the collector");
        driver.waitForResult();
        QCOMPARE(driver.exploration().profile().runs[0].method, Method::Collector);
        QVERIFY(driver.exploration().overview().paused >= 100 * millisecond);
    }

private:
    static constexpr int patience = 60'000;

    static void checkViewsFillIn(Driver& driver)
    {
        driver.window.currentPage()->showView(View::Cores);
        waitUntilDrawn();
        const Nanoseconds later = driver.exploration().profile().duration + 300 * millisecond;
        QTRY_VERIFY_WITH_TIMEOUT(
            driver.find<HeatmapPlot>().grid().bins.range().end > later + 100 * millisecond, patience);
        QTRY_VERIFY(driver.find<TimelinePlot>().scene().pictures.lanes().bins.range().end > later);
        QVERIFY(driver.find<TimelinePlot>().scene().lanes.range.end > later);

        driver.window.currentPage()->showView(View::Functions);
        const auto selfCost = [&] {
            return Driver::rowWith(driver.find<QTreeView>("functions"), "working")
                .siblingAtColumn(1)
                .data()
                .toString();
        };
        QTRY_VERIFY(!selfCost().isEmpty());
        const QString before = selfCost();
        QTRY_VERIFY_WITH_TIMEOUT(selfCost() != before, patience);
        QVERIFY(!driver.exploration().profile().isFinished());
    }

    Workbench m_bench;
};

CALOR_TEST(TestLive);

} // namespace calor::test

#include "TestLive.moc"
