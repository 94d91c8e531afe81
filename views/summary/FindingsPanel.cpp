#include "views/summary/FindingsPanel.h"

#include "views/common/Strings.h"

#include <QBoxLayout>
#include <QEvent>
#include <QLabel>

namespace calor {

FindingsPanel::FindingsPanel(Exploration& exploration)
    : SliceView(exploration)
    , m_text(new QLabel)
{
    m_text->setObjectName("findings");
    m_text->setTextFormat(Qt::RichText);
    m_text->setWordWrap(true);
    m_text->setTextInteractionFlags(Qt::TextBrowserInteraction);
    connect(m_text, &QLabel::linkActivated, this, &FindingsPanel::follow);
    (new QVBoxLayout(this))->addWidget(m_text);
    layout()->setContentsMargins({});
    showFindings();
}

void FindingsPanel::refresh()
{
    m_task.start(
        [slice = exploration().slice(), isGrowing = exploration().isGrowing()] {
            return isGrowing ? std::vector<Finding>() : findingsOf(*slice);
        },
        [this](std::vector<Finding> findings) {
            m_findings = std::move(findings);
            showFindings();
        });
}

void FindingsPanel::showFindings()
{
    constexpr std::size_t few = 3;
    constexpr std::array links{"See the code",  "See the calls",    "See the timeline", "See the threads",
                               "See the cores", "See the counters", "See who waits",    "See the devices"};
    const std::size_t count = m_showsAll ? m_findings.size() : std::min(m_findings.size(), few);
    QString rows;
    for (std::size_t index = 0; index < count; ++index) {
        const Finding& finding = m_findings[index];
        const bool isRepeated = index > 0 && m_findings[index - 1].nextStep == finding.nextStep;
        rows += QString("<tr><td><b>%1.</b>&nbsp;</td><td style='padding-bottom:4px'>%2 <a "
                        "href='%1'>%3</a><br><span style='color:%4'>%5</span></td></tr>")
                    .arg(QString::number(index + 1), withQuotedCommands(toHtml(finding.text)),
                         links.at(static_cast<std::size_t>(finding.evidence.kind)),
                         palette().placeholderText().color().name(),
                         isRepeated ? "As above." : withQuotedCommands(toHtml(finding.nextStep)));
    }
    if (count < m_findings.size())
        rows +=
            QString("<tr><td></td><td><a href='all'>%1 more</a></td></tr>").arg(m_findings.size() - count);
    const auto& metrics = exploration().profile().metrics;
    const bool isOfOtherMetric = std::ranges::any_of(metrics, [this](const Metric& metric) {
        return metric.isCpuTime() && metric.id != exploration().slice()->selection.metric;
    });
    const QString heading = isOfOtherMetric ? "<b>Findings about CPU time</b>" : "";
    m_text->clear();
    m_text->setText(heading + "<table cellspacing=0>" + rows + "</table>");
    m_text->setVisible(count > 0);
}

void FindingsPanel::follow(const QString& link)
{
    if (link == "all") {
        m_showsAll = true;
        showFindings();
        return;
    }
    const Evidence evidence = m_findings.at(link.toUInt() - 1).evidence;
    const Profile& profile = exploration().profile();
    Selection selection = exploration().selection();
    const auto metric = std::ranges::find(profile.metrics,
                                          evidence.isInWaits ? waitTimeMetric : cpuTimeMetric, &Metric::name);
    selection.metric = metric != profile.metrics.end() ? metric->id : MetricId();
    exploration().select(std::move(selection));
    constexpr std::array views{View::Source, View::Flame,    View::Timeline, View::Timeline,
                               View::Cores,  View::Counters, View::Ranks,    View::Devices};
    exploration().show(views.at(static_cast<std::size_t>(evidence.kind)), evidence.function, evidence.line);
    if (evidence.kind == Evidence::Kind::Threads)
        Q_EMIT exploration().threadsRequested();
}

/// Rich text keeps the colours that it was made with.
void FindingsPanel::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        showFindings();
    SliceView::changeEvent(event);
}

} // namespace calor
