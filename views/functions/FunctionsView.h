#pragma once

#include "views/common/SliceView.h"

class QComboBox;
class QLabel;

namespace calor {

class RowsTable;

/// Every function with its costs, or the same by module, line, thread and so on. The search narrows it.
class FunctionsView final : public SliceView {
    Q_OBJECT

public:
    explicit FunctionsView(Exploration& exploration);

    void reveal(std::optional<LocationId> line) override;

protected:
    void changeEvent(QEvent* event) override;

private:
    void refresh() override;
    void refreshMixes(const SharedSlice& slice, Key key);
    void scrollToFunction();

    QComboBox* m_key;
    QLabel* m_count;
    QLabel* m_legend;
    QLabel* m_remarks;
    RowsTable* m_table;
    bool m_wantsFunction = false;
    LatestTask m_task;
    LatestTask m_mixTask;
};

} // namespace calor
