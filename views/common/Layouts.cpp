#include "views/common/Layouts.h"

#include "views/common/Strings.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QScrollArea>
#include <QToolButton>

namespace calor {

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
                     withQuotedCommands(message));
}

QWidget* addMessageOver(QWidget& widget, const QString& message)
{
    QLabel* label = quietLabel(message);
    (new QVBoxLayout(&widget))->addWidget(label, 0, Qt::AlignCenter);
    label->hide();
    return label;
}

} // namespace calor
