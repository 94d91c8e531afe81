#include "views/pipeline/PipelinePane.h"

#include "views/common/Strings.h"
#include "views/pipeline/PipelineCharts.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QEvent>
#include <QLabel>
#include <QScrollArea>

namespace calor {
namespace {

QScrollArea* scrolling(QWidget* chart)
{
    auto* area = new QScrollArea;
    area->setBackgroundRole(QPalette::Base);
    area->setWidgetResizable(true);
    area->setWidget(chart);
    return area;
}

} // namespace

PipelinePane::PipelinePane()
    : m_conclusion(headingLabel({}))
    , m_model(new QComboBox)
    , m_onlyBlock(new QCheckBox("Only the block"))
    , m_legend(new QLabel)
    , m_charts(new QWidget)
    , m_cycles(new CycleChart)
    , m_ports(new PortChart)
    , m_remarks(quietLabel())
{
    m_conclusion->setObjectName("pipelineConclusion");
    m_remarks->setObjectName("pipelineRemarks");
    for (QLabel* label : {m_conclusion, m_remarks})
        label->setWordWrap(true);
    m_conclusion->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_legend->setTextFormat(Qt::RichText);
    m_legend->setMinimumWidth(1);
    m_model->setObjectName("cpuModel");
    m_model->setAccessibleName("CPU to model");
    m_model->addItem("The recording's CPU");
    m_onlyBlock->setObjectName("onlyBlock");
    connect(m_model, &QComboBox::currentIndexChanged, this, &PipelinePane::model);
    connect(m_onlyBlock, &QCheckBox::toggled, this, &PipelinePane::model);

    auto* tools = new QHBoxLayout;
    tools->addWidget(m_model);
    tools->addWidget(m_onlyBlock);
    tools->addWidget(m_legend, 1, Qt::AlignRight);
    auto* charts = new QHBoxLayout(m_charts);
    charts->setContentsMargins({});
    charts->addWidget(scrolling(m_cycles), 1);
    QScrollArea* ports = scrolling(m_ports);
    ports->setFixedWidth(fontMetrics().averageCharWidth() * 30);
    charts->addWidget(ports);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(4, 0, 4, 0);
    column->setSpacing(4);
    column->addWidget(m_conclusion);
    column->addLayout(tools);
    column->addWidget(m_charts, 1);
    column->addWidget(m_remarks);
    column->addStretch();
}

void PipelinePane::setPlace(SharedSlice slice, std::optional<FunctionId> function,
                            std::optional<std::uint64_t> address)
{
    m_slice = std::move(slice);
    m_function = function;
    m_address = address;
    model();
}

void PipelinePane::showEvent(QShowEvent* /*event*/)
{
    model();
}

/// The legend keeps the colours that it was made with.
void PipelinePane::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        model();
    QWidget::changeEvent(event);
}

void PipelinePane::model()
{
    if (!isVisible())
        return;
    m_task.start(
        [slice = m_slice, function = m_function, address = m_address, onlyBlock = m_onlyBlock->isChecked(),
         cpu =
             m_model->currentIndex() > 0 ? m_model->currentText().toStdString() : ""]() -> Result<Pipeline> {
            if (!function)
                return fail("There is no function to model.");
            return Pipeline::of(*slice, {*function, address, onlyBlock, cpu});
        },
        [this](Result<Pipeline> outcome) { showPipeline(std::move(outcome)); });
}

void PipelinePane::showPipeline(Result<Pipeline> outcome)
{
    for (QWidget* part : std::initializer_list<QWidget*>{m_charts, m_legend, m_remarks})
        part->setVisible(outcome.has_value());
    if (!outcome) {
        m_conclusion->setText(toQt(outcome.error().message));
        return;
    }
    const auto pipeline = std::make_shared<const Pipeline>(std::move(*outcome));
    for (std::size_t known = m_model->count() - 1; known < pipeline->knownModels.size(); ++known)
        m_model->addItem(toQt(pipeline->knownModels[known]));
    m_conclusion->setText(toQt(fmt::format("A model of {}: {}", pipeline->title, pipeline->conclusion())));
    std::string remarks(Pipeline::caveat);
    for (const std::string& remark : pipeline->remarks)
        remarks += " " + remark;
    m_remarks->setText(withQuotedCommands(toQt(remarks)));
    m_legend->setText(m_cycles->legend());
    m_cycles->setPipeline(pipeline);
    m_ports->setPipeline(pipeline);
}

} // namespace calor

#include "moc_PipelinePane.cpp"
