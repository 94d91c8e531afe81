#include "views/common/SliceView.h"

namespace calor {

SliceView::SliceView(Exploration& exploration)
    : m_exploration(exploration)
{
    connect(&exploration, &Exploration::sliceChanged, this, &SliceView::invalidate);
    connect(&exploration, &Exploration::profileChanged, this, [this] {
        if (holdsStill() && !m_exploration.profile().isFinished())
            m_isStale = true;
        else
            invalidate();
    });
}

void SliceView::invalidate()
{
    m_isStale = !isVisible();
    if (!m_isStale)
        refresh();
}

void SliceView::showEvent(QShowEvent* event)
{
    QWidget::showEvent(event);
    if (std::exchange(m_isStale, false))
        refresh();
}

QString SliceView::emptiness() const
{
    if (m_exploration.wholeSlice()->whole() == 0 && m_exploration.selection().metric == MetricId{})
        return !m_exploration.profile().isFinished()
            ? "No samples so far."
            : "No samples: the program used too little CPU time.\nRecord a longer run, or raise the rate.";
    return m_exploration.slice()->whole() == 0
        ? "No samples in this selection.\nRemove one of its chips, or go back with Alt+Left."
        : "";
}

} // namespace calor
