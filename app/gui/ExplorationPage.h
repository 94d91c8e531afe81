#pragma once

#include "views/common/Exploration.h"

#include <QWidget>

class QSplitter;
class QTabWidget;

namespace calor {

class SelectionBar;

/// What the page of a result and that of a comparison share: the selection, the timeline, and the views in
/// tabs.
class ExplorationPage : public QWidget {
    Q_OBJECT

public:
    [[nodiscard]] virtual Exploration& exploration() = 0;
    [[nodiscard]] View view() const;
    [[nodiscard]] bool hasView(View view) const;
    /// Empty for a widget that is in no view.
    [[nodiscard]] QString titleOfViewWith(const QWidget& widget) const;
    void showView(View view);
    void focusSearch();
    /// All but the metric, and the chosen function too.
    virtual void clearSelection();

protected:
    bool event(QEvent* event) override;

    [[nodiscard]] virtual bool hasTimes() const = 0;
    /// The views are in the order of View. `details` may stand beside those that come before the source.
    void assemble(SelectionBar* selection, QWidget* timeline, const QList<QWidget*>& views, QWidget* details);
    /// The views refer to the exploration, so they must go before it.
    void disassemble();
    void addView(QWidget* view, const QString& title);
    /// Gives the timeline up to this height, unless the user has chosen one.
    void fitTimeline(int wanted);

private:
    void focusWidgetWith(const QKeySequence& shortcut);
    void divideHeight(int wanted);

    SelectionBar* m_selection = nullptr;
    QSplitter* m_rows = nullptr;
    QTabWidget* m_views = nullptr;
    bool m_wantsTallTimeline = false;
    bool m_isDividedByUser = false;
};

} // namespace calor
