#pragma once

#include "views/common/CostTable.h"

namespace calor {

/// What the source and assembly panes share: rows of code with self and total cost, marks of their heat in
/// the scroll bar, and rows that are lit up because of the other pane. The costs and the first own column
/// stay in sight when it scrolls sideways.
class ListingTable : public CostTable {
    Q_OBJECT

public:
    enum Column : std::uint8_t { SelfColumn, TotalColumn, FirstOwnColumn };

    ListingTable(Exploration& exploration, QStringList ownTitles);

    /// Scrolls to the costliest of them if none is in sight.
    void lightUp(std::vector<int> rows);
    /// Without the signal.
    void goTo(int row);
    /// For each row with a cost: its place in the listing, and its cost against the highest, both from 0
    /// to 1.
    [[nodiscard]] std::vector<std::pair<double, double>> heatMarks() const;

Q_SIGNALS:
    void rowChosen(int row);

protected:
    struct RowCost {
        Cost self = 0;
        Cost total = 0;
    };

    /// Replaces all rows. `change` swaps in the subclass's own content.
    void setRows(SharedSlice slice, std::vector<RowCost> costs, const std::function<void()>& change);

    [[nodiscard]] virtual QString textAt(int row, int column) const = 0;
    [[nodiscard]] virtual QString tipAt(int row) const = 0;
    /// The background is done, and the painter has the font for code.
    virtual void paintCell(QPainter& painter, const QRect& area, int row, int column) const = 0;

    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
    void drawRow(QPainter* painter, const QStyleOptionViewItem& option,
                 const QModelIndex& index) const override;
    void scrollContentsBy(int right, int down) override;
    void resizeEvent(QResizeEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;

    /// The one that the rows are of, which may be behind the exploration's.
    [[nodiscard]] const Slice& shownSlice() const { return *m_slice; }
    [[nodiscard]] int letterWidth() const;
    /// The last column is at least this wide, and otherwise fills the view.
    void setLastColumnWidth(int pixels);

private:
    class Model;
    class Delegate;

    Model* m_model;
    SharedSlice m_slice;
    std::vector<RowCost> m_costs;
    std::vector<int> m_lit;
    int m_lastColumnWidth = 0;
    bool m_isGoing = false;
};

} // namespace calor
