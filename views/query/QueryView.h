#pragma once

#include "views/common/SliceView.h"

#include <atomic>

class QLabel;
class QPlainTextEdit;

namespace calor {

class CostTable;
class FigureModel;

/// Read-only SQL over the selection.
class QueryView final : public SliceView {
    Q_OBJECT

public:
    explicit QueryView(Exploration& exploration);
    ~QueryView() override;

private:
    void refresh() override;
    [[nodiscard]] bool holdsStill() const override { return true; }
    void stop();
    void runTyped();

    QPlainTextEdit* m_editor;
    std::string m_query; ///< The last one that was run, which follows the selection.
    QLabel* m_state;
    QLabel* m_problem;
    QWidget* m_stop = nullptr;
    FigureModel* m_model;
    CostTable* m_table;
    std::shared_ptr<std::atomic<bool>> m_isCancelled = std::make_shared<std::atomic<bool>>();
    LatestTask m_task;
};

} // namespace calor
