#include "app/gui/ResultLoader.h"

#include "app/workflows/OpenProfile.h"
#include "views/common/Strings.h"

#include <QFileInfo>

namespace calor {

struct ResultLoader::Progress {
    std::atomic<double> done = 0;
    std::atomic<bool> isCancelled = false;
};

ResultLoader::ResultLoader()
    : m_progress(std::make_shared<Progress>())
{
}

ResultLoader::~ResultLoader()
{
    m_progress->isCancelled = true;
}

void ResultLoader::load(const QString& path)
{
    std::exchange(m_progress, std::make_shared<Progress>())->isCancelled = true;
    start(path, true);
}

void ResultLoader::loadIfGrown(const QString& path)
{
    if (m_nextTurn && now() >= *m_nextTurn && lastWriteTo(path) != m_lastWrite)
        start(path, false);
}

std::function<double()> ResultLoader::progress() const
{
    return [progress = m_progress] { return progress->done.load(); };
}

/// A reader can keep a commit in the log for a while.
QDateTime ResultLoader::lastWriteTo(const QString& path)
{
    const QFileInfo log(path + "-wal");
    return std::max(QFileInfo(path).lastModified(), log.size() > 0 ? log.lastModified() : QDateTime());
}

bool ResultLoader::isGrowing(const QString& path)
{
    return std::abs(lastWriteTo(path).secsTo(QDateTime::currentDateTimeUtc())) < 4 && QFileInfo::exists(path);
}

void ResultLoader::start(const QString& path, bool reportsFailure)
{
    m_nextTurn.reset();
    m_lastWrite = lastWriteTo(path);
    m_task.start(
        [file = path.toStdString(), state = m_progress, last = m_last] {
            const auto progress = [&](double done) {
                state->done = done;
                return !state->isCancelled;
            };
            return openProfile(file, progress, last ? last->whole->profile.get() : nullptr)
                .map([&](const SharedProfile& profile) {
                    Exploration::Prepared prepared(profile, last ? &last->colors : nullptr);
                    prepared.isGrowing = !profile->isFinished() && isGrowing(toQt(file));
                    return prepared;
                });
        },
        [this, reportsFailure, started = now()](const Result<Exploration::Prepared>& prepared) {
            // The views take about as long again, and the program under study must hardly feel either.
            constexpr int restFactor = 40;
            m_nextTurn = now() + std::max(restFactor * (now() - started), 700 * millisecond);
            if (prepared)
                Q_EMIT loaded(m_last.emplace(*prepared));
            else if (reportsFailure)
                Q_EMIT failed(toQt(prepared.error().message));
        });
}

} // namespace calor

#include "moc_ResultLoader.cpp"
