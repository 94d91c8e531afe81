#include "model/base/ShellWords.h"
#include "model/base/Text.h"
#include "tests/support/Property.h"
#include "tests/support/Registry.h"

namespace calor::test {

/// Raw, this would confuse moc.
constexpr auto quoted = "a \"b \\\"c\\\"\" d\\ e '>'"; // NOLINT(modernize-raw-string-literal)

class TestText : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void costsReadWithThreeDigits()
    {
        QCOMPARE(formatDuration(1240 * millisecond), "1.24 s");
        QCOMPARE(formatDuration(999700000), "1.00 s");
        QCOMPARE(formatDuration(31200000), "31.2 ms");
        QCOMPARE(formatDuration(4000 * second), "4,000 s");
        QCOMPARE(formatCost(1500000, "bytes/s"), "1.50 MB/s");
        QCOMPARE(formatCost(58316, "count"), "58,316");
    }

    void onlyTheWholeReadsAsAHundredPercent()
    {
        QCOMPARE(formatShare(99999, 100000), "99.9%");
        QCOMPARE(formatShare(7, 7), "100%");
        QCOMPARE(formatShare(1, 100000), "<0.1%");
    }

    void namesLoseTheirInnermostTemplateArgumentsFirst()
    {
        QCOMPARE(shortenName("std::operator<=><long, std::ratio<1, 1000>, double>", 24),
                 "std::operator<=><…>");
        QCOMPARE(shortenName("std::operator-<long, std::ratio<1, 1000>, double>", 24), "std::operator-<…>");
        QCOMPARE(shortenName("std::map<int, std::vector<std::string>>::find", 40),
                 "std::map<int, std::vector<…>>::find");
        QCOMPARE(shortenName("std::map<int, std::vector<std::string>>::operator<<", 28),
                 "std::map<…>::operator<<");
    }

    void aShortenedNameFits()
    {
        QVERIFY(holds([](const std::string& name) {
            const auto limit = *rc::gen::inRange<std::size_t>(8, 60);
            RC_ASSERT(shortenName(name, limit).size() <= limit);
        }));
    }

    void quotedWordsSplitBackIntoThemselves()
    {
        QVERIFY(holds([](const std::vector<std::string>& words) {
            RC_ASSERT(splitShellWords(quoteForShell(words)).value() == words);
        }));
    }

    void aLineThatNeedsAShellIsRefused()
    {
        QCOMPARE(splitShellWords(quoted).value(), (std::vector<std::string>{"a", "b \"c\"", "d e", ">"}));
        QVERIFY(!splitShellWords("a > b"));
        QVERIFY(!splitShellWords("a 'b"));
    }
};

CALOR_TEST(TestText);

} // namespace calor::test

#include "TestText.moc"
