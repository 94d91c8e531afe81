#include "views/recording/LoadingPage.h"

#include "views/common/Strings.h"

#include <QBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QTimer>

namespace calor {

LoadingPage::LoadingPage(const QString& name, std::function<double()> progress)
{
    const bool isMeasured = static_cast<bool>(progress);
    auto* bar = new QProgressBar;
    bar->setFixedWidth(fontMetrics().averageCharWidth() * 50);
    auto* cancel = new QPushButton("Cancel");
    cancel->setObjectName("cancel");
    cancel->setShortcut(Qt::Key_Escape);
    connect(cancel, &QPushButton::clicked, this, &LoadingPage::cancelRequested);
    auto* timer = new QTimer(this);
    connect(timer, &QTimer::timeout, bar,
            [bar, progress = std::move(progress)] { bar->setValue(qRound(progress() * bar->maximum())); });
    if (isMeasured)
        timer->start(std::chrono::milliseconds(50));
    else
        bar->setRange(0, 0);

    auto* layout = new QVBoxLayout(this);
    layout->addStretch();
    for (QWidget* widget : std::initializer_list<QWidget*>{plainLabel("Opening " + name), bar, cancel})
        layout->addWidget(widget, 0, Qt::AlignHCenter);
    layout->addStretch();
}

} // namespace calor

#include "moc_LoadingPage.cpp"
