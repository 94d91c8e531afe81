#include "tests/gui/Driver.h"
#include "tests/support/Idle.h"
#include "tests/support/Registry.h"
#include "tests/support/Workbench.h"
#include "views/counters/CounterPlot.h"
#include "views/timeline/TimelinePlot.h"

namespace calor::test {

class TestCounters : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase()
    {
        SKIP_WITHOUT_RECORDING();
        m_bench.compile("regions.c", "regions");
    }

    void anEventIsPickedRecordedAndNarrowedToARegion()
    {
        Driver driver;
        driver.fill("program", m_bench.path("regions"));
        driver.fill("arguments", "nested");
        driver.click("chooseEvents");
        auto& events = driver.find<QTreeWidget>("eventList");
        QTRY_VERIFY(events.topLevelItemCount() > 20);
        driver.find<QLineEdit>("eventSearch").setText("all page faults");
        QVERIFY(events.findItems("cycles", Qt::MatchExactly).at(0)->isHidden());
        events.setCurrentItem(events.findItems("page-faults", Qt::MatchExactly).at(0));
        QTest::keyClick(&events, Qt::Key_Space);
        QTest::keyClick(events.window(), Qt::Key_Return);
        QCONTAINS(driver.find<QLineEdit>("commandLine").text(), "calor record -e page-faults -- ");
        driver.click("record");
        driver.waitForResult();

        driver.choose("metric", "page-faults");
        QVERIFY(Driver::rowWith(driver.find<QTreeView>("topFunctions"), "touchPages").isValid());
        driver.window.currentPage()->showView(View::Counters);
        driver.choose("countersBy", "Region");
        auto& rows = driver.find<QTreeView>("counterRows");
        rows.setCurrentIndex(Driver::rowWith(rows, "touch"));
        QTest::keyClick(&rows, Qt::Key_Return);
        waitUntilDrawn();
        QCOMPARE(driver.find("chip").accessibleName(), "region touch");
        QCOMPARE(totalOf(driver, "page-faults"), "4,000");
        QCOMPARE(totalOf(driver, "calls"), "4");
        driver.click("chip");
        driver.fill("search", "solve");
        QCOMPARE(driver.find<QTreeView>("functions").model()->headerData(6, Qt::Horizontal),
                 "Page fault rate");
    }

    void aDoubleClickOnTheTimelineSelectsARegion()
    {
        m_bench.record({"./regions", "nested"});
        Driver driver;
        driver.open(m_bench.path("run.calor"), View::Timeline);
        auto& timeline = driver.find<TimelinePlot>();
        QPoint position(timeline.width() * 9 / 10, 0);
        while (position.y() < timeline.height() && !timeline.tipAt(position).contains("solve &lt;&amp;&gt;"))
            position.ry() += 3;
        QTest::mouseDClick(&timeline, Qt::LeftButton, {}, position);
        waitUntilDrawn();
        QNEAR(driver.exploration().slice()->whole(), 200e6, 20e6);
        driver.window.currentPage()->showView(View::Counters);
        waitUntilDrawn();
        QCONTAINS(driver.textOf("counterAdvice"), "This result has no events");
    }

    void aCountOpensOnItsTopDownBarAndADragSelectsATime()
    {
        m_bench.compile("fake_pmu.c", "fake.so", "-shared -fPIC");
        m_bench.shell(R"(mkdir -p own/calor/metrics && cp "$W/fake_pmu.toml" own/calor/metrics)");
        m_bench.shell(
            R"(ASAN_OPTIONS=verify_asan_link_order=0 XDG_CONFIG_HOME=$PWD/own LD_PRELOAD=$PWD/fake.so )"
            R"("$CALOR" stat --force -o run.calor --set top-down -e page-faults ./regions nested)");
        Driver driver;
        driver.open(m_bench.path("run.calor"));
        QCONTAINS(driver.find<ThemedPlot>("topDown").tipAt({driver.find("topDown").width() * 3 / 4, 12}),
                  "Back end: Slots that waited");
        QCONTAINS(totalOf(driver, "Retiring"), QRegularExpression(R"(^(19|20)\.\d%)"));
        QVERIFY(totalOf(driver, "page-faults").remove(',').toInt() > 4300);
        auto& plot = driver.find<CounterPlot>("counterPlot");
        const double left =
            plot.xAxis->coordToPixel(0.8 * toSeconds(driver.exploration().profile().duration));
        Driver::drag(plot, {static_cast<int>(left), 40}, {plot.width() - 2, 40});
        QVERIFY(totalOf(driver, "page-faults").remove(',').toInt() < 100);
        for (std::size_t view = 0; view < viewNames.size(); ++view) {
            driver.window.currentPage()->showView(static_cast<View>(view));
            waitUntilDrawn();
        }
    }

private:
    static QString totalOf(const Driver& driver, const QString& name)
    {
        return Driver::rowWith(driver.find<QTreeView>("counterTotals"), name)
            .siblingAtColumn(1)
            .data()
            .toString();
    }

    Workbench m_bench;
};

CALOR_TEST(TestCounters);

} // namespace calor::test

#include "TestCounters.moc"
