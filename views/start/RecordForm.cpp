#include "views/start/RecordForm.h"

#include "views/common/Strings.h"
#include "views/common/Theme.h"
#include "views/start/EventPicker.h"
#include "views/start/ProcessPicker.h"

#include <QCheckBox>
#include <QClipboard>
#include <QDir>
#include <QEvent>
#include <QFileDialog>
#include <QFormLayout>
#include <QGuiApplication>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QTabWidget>

namespace calor {

RecordForm::RecordForm()
    : m_scopes(new QTabWidget)
    , m_program(makeField("program", "A path, or a name such as mpirun"))
    , m_arguments(makeField("arguments", "Quoted as in a shell; nothing is expanded"))
    , m_folder(makeField("folder", QDir::currentPath()))
    , m_environment(makeField("environment", "NAME=value …"))
    , m_hosts(makeField("hosts", "This machine; or hosts that ssh reaches, such as mic0 or local,mic0"))
    , m_runs(new QSpinBox)
    , m_picker(new ProcessPicker)
    , m_rate(new QSpinBox)
    , m_waits(new QCheckBox("Waiting time"))
    , m_paused(new QCheckBox("Start paused"))
    , m_delay(makeSeconds("delay", "after", "at once"))
    , m_duration(makeSeconds("duration", "for", "to the end"))
    , m_sets(makeField("sets", "such as top-down"))
    , m_events(makeField("events", "such as cache-misses,page-faults"))
    , m_eventPicker(new EventPicker(*m_sets, *m_events, this))
    , m_terminal(new QWidget)
    , m_commandLine(new QLineEdit)
    , m_problem(plainLabel())
{
    m_commandLine->setObjectName("commandLine");
    m_commandLine->setReadOnly(true);
    m_commandLine->setFrame(false);
    m_commandLine->setFont(codeFont());
    QPalette clear;
    clear.setColor(QPalette::Base, Qt::transparent);
    m_commandLine->setPalette(clear);
    m_problem->setObjectName("problem");
    m_problem->setWordWrap(true);
    m_problem->setTextInteractionFlags(Qt::TextSelectableByMouse);

    addScopes();

    auto* record = new QPushButton("&Record");
    record->setObjectName("record");
    record->setDefault(true);
    record->setMinimumSize(record->sizeHint() * 1.3);
    record->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    connect(record, &QPushButton::clicked, this, &RecordForm::recordRequested);
    auto* copy = new QPushButton("Copy");
    connect(copy, &QPushButton::clicked, this,
            [this] { QGuiApplication::clipboard()->setText(m_commandLine->text()); });
    auto* line = new QHBoxLayout;
    line->setSpacing(10);
    line->addWidget(record);
    line->addWidget(m_terminal, 1);
    line->addStretch();
    auto* terminal = new QHBoxLayout(m_terminal);
    terminal->setContentsMargins({});
    terminal->addWidget(quietLabel("or in a terminal:"));
    terminal->addWidget(m_commandLine, 1);
    terminal->addWidget(copy);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(10);
    column->addWidget(m_scopes);
    column->addLayout(makeOptions());
    column->addLayout(makeEventFields());
    column->addLayout(line);
    column->addWidget(m_problem);

    const std::array<QWidget*, 16> order{m_program,  m_arguments,
                                         m_folder,   m_environment,
                                         m_hosts,    m_runs,
                                         m_rate,     m_waits,
                                         m_paused,   m_delay,
                                         m_duration, m_sets,
                                         m_events,   findChild<QPushButton*>("chooseEvents"),
                                         record,     copy};
    for (std::size_t next = 1; next < order.size(); ++next)
        setTabOrder(order[next - 1], order[next]);
    setFocusProxy(m_program);
}

/// In the order of RunScope.
void RecordForm::addScopes()
{
    auto* launch = new QWidget;
    auto* form = new QFormLayout(launch);
    form->setVerticalSpacing(8);
    form->addRow("Program", withBrowseButton(m_program, false));
    form->addRow("Arguments", m_arguments);
    form->addRow("Folder", withBrowseButton(m_folder, true));
    form->addRow("Environment", m_environment);
    form->addRow("Target", m_hosts);
    m_runs->setObjectName("runs");
    m_runs->setRange(1, 1000);
    m_runs->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    connect(m_runs, &QSpinBox::valueChanged, this, &RecordForm::edited);
    auto* runs = new QHBoxLayout;
    runs->addWidget(m_runs);
    runs->addSpacing(8);
    runs->addWidget(quietLabel("With 5 or more, a comparison can tell a change from noise"), 1);
    form->addRow("Runs", runs);

    QLabel* system = plainLabel("Every process on this machine, and the kernel, until you press Stop.\n\n"
                                "It needs root, or the collector and an administrator's password.");
    system->setWordWrap(true);
    system->setAlignment(Qt::AlignTop);
    system->setMargin(12);

    m_scopes->setObjectName("scopes");
    m_scopes->addTab(launch, "&Launch a program");
    m_scopes->addTab(m_picker, "&Attach to a process");
    m_scopes->addTab(system, "The &whole system");
    m_scopes->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    connect(m_scopes, &QTabWidget::currentChanged, this, [this] {
        // Only the list of processes has a use for more room.
        const bool isList = m_scopes->currentWidget() == m_picker;
        m_scopes->setMinimumHeight(isList ? fontMetrics().height() * 20 : 0);
        setFocusProxy(m_scopes->currentIndex() == 0 ? m_program : m_scopes->currentWidget());
        setFocus();
        Q_EMIT edited();
    });
    connect(m_picker, &ProcessPicker::chosen, this, &RecordForm::edited);
    connect(m_picker, &ProcessPicker::activated, this, &RecordForm::recordRequested);
}

QLayout* RecordForm::makeOptions()
{
    constexpr int highestRate = 100'000;
    m_rate->setObjectName("rate");
    m_rate->setRange(1, highestRate);
    m_rate->setStepType(QSpinBox::AdaptiveDecimalStepType);
    m_rate->setSuffix(" Hz");
    m_rate->setToolTip("Samples for each second of a thread's CPU time");
    m_rate->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    connect(m_rate, &QSpinBox::valueChanged, this, &RecordForm::edited);

    m_waits->setObjectName("waits");
    m_waits->setToolTip("Also record where threads are blocked or preempted");
    m_paused->setObjectName("paused");
    m_paused->setToolTip("Record nothing until you press Resume");
    for (QCheckBox* box : {m_waits, m_paused})
        connect(box, &QCheckBox::toggled, this, &RecordForm::edited);
    connect(m_paused, &QCheckBox::toggled, m_delay, &QWidget::setDisabled);
    m_delay->setToolTip("How long to let pass before recording begins");
    m_duration->setToolTip("How long to record. A program runs on afterwards.");

    auto* row = new QHBoxLayout;
    row->setSpacing(8);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_rate, m_waits, m_paused})
        row->addWidget(widget);
    row->addStretch();
    for (QWidget* widget :
         std::initializer_list<QWidget*>{plainLabel("Begin"), m_delay, plainLabel("Record"), m_duration})
        row->addWidget(widget);
    return row;
}

QLayout* RecordForm::makeEventFields()
{
    auto* choose = new QPushButton("Choose…");
    choose->setObjectName("chooseEvents");
    connect(choose, &QPushButton::clicked, m_eventPicker, &QDialog::open);
    auto* row = new QHBoxLayout;
    row->setSpacing(8);
    row->addWidget(plainLabel("Metric sets"));
    row->addWidget(m_sets, 1);
    row->addWidget(plainLabel("Events"));
    row->addWidget(m_events, 2);
    row->addWidget(choose);
    return row;
}

QDoubleSpinBox* RecordForm::makeSeconds(const char* name, const QString& preposition,
                                        const QString& none) const
{
    auto* box = new QDoubleSpinBox;
    box->setObjectName(name);
    box->setAccessibleName(name);
    box->setDecimals(1);
    box->setRange(0, 9999);
    box->setPrefix(preposition + " ");
    box->setSuffix(" s");
    box->setSpecialValueText(none);
    connect(box, &QDoubleSpinBox::valueChanged, this, &RecordForm::edited);
    return box;
}

QLineEdit* RecordForm::makeField(const char* name, const QString& hint) const
{
    auto* field = new QLineEdit;
    field->setObjectName(name);
    field->setAccessibleName(name);
    field->setPlaceholderText(hint);
    connect(field, &QLineEdit::textChanged, this, &RecordForm::edited);
    connect(field, &QLineEdit::returnPressed, this, &RecordForm::recordRequested);
    return field;
}

QLayout* RecordForm::withBrowseButton(QLineEdit* field, bool isFolder)
{
    auto* button = new QPushButton("Browse…");
    connect(button, &QPushButton::clicked, this, [this, field, isFolder] {
        auto* dialog = new QFileDialog(this, isFolder ? "The folder to run in" : "The program to record",
                                       m_folder->text());
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setFileMode(isFolder ? QFileDialog::Directory : QFileDialog::ExistingFile);
        connect(dialog, &QFileDialog::fileSelected, field, &QLineEdit::setText);
        dialog->open();
    });
    auto* row = new QHBoxLayout;
    row->addWidget(field, 1);
    row->addWidget(button);
    return row;
}

LaunchEntry RecordForm::entry() const
{
    return {static_cast<RunScope>(m_scopes->currentIndex()),
            m_program->text(),
            m_arguments->text(),
            m_folder->text(),
            m_environment->text(),
            m_picker->pid(),
            m_rate->value(),
            m_waits->isChecked(),
            m_paused->isChecked(),
            m_paused->isChecked() ? 0 : m_delay->value(),
            m_duration->value(),
            m_runs->value(),
            m_sets->text(),
            m_events->text(),
            m_hosts->text()};
}

void RecordForm::setEntry(const LaunchEntry& entry)
{
    m_program->setText(entry.program);
    m_arguments->setText(entry.arguments);
    m_folder->setText(entry.folder);
    m_environment->setText(entry.environment);
    m_hosts->setText(entry.hosts);
    m_rate->setValue(entry.rate);
    m_waits->setChecked(entry.wantsWaits);
    m_paused->setChecked(entry.startsPaused);
    m_delay->setValue(entry.delay);
    m_duration->setValue(entry.duration);
    m_runs->setValue(entry.runs);
    m_sets->setText(entry.sets);
    m_events->setText(entry.events);
    m_scopes->setCurrentIndex(static_cast<int>(entry.scope));
}

void RecordForm::showCommandLine(const QString& line)
{
    m_terminal->setVisible(!line.isEmpty());
    m_commandLine->setText(line);
    m_commandLine->setCursorPosition(0);
    m_commandLine->setToolTip(plainTip(line.toStdString()));
}

void RecordForm::showProblem(const QString& text)
{
    QPalette colors;
    colors.setColor(QPalette::WindowText, alarmColor(palette()));
    m_problem->setPalette(colors);
    m_problem->setText(withQuotedCommands(text));
}

void RecordForm::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        showProblem(m_problem->text());
    QWidget::changeEvent(event);
}

} // namespace calor

#include "moc_RecordForm.cpp"
