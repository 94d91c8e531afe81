#include "views/start/MachinePanel.h"

#include "views/common/Strings.h"

#include <QClipboard>
#include <QEvent>
#include <QGridLayout>
#include <QGuiApplication>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace calor {

MachinePanel::MachinePanel()
    : m_rows(new QGridLayout)
    , m_start(new QPushButton("Start the &collector…"))
    , m_problem(plainLabel())
{
    m_rows->setVerticalSpacing(3);
    m_rows->setColumnStretch(2, 1);
    m_start->setObjectName("startCollector");
    m_start->setToolTip("Asks for an administrator's password. It runs until this window closes.");
    m_start->hide();
    connect(m_start, &QPushButton::clicked, this, &MachinePanel::collectorWanted);
    m_problem->setObjectName("collectorProblem");
    m_problem->setWordWrap(true);
    m_problem->hide();
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addLayout(m_rows);
    column->addWidget(m_start, 0, Qt::AlignLeft);
    column->addWidget(m_problem);
}

void MachinePanel::showAbilities(const QList<Ability>& abilities, bool offersCollector)
{
    if (std::exchange(m_shown, abilities) != abilities) {
        while (const std::unique_ptr<QLayoutItem> item{m_rows->takeAt(0)})
            delete item->widget();
        QStringList fixes;
        int row = 0;
        for (const Ability& ability : abilities) {
            addAbility(ability, row++);
            if (!ability.fix.isEmpty() && !fixes.contains(ability.fix))
                fixes << ability.fix;
        }
        for (const QString& fix : std::as_const(fixes))
            addFix(fix, row);
    }
    m_start->setVisible(offersCollector);
}

void MachinePanel::addAbility(const Ability& ability, int row)
{
    constexpr std::array marks{"✓", "◐", "✗"};
    QLabel* detail = quietLabel(withQuotedCommands(ability.detail));
    detail->setWordWrap(true);
    m_rows->addWidget(plainLabel(marks.at(static_cast<std::size_t>(ability.state))), row, 0, Qt::AlignTop);
    m_rows->addWidget(plainLabel(ability.name), row, 1, Qt::AlignTop);
    m_rows->addWidget(detail, row, 2);
}

/// One command mostly unlocks several things, so each is shown once.
void MachinePanel::addFix(const QString& command, int& row)
{
    QStringList unlocked;
    for (const Ability& ability : std::as_const(m_shown)) {
        if (ability.fix == command)
            unlocked << ability.name.toLower();
    }
    QLabel* purpose = plainLabel("For " + unlocked.join(", ") + ":");
    purpose->setWordWrap(true);
    purpose->setContentsMargins(0, 6, 0, 0);
    auto* text = new QLineEdit(command);
    text->setObjectName("fix");
    text->setReadOnly(true);
    text->setFont(codeFont());
    text->setCursorPosition(0);
    text->setToolTip(plainTip(command.toStdString()));
    auto* copy = new QPushButton("Copy");
    connect(copy, &QPushButton::clicked, this, [command] { QGuiApplication::clipboard()->setText(command); });
    auto* line = new QWidget;
    auto* beside = new QHBoxLayout(line);
    beside->setContentsMargins({});
    beside->addWidget(text, 1);
    beside->addWidget(copy);
    m_rows->addWidget(purpose, row++, 0, 1, 3);
    m_rows->addWidget(line, row++, 0, 1, 3);
}

void MachinePanel::showProblem(const QString& text)
{
    m_problem->setText(withQuotedCommands(text));
    m_problem->setVisible(!text.isEmpty());
}

bool MachinePanel::event(QEvent* event)
{
    if (event->type() == QEvent::Show || (event->type() == QEvent::WindowActivate && isVisible()))
        Q_EMIT checkWanted();
    return QWidget::event(event);
}

} // namespace calor

#include "moc_MachinePanel.cpp"
