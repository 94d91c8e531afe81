#pragma once

#include <QString>

#include <string_view>

class QFont;
class QFontMetrics;
class QLabel;

namespace calor {

[[nodiscard]] inline QString toQt(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// For the words that the window shares with the terminal, which marks a command with backticks.
[[nodiscard]] QString withQuotedCommands(QString message);

/// For tooltips and other rich text, where a name such as `vector<int>` must stay text.
[[nodiscard]] QString toHtml(std::string_view text);
enum class Wrap : std::uint8_t { IfLong, Never };
/// A tooltip that shows this text as it is, and none for an empty one.
[[nodiscard]] QString plainTip(std::string_view text, Wrap wrap = Wrap::IfLong);
/// For menus, buttons and tabs, which would take an ampersand for a shortcut.
[[nodiscard]] QString toCaption(std::string_view name, std::size_t limit = 48);

/// Shortens a name to a width in pixels, giving up template arguments first.
[[nodiscard]] QString fitName(std::string_view name, const QFontMetrics& metrics, int width);

[[nodiscard]] QFont codeFont();

/// A label that never reads its text as markup.
[[nodiscard]] QLabel* plainLabel(const QString& text = {});
[[nodiscard]] QLabel* headingLabel(const QString& text, double scale = 1.0);
/// In the palette's quieter colour.
[[nodiscard]] QLabel* quietLabel(const QString& text = {});

} // namespace calor
