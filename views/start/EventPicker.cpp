#include "views/start/EventPicker.h"

#include "views/common/Layouts.h"
#include "views/common/Strings.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QRegularExpression>
#include <QShowEvent>
#include <QTreeWidget>

namespace calor {
namespace {

/// A comma between slashes parts nothing, and the pieces are joined again as they were.
QStringList piecesOf(const QLineEdit& field)
{
    static const QRegularExpression comma(R"(\s*,\s*)");
    return field.text().trimmed().split(comma, Qt::SkipEmptyParts);
}

} // namespace

EventPicker::EventPicker(QLineEdit& sets, QLineEdit& events, QWidget* parent)
    : QDialog(parent)
    , m_sets(sets)
    , m_events(events)
    , m_search(new QLineEdit)
    , m_onlyOpening(new QCheckBox("Only those that &open here"))
    , m_list(new QTreeWidget)
    , m_noMatch(addMessageOver(*m_list->viewport(), "No set or event matches."))
    , m_description(quietLabel())
{
    setWindowTitle("Metric sets and events");
    resize(fontMetrics().averageCharWidth() * 130, fontMetrics().height() * 32);
    m_search->setObjectName("eventSearch");
    m_search->setPlaceholderText("Search names and descriptions");
    m_search->setClearButtonEnabled(true);
    m_list->setObjectName("eventList");
    m_list->setHeaderLabels({"Name", "Source", "Opens here", "Description"});
    m_list->setRootIsDecorated(false);
    m_list->setUniformRowHeights(true);
    m_list->setColumnWidth(0, fontMetrics().averageCharWidth() * 40);
    m_description->setWordWrap(true);
    m_description->setAlignment(Qt::AlignTop);
    m_description->setFixedHeight(3 * fontMetrics().lineSpacing());
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* tools = new QHBoxLayout;
    tools->addWidget(m_search, 1);
    tools->addWidget(m_onlyOpening);
    auto* column = new QVBoxLayout(this);
    column->addLayout(tools);
    column->addWidget(m_list, 1);
    column->addWidget(m_description);
    column->addWidget(buttons);

    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::rejected, this, [this] {
        m_sets.setText(m_setsBefore);
        m_events.setText(m_eventsBefore);
    });
    connect(m_search, &QLineEdit::textChanged, this, &EventPicker::filter);
    connect(m_onlyOpening, &QCheckBox::toggled, this, &EventPicker::filter);
    connect(m_list, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem* item) {
        tick(m_offers.at(m_list->indexOfTopLevelItem(item)), item->checkState(0) == Qt::Checked);
    });
    connect(m_list, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
        if (item != nullptr)
            describe(m_offers.at(m_list->indexOfTopLevelItem(item)));
    });
}

void EventPicker::showEvent(QShowEvent* event)
{
    QDialog::showEvent(event);
    if (!event->spontaneous()) {
        m_setsBefore = m_sets.text();
        m_eventsBefore = m_events.text();
    }
    m_search->setFocus();
    Q_EMIT listWanted();
}

void EventPicker::showOffers(std::vector<EventOffer> offers)
{
    const QSignalBlocker quiet(m_list);
    m_list->clear();
    m_offers = std::move(offers);
    for (const EventOffer& offer : m_offers) {
        auto* item = new QTreeWidgetItem(
            m_list,
            {toQt(offer.name), toQt(offer.source), toQt(offer.describeOpening()), toQt(offer.description)});
        item->setCheckState(0,
                            piecesOf(fieldFor(offer)).contains(item->text(0)) ? Qt::Checked : Qt::Unchecked);
        for (int column = 0; column < m_list->columnCount() && offer.opening == 0; ++column)
            item->setForeground(column, palette().placeholderText());
    }
    m_description->setText(hasHardwareCounters(m_offers)
                               ? "Each event is sampled with its stacks, and is a metric in every view."
                               : noHardwareCounters);
    filter();
}

void EventPicker::showProblem(const QString& text)
{
    m_description->setText(text);
}

void EventPicker::filter()
{
    const std::string words = m_search->text().toStdString();
    bool hasMatch = false;
    for (int row = 0; row < m_list->topLevelItemCount(); ++row) {
        const bool isMatch =
            m_offers[row].matches(words) && (!m_onlyOpening->isChecked() || m_offers[row].opening != 0);
        m_list->topLevelItem(row)->setHidden(!isMatch);
        hasMatch = hasMatch || isMatch;
    }
    m_noMatch->setVisible(!hasMatch && !m_offers.empty());
}

void EventPicker::tick(const EventOffer& offer, bool isWanted)
{
    QStringList pieces = piecesOf(fieldFor(offer));
    pieces.removeAll(toQt(offer.name));
    if (isWanted)
        pieces << toQt(offer.name);
    fieldFor(offer).setText(pieces.join(','));
}

void EventPicker::describe(const EventOffer& offer)
{
    m_description->setText(toQt(offer.name + ": " + offer.description));
}

} // namespace calor

#include "moc_EventPicker.cpp"
