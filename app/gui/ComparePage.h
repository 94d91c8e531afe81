#pragma once

#include "app/gui/ExplorationPage.h"
#include "views/compare/Comparing.h"

namespace calor {

/// Two results: their timelines side by side, and below them what changed.
class ComparePage final : public ExplorationPage {
    Q_OBJECT

public:
    ComparePage(Comparing::Prepared prepared, const Sides<QString>& paths);
    ~ComparePage() override;

    [[nodiscard]] Comparing& comparing() { return m_comparing; }
    [[nodiscard]] Exploration& exploration() override { return m_comparing.joint(); }
    void clearSelection() override;

Q_SIGNALS:
    void swapRequested();
    void repeatRequested();

protected:
    [[nodiscard]] bool hasTimes() const override;

private:
    [[nodiscard]] QList<QWidget*> makeTools();
    [[nodiscard]] QWidget* makeTimelines(const Sides<QString>& paths);
    [[nodiscard]] QWidget* makeHeatmaps();

    Comparing m_comparing;
    Sides<int> m_timelineHeights{};
};

} // namespace calor
