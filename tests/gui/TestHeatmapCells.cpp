#include "tests/support/Registry.h"
#include "tests/support/TextProfile.h"
#include "views/cores/HeatmapCells.h"

namespace calor::test {

class TestHeatmapCells : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aCellNamesAFunctionThatIsNewerThanItself()
    {
        const Slice later = Slice::of(profileFromText("main 1\nmain;newcomer 9\n"), {});
        QCONTAINS(cellsOf("main 10\n").describeCell({0, 0}, later).c_str(), "newcomer");
    }

    void aCellAfterTheEndSelectsItsOwnTime()
    {
        QCOMPARE(cellsOf("main 10\n").narrowed({}, {1, 0, 1, 1}).time, (TimeRange{second, 2 * second}));
    }

private:
    /// Two of them, a second each.
    static HeatmapCells cellsOf(std::string_view stacks)
    {
        return HeatmapCells::of(std::make_shared<const Slice>(Slice::of(profileFromText(stacks), {})),
                                HeatmapCells::Columns::Time, {0, second, 2});
    }
};

CALOR_TEST(TestHeatmapCells);

} // namespace calor::test

#include "TestHeatmapCells.moc"
