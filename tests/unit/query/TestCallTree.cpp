#include "model/query/Branches.h"
#include "model/query/Names.h"
#include "model/query/Neighbours.h"
#include "model/query/Overview.h"
#include "tests/support/Registry.h"
#include "tests/support/TextProfile.h"

namespace calor::test {

class TestCallTree : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void onlyAStacksOwnCallersMakeACycle()
    {
        const auto profile = profileFromText("main;a;b 1\nmain;b;a 2\nmain;a;b;c;a;b 4\nother;c;main 8\n");
        QCOMPARE(foldedOf(Slice::of(profile, {.transforms = {{Transform::Kind::CollapseRecursion}}})),
                 "main;a;b 5\nmain;b;a 2\nother;c;main 8");
    }

    void recursionIsCountedOnce()
    {
        const auto profile = profileFromText("main;walk;walk;leaf 3\n"
                                             "main;walk 1\n");
        const Slice slice = Slice::of(profile, {});
        QCOMPARE(textOf(*profile, Key::Function, breakDown(slice, Key::Function)),
                 "leaf 3 3\nwalk 1 4\nmain 0 4");
        const Neighbours walk = neighboursOf(slice, functionNamed(*profile, "walk"));
        QCOMPARE(walk.total, 4);
        QCOMPARE(textOf(*profile, Key::Function, walk.callers), "main 4 4\nwalk 3 3");
        QCOMPARE(textOf(*profile, Key::Function, walk.callees), "walk 3 3\nleaf 3 3");
    }

    void cutStacksAreMarkedAndCounted()
    {
        const auto profile = profileFromText("[truncated];a;b 2\nmain;a 6\n");
        QCOMPARE(foldedOf(Slice::of(profile, {})), "[truncated];a;b 2\nmain;a 6");
        QCOMPARE(overviewOf(Slice::of(profile, {})).statusLine(),
                 "8 samples · 75.0% whole stacks · none lost");
    }

    void transformsChangeStacks_data()
    {
        using enum Transform::Kind;
        QTest::addColumn<int>("kind");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* name, Transform::Kind kind, const char* expected) {
            QTest::newRow(name) << static_cast<int>(kind) << expected;
        };
        row("focus", Focus, "a;b;a;c 1\na;x;y 2");
        row("drop", Drop, "main;i 4");
        row("merge", Merge, "main;b;c 1\nmain;i 4\nmain;x;y 2");
        row("only a module", OnlyModule, "main;a;x;y 2");
        row("collapse a module", CollapseModule, "main;a;b;a;c 1\nmain;a;x 2\nmain;i 4");
        row("collapse recursion", CollapseRecursion, "main;a;c 1\nmain;a;x;y 2\nmain;i 4");
        row("hide inlined", HideInlined, "main 4\nmain;a;b;a;c 1\nmain;a;x;y 2");
    }

    void transformsChangeStacks()
    {
        QFETCH(const int, kind);
        QFETCH(const QString, expected);
        const auto profile = profileFromText("main;a;b;a;c 1\nmain;a;lib:x;lib:y 2\nmain;i* 4\n");
        const Transform transform{static_cast<Transform::Kind>(kind), functionNamed(*profile, "a"),
                                  findModule(*profile, "lib").value()};
        QCOMPARE(foldedOf(Slice::of(profile, {.transforms = {transform}})), expected);
    }

    void bottomUpSplitsSelfCostAmongCallers()
    {
        const auto profile = profileFromText("main;a;leaf 1\nmain;b;leaf 3\nmain;b 2\n");
        const Slice slice = Slice::of(profile, {});
        const std::vector<Branch> first = firstBranches(slice, Direction::BottomUp);
        QCOMPARE(nameOf(*profile, first[0].function), "leaf");
        const std::vector<Branch> callers = branchesOf(slice, Direction::BottomUp, first[0]);
        QCOMPARE(callers.size(), 2U);
        QCOMPARE(nameOf(*profile, callers[0].function), "b");
        QCOMPARE(callers[0].total, 3);
    }

    void theHotPathEndsWhereTheCostStays()
    {
        const auto profile = profileFromText("main;a;b 6\nmain;a;b;c 2\nmain;d 1\n");
        const Slice slice = Slice::of(profile, {});
        QCOMPARE(nameOf(*profile, slice.functionOf(hotPath(slice).back())), "b");

        const auto flat = profileFromText("a;b;c;d;e 9\na;b;c;d;x 8\na;b;c;y 16\na;b;z 25\na;w 42\n");
        const Slice spread = Slice::of(flat, {});
        QCOMPARE(nameOf(*flat, spread.functionOf(hotPath(spread).back())), "d");
    }

    void namesakesAreListedAndCanBeChosen()
    {
        Batch batch = batchFromText("main;init 1\nmain;lib:init 2\n");
        batch.tables.functions[2].source.reset();
        const SharedProfile profile = Profile::from(batch).value();
        QCONTAINS(findFunction(*profile, "init").error().message.c_str(), "init@/lib");
        QCOMPARE(indexOf(functionNamed(*profile, "init@lib")), 2U);
    }
};

CALOR_TEST(TestCallTree);

} // namespace calor::test

#include "TestCallTree.moc"
