#include "model/merge/ClockAlignment.h"
#include "model/merge/Merger.h"
#include "model/merge/Parts.h"
#include "model/store/BatchStream.h"
#include "model/store/ResultReader.h"
#include "model/store/ResultWriter.h"
#include "tests/support/Property.h"
#include "tests/support/RandomJob.h"
#include "tests/support/Registry.h"
#include "tests/support/TextProfile.h"

#include <QTemporaryDir>

namespace calor::test {

class TestMerging : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aBatchSurvivesItsStreamAndACutOneIsNotThereYet()
    {
        QVERIFY(holds([](std::uint32_t seed) {
            Batch batch = RandomJob{.seed = seed}.partOf(1);
            batch.teamParts.push_back({seed, 9, 2, 18, 7, 1, {}, {}, true, false, true});
            const Bytes bytes = encodeBatch(batch);
            ByteView rest = bytes;
            const Batch back = takeBatch(rest).value().value();
            RC_ASSERT(rest.empty());
            RC_ASSERT(back.samples == batch.samples && back.mpiCalls == batch.mpiCalls
                      && back.teamParts == batch.teamParts && back.code == batch.code);
            RC_ASSERT(encodeBatch(back) == bytes);
            rest = ByteView(bytes).first(seed % bytes.size());
            RC_ASSERT(!takeBatch(rest).value());
        }));
    }

    void aDamagedStreamIsRefused()
    {
        QVERIFY(holds([](std::uint32_t seed) {
            const Bytes whole = encodeBatch(randomBatch(seed));
            Bytes bytes = whole;
            bytes[seed % bytes.size()] ^= static_cast<std::uint8_t>(1 + seed % 255);
            ByteView rest = bytes;
            if (const std::optional<Batch> back = takeBatch(rest).value_or(std::nullopt))
                RC_ASSERT(encodeBatch(*back) == whole);
        }));
    }

    void eachRankHasInTheWholeWhatItHadAlone()
    {
        QVERIFY(holds([](std::uint32_t seed) {
            const RandomJob job{.seed = seed, .size = 3, .ranksOnAHost = 2, .steps = 2};
            const SharedProfile whole = Profile::from(joined(job)).value();
            RC_ASSERT(whole->hosts.size() == 2U && whole->runs.size() == 1U && whole->modules.size() == 2U);
            RC_ASSERT(whole->code.size() == whole->functions.size()
                      && whole->functions.size() <= job.functions + 1);
            for (std::int32_t rank = 0; rank < job.size; ++rank)
                RC_ASSERT(foldedOf(Slice::of(whole, {.ranks = {rank}}))
                          == foldedOf(Slice::of(Profile::from(job.partOf(rank)).value(), {})));
        }));
    }

    void aFrameThatIsNamedLaterKeepsItsId()
    {
        Batch first = batchFromText("main;work 2\n");
        Batch names{{.functions = std::exchange(first.tables.functions, {}),
                     .locations = std::exchange(first.tables.locations, {}),
                     .frames = first.tables.frames}};
        for (Frame& frame : first.tables.frames)
            frame.location.reset();
        Merger merger;
        Merger::Part& part = merger.addPart(0);
        Batch all = merger.translate(part, first).value();
        all.append(merger.translate(merger.addPart(5), batchFromText("other 1\n")).value());
        all.append(merger.translate(part, std::move(names)).value());
        QCOMPARE(foldedOf(Slice::of(Profile::from(all).value(), {})), "main;work 2\nother 1");
    }

    void framesWithoutAddressesStayApart()
    {
        Batch batch = batchFromText("main;work 2\n");
        batch.tables.modules[0].buildId = "aa";
        for (Frame& frame : batch.tables.frames)
            frame.address = 0;
        Merger merger;
        const Batch all = merger.translate(merger.addPart(0), batch).value();
        QCOMPARE(foldedOf(Slice::of(Profile::from(all).value(), {})), "main;work 2");
    }

    void twoMetricsOfOneNameStayApart()
    {
        Batch batch = batchFromText("main 2\n");
        batch.tables.metrics = {{idAt<MetricId>(0), "cycles"}, {idAt<MetricId>(1), "cycles"}};
        batch.samples = {batch.samples[0], batchFromText("main 3\n").samples[0]};
        Merger merger;
        QCOMPARE(merger.translate(merger.addPart(0), batch).value().tables.metrics.size(), 2U);
        const Batch again = merger.translate(merger.addPart(0), batch).value();
        QVERIFY(again.tables.metrics.empty() && again.samples.size() == 2);
        QVERIFY(again.samples[0].size() == 2 && again.samples[1].size() == 3);
    }

    void packedTextStaysPacked()
    {
        const QTemporaryDir folder;
        const std::array packed{folder.filePath("packed.calor").toStdString()};
        const std::string merged = folder.filePath("merged.calor").toStdString();
        Batch batch = batchFromText("main 1\n");
        Table<Source>& sources = batch.tables.sources;
        sources.push_back(
            {.id = idAt<SourceId>(sources.size()), .path = "a.c", .hash = "aa", .text = "int a;"});
        QVERIFY(ResultWriter::writeWhole(OutputFile::create(packed[0], Overwrite::Allow).value(), batch));
        QVERIFY(mergeFiles(packed, OutputFile::create(merged, Overwrite::Allow).value()));
        QCOMPARE(readStored(merged).value().tables.sources.back().text, "int a;");
    }

    void anIdOutOfRangeIsRefused()
    {
        Batch batch = batchFromText("main 1\n");
        batch.samples[0].threads.change([](ThreadId& thread) { thread = idAt<ThreadId>(7); });
        Merger merger;
        QVERIFY(!merger.translate(merger.addPart(0), batch));
    }

    void afterAlignmentNoMessageArrivesBeforeItWasSent()
    {
        QVERIFY(holds([](std::uint32_t seed) {
            const RandomJob job{.seed = seed,
                                .size = 2 + static_cast<std::int32_t>(seed % 7),
                                .steps = 4,
                                .clockSkew = seed % 2 == 0 ? 3 * second : 0};
            Batch all = joined(job);
            const auto corrections = alignClocks(all);
            for (std::int32_t host = 1; host < job.size; ++host) {
                const Nanoseconds truth =
                    1000 * (job.partOf(0).tables.runs[0].epoch - job.partOf(host).tables.runs[0].epoch);
                RC_ASSERT(std::abs(corrections[host].offset - truth)
                          <= (job.clockSkew > 0
                                  ? std::min<Nanoseconds>(corrections[host].error.value(), 20'000)
                                  : 0));
            }
            correctClocks(all, corrections);
            const SharedProfile profile = Profile::from(all).value();
            RC_ASSERT(std::ssize(profile->arrows) == job.size * job.steps);
            RC_ASSERT(std::ranges::all_of(profile->arrows,
                                          [](const Arrow& arrow) { return arrow.toTime >= arrow.fromTime; }));
        }));
    }

    void aJobThatRanOnEndsWithItsLastSample()
    {
        Batch all = joined({.size = 2, .steps = 4});
        all.tables.runs[0].end = second;
        for (Process& process : all.tables.processes)
            process.end.reset();
        correctClocks(all, alignClocks(all));
        QVERIFY(all.tables.runs[0].end >= std::ranges::max(all.samples[0].times));
    }

    void clocksThatDriftApartStateALargerError()
    {
        Batch all = joined({.size = 2, .steps = 40});
        for (MpiCall& call : all.mpiCalls)
            call.start += call.thread == ThreadId{} ? 0 : call.start / 50;
        QVERIFY(alignClocks(all)[1].error > 5 * millisecond);
    }

private:
    static Batch joined(const RandomJob& job)
    {
        Merger merger;
        Batch all;
        for (std::int32_t rank = 0; rank < job.size; ++rank) {
            const Batch part = job.partOf(rank);
            const Nanoseconds shift = 1000 * (part.tables.runs[0].epoch - job.partOf(0).tables.runs[0].epoch);
            all.append(merger.translate(merger.addPart(shift), part).value());
        }
        all.settleRows();
        return all;
    }
};

CALOR_TEST(TestMerging);

} // namespace calor::test

#include "TestMerging.moc"
