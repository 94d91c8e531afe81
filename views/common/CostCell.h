#pragma once

#include "model/query/Slice.h"

#include <QStyledItemDelegate>

namespace calor {

/// What the models of cost tables give beyond Qt's own roles.
enum CostTableRole : std::uint16_t {
    CostRole = Qt::UserRole, ///< The exact number, in cells that show a cost.
    WholeRole, ///< What the cost is a share of.
    FunctionRole, ///< The index of the row's function, if it has one.
    ModuleRole, ///< The same, in rows of modules.
    LocationRole, ///< The same, in rows of lines.
    RegionRole, ///< The same, in rows of regions.
    NumberRole, ///< The exact number, in other cells that show one.
    BarRole, ///< From 0 to 1, for a bar behind that number.
    MixRole, ///< A pointer to the Mix, in cells that show one.
    InlinedRole, ///< True in the cell that names a function which was only ever inlined.
    KeepsTintRole, ///< True where the background is a verdict, which the selection's colour must not hide.
};

/// A model's data for a cell that shows a cost.
[[nodiscard]] QVariant costCellData(const Slice& slice, Cost cost, int role);

template <IdType Id>
[[nodiscard]] std::optional<Id> idIn(const QModelIndex& index, CostTableRole role)
{
    const QVariant value = index.data(role);
    return value.isValid() ? std::optional(idAt<Id>(value.toUInt())) : std::nullopt;
}

/// Draws a cost with its share and a bar, and a name shortened in its template arguments.
class CostDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    /// A number that lost its first digits would read as a smaller one, so a count becomes `260M`, and
    /// anything else is left out.
    [[nodiscard]] static QString amountThatFits(const QString& text, Cost cost, const QFontMetrics& metrics,
                                                int width);
    [[nodiscard]] static int costWidth(const QFontMetrics& metrics);
    /// For a cell that shows only the share.
    [[nodiscard]] static int narrowCostWidth(const QFontMetrics& metrics);

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

protected:
    /// For a cell that shows no cost.
    virtual void paintText(QPainter& painter, const QStyleOptionViewItem& option,
                           const QModelIndex& index) const;
};

} // namespace calor
