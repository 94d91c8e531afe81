#include "app/gui/ComparePage.h"

#include "model/base/Text.h"
#include "model/query/Names.h"
#include "views/common/Strings.h"
#include "views/compare/ChangesView.h"
#include "views/compare/HeadlineView.h"
#include "views/compare/PairedCodeView.h"
#include "views/cores/CoresView.h"
#include "views/flame/FlameView.h"
#include "views/graph/CallGraphView.h"
#include "views/selection/SelectionBar.h"
#include "views/selection/SelectionChips.h"
#include "views/timeline/TimelineView.h"
#include "views/tree/CallTreeView.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QFileInfo>
#include <QLabel>
#include <QToolButton>

namespace calor {
namespace {

/// Equal widths give both the same pixels for a second.
QWidget* sideBySide(const Sides<QWidget*>& widgets)
{
    auto* both = new QWidget;
    auto* row = new QHBoxLayout(both);
    row->setContentsMargins({});
    for (QWidget* widget : widgets) {
        widget->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        row->addWidget(widget, 1);
    }
    both->setFocusProxy(widgets[Before]);
    return both;
}

} // namespace

ComparePage::ComparePage(Comparing::Prepared prepared, const Sides<QString>& paths)
    : m_comparing(std::move(prepared))
{
    Exploration& joint = m_comparing.joint();
    auto* headline = new HeadlineView(m_comparing);
    connect(headline, &HeadlineView::repeatRequested, this, &ComparePage::repeatRequested);
    assemble(new SelectionBar(joint, makeTools()), makeTimelines(paths),
             {headline, new ChangesView(m_comparing), new CallTreeView(joint), new FlameView(joint),
              new CallGraphView(joint), new PairedCodeView(m_comparing), makeHeatmaps()},
             nullptr);
}

ComparePage::~ComparePage()
{
    disassemble();
}

bool ComparePage::hasTimes() const
{
    return std::ranges::any_of(m_comparing.pairing().sides, &Profile::isTimed);
}

void ComparePage::clearSelection()
{
    ExplorationPage::clearSelection();
    m_comparing.joint().noteSides({Selection{.metric = m_comparing.side(Before).selection().metric},
                                   Selection{.metric = m_comparing.side(After).selection().metric}});
}

QList<QWidget*> ComparePage::makeTools()
{
    const Pairing& pairing = m_comparing.pairing();
    auto* metric = new QComboBox;
    metric->setObjectName("metric");
    metric->setAccessibleName("Metric");
    for (const Sides<MetricId>& ids : pairing.metrics)
        metric->addItem(toQt(titleOf(pairing.sides[After]->metrics[ids[After]])));
    const auto showMetric = [this, metric] {
        const auto& common = m_comparing.pairing().metrics;
        const auto shown = std::ranges::find(common, m_comparing.side(After).selection().metric,
                                             [](const Sides<MetricId>& ids) { return ids[After]; });
        metric->setCurrentIndex(static_cast<int>(shown - common.begin()));
    };
    showMetric();
    connect(&m_comparing.side(After), &Exploration::selectionChanged, metric, showMetric);
    connect(metric, &QComboBox::activated, &m_comparing, &Comparing::setMetric);
    auto* shares = new QCheckBox("S&hares");
    shares->setObjectName("shares");
    shares->setToolTip("Compare each row's share of its side, and not its cost");
    shares->setChecked(m_comparing.wantsShares());
    connect(shares, &QCheckBox::toggled, &m_comparing, &Comparing::setShares);
    auto* swap = new QToolButton;
    swap->setObjectName("swap");
    swap->setText("⇄ S&wap");
    swap->setToolTip("Exchange before and after");
    connect(swap, &QToolButton::clicked, this, &ComparePage::swapRequested);
    return {metric, shares, swap};
}

QWidget* ComparePage::makeTimelines(const Sides<QString>& paths)
{
    Sides<QWidget*> timelines{};
    for (const Side side : bothSides) {
        Exploration& exploration = m_comparing.side(side);
        const auto runs = std::ssize(exploration.profile().runs);
        QLabel* name =
            headingLabel(toQt(fmt::format("{}: {}{}", side == Before ? "Before" : "After",
                                          shortenName(QFileInfo(paths[side]).fileName().toStdString(), 32),
                                          runs > 1 ? fmt::format(", {} runs", runs) : "")));
        name->setToolTip(plainTip(paths[side].toStdString()));
        auto* timeline = new TimelineView(exploration, {name, new SelectionChips(exploration)});
        connect(timeline, &TimelineView::lanesReady, this, [this, side](int height) {
            m_timelineHeights[side] = height;
            fitTimeline(std::ranges::max(m_timelineHeights));
        });
        timelines[side] = timeline;
    }
    return sideBySide(timelines);
}

QWidget* ComparePage::makeHeatmaps()
{
    auto* before = new CoresView(m_comparing.side(Before));
    auto* after = new CoresView(m_comparing.side(After));
    connect(before, &CoresView::columnsChanged, after, &CoresView::setColumns);
    connect(after, &CoresView::columnsChanged, before, &CoresView::setColumns);
    return sideBySide({before, after});
}

} // namespace calor

#include "moc_ComparePage.cpp"
