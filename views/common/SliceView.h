#pragma once

#include "views/common/Exploration.h"

#include <QWidget>

namespace calor {

/// A view that follows the slice, and does no work while it is hidden.
class SliceView : public QWidget {
public:
    explicit SliceView(Exploration& exploration);

    /// The user asked to see the chosen function here, at a line if one is given.
    virtual void reveal(std::optional<LocationId> /*line*/) {}

protected:
    virtual void refresh() = 0;
    /// Whether a refresh would lose the user's place. A live result then moves on only when the view is next
    /// shown.
    [[nodiscard]] virtual bool holdsStill() const { return false; }
    /// Refreshes now, or when the view is next shown.
    void invalidate();
    void showEvent(QShowEvent* event) override;

    [[nodiscard]] Exploration& exploration() const { return m_exploration; }
    /// Why there is nothing to show, and what to do about it. Empty if there is something.
    [[nodiscard]] QString emptiness() const;

private:
    Exploration& m_exploration;
    bool m_isStale = true;
};

} // namespace calor
