#include "views/summary/SummaryView.h"

#include "model/base/Text.h"
#include "model/query/Branches.h"
#include "model/query/Facts.h"
#include "model/query/Names.h"
#include "model/query/SampleFilter.h"
#include "model/query/Waits.h"
#include "views/common/CostCell.h"
#include "views/common/Layouts.h"
#include "views/common/RowsTable.h"
#include "views/common/Strings.h"
#include "views/summary/FindingsPanel.h"
#include "views/summary/MixPanel.h"

#include <QEvent>
#include <QFormLayout>
#include <QLabel>

namespace calor {
namespace {

constexpr std::size_t topRows = 8;

struct Digest {
    std::vector<CostRow> modules;
    std::vector<NodeId> hotPath;
    std::vector<CostRow> waiters;
};

std::vector<CostRow> topOf(std::span<const CostRow> rows)
{
    const auto top = rows.first(std::min(rows.size(), topRows));
    return {top.begin(), std::ranges::find(top, 0, &CostRow::self)};
}

/// Only their self costs, which need no pass over the tree.
std::vector<CostRow> modulesOf(const Profile& profile, std::span<const CostRow> functions)
{
    IdVector<ModuleId, Cost> costs(profile.modules.size());
    for (const CostRow& row : functions)
        costs[profile.functions[row.id].module] += row.self;
    return rowsOf({costs, costs});
}

QString linkTo(const Profile& profile, std::optional<FunctionId> function)
{
    constexpr std::size_t longest = 40;
    const QString name = toHtml(shortenName(nameOf(profile, function), longest));
    return function ? QString("<a href='%1'>%2</a>").arg(QString::number(indexOf(*function)), name) : name;
}

/// The end of the path says the most, and its start is the same in every program.
QString describeHotPath(const Slice& slice, std::span<const NodeId> path)
{
    constexpr std::size_t shown = 4;
    if (path.empty())
        return {};
    QStringList steps(path.size() > shown ? 1 : 0, "…");
    for (const NodeId node : path.last(std::min(path.size(), shown)))
        steps << linkTo(*slice.profile, slice.functionOf(node));
    return QString("Hot path: %1 (%2)")
        .arg(steps.join(" → "), toHtml(formatShare(slice.total(path.back()), slice.whole())));
}

} // namespace

SummaryView::SummaryView(Exploration& exploration)
    : SliceView(exploration)
    , m_failure(headingLabel({}))
    , m_headline(headingLabel({}, 1.4))
    , m_lead(new QLabel)
    , m_functions(new RowsTable(exploration, CostTable::Choose::WhenCurrent))
    , m_modules(new RowsTable(exploration, CostTable::Choose::WhenCurrent))
    , m_facts(new QFormLayout)
{
    m_failure->setObjectName("failure");
    m_facts->setContentsMargins(0, 6, 0, 0);
    m_facts->setVerticalSpacing(2);
    m_headline->setObjectName("headline");
    m_functions->setObjectName("topFunctions");
    m_lead->setTextFormat(Qt::RichText);
    m_lead->setWordWrap(true);
    m_lead->setTextInteractionFlags(Qt::LinksAccessibleByMouse | Qt::LinksAccessibleByKeyboard);
    connect(m_lead, &QLabel::linkActivated, this, [&exploration](const QString& link) {
        exploration.show(View::Tree, idAt<FunctionId>(link.toUInt()));
    });

    auto* tables = new QHBoxLayout;
    tables->addWidget(m_functions, 5);
    tables->addWidget(m_modules, 3);

    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(12, 10, 12, 10);
    column->addWidget(m_failure);
    column->addWidget(m_headline);
    column->addWidget(new FindingsPanel(exploration));
    column->addWidget(m_lead);
    column->addLayout(tables);
    column->addWidget(new MixPanel(exploration));
    column->addLayout(m_facts);
    column->addStretch();

    fillWithScrolling(*this, page);
    setFocusProxy(m_functions);
}

void SummaryView::showFacts()
{
    const Profile& profile = exploration().profile();
    const auto failed = std::ranges::find_if(profile.runs, hasFailed);
    m_failure->setVisible(failed != profile.runs.end());
    if (failed != profile.runs.end())
        m_failure->setText(toQt(
            fmt::format("{}The program {}.", wasStopped(*failed) ? "" : "⚠ ", describeFailure(*failed))));
    // The labels stay, so that a live result does not make the page jump.
    int row = 0;
    for (const Fact& fact : factsOf(profile, exploration().overview())) {
        constexpr std::size_t longest = 2000;
        if (row == m_facts->rowCount()) {
            QLabel* value = plainLabel();
            value->setWordWrap(true);
            value->setMinimumWidth(1);
            value->setTextInteractionFlags(Qt::TextSelectableByMouse);
            m_facts->addRow(quietLabel(), value);
        }
        static_cast<QLabel*>(m_facts->itemAt(row, QFormLayout::LabelRole)->widget())
            ->setText(toQt(fact.name));
        static_cast<QLabel*>(m_facts->itemAt(row++, QFormLayout::FieldRole)->widget())
            ->setText(toQt(shortenName(fact.value, longest)));
    }
    while (m_facts->rowCount() > row)
        m_facts->removeRow(row);
}

/// A label keeps the colour that its links had when its text was set.
void SummaryView::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange) {
        m_lead->clear();
        invalidate();
    }
    SliceView::changeEvent(event);
}

void SummaryView::showHeadline()
{
    const Slice& slice = *exploration().slice();
    const Profile& profile = exploration().profile();
    const Nanoseconds elapsed = elapsedIn(profile, slice.selection);
    const bool isWait = slice.selection.metric == profile.waitMetric;
    std::string text = fmt::format(
        "{} {}{} in {}", formatCost(slice.whole(), slice.unit()), slice.unit() == "ns" ? "of " : "",
        isWait ? "waiting" : titleOf(profile.metrics[slice.selection.metric]),
        slice.selection.region ? "the samples of " + profile.strings[*slice.selection.region].text
                               : formatDuration(elapsed));
    const double average = toSeconds(slice.whole()) / toSeconds(std::max<Nanoseconds>(elapsed, 1));
    if (!profile.isTimed())
        text = printable(fmt::format("{}: {}", titleOf(profile.metrics[slice.selection.metric]),
                                     formatCost(slice.whole(), slice.unit())));
    else if (slice.selection.time && slice.selection.time->length() > 1 && elapsed == 1)
        text = "Recording was paused during this time";
    else if (slice.selection.region || slice.selection.metric == profile.spanMetric)
        text = printable(text);
    else if (isWait)
        text += fmt::format(" · {:.1f} threads waiting on average", average);
    else if (slice.selection.metric == profile.deviceMetric)
        text += fmt::format(" · {:.1f} operations running on average", average);
    else if (slice.unit() == "ns" && !profile.knowsCpus())
        text += fmt::format(" · {:.1f} CPUs busy", average);
    else if (slice.unit() == "ns")
        text += fmt::format(" · {:.1f} of {} busy", average,
                            formatCount(std::ssize(profile.cpus), "CPU", "CPUs"));
    m_headline->setText(toQt(text));
}

void SummaryView::refresh()
{
    using enum RowsTable::Column;
    const SharedSlice slice = exploration().slice();
    showHeadline();
    showFacts();
    m_functions->setEmptyText(emptiness());
    const bool isWait = slice->selection.metric == slice->profile->waitMetric;
    if (!isWait)
        showFunctions(slice, slice->functions, "Top functions");
    m_task.start(
        [slice, isWait] {
            return Digest{modulesOf(*slice->profile, slice->functions), hotPath(*slice),
                          isWait ? waitersOf(*slice) : std::vector<CostRow>()};
        },
        [this, slice, isWait](const Digest& digest) {
            if (isWait)
                showFunctions(slice, digest.waiters, "Functions that waited");
            m_modules->setContent({slice, Key::Module, topOf(digest.modules), {Name, Self}, "Top modules"});
            m_lead->setText(describeHotPath(*slice, digest.hotPath));
        });
}

void SummaryView::showFunctions(const SharedSlice& slice, std::span<const CostRow> functions,
                                const char* title)
{
    using enum RowsTable::Column;
    m_functions->setContent({slice, Key::Function, topOf(functions), {Name, Self, Total}, title});
    m_functions->fitHeightTo(std::max(m_functions->model()->rowCount(), 4));
    m_modules->setFixedHeight(m_functions->height());
}

} // namespace calor

#include "moc_SummaryView.cpp"
