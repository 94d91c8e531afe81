#include "views/pipeline/PipelineCharts.h"

#include "views/common/Strings.h"
#include "views/common/Theme.h"

#include <QPaintEvent>
#include <QPainter>
#include <QToolTip>

namespace calor {
namespace {

constexpr int chartPadding = 6;

int rowHeightOf(const QWidget& chart)
{
    return chart.fontMetrics().height() + 2;
}

} // namespace

void CycleChart::setPipeline(std::shared_ptr<const Pipeline> pipeline)
{
    constexpr int longestText = 40;
    constexpr int roomForTwoTurns = 420;
    m_pipeline = std::move(pipeline);
    setFont(codeFont());
    std::size_t letters = 12;
    for (const Pipeline::Row& row : m_pipeline->rows)
        letters = std::max(letters, std::min<std::size_t>(row.text.size(), longestText));
    m_textWidth = fontMetrics().horizontalAdvance(QString(static_cast<int>(letters + 1), 'm')) + chartPadding;
    const std::span<const Pipeline::Passage> chart = m_pipeline->chart;
    m_cycleWidth = std::clamp(
        roomForTwoTurns / (chart[std::min(2 * m_pipeline->rows.size(), chart.size()) - 1].retired + 1), 3,
        12);
    setFixedSize(m_textWidth + (chart.back().retired + 2) * m_cycleWidth,
                 static_cast<int>(chart.size() + 1) * rowHeightOf(*this));
    update();
}

QColor CycleChart::colorOf(Pipeline::Stage stage, bool limits) const
{
    using enum Pipeline::Stage;
    if (stage == Executing)
        return limits ? QColor(0xe69f00) : QColor(0x3182bd);
    return blend(palette().base().color(), palette().text().color(),
                 std::array{0.0, 0.3, 0.3, 0.0, 0.16, 0.7}.at(static_cast<std::size_t>(stage)));
}

QString CycleChart::legend() const
{
    using enum Pipeline::Stage;
    QString text;
    for (const auto& [stage, limits, name] : {std::tuple(Waiting, false, "waiting"),
                                              {Executing, false, "executing"},
                                              {Executing, true, "part of the limit"},
                                              {Done, false, "done"},
                                              {Retired, false, "retired"}})
        text += QString("<span style='color:%1'>■</span> %2&nbsp; ").arg(colorOf(stage, limits).name(), name);
    return text;
}

void CycleChart::paintAxis(QPainter& painter, const QRect& exposed) const
{
    const int step = m_cycleWidth < 6 ? 20 : 10;
    painter.setPen(palette().placeholderText().color());
    painter.drawText(QRect(0, 0, m_textWidth - chartPadding, rowHeightOf(*this)), Qt::AlignRight, "cycle");
    for (int cycle = 0, x = m_textWidth; x <= exposed.right(); cycle += step, x += step * m_cycleWidth) {
        painter.fillRect(x, exposed.top(), 1, exposed.height(), palette().alternateBase());
        painter.drawText(x + 2, fontMetrics().ascent(), QString::number(cycle));
    }
}

void CycleChart::paintEvent(QPaintEvent* event)
{
    if (!m_pipeline)
        return;
    QPainter painter(this);
    const QRect exposed = event->rect();
    const int step = rowHeightOf(*this);
    const auto count = static_cast<int>(m_pipeline->rows.size());
    painter.fillRect(exposed, palette().base());
    paintAxis(painter, exposed);
    for (int index = std::max(exposed.top() / step - 1, 0);
         index < std::min<int>(exposed.bottom() / step + 1, static_cast<int>(m_pipeline->chart.size()));
         ++index) {
        const Pipeline::Row& row = m_pipeline->rows[index % count];
        const Pipeline::Passage& passage = m_pipeline->chart[index];
        const int top = (index + 1) * step;
        if (index % count == 0)
            painter.fillRect(0, top, width(), 1, palette().mid());
        painter.setPen(palette().text().color());
        painter.drawText(
            QRect(chartPadding, top, m_textWidth, step), Qt::AlignVCenter,
            fontMetrics().elidedText(toQt(row.text), Qt::ElideRight, m_textWidth - chartPadding));
        for (int cycle = std::max(passage.dispatched, (exposed.left() - m_textWidth) / m_cycleWidth);
             cycle <= std::min(passage.retired, (exposed.right() - m_textWidth) / m_cycleWidth); ++cycle) {
            const Pipeline::Stage stage = passage.stageAt(cycle);
            const int inset = stage == Pipeline::Stage::Executing ? 2 : step / 3;
            painter.fillRect(m_textWidth + cycle * m_cycleWidth, top + inset,
                             m_cycleWidth - (m_cycleWidth > 4 ? 1 : 0), step - 2 * inset + 1,
                             colorOf(stage, row.limits));
        }
    }
}

bool CycleChart::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip || !m_pipeline)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    if (const auto index = static_cast<std::size_t>(help->y() / rowHeightOf(*this) - 1);
        index < m_pipeline->chart.size()) {
        const Pipeline::Row& row = m_pipeline->rows[index % m_pipeline->rows.size()];
        const Pipeline::Passage& passage = m_pipeline->chart[index];
        QToolTip::showText(help->globalPos(),
                           plainTip(fmt::format("{:x}  {}\nIteration {}: dispatched in cycle {}, has its "
                                                "operands in {}, executes from {} to {}, retires in {}",
                                                row.address, row.text, index / m_pipeline->rows.size() + 1,
                                                passage.dispatched, passage.ready, passage.issued,
                                                passage.executed, passage.retired)),
                           this);
    }
    return true;
}

void PortChart::setPipeline(std::shared_ptr<const Pipeline> pipeline)
{
    m_pipeline = std::move(pipeline);
    setMinimumHeight(static_cast<int>(m_pipeline->ports.size() + 1) * rowHeightOf(*this));
    update();
}

void PortChart::paintEvent(QPaintEvent* /*event*/)
{
    if (!m_pipeline)
        return;
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    QRect row(chartPadding, 0, width() - 2 * chartPadding, rowHeightOf(*this));
    const auto write = [&](const QString& name, const QString& figure) {
        painter.drawText(row, Qt::AlignVCenter, name);
        painter.drawText(row, Qt::AlignVCenter | Qt::AlignRight, figure);
        row.translate(0, row.height());
    };
    painter.setPen(palette().placeholderText().color());
    write("Port", "busy cycles");
    painter.setPen(palette().text().color());
    for (const Pipeline::Port& port : m_pipeline->ports) {
        painter.fillRect(QRectF(row.left(), row.top() + 1,
                                row.width() * std::min(port.cycles / m_pipeline->cycles, 1.0),
                                row.height() - 2),
                         heatColor(palette(), 0.4));
        write(toQt(port.name), QString::number(port.cycles, 'f', 2));
    }
}

} // namespace calor
