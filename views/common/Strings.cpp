#include "views/common/Strings.h"

#include "model/base/Text.h"

#include <QFontDatabase>
#include <QLabel>
#include <QRegularExpression>
#include <QStringList>

namespace calor {

QString withQuotedCommands(QString message)
{
    static const QRegularExpression command("`([a-z][^`\n]*)`");
    return message.replace(command, "“\\1”");
}

QString toHtml(std::string_view text)
{
    return toQt(text).toHtmlEscaped();
}

QString plainTip(std::string_view text, Wrap wrap)
{
    constexpr qsizetype longestUnwrapped = 120;
    constexpr std::size_t longest = 3000;
    if (text.empty())
        return {};
    const bool isLong = std::ranges::any_of(
        toQt(text).split('\n'), [](const QString& line) { return line.size() > longestUnwrapped; });
    return QString("<p style='white-space:%1'>%2</p>")
        .arg(wrap == Wrap::IfLong && isLong ? "pre-wrap" : "pre", toHtml(shortenName(text, longest)));
}

QString toCaption(std::string_view name, std::size_t limit)
{
    return toQt(printable(shortenName(name, limit))).replace('&', "&&");
}

QString fitName(std::string_view name, const QFontMetrics& metrics, int width)
{
    // Of a few letters, the first of a name's last part say more than some from each end.
    constexpr std::size_t fewLetters = 16;
    const std::size_t letters = std::max(width, 0) / metrics.averageCharWidth();
    const auto fits = [&](const QString& text) {
        return text.size() <= 2 * static_cast<qsizetype>(letters) && metrics.horizontalAdvance(text) <= width;
    };
    QString text = toQt(name);
    const bool isCompound = name.find_first_of(":<") != std::string_view::npos;
    // The average character is wider than those of names, so a few more than its count may fit.
    for (const std::size_t limit : {letters * 5 / 4, letters}) {
        if (isCompound && !fits(text))
            text = toQt(shortenName(name, std::max(limit, 2 * fewLetters)));
    }
    if (isCompound && !fits(text) && !text.contains('('))
        text = text.section("::", -1).mid(text.startsWith(u'…') && !text.contains("::") ? 1 : 0);
    return metrics.elidedText(text, letters < fewLetters ? Qt::ElideRight : Qt::ElideMiddle, width);
}

QFont codeFont()
{
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setPointSizeF(QFont().pointSizeF());
    return font;
}

QLabel* plainLabel(const QString& text)
{
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QLabel* headingLabel(const QString& text, double scale)
{
    QLabel* label = plainLabel(text);
    QFont font = label->font();
    font.setBold(true);
    font.setPointSizeF(font.pointSizeF() * scale);
    label->setFont(font);
    return label;
}

QLabel* quietLabel(const QString& text)
{
    QLabel* label = plainLabel(text);
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

} // namespace calor
