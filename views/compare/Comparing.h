#pragma once

#include "model/compare/Comparison.h"
#include "views/common/Exploration.h"

namespace calor {

/// An open comparison. Each side has its own selection of time and places. The joint exploration follows
/// them, and has the transforms, the search and the chosen function.
class Comparing final : public QObject {
    Q_OBJECT

public:
    /// All that is needed to show it, to be made off the GUI thread.
    struct Prepared {
        [[nodiscard]] static Prepared of(const SharedPairing& pairing, Sides<Selection> selections,
                                         bool asShares);

        SharedComparison comparison;
        Exploration::Prepared joint;
        Sides<std::optional<Exploration::Prepared>> sides;
        Sides<Selection> selections;
        SharedScale::Extent extent;
    };

    explicit Comparing(Prepared prepared);

    [[nodiscard]] Exploration& joint() { return m_joint; }
    [[nodiscard]] Exploration& side(Side side) { return side == Before ? m_before : m_after; }
    /// The one that the joint slice is of.
    [[nodiscard]] const SharedComparison& comparison() const { return m_comparison; }
    [[nodiscard]] const Pairing& pairing() const { return *m_comparison->pairing; }
    [[nodiscard]] bool wantsShares() const { return m_asShares; }

    /// By its position among the common ones.
    void setMetric(std::size_t metric);
    void setShares(bool asShares);
    /// Takes the transforms and the chosen function from the same results, compared the other way round.
    void continueFrom(const Comparing& swapped);

private:
    void compareAgain();
    void followSide(Side each);

    SharedComparison m_comparison;
    SharedComparison m_next;
    bool m_asShares;
    SharedScale m_scale;
    Exploration m_joint;
    Exploration m_before;
    Exploration m_after;
    bool m_isChoosing = false;
    bool m_isStepping = false;
    LatestTask m_task;
};

} // namespace calor
