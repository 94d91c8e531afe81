#include "views/selection/SelectionBar.h"

#include "model/query/Names.h"
#include "views/common/FunctionMenu.h"
#include "views/common/ModuleLegend.h"
#include "views/common/Strings.h"
#include "views/selection/SelectionChips.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QToolButton>

namespace calor {
namespace {

QLabel* makeNoMatchLabel(const Exploration& exploration)
{
    QLabel* label = plainLabel("No function matches");
    label->hide();
    const auto follow = [label, &exploration] {
        const auto& matches = exploration.matches();
        label->setVisible(matches
                          && std::ranges::none_of(exploration.slice()->functions, [&](const CostRow& row) {
                                 return (*matches)[row.id] != 0;
                             }));
    };
    for (const auto changed : {&Exploration::searchChanged, &Exploration::sliceChanged})
        QObject::connect(&exploration, changed, label, follow);
    return label;
}

} // namespace

SelectionBar::SelectionBar(Exploration& exploration, const QList<QWidget*>& tools)
    : m_exploration(exploration)
    , m_metric(new QComboBox)
    , m_search(new QLineEdit)
{
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(6, 4, 6, 4);
    // A live result gains the time of devices with its first operation.
    const auto addMetrics = [this] {
        for (const Metric& metric : std::span(m_exploration.profile().metrics).subspan(m_metric->count()))
            m_metric->addItem(toQt(titleOf(metric)));
    };
    addMetrics();
    connect(&exploration, &Exploration::profileChanged, this, addMetrics);
    m_metric->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_metric->setObjectName("metric");
    m_metric->setAccessibleName("Metric");
    connect(m_metric, &QComboBox::activated, this, [this](int index) {
        Selection selection = m_exploration.selection();
        selection.metric = idAt<MetricId>(index);
        m_exploration.select(std::move(selection));
    });
    layout->addWidget(m_metric);
    if (!tools.empty())
        m_metric->hide();
    for (QWidget* tool : tools)
        layout->addWidget(tool);

    auto* stacks = new QToolButton;
    stacks->setText("Stacks ");
    stacks->setToolTip("Change how all views see stacks. A function's own menu has more.");
    stacks->setPopupMode(QToolButton::InstantPopup);
    auto* menu = new QMenu(stacks);
    stacks->setMenu(menu);
    connect(menu, &QMenu::aboutToShow, this, [this, menu] {
        menu->clear();
        addStackActions(*menu, m_exploration);
    });
    layout->addWidget(stacks);

    m_back = addStepButton(*layout, -1);
    m_forward = addStepButton(*layout, 1);
    layout->addWidget(new SelectionChips(exploration), tools.empty() ? 1 : 0);
    if (!tools.empty())
        layout->addWidget(new ModuleLegend(exploration), 1);

    m_search->setObjectName("search");
    m_search->setPlaceholderText("Search functions (Ctrl+F)");
    m_search->setClearButtonEnabled(true);
    m_search->setFixedWidth(fontMetrics().averageCharWidth() * 34);
    connect(m_search, &QLineEdit::textChanged, &exploration, &Exploration::search);
    connect(m_search, &QLineEdit::textEdited, this, &SelectionBar::searchEntered);
    m_search->addAction(QString(), QKeySequence::Cancel, m_search, &QLineEdit::clear)
        ->setShortcutContext(Qt::WidgetShortcut);
    layout->addWidget(makeNoMatchLabel(exploration));
    layout->addWidget(m_search);

    for (const auto changed :
         {&Exploration::selectionChanged, &Exploration::functionChanged, &Exploration::sidesChanged})
        connect(&exploration, changed, this, &SelectionBar::showSelection);
    showSelection();
}

void SelectionBar::focusSearch()
{
    m_search->setFocus();
    m_search->selectAll();
}

QToolButton* SelectionBar::addStepButton(QHBoxLayout& layout, int steps)
{
    auto* button = new QToolButton;
    button->setObjectName(steps < 0 ? "back" : "forward");
    button->setText(steps < 0 ? "←" : "→");
    button->setToolTip(steps < 0 ? "The selection before (Alt+Left)" : "The selection after (Alt+Right)");
    connect(button, &QToolButton::clicked, this, [this, steps] { m_exploration.step(steps); });
    layout.addWidget(button);
    return button;
}

void SelectionBar::showSelection()
{
    m_metric->setCurrentIndex(static_cast<int>(indexOf(m_exploration.selection().metric)));
    m_back->setEnabled(m_exploration.canStep(-1));
    m_forward->setEnabled(m_exploration.canStep(1));
}

} // namespace calor

#include "moc_SelectionBar.cpp"
