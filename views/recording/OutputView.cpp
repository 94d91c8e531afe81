#include "views/recording/OutputView.h"

#include "views/common/Strings.h"

#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>

namespace calor {

OutputView::OutputView()
{
    constexpr int mostLines = 10'000;
    setReadOnly(true);
    setFont(codeFont());
    setLineWrapMode(NoWrap);
    setMaximumBlockCount(mostLines);
    setPlaceholderText("The program has printed nothing.");
}

void OutputView::addOutput(const QByteArray& bytes)
{
    // The program writes to a terminal, so that it does not hold its lines back; some then add colours.
    static const QRegularExpression terminalCodes(R"(\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0b\x0c\x0e-\x1f])");
    // Laying out a line takes time in proportion to its length, at each addition.
    static const QRegularExpression longLine("([^\n]{2000})");
    constexpr int longestLine = 4000;
    const QString text =
        QString(m_decoder(bytes)).remove(terminalCodes).replace("\r\n", "\n").replace(longLine, "\\1\n");

    const bool follows = verticalScrollBar()->value() == verticalScrollBar()->maximum();
    QTextCursor cursor(document());
    cursor.movePosition(QTextCursor::End);
    cursor.beginEditBlock();
    if (cursor.block().length() > longestLine)
        cursor.insertBlock();
    // After a carriage return, as in a progress bar, new text replaces the line.
    const QStringList parts = text.split('\r');
    for (const QString& part : parts) {
        m_isAtLineStart |= &part != &parts.front();
        if (part.isEmpty())
            continue;
        if (std::exchange(m_isAtLineStart, false) && !part.startsWith('\n'))
            cursor.movePosition(QTextCursor::StartOfBlock, QTextCursor::KeepAnchor);
        cursor.insertText(part);
    }
    cursor.endEditBlock();
    if (follows)
        verticalScrollBar()->setValue(verticalScrollBar()->maximum());
}

} // namespace calor

#include "moc_OutputView.cpp"
