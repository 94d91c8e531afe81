#include "views/common/ChangeCell.h"

#include "views/common/CostCell.h"
#include "views/common/Strings.h"
#include "views/common/Theme.h"

#include <QGuiApplication>
#include <QPalette>

#include <cmath>

namespace calor {

QColor changeColor(const QPalette& palette, double amount)
{
    if (amount == 0)
        return blend(palette.base().color(), Qt::gray, 0.16);
    return blend(palette.base().color(), QColor(amount > 0 ? 0xf0702a : 0x3388e0),
                 0.25 + 0.45 * std::min(std::abs(amount), 1.0));
}

double strengthOf(const Change& change)
{
    return change.isReal() ? change.amount() / std::max(change.before, change.after) : 0;
}

const char* titleOf(ChangePart part)
{
    constexpr std::array titles{"Before", "After", "Change", "Relative", "Low end", "High end", "Verdict"};
    return titles.at(static_cast<std::size_t>(part));
}

QVariant changeCellData(const Change& change, std::string_view unit, ChangePart part, int role)
{
    const std::array numbers{
        change.before, change.after, change.amount(), change.after / change.before, change.low,
        change.high,   0.0};
    const double number = numbers.at(static_cast<std::size_t>(part));
    const bool isTinted =
        part == ChangePart::Amount || part == ChangePart::Ratio || part == ChangePart::Verdict;
    if (role == Qt::BackgroundRole && isTinted && change.isReal())
        return changeColor(QGuiApplication::palette(), strengthOf(change) / 2);
    if (role == KeepsTintRole)
        return isTinted && change.isReal();
    if (role == Qt::ToolTipRole)
        return plainTip(describe(change, unit), Wrap::Never);
    if (role == NumberRole && part != ChangePart::Verdict)
        return unit == shareUnit || part == ChangePart::Ratio ? number : std::round(number);
    if (role != Qt::DisplayRole)
        return {};
    if (part == ChangePart::Verdict)
        return verdictNames.at(static_cast<std::size_t>(change.verdict));
    if (part == ChangePart::Ratio)
        return toQt(formatRatio(change));
    return toQt(part <= ChangePart::After ? formatAmount(number, unit) : formatDifference(number, unit));
}

QString changesTip(const RowChange& changes, std::string_view unit)
{
    return QString("<div style='white-space:pre'><b>Total</b> %1<br><b>Self</b> %2</div>")
        .arg(toHtml(describe(changes.total, unit)), toHtml(describe(changes.self, unit)));
}

} // namespace calor
