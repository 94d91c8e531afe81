#include "views/common/Theme.h"

#include <QApplication>
#include <QPainter>
#include <QPalette>
#include <QProxyStyle>
#include <QStyleOption>
#include <QToolTip>
#include <QWidget>

#include <cmath>

namespace calor {
namespace {

class Style final : public QProxyStyle {
public:
    Style()
        : QProxyStyle("Fusion")
    {
    }

    int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override
    {
        if (metric == PM_ToolBarFrameWidth || metric == PM_ToolBarItemMargin)
            return 0;
        // Lines the titles of columns up with their cells.
        return metric == PM_HeaderMargin ? 4 : QProxyStyle::pixelMetric(metric, option, widget);
    }

    /// A tool bar has no panel. A style sheet could say so too, but would keep the palette that it first saw.
    void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override
    {
        if (element != CE_ToolBar)
            QProxyStyle::drawControl(element, option, painter, widget);
    }

    /// Fusion's outlines are darker than the window, so a dark palette hides them.
    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override
    {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        const bool isPopup =
            element == PE_PanelMenu || (element == PE_Frame && widget != nullptr && widget->isWindow());
        const QPalette palette = QApplication::palette();
        if ((!isPopup && element != PE_IndicatorCheckBox) || !isDark(palette))
            return;
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing, false);
        painter->setPen(blend(palette.window().color(), palette.text().color(), isPopup ? 0.35 : 0.5));
        painter->setBrush(element == PE_PanelMenu ? palette.button() : QBrush());
        painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
        painter->restore();
    }
};

QPalette paletteOf(bool dark)
{
    const auto pick = [dark](QRgb inLight, QRgb inDark) { return QColor(dark ? inDark : inLight); };
    const QColor window = pick(0xf3f4f6, 0x2a2d32);
    const QColor base = pick(0xffffff, 0x1d1f23);
    const QColor text = pick(0x1c2026, 0xe4e6ea);
    QPalette palette(pick(0xf8f9fa, 0x383c43), window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText,
                            QPalette::HighlightedText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, blend(text, window, 0.6));
    }
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::ToolTipBase, base);
    palette.setColor(QPalette::AlternateBase, blend(base, text, 0.035));
    palette.setColor(QPalette::PlaceholderText, blend(text, window, dark ? 0.28 : 0.38));
    palette.setColor(QPalette::Mid, blend(window, text, 0.18));
    palette.setColor(QPalette::Highlight, pick(0xb5d3f7, 0x2f5588));
    palette.setColor(QPalette::Link, pick(0x1660c0, 0x7db4f7));
    return palette;
}

} // namespace

void applyTheme(Theme theme)
{
    static const bool systemIsDark = isDark(QApplication::palette());
    if (dynamic_cast<Style*>(QApplication::style()) == nullptr)
        QApplication::setStyle(new Style);
    const QPalette palette = paletteOf(theme == Theme::Dark || (theme == Theme::System && systemIsDark));
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
}

bool isDark(const QPalette& palette)
{
    return palette.window().color().lightness() < palette.windowText().color().lightness();
}

QColor blend(const QColor& from, const QColor& to, double amount)
{
    const auto mix = [amount](int start, int end) {
        return static_cast<int>(std::lround(std::lerp(start, end, amount)));
    };
    return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

QColor alarmColor(const QPalette& palette)
{
    return isDark(palette) ? 0xff7b72 : 0xc4261d;
}

QBrush pauseBrush(const QPalette& palette)
{
    return {palette.mid().color(), Qt::FDiagPattern};
}

QColor matchColor(const QPalette& palette)
{
    return isDark(palette) ? 0x806c00 : 0xffe23d;
}

QColor heatColor(const QPalette& palette, double share)
{
    // The root lifts small shares, which are most of them, out of the background.
    return blend(palette.base().color(), isDark(palette) ? 0xb84a12 : 0xf58a3c,
                 std::sqrt(std::clamp(share, 0.0, 1.0)));
}

} // namespace calor
