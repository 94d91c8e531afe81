#include "collector/shims/WordMap.h"
#include "model/merge/Merger.h"
#include "model/query/TracedCalls.h"
#include "model/ranks/Causes.h"
#include "model/ranks/Spread.h"
#include "tests/support/Property.h"
#include "tests/support/RandomJob.h"
#include "tests/support/Registry.h"
#include "tests/support/TextProfile.h"

namespace calor::test {

class TestRanks : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aSpreadAgreesWithSelectingEachRank()
    {
        QVERIFY(holds([](std::uint32_t seed) {
            const SharedProfile profile = Profile::from(randomBatch(seed)).value();
            Selection selection{.transforms = randomSelection(*profile, seed).transforms};
            for (const FunctionSpread& spread : spreadsOf(Slice::of(profile, selection))) {
                std::vector<CostRow> rows;
                for (const std::int32_t rank : {0, 1, 2}) {
                    selection.ranks = {rank};
                    const Slice slice = Slice::of(profile, selection);
                    const auto row =
                        std::ranges::find(slice.functions, indexOf(spread.function), &CostRow::id);
                    if (Slice::of(profile, {.ranks = {rank}}).whole() > 0)
                        rows.push_back(row != slice.functions.end() ? *row : CostRow());
                }
                RC_ASSERT(spread.self.most == std::ranges::max(rows, {}, &CostRow::self).self);
                RC_ASSERT(spread.total.most == std::ranges::max(rows, {}, &CostRow::total).total);
                RC_ASSERT(spread.total.least == std::ranges::min(rows, {}, &CostRow::total).total);
            }
        }));
    }

    void allWaitingIsChargedToSomeRank()
    {
        QVERIFY(holds([](std::uint32_t seed) {
            const RandomJob job{.seed = seed, .size = 5, .steps = 3};
            Merger merger;
            Batch all;
            for (std::int32_t rank = 0; rank < job.size; ++rank)
                all.append(merger.translate(merger.addPart(0), job.partOf(rank)).value());
            const SharedProfile profile = Profile::from(all).value();
            const Selection selection{.time = randomSelection(*profile, seed).time,
                                      .ranks = {0, static_cast<std::int32_t>(seed % 5)}};
            const Causes causes = Causes::of(*profile, selection);
            Nanoseconds charged = 0;
            for (const auto& [rank, time] : causes.byRank)
                charged += time;
            RC_ASSERT(std::abs(charged - causes.waiting) < 10);
            Nanoseconds byCall = 0;
            for (const CallTotal& total : callTotalsOf(*profile, selection)) {
                RC_ASSERT(total.waiting <= total.time);
                byCall += total.waiting;
            }
            RC_ASSERT(byCall == causes.waiting);
            // The ranks in the middle have the most work.
            RC_ASSERT(std::abs(Causes::of(*profile, {}).code.front().mainRank - 2) <= 1);
        }));
    }

    void aCallThatOnlyTouchesARangeIsOutsideIt()
    {
        const SharedProfile profile = profileFromText("main 1");
        std::vector<MpiCall> calls(3);
        for (Nanoseconds start = 0; MpiCall & call : calls) {
            call.start = std::exchange(start, start + 10);
            call.length = 10;
        }
        int count = 0;
        forEachSelected(*profile, {.time = TimeRange{10, 20}}, calls,
                        [&](const MpiCall&, const RowShare&) { ++count; });
        QCOMPARE(count, 1);
    }

    void theTracersTableAgreesWithAMap()
    {
        // It is never freed, as in the tracer.
        static WordMap<int> table;
        static std::map<std::uint64_t, int> map;
        QVERIFY(holds([](const std::vector<std::pair<std::uint8_t, int>>& steps) {
            for (const auto& [key, value] : steps) {
                if (value % 3 == 0) {
                    table.erase(key + 1);
                    map.erase(key + 1);
                } else {
                    table[key + 1] = map[key + 1] = value;
                }
            }
            for (std::uint64_t key = 1; key <= 256; ++key)
                RC_ASSERT((table.find(key) != nullptr ? *table.find(key) : 0)
                          == (map.contains(key) ? map[key] : 0));
        }));
    }
};

CALOR_TEST(TestRanks);

} // namespace calor::test

#include "TestRanks.moc"
