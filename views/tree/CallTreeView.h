#pragma once

#include "views/common/SliceView.h"

#include <QModelIndex>

class QComboBox;

namespace calor {

class BranchModel;
class CostTable;

/// The call tree, top-down or bottom-up.
class CallTreeView final : public SliceView {
    Q_OBJECT

public:
    explicit CallTreeView(Exploration& exploration);

    void reveal(std::optional<LocationId> line) override;

private:
    using Path = std::vector<std::optional<FunctionId>>;

    void refresh() override;
    /// Gives the last row on it.
    QModelIndex expandHotPath(QModelIndex from);
    /// Selecting a row chooses its function.
    void goTo(const QModelIndex& index, bool selects = true);
    void makeRoomFor(const QModelIndex& index);
    [[nodiscard]] Path pathOf(QModelIndex index) const;
    [[nodiscard]] std::vector<Path> expandedPaths() const;

    QComboBox* m_direction;
    BranchModel* m_model;
    CostTable* m_tree;
    /// Where to go after the next refresh: to the costliest call of any of these.
    std::shared_ptr<const IdVector<FunctionId, char>> m_sought;
    int m_shownDirection = -1;
    LatestTask m_task;
};

} // namespace calor
