#include "views/common/FlameBoxes.h"

#include "model/query/Contrast.h"
#include "model/query/Names.h"
#include "views/common/ChangeCell.h"
#include "views/common/Strings.h"
#include "views/common/Theme.h"
#include "views/common/Tips.h"

#include <QPainter>
#include <QPalette>

namespace calor {

FlameBoxPainter::FlameBoxPainter(QPainter& painter, const QPalette& palette, const Exploration& exploration,
                                 const Slice& slice)
    : m_painter(painter)
    , m_palette(palette)
    , m_exploration(exploration)
    , m_slice(slice)
{
}

void FlameBoxPainter::paint(const QRectF& area, NodeId node, bool isFaded) const
{
    const auto function = m_slice.functionOf(node);
    const auto& matches = m_exploration.matches();
    const bool isMatch = matches && function && (*matches)[*function] != 0;
    const bool isChosen = function && function == m_exploration.chosenFunction();
    const double strength = isFaded || (matches && !isMatch) ? 0.2 : 0.55;
    const QRectF box = area.adjusted(0, 0, area.width() > 3 ? -1 : 0, -1);
    const Contrast* contrast = m_slice.contrast.get();
    const Change change = contrast != nullptr ? contrast->ofTotal(node) : Change();
    const QColor color = contrast != nullptr
        ? changeColor(m_palette, strengthOf(change))
        : blend(m_palette.base().color(), m_exploration.colorOf(function), strength);
    m_painter.fillRect(box, isMatch ? matchColor(m_palette) : color);
    if (isChosen)
        m_painter.fillRect(QRectF(box.left(), box.bottom() - 2, std::max(box.width(), 1.0), 2),
                           m_palette.text());

    constexpr int padding = 3;
    constexpr int narrowestLabelled = 28;
    if (box.width() < narrowestLabelled)
        return;
    std::string name(nameOf(*m_slice.profile, function));
    if (node == NodeId::Root)
        name = "All: "
            + (contrast != nullptr ? describe(change, contrast->unit())
                                   : costWithShare(m_slice, m_slice.whole()).toStdString());
    QRectF label = box.adjusted(padding, 0, -padding, 0);
    m_painter.setPen(m_palette.text().color());
    if (change.isReal() && node != NodeId::Root && box.width() > 5 * narrowestLabelled) {
        const QString amount = toQt(formatDifference(change.amount(), contrast->unit()));
        m_painter.drawText(label, Qt::AlignVCenter | Qt::AlignRight, amount);
        label.setRight(label.right() - m_painter.fontMetrics().horizontalAdvance(amount) - padding);
    }
    m_painter.drawText(label, Qt::AlignVCenter | Qt::TextSingleLine | Qt::TextDontClip,
                       fitName(name, m_painter.fontMetrics(), static_cast<int>(label.width())));
}

} // namespace calor
