#include "views/compare/HeadlineView.h"

#include "model/base/Text.h"
#include "views/common/Layouts.h"
#include "views/common/Strings.h"
#include "views/compare/ChangesTable.h"

#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QPushButton>

namespace calor {
namespace {

constexpr std::size_t topChanges = 8;

struct Found {
    Headline headline;
    ChangeTable functions;
    std::vector<ChangeRow> modules;
};

ChangesTable* makeTopTable(Exploration& joint, const char* name)
{
    auto* table = new ChangesTable(
        joint, {ChangePart::Before, ChangePart::After, ChangePart::Amount, ChangePart::Ratio});
    table->setObjectName(name);
    table->setEmptyText("None");
    return table;
}

QLabel* richLabel(const char* name)
{
    auto* label = new QLabel;
    label->setObjectName(name);
    label->setTextFormat(Qt::RichText);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setMinimumWidth(1);
    return label;
}

} // namespace

HeadlineView::HeadlineView(Comparing& comparing)
    : SliceView(comparing.joint())
    , m_comparing(comparing)
    , m_conclusion(headingLabel({}, 1.4))
    , m_totals(richLabel("totals"))
    , m_slower(makeTopTable(comparing.joint(), "regressions"))
    , m_faster(makeTopTable(comparing.joint(), "gains"))
    , m_modules(makeTopTable(comparing.joint(), "changedModules"))
    , m_basis(quietLabel())
    , m_repeat(new QPushButton("Record with &repeats…"))
    , m_differences(richLabel("differences"))
{
    m_conclusion->setObjectName("headline");
    m_conclusion->setWordWrap(true);
    m_basis->setObjectName("basis");
    m_basis->setWordWrap(true);
    m_differences->setWordWrap(true);
    m_repeat->setObjectName("repeat");
    m_repeat->setToolTip("Fills in the form for five runs. Record each version that way, and compare those.");
    m_repeat->hide();
    connect(m_repeat, &QPushButton::clicked, this, &HeadlineView::repeatRequested);

    auto* tables = new QGridLayout;
    tables->addWidget(m_slower, 0, 0);
    tables->addWidget(m_faster, 0, 1);
    tables->addWidget(m_modules, 1, 0, Qt::AlignTop);
    tables->addWidget(m_differences, 1, 1, Qt::AlignTop);
    tables->setColumnStretch(0, 1);
    tables->setColumnStretch(1, 1);
    auto* basis = new QHBoxLayout;
    basis->addWidget(m_basis, 1);
    basis->addWidget(m_repeat, 0, Qt::AlignTop);
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(12, 10, 12, 10);
    column->addWidget(m_conclusion);
    column->addWidget(m_totals);
    column->addLayout(tables);
    column->addLayout(basis);
    column->addStretch();
    fillWithScrolling(*this, page);
    setFocusProxy(m_slower);
}

/// Rich text keeps the colours that it was made with.
void HeadlineView::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        invalidate();
    SliceView::changeEvent(event);
}

void HeadlineView::refresh()
{
    const SharedComparison comparison = m_comparing.comparison();
    m_task.start(
        [comparison, slice = exploration().slice()] {
            return Found{Headline::of(*comparison, *slice->paths),
                         ChangeTable::of(*comparison, *slice->paths, Key::Function),
                         ChangeTable::of(*comparison, *slice->paths, Key::Module).rows};
        },
        [this, comparison](Found found) {
            showHeadline(found.headline);
            m_conclusion->setText(toQt(conclusionOf(found.functions) + found.headline.reservation));
            showFunctions(comparison, found.functions);
            found.modules.resize(std::min(found.modules.size(), topChanges / 2));
            m_modules->fitHeightTo(std::max(static_cast<int>(found.modules.size()), 2));
            m_modules->setContent({comparison, std::move(found.modules), "By module"});
        });
}

void HeadlineView::showHeadline(const Headline& headline)
{
    const QString quiet = "style='color:" + palette().placeholderText().color().name() + "'";
    QString totals;
    for (const auto& [name, unit, change] : headline.totals) {
        const QString tint =
            change.isReal() ? "bgcolor='" + changeColor(palette(), strengthOf(change) / 2).name() + "'" : "";
        totals +=
            QString("<tr><td %1>%2</td><td align=right>%3</td><td>→</td><td align=right>%4</td><td "
                    "align=right %5><b>%6</b></td><td %5>%7</td><td %1>%8 to %9</td></tr>")
                .arg(quiet, toHtml(name), toHtml(formatAmount(change.before, unit)),
                     toHtml(formatAmount(change.after, unit)), tint, toHtml(formatRatio(change)),
                     verdictNames.at(static_cast<std::size_t>(change.verdict)),
                     toHtml(formatDifference(change.low, unit)), toHtml(formatDifference(change.high, unit)));
    }
    const QString style = "<style>td { padding: 1px 8px }</style>";
    m_totals->setText(style + "<table cellspacing=0>" + totals + "</table>");

    std::string basis = headline.basis;
    for (const std::string& note : headline.notes)
        basis += "\n" + note;
    m_basis->setText(toQt(basis));
    m_repeat->setVisible(headline.wantsRepeats());

    QString rows;
    for (const auto& [name, values] : headline.differences) {
        constexpr std::size_t longest = 400;
        rows += QString("<tr><td %1>%2</td><td>%3</td><td>%4</td></tr>")
                    .arg(quiet, toHtml(name), toHtml(shortenName(values[Before], longest)),
                         toHtml(shortenName(values[After], longest)));
    }
    const char* same = headline.isOfImports
        ? "As far as the files say, nothing differs between the runs."
        : "The command, the machine, the binaries, the rate and the threads are the same.";
    m_differences->setText(rows.isEmpty() ? same
                                          : style
                                   + "<table cellspacing=0><tr><td><b>What "
                                     "differs</b></td><td><b>Before</b></td><td><b>After</b></td></tr>"
                                   + rows + "</table>");
}

void HeadlineView::showFunctions(const SharedComparison& comparison, const ChangeTable& functions)
{
    int rowCount = 2;
    for (const auto& [table, verdict, title] : {std::tuple(m_slower, Verdict::Slower, "Largest regressions"),
                                                {m_faster, Verdict::Faster, "Largest gains"}}) {
        std::vector<ChangeRow> rows;
        for (const ChangeRow& row : functions.rows) {
            if (row.change.verdict == verdict && rows.size() < topChanges)
                rows.push_back(row);
        }
        rowCount = std::max(rowCount, static_cast<int>(rows.size()));
        table->setContent({comparison, std::move(rows), title});
    }
    for (ChangesTable* table : {m_slower, m_faster})
        table->fitHeightTo(rowCount);
}

} // namespace calor

#include "moc_HeadlineView.cpp"
