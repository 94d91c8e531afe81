#include "app/gui/MainWindow.h"

#include "app/gui/CompareDialog.h"
#include "app/gui/ComparePage.h"
#include "app/gui/CompareTab.h"
#include "app/gui/LaunchRequest.h"
#include "app/gui/MachineWatch.h"
#include "app/gui/Menus.h"
#include "app/gui/Preferences.h"
#include "app/gui/ResultPage.h"
#include "app/gui/ResultTab.h"
#include "app/gui/StatusLine.h"
#include "app/workflows/CommandLine.h"
#include "app/workflows/Pack.h"
#include "model/base/Text.h"
#include "views/common/Saving.h"
#include "views/common/Strings.h"
#include "views/start/RecordForm.h"
#include "views/start/StartPage.h"

#include <QCloseEvent>
#include <QFileDialog>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QTabBar>
#include <QToolBar>

namespace calor {
namespace {

QString fileCaption(const QString& path)
{
    return toCaption(QFileInfo(path).fileName().toStdString());
}

std::string describeRecent(const Profile& profile)
{
    const Run run = profile.runs.empty() ? Run() : profile.runs.front();
    const std::string subject = run.scope == RunScope::System ? "The whole system" : run.command;
    return (profile.duration > 1 ? formatDuration(profile.duration) : "Imported")
        + (subject.empty() ? "" : " · " + printable(shortenName(subject, 200)));
}

/// One stray key must not end a long job.
void askToStop(QWidget& parent, const std::function<void()>& stop)
{
    auto* box = new QMessageBox(
        QMessageBox::Question, "Calor",
        "Stop the recording, and any program that it started? What was recorded so far is kept.",
        QMessageBox::Yes | QMessageBox::No, &parent);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setDefaultButton(QMessageBox::No);
    QObject::connect(box, &QMessageBox::finished, &parent, [stop](int answer) {
        if (answer == QMessageBox::Yes)
            stop();
    });
    box->open();
}

} // namespace

MainWindow::MainWindow()
    : m_tabs(new QTabWidget)
    , m_start(new StartPage)
    , m_status(new StatusLine)
{
    setAcceptDrops(true);
    setStatusBar(m_status);
    setCentralWidget(m_tabs);
    m_tabs->setObjectName("results");
    m_tabs->setDocumentMode(true);
    m_tabs->setTabsClosable(true);
    m_tabs->addTab(m_start, "Start");
    m_tabs->tabBar()->setTabButton(0, QTabBar::RightSide, nullptr);
    connect(m_tabs, &QTabWidget::currentChanged, this, &MainWindow::showCurrent);
    connect(m_tabs, &QTabWidget::tabCloseRequested, this,
            [this](int index) { closeTab(m_tabs->widget(index)); });
    connectStartPage();

    auto* corner = new QToolBar;
    corner->addActions(addMenus(*this));
    m_tabs->setCornerWidget(corner);

    // The window manager's frame needs room too.
    resize(QSize(1280, 800).boundedTo(screen()->availableSize() - QSize(0, 40)).expandedTo({1024, 640}));
    restoreGeometry(preferences::windowGeometry());
    showCurrent();
}

MainWindow::~MainWindow()
{
    m_tabs->disconnect(this);
}

void MainWindow::connectStartPage()
{
    new MachineWatch(*m_start);
    RecordForm& form = m_start->form();
    connect(&form, &RecordForm::edited, this, [&form] {
        const Result<RecordRequest> request = requestOf(form.entry());
        form.showCommandLine(request ? toQt(commandLineOf(*request)) : "");
        const bool isUnfilled = form.entry().scope != RunScope::Launch || form.entry().program.isEmpty();
        form.showProblem(request || isUnfilled ? "" : toQt(request.error().message));
    });
    connect(&form, &RecordForm::recordRequested, this, [this, &form] {
        preferences::setLastLaunch(form.entry());
        record(form.entry());
    });
    connect(m_start, &StartPage::exampleRequested, this, [this] { record(exampleEntry()); });
    connect(m_start, &StartPage::browseRequested, this, &MainWindow::browse);
    connect(m_start, &StartPage::compareRequested, this, &MainWindow::askWhatToCompare);
    connect(m_start, &StartPage::openRequested, this, [this](const QString& path) { open(path); });
    form.setEntry(preferences::lastLaunch());
    m_start->showRecent(preferences::recentResults());
}

ResultTab* MainWindow::currentTab() const
{
    return qobject_cast<ResultTab*>(m_tabs->currentWidget());
}

ExplorationPage* MainWindow::currentPage() const
{
    if (const auto* comparison = qobject_cast<CompareTab*>(m_tabs->currentWidget()))
        return comparison->page();
    return currentTab() != nullptr ? currentTab()->page() : nullptr;
}

QString MainWindow::currentPath() const
{
    return currentTab() != nullptr ? currentTab()->path() : QString();
}

ResultTab* MainWindow::addTab(const QString& title)
{
    auto* tab = new ResultTab;
    connect(tab, &ResultTab::cancelled, this, [this, tab] { closeTab(tab); });
    connect(tab, &ResultTab::opened, this, [this, tab] {
        remember(*tab);
        if (tab == currentTab())
            showCurrent();
    });
    connect(tab, &ResultTab::advanced, this, [this, tab] {
        if (tab->page()->exploration().profile().isFinished())
            remember(*tab);
        showStatus();
    });
    connect(tab, &ResultTab::openFailed, this, [this, tab](const QString& problem) {
        preferences::removeRecentResult(tab->path());
        m_start->showRecent(preferences::recentResults());
        failToOpen(tab, problem);
    });
    m_tabs->setCurrentIndex(m_tabs->addTab(tab, title));
    return tab;
}

void MainWindow::failToOpen(QWidget* tab, const QString& problem)
{
    closeTab(tab);
    showProblem(this, problem);
    Q_EMIT openFailed(problem);
}

void MainWindow::remember(const ResultTab& tab)
{
    if (tab.isRecording())
        return;
    const std::string description =
        tab.page() != nullptr ? describeRecent(tab.page()->exploration().profile()) : "Just recorded";
    preferences::addRecentResult({tab.path(), toQt(description)}, tab.launch());
    m_start->showRecent(preferences::recentResults());
    const int index = m_tabs->indexOf(&tab);
    m_tabs->setTabText(index, fileCaption(tab.path()));
    m_tabs->setTabToolTip(index, plainTip(tab.path().toStdString()));
}

void MainWindow::open(const QString& path, std::optional<View> view)
{
    const QString absolute = QFileInfo(path).absoluteFilePath();
    // A double click in the list of recent results asks twice.
    if (currentPath() == absolute && currentPage() == nullptr)
        return;
    ResultTab* tab = addTab(fileCaption(path));
    if (view)
        connect(tab, &ResultTab::opened, this, [tab, view] { tab->page()->showView(*view); });
    tab->open(absolute);
}

void MainWindow::browse()
{
    auto* dialog =
        new QFileDialog(this, "Open results", QFileInfo(preferences::recentResults().value(0).path).path(),
                        "Results and profiles (*.calor *.data *.data.old *.pb *.gz *.pprof *.prof *.folded "
                        "*.collapsed *.json);;All files (*)");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    connect(dialog, &QFileDialog::filesSelected, this, [this](const QStringList& paths) {
        for (const QString& path : paths)
            open(path);
    });
    dialog->open();
}

QString MainWindow::previousPath() const
{
    return currentTab() != nullptr && !currentTab()->isRecording() ? currentTab()->previousPath : QString();
}

void MainWindow::askWhatToCompare()
{
    QStringList paths{currentPath()};
    for (const RecentResult& recent : preferences::recentResults())
        paths << recent.path;
    paths.removeAll({});
    paths.removeDuplicates();
    auto* dialog = new CompareDialog(*this, paths);
    connect(dialog, &QDialog::accepted, this, [this, dialog] { compare(dialog->paths()); });
    dialog->open();
}

void MainWindow::compare(const Sides<QString>& paths, std::optional<View> view)
{
    const Sides<QString> absolute{QFileInfo(paths[Before]).absoluteFilePath(),
                                  QFileInfo(paths[After]).absoluteFilePath()};
    auto* tab = new CompareTab(absolute, view);
    const auto title = [tab] {
        return fileCaption(tab->paths()[Before]) + " → " + fileCaption(tab->paths()[After]);
    };
    connect(tab, &CompareTab::cancelled, this, [this, tab] { closeTab(tab); });
    connect(tab, &CompareTab::openFailed, this,
            [this, tab](const QString& problem) { failToOpen(tab, problem); });
    connect(tab, &CompareTab::repeatRequested, this, [this, tab] { fillFormToRepeat(*tab); });
    connect(tab, &CompareTab::opened, this, [this, tab, title] {
        m_tabs->setTabText(m_tabs->indexOf(tab), title());
        showCurrent();
    });
    m_tabs->setCurrentIndex(m_tabs->addTab(tab, title()));
}

void MainWindow::fillFormToRepeat(const CompareTab& tab)
{
    constexpr int enoughRuns = 5;
    const Table<Run>& runs = tab.page()->comparing().pairing().sides[After]->runs;
    LaunchEntry entry =
        preferences::launchOf(tab.paths()[After]).value_or(entryOf(runs.empty() ? Run() : runs.front()));
    entry.runs = enoughRuns;
    m_start->form().setEntry(entry);
    showStart();
}

void MainWindow::record(const LaunchEntry& entry, const QString& previousPath)
{
    const auto showFailure = [this, entry](const QString& problem) {
        showStart();
        m_start->form().setEntry(entry);
        m_start->form().showProblem(problem);
    };
    const Result<RecordRequest> request = requestOf(entry);
    if (!request) {
        showFailure(toQt(request.error().message));
        return;
    }
    m_start->form().showProblem({});
    ResultTab* tab = addTab("● " + toCaption(shortNameOf(*request)));
    const auto closeIfWaiting = [this] {
        if (m_isClosing)
            close();
    };
    // Closing the tab cuts its connections, so no later slot would run.
    connect(tab, &ResultTab::launchFailed, this,
            [this, tab, showFailure, closeIfWaiting](const QString& problem) {
                closeTab(tab);
                showFailure(problem);
                closeIfWaiting();
            });
    connect(tab, &ResultTab::recorded, this, [this, tab] { remember(*tab); });
    connect(tab, &ResultTab::recorded, this, closeIfWaiting);
    tab->previousPath = previousPath;
    tab->record(entry, *request);
    tab->setFocus();
}

bool MainWindow::canRecordAgain() const
{
    const auto saysWhatRan = [](const Run& run) { return !run.isImported() || !run.command.empty(); };
    return currentTab() != nullptr && currentPage() != nullptr
        && std::ranges::any_of(currentPage()->exploration().profile().runs, saysWhatRan);
}

void MainWindow::recordAgain()
{
    ExplorationPage* page = currentPage();
    if (page == nullptr || currentTab() == nullptr)
        return;
    // The process may have gone, and its id be another's.
    if (const auto& launch = currentTab()->launch(); launch && launch->scope != RunScope::Attach) {
        record(LaunchEntry(*launch), currentPath());
    } else if (const Table<Run>& runs = page->exploration().profile().runs; !runs.empty()) {
        m_start->form().setEntry(entryOf(runs.front()));
        showStart();
    }
}

void MainWindow::savePackedCopy()
{
    askWhereToSave(
        *this, "Save a copy with its sources", QFileInfo(currentPath()).fileName(),
        {"Calor result (*.calor)"}, [this, original = currentPath().toStdString()](const QString& path) {
            auto* task = new LatestTask;
            task->setParent(this);
            task->start(
                [original, copy = path.toStdString()] { return packCopy(original, copy, Overwrite::Allow); },
                [this, task](const Result<Packed>& packed) {
                    task->deleteLater();
                    if (packed)
                        m_status->showMessage(toQt(packed->describe()), 8000);
                    else
                        showProblem(this, toQt(packed.error().message));
                });
            return QString();
        });
}

void MainWindow::showStart()
{
    m_tabs->setCurrentWidget(m_start);
}

void MainWindow::closeCurrentTab()
{
    closeTab(m_tabs->currentWidget());
}

void MainWindow::closeTab(QWidget* tab)
{
    auto* result = qobject_cast<ResultTab*>(tab);
    if (tab == m_start)
        return;
    if (result != nullptr && result->isRecording()) {
        askToStop(*result, [this, result] {
            connect(result, &ResultTab::recorded, this, [this, result] { closeTab(result); });
            if (result->isRecording())
                result->stopRecording();
            else
                closeTab(result);
        });
        return;
    }
    tab->disconnect(this);
    m_tabs->removeTab(m_tabs->indexOf(tab));
    tab->deleteLater();
}

void MainWindow::showStatus()
{
    std::vector<const Overview*> overviews;
    if (auto* both = qobject_cast<ComparePage*>(currentPage()))
        overviews = {&both->comparing().side(Before).overview(), &both->comparing().side(After).overview()};
    else if (currentPage() != nullptr)
        overviews = {&currentPage()->exploration().overview()};
    m_status->showResults(overviews, currentPath());
    setWindowTitle(currentPage() != nullptr
                       ? m_tabs->tabText(m_tabs->currentIndex()).replace("&&", "&") + " – Calor"
                       : "Calor");
    Q_EMIT currentPageChanged();
}

void MainWindow::showCurrent()
{
    showStatus();
    m_tabs->currentWidget()->setFocus();
}

/// The window stays until each recording has been stopped and saved.
void MainWindow::closeEvent(QCloseEvent* event)
{
    preferences::setWindowGeometry(saveGeometry());
    if (std::ranges::none_of(m_tabs->findChildren<ResultTab*>(), &ResultTab::isRecording))
        return;
    event->ignore();
    if (m_isClosing)
        return;
    askToStop(*this, [this] {
        m_isClosing = true;
        std::ranges::for_each(m_tabs->findChildren<ResultTab*>(), &ResultTab::stopRecording);
        QMetaObject::invokeMethod(this, &QWidget::close, Qt::QueuedConnection);
    });
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile))
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event)
{
    for (const QUrl& url : event->mimeData()->urls()) {
        if (url.isLocalFile())
            open(url.toLocalFile());
    }
}

} // namespace calor

#include "moc_MainWindow.cpp"
