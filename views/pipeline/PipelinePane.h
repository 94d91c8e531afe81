#pragma once

#include "model/pipeline/Pipeline.h"
#include "views/common/LatestTask.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;

namespace calor {

class CycleChart;
class PortChart;

/// llvm-mca's model of one loop or block. It works only while it is in sight.
class PipelinePane final : public QWidget {
    Q_OBJECT

public:
    PipelinePane();

    /// Without an address, the function's hottest loop.
    void setPlace(SharedSlice slice, std::optional<FunctionId> function,
                  std::optional<std::uint64_t> address);

protected:
    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void model();
    void showPipeline(Result<Pipeline> outcome);

    SharedSlice m_slice;
    std::optional<FunctionId> m_function;
    std::optional<std::uint64_t> m_address;
    QLabel* m_conclusion;
    QComboBox* m_model;
    QCheckBox* m_onlyBlock;
    QLabel* m_legend;
    QWidget* m_charts;
    CycleChart* m_cycles;
    PortChart* m_ports;
    QLabel* m_remarks;
    LatestTask m_task;
};

} // namespace calor
