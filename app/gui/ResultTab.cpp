#include "app/gui/ResultTab.h"

#include "app/gui/Preferences.h"
#include "app/gui/RecordingJob.h"
#include "app/gui/ResultPage.h"
#include "app/workflows/CommandLine.h"
#include "model/query/Facts.h"
#include "views/common/Saving.h"
#include "views/common/Strings.h"
#include "views/recording/LoadingPage.h"
#include "views/recording/OutputView.h"
#include "views/recording/RecordingBar.h"

#include <QApplication>
#include <QBoxLayout>
#include <QFileInfo>
#include <QLabel>

namespace calor {
namespace {

using Stage = RecordProgress::Stage;

QString stateOf(const RecordProgress& progress)
{
    switch (progress.stage) {
    case Stage::Starting:
        return "Starting";
    case Stage::Authorising:
        return "Waiting for an administrator's grant";
    case Stage::Recording:
        return "Recording " + (progress.run > 1 ? QString("run %1 ").arg(progress.run) : "")
            + toQt(describe(progress.method));
    case Stage::Paused:
        return "Paused";
    case Stage::Outliving:
        return "Recording what the program left running";
    case Stage::Unobserved:
        return "Not recording: the program is setuid, or closed to you";
    case Stage::Over:
        return "Recorded; the program runs on";
    default:
        return "Recording has stopped; the program runs on";
    }
}

} // namespace

ResultTab::ResultTab()
{
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    connect(&m_loader, &ResultLoader::loaded, this, &ResultTab::showResult);
    connect(&m_loader, &ResultLoader::failed, this, &ResultTab::openFailed);
    m_timer.setInterval(std::chrono::milliseconds(100));
    connect(&m_timer, &QTimer::timeout, this, [this] {
        if (m_job)
            showJob();
        followFile();
    });
}

ResultTab::~ResultTab() = default;

void ResultTab::setContent(QWidget* content)
{
    if (QWidget* old = std::exchange(m_content, content); old != nullptr && old != m_output) {
        old->hide();
        old->deleteLater();
    }
    static_cast<QBoxLayout*>(layout())->addWidget(content, 1);
    // The page divides its height as soon as it knows its lanes.
    content->show();
    layout()->activate();
    setFocusProxy(content);
}

void ResultTab::setBar(RecordingBar* bar)
{
    delete std::exchange(m_bar, bar);
    if (bar != nullptr)
        static_cast<QBoxLayout*>(layout())->insertWidget(0, bar);
}

void ResultTab::open(const QString& path)
{
    m_path = path;
    m_launch = preferences::launchOf(path);
    m_loader.load(path);
    auto* loading = new LoadingPage(QFileInfo(path).fileName(), m_loader.progress());
    connect(loading, &LoadingPage::cancelRequested, this, &ResultTab::cancelled);
    setContent(loading);
}

void ResultTab::showResult(const Exploration::Prepared& prepared)
{
    if (!m_job && (m_hasRecorded || prepared.whole->profile->isFinished())) {
        m_timer.stop();
        setBar(nullptr);
    } else {
        m_timer.start();
    }
    if (m_page != nullptr) {
        m_page->exploration().advanceTo(prepared);
        return;
    }
    m_page = new ResultPage(prepared, m_output);
    connect(&m_page->exploration(), &Exploration::profileChanged, this, &ResultTab::advanced);
    setContent(m_page);
    Q_EMIT opened();
}

void ResultTab::followFile()
{
    if (!m_job && m_page != nullptr) {
        const Exploration& shown = m_page->exploration();
        if (const bool isGrowing = ResultLoader::isGrowing(m_path); isGrowing != (m_bar != nullptr))
            setBar(isGrowing ? new RecordingBar(shown.profile().runs.front().command, false) : nullptr);
        if (m_bar != nullptr)
            m_bar->showProgress("Another process is recording", shown.profile().duration,
                                shown.overview().samples);
    }
    // Nothing moves under a drag or a menu.
    const bool isInUse =
        QApplication::mouseButtons() != Qt::NoButton || QApplication::activePopupWidget() != nullptr;
    if (!m_path.isEmpty() && isVisible() && !window()->isMinimized() && !isInUse
        && (m_bar == nullptr || m_bar->wantsLiveView()))
        m_loader.loadIfGrown(m_path);
}

void ResultTab::record(const LaunchEntry& entry, const RecordRequest& request)
{
    m_launch = entry;
    m_hasRecorded = true;
    m_job = std::make_unique<RecordingJob>(request, userFolder("XDG_DATA_HOME", ".local/share"));
    setBar(new RecordingBar(subjectOf(request), true));
    if (request.scope == RunScope::Launch) {
        m_output = new OutputView;
        setContent(m_output);
    } else {
        QLabel* waiting = quietLabel("The views appear with the first samples.");
        waiting->setAlignment(Qt::AlignCenter);
        setContent(waiting);
    }
    connect(m_bar, &RecordingBar::stopRequested, this, &ResultTab::stopRecording);
    connect(m_bar, &RecordingBar::pauseRequested, m_job.get(), &RecordingJob::setPaused);
    connect(m_job.get(), &RecordingJob::finished, this, &ResultTab::endJob);
    m_timer.start();
}

void ResultTab::showJob()
{
    const RecordProgress progress = m_job->progress();
    m_bar->showProgress(m_job->isStopping() ? "Stopping" : stateOf(progress), progress.elapsed,
                        progress.samples);
    const bool isSteerable = progress.stage == Stage::Recording || progress.stage == Stage::Paused;
    m_bar->showPaused(isSteerable ? std::optional(progress.stage == Stage::Paused) : std::nullopt);
    if (const QByteArray output = m_job->takeOutput(); !output.isEmpty())
        m_output->addOutput(output);
    // Before its first commits there is nothing to see, and a short run goes straight to its result.
    if (progress.elapsed > second || progress.stage == Stage::Over)
        m_path = m_job->path();
}

void ResultTab::endJob(const QString& path, const QString& problem)
{
    m_timer.stop();
    showJob();
    m_job.release()->deleteLater();
    if (path.isEmpty()) {
        Q_EMIT launchFailed(problem);
        return;
    }
    if (!problem.isEmpty())
        showProblem(this, problem + " What was saved before that is shown.");
    m_bar->setEnabled(false);
    m_path = path;
    m_loader.load(path);
    Q_EMIT recorded();
}

void ResultTab::stopRecording()
{
    if (m_job)
        m_job->stop();
}

} // namespace calor

#include "moc_ResultTab.cpp"
