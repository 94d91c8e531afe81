#include "app/gui/Menus.h"

#include "app/gui/ExplorationPage.h"
#include "app/gui/ExportMenu.h"
#include "app/gui/KeyList.h"
#include "app/gui/MainWindow.h"
#include "app/gui/Preferences.h"

#include <QActionGroup>
#include <QMenuBar>
#include <QMessageBox>

namespace calor {
namespace {

/// An action that is on only while a result is in front.
QAction* addResultAction(QMenu& menu, MainWindow& window, const QString& text, const QKeySequence& key,
                         const std::function<void(ExplorationPage&)>& act)
{
    QAction* action = menu.addAction(text, key, &window, [&window, act] { act(*window.currentPage()); });
    QObject::connect(&window, &MainWindow::currentPageChanged, action,
                     [&window, action] { action->setEnabled(window.currentPage() != nullptr); });
    return action;
}

void addThemeMenu(QMenu& menu)
{
    auto* group = new QActionGroup(&menu);
    for (const auto& [text, theme] :
         {std::pair("As the &system", Theme::System), {"&Light", Theme::Light}, {"&Dark", Theme::Dark}}) {
        QAction* action = group->addAction(menu.addAction(text, [chosen = theme] {
            preferences::setTheme(chosen);
            applyTheme(chosen);
        }));
        action->setCheckable(true);
        action->setChecked(theme == preferences::theme());
    }
}

void addViewMenu(QMenu& menu, MainWindow& window)
{
    for (std::size_t view = 0; view < viewTitles.size(); ++view) {
        constexpr std::string_view keys = "123456789DEL";
        QAction* action =
            menu.addAction(viewTitles.at(view), QString("Ctrl+%1").arg(keys.at(view)), &window,
                           [&window, view] { window.currentPage()->showView(static_cast<View>(view)); });
        QObject::connect(&window, &MainWindow::currentPageChanged, action, [&window, action, view] {
            action->setEnabled(window.currentPage() != nullptr
                               && window.currentPage()->hasView(static_cast<View>(view)));
        });
    }
    menu.addSeparator();
    addResultAction(menu, window, "&Search functions", QKeySequence::Find, &ExplorationPage::focusSearch);
    addResultAction(menu, window, "Selection &before", QKeySequence::Back, [](ExplorationPage& page) {
        page.exploration().step(-1);
    })->setShortcuts({QKeySequence::Back, QKeySequence::Undo});
    addResultAction(menu, window, "Selection &after", QKeySequence::Forward, [](ExplorationPage& page) {
        page.exploration().step(1);
    })->setShortcuts({QKeySequence::Forward, QKeySequence::Redo});
    addResultAction(menu, window, "&Clear the selection", QKeySequence("Ctrl+0"),
                    &ExplorationPage::clearSelection);
    menu.addSeparator();
    addThemeMenu(*menu.addMenu("&Theme"));
}

} // namespace

QList<QAction*> addMenus(MainWindow& window)
{
    QMenu& file = *window.menuBar()->addMenu("&File");
    file.addAction("&New recording", QKeySequence::New, &window, &MainWindow::showStart);
    QAction* again = addResultAction(file, window, "&Record again", Qt::Key_F5,
                                     [&window](ExplorationPage&) { window.recordAgain(); });
    again->setToolTip("Run and record the same command (F5)");
    file.addAction("&Open…", QKeySequence::Open, &window, &MainWindow::browse);
    QAction* previous = file.addAction("Compare with the &previous run", Qt::Key_F6, &window, [&window] {
        window.compare({window.previousPath(), window.currentPath()});
    });
    previous->setToolTip("The run that this one was recorded again from (F6)");
    QAction* compare =
        file.addAction("Co&mpare…", QKeySequence("Shift+F6"), &window, &MainWindow::askWhatToCompare);
    compare->setToolTip("Compare any two results (Shift+F6)");
    QAction* pack =
        addResultAction(file, window, "&Save a copy with its sources…", QKeySequence("Ctrl+Shift+S"),
                        [&window](ExplorationPage&) { window.savePackedCopy(); });
    QMenu* exports = addExportMenu(file, window);
    QObject::connect(
        &window, &MainWindow::currentPageChanged, again, [&window, again, previous, pack, exports] {
            again->setEnabled(window.canRecordAgain());
            for (QAction* action : {pack, exports->menuAction()})
                action->setEnabled(window.currentPage() != nullptr && !window.currentPath().isEmpty());
            previous->setVisible(!window.previousPath().isEmpty());
        });
    file.addSeparator();
    file.addAction("&Close", QKeySequence("Ctrl+W"), &window, &MainWindow::closeCurrentTab);
    file.addAction("&Quit", QKeySequence("Ctrl+Q"), &window, &MainWindow::close);

    addViewMenu(*window.menuBar()->addMenu("&View"), window);

    QMenu& help = *window.menuBar()->addMenu("&Help");
    help.addAction("&Keys", Qt::Key_F1, &window, [&window] { showKeyList(window); });
    help.addAction("&About Calor", &window, [&window] {
        QMessageBox::about(&window, "About Calor",
                           "<b>Calor " CALOR_VERSION
                           "</b><p>A performance analyzer for native and parallel programs.</p>"
                           "<p>Free software under the GNU General Public License, version 3 or later. It "
                           "comes with no warranty.</p>");
    });
    return {previous, again, compare};
}

} // namespace calor
