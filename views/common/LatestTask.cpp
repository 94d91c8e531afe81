#include "views/common/LatestTask.h"

#include <QPointer>
#include <QThreadPool>

namespace calor {

BackgroundWork& BackgroundWork::instance()
{
    static BackgroundWork work;
    return work;
}

void BackgroundWork::add(int count)
{
    m_running += count;
    Q_EMIT changed();
}

void LatestTask::enqueue(Job job)
{
    if (m_isRunning) {
        m_waiting = std::move(job);
        return;
    }
    m_isRunning = true;
    m_isCancelled = false;
    BackgroundWork::instance().add(1);
    // A long load must not keep a short query waiting, however few cores there are.
    constexpr int threads = 16;
    QThreadPool::globalInstance()->setMaxThreadCount(threads);
    QThreadPool::globalInstance()->start([task = QPointer(this), job = std::move(job)] {
        QMetaObject::invokeMethod(&BackgroundWork::instance(), [task, deliver = job()] {
            if (task)
                task->finish(deliver);
            BackgroundWork::instance().add(-1);
        });
    });
}

void LatestTask::finish(const Delivery& deliver)
{
    const bool isWanted = !m_isCancelled && (!m_waiting || m_stale == Stale::Deliver);
    m_isRunning = false;
    if (m_waiting)
        enqueue(std::exchange(m_waiting, nullptr));
    if (isWanted)
        deliver();
}

void LatestTask::cancel()
{
    m_waiting = nullptr;
    m_isCancelled = true;
}

} // namespace calor

#include "moc_LatestTask.cpp"
