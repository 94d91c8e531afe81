#include "model/base/Text.h"
#include "tests/gui/Driver.h"
#include "tests/support/Idle.h"
#include "tests/support/Registry.h"
#include "tests/support/TextProfile.h"
#include "tests/support/Workbench.h"
#include "views/common/CostCell.h"
#include "views/common/Theme.h"
#include "views/diagram/DiagramCanvas.h"
#include "views/flame/FlameCanvas.h"
#include "views/source/SourcePane.h"
#include "views/timeline/TimelinePlot.h"

#include <QAbstractButton>
#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QXmlStreamReader>

namespace calor::test {

/// On a recording of three functions that take 500, 300 and 200 ms, one after the other.
class TestViews : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase()
    {
        SKIP_WITHOUT_RECORDING();
        m_bench.compile("three.c", "three");
        m_bench.record({"./three", "100"});
    }

    void init()
    {
        m_driver = std::make_unique<Driver>();
        m_driver->open(m_bench.path("run.calor"));
    }

    void cleanup() { m_driver.reset(); }

    void aDragInTheTimelineFiltersEveryView()
    {
        auto& timeline = m_driver->find<TimelinePlot>();
        Driver::drag(timeline, inLane(0.05), inLane(0.3));
        const Cost whole = m_driver->exploration().slice()->whole();
        QVERIFY(whole > 50 * millisecond && whole < 490 * millisecond);
        QCONTAINS(m_driver->textOf("headline"), formatDuration(whole).c_str());
        for (const auto& [key, name] : {std::pair(Qt::Key_2, "functions"), {Qt::Key_3, "callTree"}}) {
            m_driver->press(key, Qt::ControlModifier);
            QVERIFY(Driver::rowWith(m_driver->find<QTreeView>(name), "first").isValid());
            QVERIFY(!Driver::rowWith(m_driver->find<QTreeView>(name), "outer").isValid());
        }
        m_driver->press(Qt::Key_4, Qt::ControlModifier);
        QCOMPARE(m_driver->find<FlameCanvas>().graph().boxes.front().end, whole);

        m_driver->click("chip");
        QNEAR(toSeconds(m_driver->find<FlameCanvas>().graph().boxes.front().end), 1, 0.04);
        m_driver->press(Qt::Key_Left, Qt::AltModifier);
        QCOMPARE(m_driver->exploration().slice()->whole(), whole);
    }

    void aChosenFunctionShowsItsCallersAndCallees()
    {
        m_driver->press(Qt::Key_2, Qt::ControlModifier);
        auto& table = m_driver->find<QTreeView>("functions");
        const QAbstractItemModelTester tester(table.model());
        Driver::click(*table.viewport(), Driver::pointAt(table, Driver::rowWith(table, "outer")));
        QCOMPARE(m_driver->textOf("functionName"), "outer");
        QVERIFY(Driver::rowWith(m_driver->find<QTreeView>("callers"), "main").isValid());
        QNEAR(costIn(Driver::rowWith(m_driver->find<QTreeView>("callees"), "second"), 1), 300, 15);

        m_driver->press(Qt::Key_C, Qt::ControlModifier);
        QCONTAINS(
            QGuiApplication::clipboard()->text(),
            QRegularExpression(
                R"(^Function,Self,Total,Instructions,Module,Source\nouter,\d+,\d{9},[^,]*,three,three.c:\d+\n$)"));
        m_driver->fill("search", "THIR");
        QCOMPARE(table.model()->rowCount(), 1);
    }

    void theTreeGoesBothWaysAndFollowsTheHotPath()
    {
        m_driver->press(Qt::Key_3, Qt::ControlModifier);
        auto& tree = m_driver->find<QTreeView>("callTree");
        const QAbstractItemModelTester tester(tree.model());
        Driver::click(*tree.viewport(), Driver::pointAt(tree, Driver::rowWith(tree, "outer")));
        m_driver->click("expandHotPath");
        QCOMPARE(m_driver->textOf("functionName"), "second");

        m_driver->choose("direction", "Bottom-up");
        const QModelIndex third = Driver::rowWith(tree, "third");
        QVERIFY(!third.parent().isValid());
        QCOMPARE(tree.model()->index(0, 2, third).data().toString(), "outer");
    }

    void theFlameGraphZoomsSearchesAndTransforms()
    {
        m_driver->press(Qt::Key_4, Qt::ControlModifier);
        auto& flame = m_driver->find<FlameCanvas>();
        const auto rectOf = [&](const char* name) {
            const auto isIt = [&](const FlameBox& box) {
                return flame.graph().slice->functionOf(box.node) == function(name);
            };
            const auto box = std::ranges::find_if(flame.graph().boxes, isIt);
            return box == flame.graph().boxes.end() ? QRect() : flame.rectOf(*box).toRect();
        };
        const int width = flame.viewport()->width();
        QNEAR(rectOf("second").width(), 0.3 * width, 0.02 * width);
        Driver::click(*flame.viewport(), rectOf("outer").center());
        QNEAR(rectOf("second").width(), 0.6 * width, 0.03 * width);
        m_driver->press(Qt::Key_Escape);
        m_driver->fill("search", "third");
        QCONTAINS(m_driver->textOf("flameMatches"), QRegularExpression(R"(\((19|20|21)\.\d%\))"));

        Driver::useMenu(*flame.viewport(), rectOf("first").center(), "Drop its samples");
        QVERIFY(rectOf("first").isNull());
        m_driver->click("back");
        QVERIFY(!rectOf("first").isNull());
    }

    void theCallGraphIsPrunedCentredAndGrouped()
    {
        m_driver->press(Qt::Key_5, Qt::ControlModifier);
        auto& canvas = m_driver->find<DiagramCanvas>();
        const auto nodeOf = [&](const char* name) {
            const auto node = std::ranges::find(canvas.diagram().nodes, QString(name),
                                                [](const Diagram::Node& row) { return row.lines.front(); });
            return node == canvas.diagram().nodes.end() ? QRect()
                                                        : canvas.transform().mapRect(node->box).toRect();
        };
        QVERIFY(canvas.rect().contains(nodeOf("third")) && !nodeOf("third").intersects(nodeOf("second")));
        m_driver->find<QDoubleSpinBox>("threshold").setValue(25);
        waitUntilDrawn();
        QVERIFY(nodeOf("third").isNull());

        Driver::click(canvas, nodeOf("outer").center());
        QCOMPARE(m_driver->textOf("functionName"), "outer");
        m_driver->click("centre");
        QVERIFY(nodeOf("first").isNull() && !nodeOf("main").isNull() && !nodeOf("third").isNull());
        const int before = nodeOf("outer").width();
        Driver::wheel(canvas, nodeOf("outer").center(), 2);
        QVERIFY(nodeOf("outer").width() > before);
        m_driver->click("byModule");
        QVERIFY(!nodeOf("three").isNull());
    }

    void theTimelineZoomsToSingleSamplesAndLightsUpAFunction()
    {
        auto& timeline = m_driver->find<TimelinePlot>();
        QCONTAINS(timeline.tipAt(inLane(0.2)), QRegularExpression("first(</b>)?<br>main"));
        const auto colorAt = [&](double share) {
            return timeline.grab().toImage().pixelColor(inLane(share));
        };
        const QColor plain = colorAt(0.2);
        m_driver->exploration().chooseFunction(function("outer"));
        waitUntilDrawn();
        QVERIFY(colorAt(0.2) != plain);

        const Place thread{Place::Kind::Thread, 0};
        Driver::click(timeline, {6, inLane(0).y()});
        QVERIFY(timeline.scene().pictures.lanes().charts.at(thread).depth >= 6);
        const Nanoseconds pointedAt = timeline.scene().lanes.timeAt(inLane(0.2).x());
        Driver::wheel(timeline, inLane(0.2), 12);
        QNEAR(timeline.scene().lanes.timeAt(inLane(0.2).x()), static_cast<double>(pointedAt), 1e6);
        QVERIFY(!timeline.scene().pictures.lanes().charts.at(thread).sampleTimes.empty());

        m_driver->choose("laneOrder", "By core");
        m_driver->fill("laneFilter", "CPU 0");
        Driver::click(timeline, {60, inLane(0).y()});
        QCOMPARE(m_driver->exploration().selection().cpus, std::vector{CpuId{}});
    }

    void codeWithoutLinesDoesNotShowTheSourceBeforeIt()
    {
        Exploration& exploration = m_driver->exploration();
        exploration.show(View::Source, function("first"));
        waitUntilDrawn();
        QVERIFY(m_driver->find<SourcePane>().source());

        const Table<Location>& locations = exploration.profile().locations;
        const auto bare = std::ranges::find_if(locations, [&](const Location& location) {
            return !location.source && !exploration.profile().functions[location.function].source;
        });
        QVERIFY(bare != locations.end());
        exploration.show(View::Source, bare->function, bare->id);
        waitUntilDrawn();
        QVERIFY(!m_driver->find<SourcePane>().source());
    }

    void theTimelineCatchesUpWhenItsTabComesBack()
    {
        Exploration& exploration = m_driver->exploration();
        m_driver->window.showStart();
        exploration.addTransform({Transform::Kind::Drop, functionNamed(exploration.profile(), "first")});
        waitUntilDrawn();
        m_driver->find<QTabWidget>("results").setCurrentIndex(1);
        waitUntilDrawn();
        QVERIFY(m_driver->find<TimelinePlot>().scene().pictures.lanes().slice == exploration.slice());
    }

    void everyPictureSavesInBothThemes_data()
    {
        QTest::addColumn<int>("view");
        for (const View view : {View::Flame, View::Graph, View::Source, View::Cores, View::Timeline})
            QTest::newRow(viewNames.at(static_cast<std::size_t>(view))) << static_cast<int>(view);
    }

    void everyPictureSavesInBothThemes()
    {
        QFETCH(const int, view);
        m_driver->window.currentPage()->showView(static_cast<View>(view));
        const auto save = [&](const QString& suffix) {
            const QString path = m_bench.path(QTest::currentDataTag() + suffix);
            m_driver->press(Qt::Key_P, Qt::ControlModifier);
            m_driver->answerDialog(path);
            QFile file(path);
            return file.open(QFile::ReadOnly) ? file.readAll() : QByteArray();
        };
        for (const Theme theme : {Theme::Dark, Theme::Light}) {
            applyTheme(theme);
            waitUntilDrawn();
            const QImage image = QImage::fromData(save(theme == Theme::Dark ? "-dark.png" : ".png"));
            QCOMPARE(image.scaled(1, 1, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
                             .pixelColor(0, 0)
                             .lightness()
                         < 128,
                     theme == Theme::Dark);
        }
        QVERIFY(save(".pdf").startsWith("%PDF"));
        QXmlStreamReader svg(save(".svg"));
        int texts = 0;
        while (!svg.atEnd())
            texts += svg.readNext() == QXmlStreamReader::StartElement && svg.name() == u"text" ? 1 : 0;
        QVERIFY(!svg.hasError() && texts > 3);
        QVERIFY(m_driver->window.minimumSizeHint().width() <= 1366
                && m_driver->window.minimumSizeHint().height() <= 700);
    }

private:
    [[nodiscard]] FunctionId function(const char* name) const
    {
        return functionNamed(m_driver->exploration().profile(), name);
    }

    /// In the first lane, so far through the time in sight.
    [[nodiscard]] QPoint inLane(double share) const
    {
        const QRect area = m_driver->find<TimelinePlot>().scene().lanes.area;
        return {area.left() + qRound(share * area.width()), area.top() + 12};
    }

    static double costIn(const QModelIndex& row, int column)
    {
        return row.siblingAtColumn(column).data(CostRole).toDouble() / millisecond;
    }

    Workbench m_bench;
    std::unique_ptr<Driver> m_driver;
};

CALOR_TEST(TestViews);

} // namespace calor::test

#include "TestViews.moc"
