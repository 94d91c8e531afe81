#pragma once

#include "model/counters/EventOffer.h"

#include <QDialog>

class QCheckBox;
class QLabel;
class QLineEdit;
class QTreeWidget;

namespace calor {

/// A searchable list of this machine's metric sets and events, whose ticks edit two fields of the form.
class EventPicker final : public QDialog {
    Q_OBJECT

public:
    EventPicker(QLineEdit& sets, QLineEdit& events, QWidget* parent);

    void showOffers(std::vector<EventOffer> offers);
    void showProblem(const QString& text);

Q_SIGNALS:
    void listWanted();

protected:
    void showEvent(QShowEvent* event) override;

private:
    [[nodiscard]] QLineEdit& fieldFor(const EventOffer& offer) const
    {
        return offer.isSet ? m_sets : m_events;
    }
    void filter();
    void tick(const EventOffer& offer, bool isWanted);
    void describe(const EventOffer& offer);

    QLineEdit& m_sets;
    QLineEdit& m_events;
    QString m_setsBefore;
    QString m_eventsBefore;
    QLineEdit* m_search;
    QCheckBox* m_onlyOpening;
    QTreeWidget* m_list;
    QWidget* m_noMatch;
    QLabel* m_description;
    std::vector<EventOffer> m_offers;
};

} // namespace calor
