#include "app/gui/StatusLine.h"

#include "model/base/Text.h"
#include "model/query/Overview.h"
#include "views/common/LatestTask.h"
#include "views/common/Strings.h"

#include <QBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QTimer>
#include <QToolButton>

namespace calor {

StatusLine::StatusLine()
    : m_line(new QToolButton)
    , m_path(quietLabel())
{
    m_line->setObjectName("diagnostics");
    m_line->setAutoRaise(true);
    connect(m_line, &QToolButton::clicked, this, &StatusLine::showRemarks);
    addWidget(m_line);

    auto* busy = new QProgressBar;
    busy->setRange(0, 0);
    busy->setFixedSize(fontMetrics().height() * 6, fontMetrics().height() / 2);
    addPermanentWidget(busy);
    m_path->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_path->setContentsMargins(0, 0, 6, 0);
    addPermanentWidget(m_path);
    busy->hide();
    // Most work is over before a sign of it could be read.
    auto* delay = new QTimer(this);
    delay->setSingleShot(true);
    delay->setInterval(std::chrono::milliseconds(200));
    connect(delay, &QTimer::timeout, busy, &QWidget::show);
    connect(&BackgroundWork::instance(), &BackgroundWork::changed, this, [busy, delay] {
        if (BackgroundWork::instance().isIdle()) {
            delay->stop();
            busy->hide();
        } else if (!delay->isActive()) {
            delay->start();
        }
    });
}

void StatusLine::showResults(const std::vector<const Overview*>& overviews, const QString& path)
{
    m_path->setText(fontMetrics().elidedText(path, Qt::ElideMiddle, 70 * fontMetrics().averageCharWidth()));
    m_remarks.clear();
    QStringList lines;
    for (const Overview* overview : overviews) {
        const QString side = overviews.size() == 1 ? "" : QString(lines.empty() ? "Before: " : "After: ");
        lines << side + toQt(overview->statusLine());
        for (const std::string& remark : overview->remarks)
            m_remarks << side + withQuotedCommands(toQt(remark));
    }
    m_line->setEnabled(!overviews.empty());
    m_line->setText(
        lines.join("      ")
        + toQt(m_remarks.empty() ? "" : " · " + formatCount(m_remarks.size(), "note", "notes") + "…"));
}

void StatusLine::showRemarks()
{
    QLabel* text = plainLabel(m_remarks.empty() ? "Nothing is missing." : m_remarks.join("\n\n"));
    text->setWordWrap(true);
    auto* popup = new QFrame(this, Qt::Popup);
    popup->setAttribute(Qt::WA_DeleteOnClose);
    popup->setFrameShape(QFrame::StyledPanel);
    (new QVBoxLayout(popup))->addWidget(text);
    const int width = fontMetrics().averageCharWidth() * 90;
    popup->resize(width, popup->heightForWidth(width));
    popup->move(m_line->mapToGlobal(QPoint(0, -popup->height())));
    popup->show();
}

} // namespace calor

#include "moc_StatusLine.cpp"
