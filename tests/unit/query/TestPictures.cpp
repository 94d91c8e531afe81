#include "model/query/CallGraph.h"
#include "model/query/Cores.h"
#include "model/query/Flame.h"
#include "model/query/Names.h"
#include "model/query/SpanIndex.h"
#include "model/query/Topology.h"
#include "tests/support/Property.h"
#include "tests/support/Registry.h"
#include "tests/support/TextProfile.h"

namespace calor::test {

namespace {

QString edgesOf(const Profile& profile, const CallGraph& graph, Key key = Key::Function)
{
    QStringList edges;
    for (const CallGraph::Edge& edge : graph.edges) {
        edges << QString::fromStdString(fmt::format(
            "{}{}{} {}{}", nameOf(profile, key, graph.nodes[edge.from].id), edge.isIndirect ? "…" : ">",
            nameOf(profile, key, graph.nodes[edge.to].id), edge.cost, edge.isHot ? "!" : ""));
    }
    edges.sort();
    return edges.join(", ");
}

} // namespace

/// The queries behind the call graph, the timeline and the heatmap.
class TestPictures : public QObject {
    Q_OBJECT

private Q_SLOTS:
    /// Its tree is large enough to be cut between threads, in the middle of a recursion.
    void aGraphOfALargeTreeCountsEachSampleOnce()
    {
        std::string stack = "main";
        for (int turn = 0; turn < 300'000; ++turn)
            stack += ";a;b";
        const auto profile = profileFromText(stack + " 3\nmain;b 1\n");
        const Slice slice = Slice::of(profile, {});
        QCOMPARE(edgesOf(*profile, callGraphOf(slice, {})).remove('!'), "a>b 3, b>a 3, main>a 3, main>b 1");
        QCOMPARE(textOf(*profile, Key::Function, slice.functions), "b 4 4\nmain 0 4\na 0 3");
    }

    void aSmallGraphKeepsWhereCostStaysOrParts()
    {
        const auto profile = profileFromText("start;main;pass;a;a 60\nstart;main;b;lib:x 40\n");
        const Slice slice = Slice::of(profile, {});
        QCOMPARE(edgesOf(*profile, callGraphOf(slice, {.mostNodes = 3})), "a>a 60, main…a 60!, main…x 40");
        QCOMPARE(edgesOf(*profile, callGraphOf(slice, {.threshold = 0.5})),
                 "a>a 60, main>pass 60!, pass>a 60!, start>main 100!");
        QCOMPARE(edgesOf(*profile, callGraphOf(slice, {.byModule = true}), Key::Module), "app>lib 40");
        QCOMPARE(
            edgesOf(*profile,
                    callGraphOf(
                        slice, {.centre = functionNamed(*profile, "b"), .callerDepth = 1, .calleeDepth = 1})),
            "b>x 40!, main>b 40!");
    }

    void aFlameChartJoinsEqualNeighbours()
    {
        const auto profile = profileFromText("main;a 20\nmain;b 10\nmain;a 5\n");
        const Slice slice = Slice::of(profile, {});
        QStringList boxes;
        for (const FlameBox& box : flameChart(slice, {}, {0, 40}, 1, 9).boxes)
            boxes << QString::fromStdString(
                fmt::format("{} {}", nameOf(*profile, slice.functionOf(box.node)), box.end - box.start));
        QCOMPARE(boxes.join(", "), "a 20, b 10, main 35, a 5");
    }

    void foldedSpansAreAllCountedAndCostByThePixel()
    {
        QVERIFY(holds([](const std::vector<std::pair<std::uint8_t, std::uint8_t>>& spans) {
            Batch batch = batchFromText("main 1");
            batch.tables.lanes.push_back({.unit = "bytes"});
            Nanoseconds time = 0;
            for (const auto& [duration, value] : spans)
                time += batch.spans
                            .emplace_back(Span{.start = time, .duration = duration % 16 + 1, .value = value})
                            .duration;
            const SpanIndex index(Profile::from(batch).value());
            std::size_t count = 0;
            std::int64_t highest = 0;
            const std::vector<SpanPiece> pieces = index.piecesOf({}, {0, time}, 100);
            for (const SpanPiece& piece : pieces) {
                count += piece.count;
                highest = std::max(highest, piece.highest);
            }
            RC_ASSERT(count == spans.size() && highest == index.highestValue({}));
            RC_ASSERT(std::ssize(pieces) <= time / 80 + 1);
        }));
    }

    void coresAreGroupedByTopology()
    {
        Batch batch = batchFromText("main 1");
        batch.tables.cpus.clear();
        for (const auto& [socket, core, kind] : {std::tuple(0, 0, 1), {1, 2, 1}, {0, 1, 0}, {0, 0, 1}}) {
            const auto number = static_cast<std::int32_t>(batch.tables.cpus.size());
            batch.tables.cpus.push_back({idAt<CpuId>(number), {}, number, socket, socket, core, kind});
        }
        QStringList rows;
        for (const CoreRow& row : coreRowsOf(*Profile::from(batch).value()))
            rows << QString::fromStdString(
                fmt::format("{}: {}{}", row.group, row.name, row.startsCore ? "" : "+"));
        QCOMPARE(rows.join('\n'),
                 "socket 0 · P cores: CPU 0 P\nsocket 0 · P cores: CPU 3 P+\nsocket 0 · E cores: CPU 2 "
                 "E\nsocket 1 · P cores: CPU 1 P");
    }

    void busyCoresAndMigrationsAreCounted()
    {
        Batch batch = randomBatch(1);
        batch.samples[0] = {};
        for (Nanoseconds period = 0; period < 10; ++period) {
            batch.samples[0].add(period * 100 + 10, StackId::First, idAt<ThreadId>(0),
                                 idAt<CpuId>(period < 5 ? 0 : 1), 100);
            if (period < 3)
                batch.samples[0].add(period * 100 + 50, StackId::First, idAt<ThreadId>(1), idAt<CpuId>(2),
                                     100);
        }
        batch.tables.runs[0].end = 1200;
        const CoreUse use = coreUseOf(Slice::of(Profile::from(batch).value(), {}));
        QCOMPARE(use.timeWithBusy, (std::vector<Nanoseconds>{200, 700, 300, 0, 0}));
        QVERIFY((use.arrivals == std::vector<std::int64_t>{0, 1, 0, 0}));
    }
};

CALOR_TEST(TestPictures);

} // namespace calor::test

#include "TestPictures.moc"
