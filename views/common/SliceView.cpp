#include "views/common/SliceView.h"

#include <QBoxLayout>
#include <QPainter>
#include <QScrollArea>
#include <QToolButton>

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

QHBoxLayout* layOut(QWidget& view, QWidget* content)
{
    auto* tools = new QHBoxLayout;
    tools->setContentsMargins(6, 3, 6, 3);
    tools->setSpacing(6);
    auto* layout = new QVBoxLayout(&view);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(tools);
    layout->addWidget(content, 1);
    view.setFocusProxy(content);
    return tools;
}

void fillWithScrolling(QWidget& view, QWidget* page)
{
    auto* scroll = new QScrollArea;
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setWidgetResizable(true);
    scroll->setWidget(page);
    auto* layout = new QVBoxLayout(&view);
    layout->setContentsMargins({});
    layout->addWidget(scroll);
}

QWidget* buttonFor(QAction& action)
{
    auto* button = new QToolButton;
    button->setDefaultAction(&action);
    return button;
}

QWidget* saveButtonFor(QWidget& picture)
{
    return buttonFor(*picture.actions().back());
}

void paintMessage(QPainter& painter, const QWidget& widget, const QString& message)
{
    constexpr int margin = 12;
    painter.setPen(widget.palette().placeholderText().color());
    painter.drawText(widget.rect().adjusted(margin, 0, -margin, 0), Qt::AlignCenter | Qt::TextWordWrap,
                     message);
}

} // namespace calor
