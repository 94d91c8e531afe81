#include "views/common/CostCell.h"

#include "model/base/Text.h"
#include "views/common/MixBar.h"
#include "views/common/Strings.h"
#include "views/common/Theme.h"

#include <QApplication>
#include <QPainter>

#include <cmath>

namespace calor {
namespace {

constexpr int cellPadding = 5;

int shareWidth(const QFontMetrics& metrics)
{
    return metrics.horizontalAdvance("<0.1%") + 2 * cellPadding;
}

void paintCost(QPainter& painter, const QStyleOptionViewItem& option, const QString& text, Cost cost,
               Cost whole)
{
    if (cost == 0 || whole == 0)
        return;
    const QRectF area = option.rect.adjusted(2, 2, -2, -2);
    const double share = std::min(1.0, static_cast<double>(cost) / static_cast<double>(whole));
    painter.fillRect(QRectF(area.topLeft(), QSizeF(std::max(1.0, area.width() * share), area.height())),
                     heatColor(option.palette, 0.4));
    painter.setPen(option.palette.text().color());
    const QRect textArea = option.rect.adjusted(0, 0, -cellPadding, 0);
    painter.drawText(textArea, Qt::AlignRight | Qt::AlignVCenter, toQt(formatShare(cost, whole)));
    const QRect amountArea = textArea.adjusted(0, 0, -shareWidth(option.fontMetrics), 0);
    painter.drawText(amountArea, Qt::AlignRight | Qt::AlignVCenter,
                     CostDelegate::amountThatFits(text, cost, option.fontMetrics, amountArea.width()));
}

void paintNumber(QPainter& painter, const QStyleOptionViewItem& option, const QString& text, double bar)
{
    const QRectF area = option.rect.adjusted(2, 2, -2, -2);
    if (bar > 0)
        painter.fillRect(QRectF(area.topLeft(), QSizeF(area.width() * bar, area.height())),
                         heatColor(option.palette, 0.2));
    painter.setPen(option.palette.text().color());
    const QRect textArea = option.rect.adjusted(0, 0, -cellPadding, 0);
    painter.drawText(textArea, Qt::AlignRight | Qt::AlignVCenter,
                     option.fontMetrics.elidedText(text, Qt::ElideRight, textArea.width()));
}

} // namespace

QVariant costCellData(const Slice& slice, Cost cost, int role)
{
    switch (role) {
    case Qt::DisplayRole:
        return toQt(formatCost(cost, slice.unit()));
    case CostRole:
        return qint64{cost};
    case WholeRole:
        return qint64{slice.whole()};
    default:
        return {};
    }
}

QString CostDelegate::amountThatFits(const QString& text, Cost cost, const QFontMetrics& metrics, int width)
{
    if (metrics.horizontalAdvance(text) <= width)
        return text;
    auto rounded = static_cast<double>(cost);
    const char* suffix = " kMGTPE";
    while (std::abs(rounded) >= 999.5) {
        rounded /= 1000;
        ++suffix;
    }
    const QString brief = toQt(fmt::format("{:.3g}{}", rounded, *suffix));
    return text == toQt(formatCount(cost)) && metrics.horizontalAdvance(brief) <= width ? brief : "";
}

int CostDelegate::costWidth(const QFontMetrics& metrics)
{
    return metrics.horizontalAdvance("88.8 ms") + shareWidth(metrics) + 3 * cellPadding;
}

int CostDelegate::narrowCostWidth(const QFontMetrics& metrics)
{
    return shareWidth(metrics) + cellPadding;
}

void CostDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                         const QModelIndex& index) const
{
    QStyleOptionViewItem background = option;
    background.backgroundBrush = index.data(Qt::BackgroundRole).value<QBrush>();
    if (index.data(KeepsTintRole).toBool())
        background.state.setFlag(QStyle::State_Selected, false);
    QApplication::style()->drawPrimitive(QStyle::PE_PanelItemViewItem, &background, painter, option.widget);
    painter->save();
    painter->setClipRect(option.rect, Qt::IntersectClip);
    painter->setFont(option.font);
    if (const QVariant cost = index.data(CostRole); cost.isValid())
        paintCost(*painter, option, index.data().toString(), cost.toLongLong(),
                  index.data(WholeRole).toLongLong());
    else if (const auto* mix = static_cast<const Mix*>(index.data(MixRole).value<void*>()))
        paintMix(*painter, option.palette, option.rect.adjusted(cellPadding, 4, -cellPadding, -4), *mix);
    else if (index.data(NumberRole).isValid())
        paintNumber(*painter, option, index.data().toString(), index.data(BarRole).toDouble());
    else
        paintText(*painter, option, index);
    painter->restore();
}

void CostDelegate::paintText(QPainter& painter, const QStyleOptionViewItem& option,
                             const QModelIndex& index) const
{
    QRect area = option.rect.adjusted(cellPadding, 0, -cellPadding, 0);
    if (const QVariant color = index.data(Qt::DecorationRole); color.isValid()) {
        const int side = option.fontMetrics.height() * 3 / 5;
        painter.fillRect(area.left(), area.center().y() - side / 2 + 1, side, side, color.value<QColor>());
        area.setLeft(area.left() + side + cellPadding);
    }
    painter.setPen(option.palette.text().color());
    const QString name = fitName(index.data().toString().toStdString(), option.fontMetrics, area.width());
    painter.drawText(area, Qt::AlignVCenter | Qt::TextSingleLine, name);
    area.setLeft(area.left() + option.fontMetrics.horizontalAdvance(name) + cellPadding);
    if (const QString mark = "inlined";
        index.data(InlinedRole).toBool() && option.fontMetrics.horizontalAdvance(mark) <= area.width()) {
        painter.setPen(option.palette.placeholderText().color());
        painter.drawText(area, Qt::AlignVCenter, mark);
    }
}

QSize CostDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const
{
    return {costWidth(option.fontMetrics), option.fontMetrics.height() + 6};
}

} // namespace calor
