#include "tests/gui/Driver.h"
#include "tests/support/Idle.h"
#include "tests/support/Registry.h"
#include "tests/support/Workbench.h"
#include "views/common/CostCell.h"
#include "views/common/CostTable.h"
#include "views/timeline/TimelinePlot.h"

#include <QJsonDocument>
#include <QMenuBar>
#include <QPlainTextEdit>
#include <QSettings>

namespace calor::test {

class TestOtherFiles : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase()
    {
        m_bench.shell(
            R"(printf 'main;solve 30\nmain;read 10\n' >a.folded; printf 'main;solve 900\nmain;read 10\n' >b.folded)");
    }

    void cleanup() { QSettings().clear(); }

    void everyViewOpensOrSaysWhatIsMissing()
    {
        Driver driver;
        for (const QString& path : {Workbench::workload("trace.json"), m_bench.path("a.folded")}) {
            driver.open(path);
            for (std::size_t view = 0; view < viewNames.size(); ++view) {
                driver.window.currentPage()->showView(static_cast<View>(view));
                waitUntilDrawn();
            }
        }
        QCONTAINS(driver.textOf("noTimes"), "no times");
        QVERIFY(!actionOf(driver, "Timeline").isEnabled() && !actionOf(driver, "&Record again").isEnabled());
        driver.window.currentPage()->showView(View::Cores);
        QCONTAINS(driver.textOf("noCpus"), "on which CPU");
        driver.press(Qt::Key_8, Qt::ControlModifier);
        QVERIFY(!Driver::rowWith(driver.find<QTreeView>("counterTotals"), "elapsed").isValid());
        driver.press(Qt::Key_F1);
        QCOMPARE(Driver::rowWith(driver.find<QTreeView>("keys"), "Next hot line").data(), "F3");
    }

    void aTableIsSavedWhereverTheFocusIs()
    {
        Driver driver;
        driver.open(m_bench.path("a.folded"), View::Functions);
        driver.find<QComboBox>("groupBy").setFocus();
        driver.press(Qt::Key_S, Qt::ControlModifier);
        driver.answerDialog(m_bench.path("table.csv"));
        QCONTAINS(m_bench.shell("cat table.csv"), "solve,30");
    }

    void commandsInMessagesHaveNoBackticks()
    {
        Driver driver;
        driver.open(m_bench.path("a.folded"), View::Counters);
        QCONTAINS(driver.textOf("counterAdvice"), "“calor stat -o”");
    }

    void deeplyNestedSpansAreAllDrawn()
    {
        QJsonArray events;
        for (int depth = 0; depth < 100; ++depth)
            events << QJsonObject{{"name", "step"}, {"ph", "X"}, {"ts", depth}, {"dur", 300 - 2 * depth}};
        QFile file(m_bench.path("deep.json"));
        QVERIFY(file.open(QIODevice::WriteOnly) && file.write(QJsonDocument(events).toJson()) > 0
                && file.flush());
        Driver driver;
        driver.open(m_bench.path("deep.json"));
        const SpanIndex& spans = driver.find<TimelinePlot>().scene().list.content()->spans;
        QCOMPARE(spans.piecesOf({}, {0, second}, 1).size(), 100U);
    }

    void theHighlightedCounterStaysThePlottedOne()
    {
        Driver driver;
        driver.open(CALOR_SOURCE_FOLDER "/tests/results/format-1-counts.calor");
        for (const Qt::Key view : {Qt::Key_8, Qt::Key_1, Qt::Key_8})
            driver.press(view, Qt::ControlModifier);
        const QModelIndexList rows = driver.find<QTreeView>("counterTotals").selectionModel()->selectedRows();
        QCOMPARE(driver.textOf("plotTitle"), rows.value(0).data().toString() + " over time");
    }

    void anAmountNeverLosesItsFirstDigits()
    {
        const QFontMetrics metrics(QFont{});
        const int width = metrics.horizontalAdvance("88.8 ms");
        QCOMPARE(CostDelegate::amountThatFits("260,000,000", 260'000'000, metrics, width), "260M");
        QCOMPARE(CostDelegate::amountThatFits("1,234", 1234, metrics, width), "1,234");
        QCOMPARE(CostDelegate::amountThatFits("260 ms", 260'000'000, metrics, width / 2), "");
    }

    void aSearchLeavesNoFunctionChosenThatOnlyItsFirstLettersFound()
    {
        Driver driver;
        driver.open(CALOR_SOURCE_FOLDER "/tests/results/format-1.calor");
        driver.window.currentPage()->showView(View::Tree);
        for (const char* text : {"z", "zzzq"}) {
            driver.exploration().search(text);
            waitUntilDrawn();
            QCOMPARE(driver.exploration().chosenFunction().has_value(), QString(text) == "z");
        }
    }

    void theSummaryExplainsAPause()
    {
        Driver driver;
        driver.open(CALOR_SOURCE_FOLDER "/tests/results/format-1.calor");
        const Gap& pause = driver.exploration().profile().gaps.front();
        driver.exploration().selectTime(TimeRange{pause.start, pause.end});
        waitUntilDrawn();
        QCONTAINS(driver.textOf("headline"), "paused");
    }

    void foldedStacksAreCompared()
    {
        Driver driver;
        driver.window.compare({m_bench.path("a.folded"), m_bench.path("b.folded")}, View::Functions);
        driver.waitForResult();
        QVERIFY(Driver::rowWith(driver.find<QTreeView>(), "solve").isValid());
        driver.press(Qt::Key_3, Qt::ControlModifier);
        QVERIFY(!driver.exploration().chosenFunction());
        QVERIFY(!actionOf(driver, "Counters").isEnabled());
    }

    void theSelectionIsQueriedAndExported()
    {
        Driver driver;
        driver.open(m_bench.path("a.folded"), View::Query);
        auto& answer = driver.find<QTreeView>("answer");
        QVERIFY(Driver::rowWith(answer, "read").isValid());
        const FunctionId dropped = driver.exploration().slice()->functionOf(idAt<NodeId>(3)).value();
        driver.exploration().chooseFunction(dropped);
        driver.exploration().addTransform({Transform::Kind::Drop, dropped});
        QVERIFY(!driver.exploration().chosenFunction());
        driver.find<QPlainTextEdit>("query").setPlainText("SELECT count(*) || ' left' FROM samples");
        driver.press(Qt::Key_Return, Qt::ControlModifier);
        QVERIFY(Driver::rowWith(answer, "1 left").isValid());

        actionOf(driver, "Folded stacks…").trigger();
        driver.answerDialog(m_bench.path("part.folded"));
        waitUntilDrawn();
        QCOMPARE(m_bench.shell("cat part.folded").count('\n'), 1);

        driver.find<QPlainTextEdit>("query").setPlainText("SELECT half");
        driver.exploration().step(-1);
        waitUntilDrawn();
        QVERIFY(Driver::rowWith(answer, "2 left").isValid());
    }

    void anAnswerSortsByValueAndIsCopiedExactly()
    {
        Driver driver;
        driver.open(m_bench.path("a.folded"), View::Query);
        driver.find<QPlainTextEdit>("query").setPlainText(
            "SELECT 9007199254740993 AS n UNION ALL SELECT 1.5 UNION ALL SELECT 1");
        driver.press(Qt::Key_Return, Qt::ControlModifier);
        auto& answer = driver.find<CostTable>("answer");
        answer.sortByColumn(0, Qt::AscendingOrder);
        QCOMPARE(answer.toCsv(), "n\n1\n1.5\n9007199254740993\n");
    }

private:
    static QAction& actionOf(const Driver& driver, const QString& text)
    {
        const QList<QAction*> actions = driver.window.menuBar()->findChildren<QAction*>();
        return **std::ranges::find(actions, text, &QAction::text);
    }

    Workbench m_bench;
};

CALOR_TEST(TestOtherFiles);

} // namespace calor::test

#include "TestOtherFiles.moc"
