#include "views/start/ProcessPicker.h"

#include "views/common/Layouts.h"
#include "views/common/Strings.h"

#include <QApplication>
#include <QCheckBox>
#include <QGridLayout>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QScrollBar>
#include <QStandardItemModel>
#include <QTimer>
#include <QTreeView>

namespace calor {
namespace {

enum ProcessColumn : std::uint8_t {
    NameColumn,
    PidColumn,
    UserColumn,
    CpuColumn,
    ThreadsColumn,
    CommandColumn
};
constexpr int sortRole = Qt::UserRole;

QList<QStandardItem*> cellsOf(const ProcessEntry& process)
{
    QList<QStandardItem*> cells;
    const auto add = [&](const QString& text, const QVariant& order) {
        auto* cell = new QStandardItem(text);
        cell->setData(order, sortRole);
        if (order.typeId() != QMetaType::QString)
            cell->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
        cells << cell;
    };
    add(process.name, process.name.toLower());
    add(QString::number(process.pid), process.pid);
    add(process.user, process.user);
    add(QString("%1%").arg(qRound(100 * process.busyCpus)), process.busyCpus);
    add(QString::number(process.threads), process.threads);
    add(process.command, process.command);
    cells.back()->setToolTip(plainTip(process.command.toStdString()));
    return cells;
}

} // namespace

ProcessPicker::ProcessPicker()
    : m_search(new QLineEdit)
    , m_othersToo(new QCheckBox("All users' processes"))
    , m_table(new QTreeView)
    , m_noMatch(addMessageOver(*m_table->viewport(), "No process matches."))
    , m_model(new QStandardItemModel(this))
{
    m_search->setObjectName("processSearch");
    m_search->setPlaceholderText("Search by name, id, user or arguments");
    m_search->setClearButtonEnabled(true);
    m_search->installEventFilter(this);
    m_model->setHorizontalHeaderLabels({"Process", "Id", "User", "CPU", "Threads", "Command"});
    m_model->setSortRole(sortRole);
    m_table->setObjectName("processes");
    m_table->setModel(m_model);
    m_table->setRootIsDecorated(false);
    m_table->setUniformRowHeights(true);
    m_table->setEditTriggers({});
    m_table->setSortingEnabled(true);
    m_table->sortByColumn(CpuColumn, Qt::DescendingOrder);
    m_table->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    for (const auto& [column, characters] :
         {std::pair(NameColumn, 20), {PidColumn, 11}, {UserColumn, 13}, {CpuColumn, 9}, {ThreadsColumn, 11}})
        m_table->setColumnWidth(column, characters * fontMetrics().averageCharWidth());

    auto* grid = new QGridLayout(this);
    grid->addWidget(m_search, 0, 0);
    grid->addWidget(m_othersToo, 0, 1);
    grid->addWidget(m_table, 1, 0, 1, 2);
    grid->setRowStretch(1, 1);
    setFocusProxy(m_search);

    connect(m_search, &QLineEdit::textChanged, this, [this] {
        fill();
        if (pid() == 0 && !m_search->text().isEmpty())
            m_table->setCurrentIndex(m_model->index(0, 0));
    });
    connect(m_search, &QLineEdit::returnPressed, this, &ProcessPicker::activated);
    connect(m_othersToo, &QCheckBox::toggled, this, &ProcessPicker::fill);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &ProcessPicker::chosen);
    connect(m_table, &QTreeView::doubleClicked, this, &ProcessPicker::activated);
    auto* timer = new QTimer(this);
    connect(timer, &QTimer::timeout, this, [this] {
        // Rows must not move under the pointer.
        if (isVisible() && !m_table->underMouse())
            Q_EMIT listWanted();
    });
    timer->start(std::chrono::seconds(2));
}

void ProcessPicker::showEvent(QShowEvent* event)
{
    QWidget::showEvent(event);
    Q_EMIT listWanted();
}

bool ProcessPicker::eventFilter(QObject* watched, QEvent* event)
{
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    return key == Qt::Key_Up || key == Qt::Key_Down ? QApplication::sendEvent(m_table, event)
                                                    : QWidget::eventFilter(watched, event);
}

void ProcessPicker::showProcesses(const QList<ProcessEntry>& processes)
{
    m_processes = processes;
    fill();
}

void ProcessPicker::fill()
{
    const int chosenPid = pid();
    const int scrolled = m_table->verticalScrollBar()->value();
    const QString text = m_search->text().trimmed();
    {
        const QSignalBlocker quiet(this);
        m_table->selectionModel()->clear();
        m_model->setRowCount(0);
        for (const ProcessEntry& process : std::as_const(m_processes)) {
            const QStringList fields{process.name, QString::number(process.pid), process.user,
                                     process.command};
            if ((process.isOwn || m_othersToo->isChecked())
                && !fields.filter(text, Qt::CaseInsensitive).empty())
                m_model->appendRow(cellsOf(process));
        }
        m_model->sort(m_table->header()->sortIndicatorSection(), m_table->header()->sortIndicatorOrder());
        if (const QList<QStandardItem*> found =
                m_model->findItems(QString::number(chosenPid), Qt::MatchExactly, PidColumn);
            !found.empty())
            m_table->setCurrentIndex(found.front()->index());
    }
    m_noMatch->setVisible(m_model->rowCount() == 0 && !text.isEmpty());
    m_table->doItemsLayout();
    m_table->verticalScrollBar()->setValue(scrolled);
    if (pid() != chosenPid)
        Q_EMIT chosen();
}

int ProcessPicker::pid() const
{
    return m_table->selectionModel()->selectedRows(PidColumn).value(0).data(sortRole).toInt();
}

} // namespace calor

#include "moc_ProcessPicker.cpp"
