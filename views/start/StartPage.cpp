#include "views/start/StartPage.h"

#include "views/common/Strings.h"
#include "views/start/MachinePanel.h"
#include "views/start/RecordForm.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>

namespace calor {
namespace {

QHBoxLayout* buttonWithHint(QPushButton* button, const QString& hint)
{
    QLabel* label = quietLabel(hint);
    label->setWordWrap(true);
    auto* row = new QHBoxLayout;
    row->addWidget(button);
    row->addWidget(label, 1);
    return row;
}

} // namespace

StartPage::StartPage()
    : m_form(new RecordForm)
    , m_machine(new MachinePanel)
    , m_recent(new QListWidget)
{
    constexpr double headingScale = 1.3;
    auto* example = new QPushButton("Record the e&xample");
    example->setObjectName("example");
    connect(example, &QPushButton::clicked, this, &StartPage::exampleRequested);
    auto* left = new QVBoxLayout;
    left->setSpacing(10);
    left->addWidget(headingLabel("Record", headingScale));
    left->addWidget(m_form);
    left->addWidget(headingLabel("New here?", headingScale));
    left->addLayout(buttonWithHint(example, "A small particle simulation that runs for a few seconds."));
    left->addStretch();

    auto* open = new QPushButton("&Open…");
    connect(open, &QPushButton::clicked, this, &StartPage::browseRequested);
    m_recent->setObjectName("recent");
    m_recent->setSpacing(3);
    m_recent->setTextElideMode(Qt::ElideMiddle);
    m_recent->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    const auto choose = [this](const QListWidgetItem* item) {
        if (item->flags().testFlag(Qt::ItemIsEnabled))
            Q_EMIT openRequested(item->data(Qt::UserRole).toString());
    };
    connect(m_recent, &QListWidget::itemClicked, this, choose);
    connect(m_recent, &QListWidget::itemActivated, this, choose);
    auto* right = new QVBoxLayout;
    right->setSpacing(10);
    right->addWidget(headingLabel("Recent results", headingScale));
    right->addWidget(m_recent, 1);
    auto* compare = new QPushButton("Co&mpare two…");
    connect(compare, &QPushButton::clicked, this, &StartPage::compareRequested);
    QHBoxLayout* buttons = buttonWithHint(open, "or drop a result or perf.data");
    buttons->addWidget(compare);
    right->addLayout(buttons);
    right->addSpacing(10);
    right->addWidget(headingLabel("This machine", headingScale));
    right->addWidget(m_machine);

    auto* page = new QWidget;
    page->setMaximumSize(fontMetrics().averageCharWidth() * 190, fontMetrics().height() * 46);
    auto* columns = new QHBoxLayout(page);
    columns->setSpacing(48);
    columns->addLayout(left, 3);
    columns->addLayout(right, 2);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(24, 12, 24, 12);
    layout->addWidget(page);
    setFocusProxy(m_form);
}

void StartPage::showRecent(const QList<RecentResult>& results)
{
    m_recent->clear();
    for (const RecentResult& result : results) {
        auto* item =
            new QListWidgetItem(QFileInfo(result.path).fileName() + "\n" + result.description, m_recent);
        item->setData(Qt::UserRole, result.path);
        item->setToolTip(plainTip(result.path.toStdString()));
    }
    if (results.empty())
        (new QListWidgetItem("Results that you record or open are listed here.", m_recent))->setFlags({});
}

} // namespace calor

#include "moc_StartPage.cpp"
