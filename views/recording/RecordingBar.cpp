#include "views/recording/RecordingBar.h"

#include "model/base/Text.h"
#include "views/common/Strings.h"

#include <fmt/core.h>

#include <QBoxLayout>
#include <QCheckBox>
#include <QLabel>
#include <QPushButton>

namespace calor {

RecordingBar::RecordingBar(const std::string& subject, bool isOurs)
    : m_state(headingLabel("Starting", 1.15))
    , m_progress(headingLabel({}, 1.15))
    , m_live(new QCheckBox("&Live view"))
    , m_pause(new QPushButton("&Pause"))
{
    setBackgroundRole(QPalette::AlternateBase);
    setAutoFillBackground(true);
    m_state->setObjectName("state");
    m_progress->setObjectName("progress");
    QLabel* line = quietLabel(toQt(printable(subject)));
    line->setFont(codeFont());
    line->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_live->setObjectName("live");
    m_live->setChecked(true);
    m_live->setToolTip("The views fill in while recording, which takes up to a twentieth of one CPU");
    m_pause->setObjectName("pause");
    connect(m_pause, &QPushButton::clicked, this, [this] { Q_EMIT pauseRequested(!m_isPaused); });
    auto* stop = new QPushButton("&Stop");
    stop->setObjectName("stop");
    stop->setToolTip("End the recording, and interrupt a program that it started");
    connect(stop, &QPushButton::clicked, this, [this, stop] {
        stop->setEnabled(false);
        Q_EMIT stopRequested();
    });

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 6, 6, 6);
    layout->setSpacing(12);
    layout->addWidget(m_state);
    layout->addWidget(line, 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_progress, m_live, m_pause, stop})
        layout->addWidget(widget);
    m_pause->setVisible(isOurs);
    stop->setVisible(isOurs);
}

void RecordingBar::showProgress(const QString& state, Nanoseconds elapsed, std::int64_t samples)
{
    m_state->setText(state);
    m_progress->setText(
        toQt(fmt::format("{:.1f} s · {}", toSeconds(elapsed), formatCount(samples, "sample", "samples"))));
}

void RecordingBar::showPaused(std::optional<bool> isPaused)
{
    m_isPaused = isPaused.value_or(false);
    m_pause->setEnabled(isPaused.has_value());
    m_pause->setText(m_isPaused ? "&Resume" : "&Pause");
}

bool RecordingBar::wantsLiveView() const
{
    return m_live->isChecked();
}

} // namespace calor

#include "moc_RecordingBar.cpp"
