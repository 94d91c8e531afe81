#include "tests/gui/Driver.h"
#include "tests/support/Idle.h"
#include "tests/support/Registry.h"
#include "tests/support/TextProfile.h"
#include "tests/support/Workbench.h"

#include <QAbstractButton>
#include <QApplication>
#include <QDropEvent>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QSpinBox>

#include <csignal>

namespace calor::test {

class TestWindow : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase()
    {
        SKIP_WITHOUT_RECORDING();
        m_bench.compile("tasks.c", "tasks");
        m_bench.compile("three.c", "three");
        m_bench.record({"./three"});
    }

    void aProgramIsLaunchedWatchedStoppedAndOpened()
    {
        Driver driver;
        driver.fill("program", "sh");
        driver.fill("arguments", "-c 'echo $GREETING; exec ./tasks spin 60000'");
        driver.fill("folder", m_bench.path());
        driver.fill("environment", "GREETING='good day'");
        driver.find<QSpinBox>("rate").setValue(2000);
        QCOMPARE(driver.find<QLineEdit>("commandLine").text(),
                 "cd " + m_bench.path()
                     + " && GREETING='good day' calor record -F 2000 -- sh -c 'echo $GREETING; exec ./tasks "
                       "spin 60000'");
        driver.click("record");
        QTRY_COMPARE(driver.find<QPlainTextEdit>().toPlainText(), "good day\nstarted\n");
        QTRY_VERIFY(driver.textOf("progress").contains(QRegularExpression(R"(s · [\d,]{3,} samples)")));
        driver.click("stop");
        driver.waitForResult();
        QVERIFY(Driver::rowWith(driver.find<QTreeView>("topFunctions"), "untilStopped").isValid());
        const Run& run = driver.exploration().profile().runs[0];
        QCOMPARE(run.rate, 2000);
        QCOMPARE(run.exitSignal, SIGINT);
        QCONTAINS(driver.window.findChild<QLabel*>("failure")->text(), "was stopped");
        QCOMPARE(Driver().find<QLineEdit>("environment").text(), "GREETING='good day'");
    }

    void oneKeyRecordsAgain()
    {
        Driver driver;
        launch(driver, m_bench.path("three"), "5");
        driver.waitForResult();
        const QString first = driver.window.currentPath();
        driver.press(Qt::Key_F5);
        driver.waitForResult();
        QVERIFY(first.endsWith("three-001.calor") && driver.window.currentPath().endsWith("three-002.calor"));
        QCONTAINS(driver.exploration().profile().runs[0].command.c_str(), "three 5");
    }

    void theCommandInAForeignResultIsNotRunByOneKey()
    {
        Driver driver;
        driver.open(m_bench.path("run.calor"));
        driver.press(Qt::Key_F5);
        QCOMPARE(driver.find<QLineEdit>("program").text(), "./three");
    }

    void theExampleRecordsInOneClick()
    {
        Driver driver;
        driver.click("example");
        driver.waitForResult();
        driver.press(Qt::Key_2, Qt::ControlModifier);
        QVERIFY(Driver::rowWith(driver.find<QTreeView>("functions"), "totalEnergy").isValid());
        QCONTAINS(driver.find<QAbstractButton>("diagnostics").text(), "whole stacks");
    }

    void aProgramThatIgnoresSignalsIsStoppedWhenTheWindowCloses()
    {
        Driver driver;
        launch(driver, "sh", "-c \"trap '' INT TERM; echo ready; sleep 100\"");
        QTRY_COMPARE(driver.find<QPlainTextEdit>().toPlainText(), "ready\n");
        QVERIFY(!driver.window.close());
        driver.find<QMessageBox>().button(QMessageBox::Yes)->click();
        QTRY_VERIFY_WITH_TIMEOUT(!driver.window.isVisible(), 30'000);
        driver.waitForResult();
        QCOMPARE(driver.exploration().profile().runs[0].exitSignal, SIGKILL);
    }

    void aTabClosesThoughItsRecordingEndedDuringTheQuestion()
    {
        Driver driver;
        launch(driver, "sh", QString("-c 'until [ -e %1 ]; do sleep 0.1; done'").arg(m_bench.path("go")));
        driver.window.closeCurrentTab();
        m_bench.shell("touch go");
        driver.waitForResult();
        driver.find<QMessageBox>().button(QMessageBox::Yes)->click();
        QTRY_COMPARE(driver.window.findChild<QTabWidget*>("results")->count(), 1);
    }

    void aLaunchThatFailsIsExplainedAtTheForm()
    {
        const Driver driver;
        launch(driver, "<b>missing", "");
        QTRY_VERIFY(driver.window.findChild<QWidget*>("problem")->isVisible());
        QCONTAINS(driver.textOf("problem"), "Cannot run <b>missing");
        launch(driver, "true", "a > b");
        QCONTAINS(driver.textOf("problem"), "needs a shell");
    }

    void aResultOpensByDialogRecentListAndDrop()
    {
        Driver driver;
        const QString path = m_bench.path("run.calor");
        driver.press(Qt::Key_O, Qt::ControlModifier);
        driver.answerDialog(path);
        QCOMPARE(driver.window.currentPath(), path);

        driver.press(Qt::Key_N, Qt::ControlModifier);
        auto& recent = driver.find<QListWidget>("recent");
        Driver::click(*recent.viewport(), recent.visualItemRect(recent.item(0)).center());
        QCOMPARE(driver.window.currentPath(), path);

        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(path)});
        QDragEnterEvent enter({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent drop({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QCoreApplication::sendEvent(&driver.window, &enter);
        QCoreApplication::sendEvent(&driver.window, &drop);
        waitUntilDrawn();
        QCOMPARE(driver.find<QTabWidget>("results").count(), 4);
        driver.press(Qt::Key_W, Qt::ControlModifier);
        QCOMPARE(driver.find<QTabWidget>("results").count(), 3);
    }

    void theDiagnosticsOpenAndCloseAgain()
    {
        Driver driver;
        driver.open(m_bench.path("run.calor"));
        driver.click("diagnostics");
        QVERIFY(QApplication::activePopupWidget() != nullptr);
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Escape);
        QVERIFY(QApplication::activePopupWidget() == nullptr);
    }

    void aProgramThatFailsSaysSoAndIsNotChargedForTheWindow()
    {
        Driver driver;
        launch(driver, "false", "");
        driver.waitForResult();
        QCONTAINS(driver.textOf("failure"), "exit status 1");
        const QString stacks = foldedOf(*driver.exploration().slice());
        QVERIFY2(!stacks.contains(QRegularExpression("execve.*(mmput|exit_mmap)")), qPrintable(stacks));
    }

    void aFileThatIsNoResultGetsOneMessage()
    {
        Driver driver;
        driver.open(m_bench.path("three"));
        QCONTAINS(driver.find<QMessageBox>().text(), "is not a Calor result");
        QCOMPARE(driver.find<QTabWidget>("results").count(), 1);
    }

    void theProgramSavesAScreenshotOfAnyView()
    {
        for (const char* view : viewNames) {
            m_bench.shell(QString(R"("${CALOR}-gui" run.calor --view %1 --screenshot %1.png)").arg(view));
            QVERIFY(QImage(m_bench.path(QString(view) + ".png")).width() > 1000);
        }
        QVERIFY(QImage(m_bench.path("flame.png")) != QImage(m_bench.path("tree.png")));
        QCOMPARE(m_bench.run({CALOR_BIN_FOLDER "/calor-gui", "three", "--screenshot", "none.png"}).status, 1);
    }

private:
    static void launch(const Driver& driver, const QString& program, const QString& arguments)
    {
        driver.fill("program", program);
        driver.fill("arguments", arguments);
        driver.click("record");
    }

    Workbench m_bench;
};

CALOR_TEST(TestWindow);

} // namespace calor::test

#include "TestWindow.moc"
