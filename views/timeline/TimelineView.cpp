#include "views/timeline/TimelineView.h"

#include "model/query/Names.h"
#include "views/common/Layouts.h"
#include "views/common/ModuleLegend.h"
#include "views/common/Strings.h"
#include "views/timeline/TimelinePlot.h"

namespace calor {
namespace {

QWidget* makeStateLegend()
{
    auto* legend = new QLabel(
        QString("<span style='color:%1'>▬</span> blocked &nbsp;<span style='color:%2'>▬</span> preempted")
            .arg(blockedColor().name(), ModuleColors::ofSlot(ModuleColors::preemptedSlot).name()));
    legend->setToolTip(
        "The strip under a thread shows when it waited: for something to happen, or for a CPU");
    return legend;
}

} // namespace

TimelineView::TimelineView(Exploration& exploration, const QList<QWidget*>& heading)
{
    if (!exploration.profile().isTimed()) {
        auto* line = new QHBoxLayout(this);
        for (QWidget* widget : heading)
            line->addWidget(widget);
        QLabel* reason = quietLabel("No timeline: this file has no times.");
        reason->setToolTip(whyNoTimes);
        reason->setObjectName("noTimes");
        line->addWidget(reason, 1);
        if (heading.empty())
            line->addWidget(new ModuleLegend(exploration), 1);
        setMaximumHeight(line->sizeHint().height());
        return;
    }
    auto* scrollBar = new QScrollBar(Qt::Vertical);
    auto* plot = new TimelinePlot(exploration, *scrollBar);
    plot->setMinimumHeight(plot->fullHeight());

    auto* order = new QComboBox;
    order->setObjectName("laneOrder");
    order->addItems({"Busiest first", "By rank and start", "By name", "By core"});
    order->setToolTip("The order of the lanes");
    auto* filter = new QLineEdit;
    filter->setObjectName("laneFilter");
    filter->setPlaceholderText("Filter lanes");
    filter->setClearButtonEnabled(true);
    filter->setFixedWidth(fontMetrics().averageCharWidth() * 18);
    const auto arrange = [=] {
        plot->arrange({static_cast<LaneList::Order>(order->currentIndex()), filter->text().trimmed()});
    };
    connect(order, &QComboBox::currentIndexChanged, plot, arrange);
    connect(filter, &QLineEdit::textChanged, plot, arrange);
    if (std::ranges::any_of(exploration.profile().processes,
                            [](const Process& process) { return process.rank.has_value(); }))
        order->setCurrentIndex(static_cast<int>(LaneList::Order::Started));

    auto* zoom = new QToolButton;
    zoom->setText("View ");
    zoom->setToolTip("The wheel zooms; Shift+drag or the middle button pans");
    zoom->setPopupMode(QToolButton::InstantPopup);
    zoom->addActions(plot->actions());

    auto* content = new QWidget;
    auto* beside = new QHBoxLayout(content);
    beside->setContentsMargins({});
    beside->setSpacing(0);
    beside->addWidget(plot, 1);
    beside->addWidget(scrollBar);
    content->setFocusProxy(plot);

    QHBoxLayout* tools = layOut(*this, content);
    for (QWidget* widget : heading)
        tools->addWidget(widget, widget == heading.back() ? 1 : 0);
    tools->addWidget(order);
    tools->addWidget(filter);
    tools->addWidget(zoom);
    filter->setVisible(heading.empty());
    if (heading.empty())
        tools->addWidget(new ModuleLegend(exploration), 1);
    if (heading.empty() && exploration.profile().waitMetric)
        tools->addWidget(makeStateLegend());
    connect(plot, &TimelinePlot::lanesReady, this,
            [this, plot, tools] { Q_EMIT lanesReady(plot->fullHeight() + tools->sizeHint().height()); });
}

} // namespace calor

#include "moc_TimelineView.cpp"
