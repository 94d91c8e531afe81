#pragma once

#include "model/query/FigureTable.h"
#include "views/common/SliceView.h"
#include "views/figures/StackedBars.h"

namespace calor {

class CostTable;
class FigureModel;

/// A few sentences, a bar for each rank or device, and a choice of tables.
class FiguresView : public SliceView {
protected:
    struct Outline {
        std::vector<std::string> lines; ///< The first is the headline.
        std::vector<StackedBars::Bar> bars;
        std::string unit = "ns";
    };

    /// `name` starts the names of its widgets.
    FiguresView(Exploration& exploration, const QString& name, std::span<const char* const> tableTitles,
                std::vector<StackedBars::Part> parts, Qt::Orientation orientation);

    /// Of the tab that is current.
    virtual void refreshTable() = 0;
    void showOutline(Outline outline);
    void showTable(FigureTable table);
    void addBesideTable(QWidget* picture);
    [[nodiscard]] QTabBar& tabs() const { return *m_tabs; }

private:
    void fitColumns();
    /// Selects only this rank, or all again if it is the one that is selected. `isAdded` keeps the others.
    void toggleRank(int rank, bool isAdded);

    QLabel* m_headline;
    QLabel* m_details;
    StackedBars* m_bars;
    QTabBar* m_tabs;
    FigureModel* m_model;
    CostTable* m_table;
    QHBoxLayout* m_content;
    QSplitter* m_halves;
};

} // namespace calor
