#include "views/common/MixBar.h"

#include "model/base/Text.h"
#include "model/query/Mix.h"
#include "views/common/Strings.h"
#include "views/common/Theme.h"

#include <QPainter>

namespace calor {
namespace {

struct MixPart {
    const char* name = "";
    Cost cost = 0;
    QColor color;
};

/// Vectors are blue, and further from the background the wider they are.
std::vector<MixPart> partsOf(const Mix& mix, const QPalette& palette)
{
    const bool dark = isDark(palette);
    const auto grey = [&](double amount) {
        return blend(palette.base().color(), palette.text().color(), amount);
    };
    const auto inBlocksOf = [&](Width width) { return mix.blockWidths.at(static_cast<std::size_t>(width)); };
    std::vector<MixPart> parts{
        {"scalar FP", mix.inScalarFloats, QColor(0xe69f00)},
        {"other scalar", inBlocksOf(Width::Scalar) - mix.inScalarFloats - mix.inStringCopies, grey(0.5)},
        {"string", mix.inStringCopies, QColor(0xcc79a7)},
        {"64-bit", inBlocksOf(Width::Bits64), QColor(dark ? 0x27496d : 0xc6dbef)},
        {"128-bit", inBlocksOf(Width::Bits128), QColor(dark ? 0x2f6fb0 : 0x86bce2)},
        {"256-bit", inBlocksOf(Width::Bits256), QColor(dark ? 0x63a8e6 : 0x3182bd)},
        {"512-bit", inBlocksOf(Width::Bits512), QColor(dark ? 0xbfe0ff : 0x08417c)},
        {"scalable", inBlocksOf(Width::Scalable), QColor(0x009e73)},
        {"code not stored", inBlocksOf(Width::NoCode), grey(0.25)}};
    std::erase_if(parts, [&](const MixPart& part) { return part.cost <= mix.whole / 500; });
    return parts;
}

QString sharesOf(std::span<const Cost> costs, std::span<const char* const> names, Cost whole)
{
    QStringList parts;
    for (std::size_t index = 0; index < costs.size(); ++index) {
        if (costs[index] > whole / 200)
            parts << toQt(fmt::format("{}: {}", names[index], formatShare(costs[index], whole)));
    }
    return parts.join(", ");
}

} // namespace

void paintMix(QPainter& painter, const QPalette& palette, const QRectF& area, const Mix& mix)
{
    double left = area.left();
    for (const MixPart& part : partsOf(mix, palette)) {
        const double width = area.width() * static_cast<double>(part.cost) / static_cast<double>(mix.whole);
        painter.fillRect(QRectF(left, area.top(), width, area.height()), part.color);
        left += width;
    }
}

QString textOf(const Mix& mix)
{
    QStringList parts;
    for (const MixPart& part : partsOf(mix, {}))
        parts << toQt(fmt::format("{} {}", part.name, formatShare(part.cost, mix.whole)));
    return parts.join(" · ");
}

QString legendOf(const Mix& mix, const QPalette& palette, bool withShares)
{
    QStringList parts;
    for (const MixPart& part : partsOf(mix, palette))
        parts << QString("<span style='color:%1'>■</span>&nbsp;%2&nbsp;")
                     .arg(part.color.name(),
                          toHtml(part.name + (withShares ? " " + formatShare(part.cost, mix.whole) : ""))
                              .replace(' ', "&nbsp;"));
    return parts.join(' ');
}

QString tipOf(const Mix& mix, const QPalette& palette)
{
    QString tip = QString("<p><b>By what their blocks work on</b><br>%1</p><p><b>By the sampled "
                          "instruction</b><br>%2<br>%3</p>")
                      .arg(legendOf(mix, palette, true), sharesOf(mix.widths, widthNames, mix.whole),
                           sharesOf(mix.kinds, kindNames, mix.whole));
    for (const std::string& remark : mix.remarks(Key::VectorWidth))
        tip += "<p>" + toHtml(remark) + "</p>";
    return tip;
}

} // namespace calor
