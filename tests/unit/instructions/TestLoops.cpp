#include "model/findings/Findings.h"
#include "model/instructions/StoredCode.h"
#include "model/pipeline/CpuModels.h"
#include "model/query/Mix.h"
#include "tests/support/Property.h"
#include "tests/support/Registry.h"
#include "tests/support/TextProfile.h"

namespace calor::test {

namespace {

using Graph = std::vector<LoopForest::Links>;

/// `head:nodes` for each loop.
QString loopsOf(const Graph& graph)
{
    const LoopForest forest = LoopForest::of(graph);
    QStringList loops;
    for (const std::vector<std::uint32_t>& nodes : forest.nodesOfLoops()) {
        loops << QString::number(forest.loops[loops.size()].head) + ":";
        for (const std::uint32_t node : nodes)
            loops.back() += QString::number(node);
    }
    return loops.join(' ');
}

bool isOnACycle(const Graph& graph, std::uint32_t start)
{
    std::vector<std::uint32_t> reached(graph[start].begin(), graph[start].end());
    for (std::size_t next = 0; next < reached.size(); ++next) {
        for (const std::uint32_t node : graph[reached[next]]) {
            if (std::ranges::count(reached, node) == 0)
                reached.push_back(node);
        }
    }
    return std::ranges::count(reached, start) > 0;
}

SharedProfile profileWithCode(const char* hex)
{
    Batch batch = batchFromText("main 1");
    const QByteArray code = QByteArray::fromHex(hex);
    batch.code.push_back({.bytes = Bytes(code.begin(), code.end()), .labels = {{0x100, "abort@plt"}}});
    return Profile::from(std::move(batch)).value();
}

std::size_t loopCountOf(const char* hex)
{
    const SharedProfile profile = profileWithCode(hex);
    return FlowGraph::of(StoredCode(*profile), {}, {}, Syntax::None).forest.loops.size();
}

} // namespace

class TestLoops : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theLaterOfTwoLabelsWins()
    {
        Batch batch = batchFromText("main 1");
        batch.code = {{.address = 16, .bytes = {0xc3}, .labels = {{64, "early"}}},
                      {.address = 32, .bytes = {0xc3}, .labels = {{64, "late"}}}};
        const SharedProfile profile = Profile::from(std::move(batch)).value();
        QCOMPARE(StoredCode(*profile).labelAt(profile->functions[0].module, 64), "late");
    }

    void loopsNest()
    {
        QCOMPARE(loopsOf({{1}, {2}, {2, 3}, {1, 4}, {4, 5}, {}}), "1:123 2:2 4:4");
        QCOMPARE(loopsOf({{1, 2}, {2}, {1, 3}, {}}), "1:12");
        QCOMPARE(loopsOf({{2}, {2}, {1, 3}, {}}), "2:12");
        QCOMPARE(loopsOf({{2}, {}, {1}}), "");
    }

    void exactlyTheNodesOnCyclesAreInLoops()
    {
        QVERIFY(holds([] {
            const auto size = *rc::gen::inRange<std::uint32_t>(1, 30);
            Graph graph(size);
            for (auto& next : graph) {
                const auto nodes = *rc::gen::container<std::vector<std::uint32_t>>(
                    *rc::gen::inRange(0, 3), rc::gen::resize(100, rc::gen::inRange(0U, size)));
                next.assign(nodes.begin(), nodes.end());
            }
            const LoopForest forest = LoopForest::of(graph);
            for (std::uint32_t node = 0; node < size; ++node)
                RC_ASSERT(forest.innermostOf[node].has_value() == isOnACycle(graph, node));
            for (std::uint32_t loop = 0; loop < forest.loops.size(); ++loop)
                RC_ASSERT(*forest.innermostOf[forest.loops[loop].head] == loop);
        }));
    }

    void aJumpBackIsNotAlwaysALoop()
    {
        // test; je +1; ret; call 0x100 or 0x101; jmp to the start
        QCOMPARE(loopCountOf("85c0 7401 c3 e8f6000000 ebf4"), 0U);
        QCOMPARE(loopCountOf("85c0 7401 c3 e8f7000000 ebf4"), 1U);
        // jmp *%rax; filler; a case that jumps to the start
        QCOMPARE(loopCountOf("ffe0 9090 ffc0 ebf8"), 1U);
    }

    void anyBytesMakeAGraph()
    {
        QVERIFY(holds([](const Bytes& code, bool isArm) {
            Batch batch = batchFromText("main 1");
            batch.tables.modules[0].architecture = isArm ? "aarch64" : "x86_64";
            batch.code.push_back({.bytes = code});
            const SharedProfile profile = Profile::from(std::move(batch)).value();
            const FlowGraph graph = FlowGraph::of(StoredCode(*profile), {}, {}, Syntax::None);
            std::size_t size = 0;
            for (std::size_t block = 0; block < graph.blockCount(); ++block) {
                RC_ASSERT(VectorUse::of(graph.architecture, graph.instructionsOf(block)).width
                          != Width::NoCode);
                for (const Instruction& instruction : graph.instructionsOf(block))
                    size += instruction.bytes.size();
            }
            RC_ASSERT(size == code.size() - (isArm ? code.size() % 4 : 0));
        }));
    }

    void classesAddUpAndLoopsStayWithinTheWhole()
    {
        QVERIFY(holds([](std::uint32_t seed) {
            Batch batch = randomBatch(seed);
            for (CodeBlock& code : batch.code)
                code.bytes.insert(code.bytes.end(),
                                  {0xeb, static_cast<std::uint8_t>(254 - code.bytes.size() / 2)});
            const SharedProfile profile = Profile::from(std::move(batch)).value();
            const Slice slice = Slice::of(profile, randomSelection(*profile, seed));
            for (const Key key : {Key::VectorWidth, Key::InstructionKind, Key::Extension}) {
                Cost sum = 0;
                for (const CostRow& row : breakDown(slice, key))
                    sum += row.self;
                RC_ASSERT(sum == slice.whole());
            }
            for (const Key key : {Key::Function, Key::Module, Key::Line, Key::Loop}) {
                Mixes mixes = mixesOf(slice, key);
                for (const CostRow& row : breakDown(slice, key))
                    RC_ASSERT(mixes[row.id].whole == row.self && row.self <= row.total
                              && row.total <= slice.whole());
            }
            RC_ASSERT(std::ranges::is_sorted(findingsOf(slice), std::greater(), &Finding::atStake));
        }));
    }

    void aCpuIsKnownByItsNumbers()
    {
        QCOMPARE(modelOf({.cpuId = "GenuineIntel-6-143"}), "sapphirerapids");
        QCOMPARE(modelOf({.cpuId = "AuthenticAMD-25-17"}), "znver4");
        QCOMPARE(modelOf({.cpuId = "0x41-0xd0c"}), "neoverse-n1");
        QCOMPARE(modelOf({.cpuId = "GenuineIntel-6-1"}), "");
    }
};

CALOR_TEST(TestLoops);

} // namespace calor::test

#include "TestLoops.moc"
