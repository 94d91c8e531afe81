#pragma once

#include "app/gui/ExplorationPage.h"

namespace calor {

/// An open result: the selection, the timeline, the views, and the chosen function beside them.
class ResultPage final : public ExplorationPage {
    Q_OBJECT

public:
    /// `output` is what the program printed, where this window recorded it.
    ResultPage(Exploration::Prepared prepared, QWidget* output);
    ~ResultPage() override;

    [[nodiscard]] Exploration& exploration() override { return m_exploration; }

protected:
    [[nodiscard]] bool hasTimes() const override { return m_exploration.profile().isTimed(); }

private:
    Exploration m_exploration;
};

} // namespace calor
