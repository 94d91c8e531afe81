#include "views/cores/CoresView.h"

#include "model/base/Text.h"
#include "model/query/Names.h"
#include "views/common/Layouts.h"
#include "views/common/Strings.h"
#include "views/cores/BusyHistogram.h"
#include "views/cores/HeatmapPlot.h"

#include <numeric>

namespace calor {
namespace {

QString figuresOf(const CoreUse& use, const Profile& profile)
{
    const std::int64_t migrations = std::reduce(use.arrivals.begin(), use.arrivals.end());
    const auto used = std::ranges::count_if(use.costs, [](Cost cost) { return cost > 0; });
    std::string text = fmt::format("{} of {} used", used, formatCount(std::ssize(use.costs), "CPU", "CPUs"));
    if (!use.timeWithBusy.empty())
        text += fmt::format("\n{:.1f} busy on average",
                            toSeconds(std::reduce(use.costs.begin(), use.costs.end()))
                                / toSeconds(std::max<Nanoseconds>(use.elapsed, 1)));
    // The readings of all CPUs come together, so their order says nothing.
    if (profile.isCounted())
        return toQt(text);
    return toQt(text + "\n"
                + (migrations == 0 ? "No migrations seen"
                                   : formatCount(migrations, "migration", "migrations") + " seen"));
}

} // namespace

CoresView::CoresView(Exploration& exploration)
    : SliceView(exploration)
    , m_columns(new QComboBox)
    , m_heatmap(new HeatmapPlot(exploration))
    , m_histogram(new BusyHistogram)
    , m_caption(quietLabel())
    , m_figures(plainLabel())
{
    m_columns->setObjectName("heatmapColumns");
    m_columns->addItems({"Cores by time", "Cores by function", "Threads by core"});
    connect(m_columns, &QComboBox::currentIndexChanged, this,
            [this](int index) { m_heatmap->setColumns(static_cast<HeatmapPlot::Columns>(index)); });
    connect(m_columns, &QComboBox::currentIndexChanged, this, &CoresView::columnsChanged);
    connect(m_heatmap, &HeatmapPlot::gridChanged, this, &CoresView::showCaption);

    m_caption->setMinimumWidth(1);
    m_figures->setObjectName("coreFigures");
    m_figures->setMargin(10);
    m_figures->setToolTip(
        "A migration is seen when a thread's next sample is on another CPU. There may be more.");
    m_histogram->setFixedWidth(fontMetrics().averageCharWidth() * 34);
    auto* content = new QWidget;
    content->setBackgroundRole(QPalette::Base);
    content->setAutoFillBackground(true);
    content->setFocusProxy(m_heatmap);
    auto* grid = new QGridLayout(content);
    grid->setContentsMargins({});
    grid->setSpacing(0);
    grid->addWidget(m_heatmap, 0, 0, 2, 1);
    grid->addWidget(m_figures, 0, 1);
    grid->addWidget(m_histogram, 1, 1);
    grid->setRowStretch(1, 1);
    grid->setColumnStretch(0, 1);

    if (const Profile& profile = exploration.profile(); !profile.knowsCpus() && profile.devices.empty()) {
        QLabel* reason = quietLabel(whyNoCpus);
        reason->setObjectName("noCpus");
        reason->setAlignment(Qt::AlignCenter);
        reason->setWordWrap(true);
        for (QWidget* unused : std::initializer_list<QWidget*>{content, m_columns, m_caption}) {
            unused->setParent(this);
            unused->hide();
        }
        (new QVBoxLayout(this))->addWidget(reason);
        return;
    }
    QHBoxLayout* tools = layOut(*this, content);
    tools->addWidget(m_columns);
    // Beside another heatmap the row of tools has no room for it.
    if (exploration.sharedScale() != nullptr) {
        m_caption->setMargin(3);
        layout()->addWidget(m_caption);
        tools->addStretch();
    } else {
        tools->addWidget(m_caption, 1);
    }
    tools->addWidget(buttonFor(*m_heatmap->actions().front()));
    tools->addWidget(saveButtonFor(*m_heatmap));
}

void CoresView::setColumns(int choice)
{
    m_columns->setCurrentIndex(choice);
}

void CoresView::showCaption()
{
    if (exploration().sharedScale() != nullptr)
        return;
    const CoreGrid& grid = m_heatmap->grid();
    QString caption = "Drag to select; the wheel zooms, over the CPUs' names too; Shift+drag pans";
    if (exploration().selection().metric == exploration().profile().waitMetric)
        caption = "A wait counts for the CPU that its thread left";
    if (exploration().selection().metric == exploration().profile().deviceMetric)
        caption = "An operation counts for its device, and for the CPU that launched it";
    if (!exploration().profile().knowsCpus())
        caption = whyNoCpus;
    if (grid.allIds > grid.ids.size())
        caption = toQt(fmt::format("The costliest {} of {} · ", grid.ids.size(),
                                   formatCount(static_cast<std::int64_t>(grid.allIds))))
            + caption;
    m_caption->setText(emptiness().isEmpty() ? caption : emptiness().replace('\n', ' '));
}

void CoresView::refresh()
{
    showCaption();
    m_heatmap->follow();
    m_task.start([slice = exploration().slice()] { return coreUseOf(*slice); },
                 [this](CoreUse use) {
                     m_figures->setText(figuresOf(use, exploration().profile()));
                     // Beside another heatmap there is no room for more.
                     const bool isAlone = exploration().sharedScale() == nullptr;
                     const bool knowsCpus = exploration().profile().knowsCpus();
                     m_figures->setVisible(isAlone && knowsCpus);
                     if (!isAlone)
                         m_caption->setText(m_figures->text().replace('\n', " · "));
                     m_histogram->setVisible(isAlone && knowsCpus && !use.timeWithBusy.empty());
                     m_histogram->setTimes(use.timeWithBusy);
                     m_heatmap->setUse(std::move(use));
                 });
}

} // namespace calor

#include "moc_CoresView.cpp"
