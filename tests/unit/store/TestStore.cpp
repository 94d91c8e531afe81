#include "model/query/Overview.h"
#include "model/store/Chunks.h"
#include "model/store/ResultReader.h"
#include "model/store/ResultWriter.h"
#include "model/trace/Schema.h"
#include "tests/support/Property.h"
#include "tests/support/Registry.h"
#include "tests/support/TextProfile.h"

namespace calor::test {

class TestStore : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void anySamplesSurviveTheirChunk()
    {
        QVERIFY(
            holds([](const std::vector<std::tuple<std::int64_t, std::uint32_t, std::uint32_t, std::int64_t>>&
                         rows) {
                Samples samples;
                for (const auto& [time, stack, place, cost] : rows)
                    samples.add(time, idAt<StackId>(stack), idAt<ThreadId>(place), idAt<CpuId>(place / 2),
                                cost / 64);
                RC_ASSERT(decodeSamples(encodeSamples(samples), samples.size()) == samples);
            }));
    }

    void aColumnHoldsWhatAVectorDoes()
    {
        QVERIFY(holds([](const std::vector<std::pair<std::int64_t, std::uint8_t>>& steps) {
            PackedColumn<std::int64_t> column;
            std::vector<std::int64_t> plain;
            for (const auto& [number, choice] : steps) {
                const auto value =
                    static_cast<std::int64_t>(static_cast<std::uint64_t>(number) >> (choice % 64));
                const auto flip = [&](std::int64_t& each) { each ^= value; };
                PackedColumn<std::int64_t> more;
                for (int copy = 0; copy < choice; ++copy)
                    more.add(plain.emplace_back(value ^ copy));
                column.append(more);
                if (choice % 8 == 0) {
                    column.change(flip);
                    std::ranges::for_each(plain, flip);
                }
            }
            RC_ASSERT(std::ranges::equal(column, plain));
        }));
    }

    void anyCodeSurvivesItsChunk()
    {
        QVERIFY(holds([](const std::vector<std::tuple<std::uint64_t, Bytes, std::string>>& rows) {
            std::vector<CodeBlock> blocks;
            for (const auto& [address, bytes, label] : rows) {
                blocks.push_back(
                    {idAt<FunctionId>(address % 9), address, bytes, {}, {{address + 1, label}}, label + "x"});
                for (const std::uint8_t byte : bytes)
                    blocks.back().lines.push_back({byte, idAt<SourceId>(byte / 2), byte * 3, {}, byte});
            }
            RC_ASSERT(decodeCode(encodeCode(blocks), blocks.size()) == blocks);
        }));
    }

    void hostsRanksDevicesAndSpansComeBackAsWritten()
    {
        Batch batch = randomBatch(7);
        Tables& tables = batch.tables;
        tables.hosts.push_back({idAt<HostId>(1), "card'); DROP TABLE hosts; --", "6.1", "aarch64", "",
                                "0x41-0xd0c", "", -12345, 20});
        tables.devices.push_back({{}, idAt<HostId>(1), "GPU 0", 99, -3});
        tables.lanes.push_back({.process = idAt<ProcessId>(2), .device = DeviceId{}, .name = "stream 7"});
        tables.strings.push_back({{}, "gemm"});
        for (std::int64_t index = 0; index < 70'000; ++index) {
            batch.spans.push_back({.start = index * 10, .duration = index % 7, .value = -index});
            batch.arrows.push_back({.fromTime = index, .toTime = index + 5});
        }
        const SharedProfile profile = readResult(store({batch})).value();
        QVERIFY(profile->spans == batch.spans && profile->arrows == batch.arrows
                && profile->code == batch.code);
        bool isSame = true;
        schema::forEachField<Tables>([&]<class Rows>(const char*, Rows Tables::* table) {
            isSame &=
                std::ranges::equal(tables.*table, (*profile).*table, [](const auto& left, const auto& right) {
                    bool isSameRow = true;
                    schema::forEachField<typename Rows::value_type>(
                        [&](const char*, auto column) { isSameRow &= left.*column == right.*column; });
                    return isSameRow;
                });
        });
        QVERIFY(isSame);
    }

    void samplesKeepTheirOrderAcrossBatchesAndChunks()
    {
        std::vector<Batch> batches{batchFromText("main 1")};
        Samples expected = batches[0].samples[0];
        for (Nanoseconds time = 1; time < 100'000; ++time) {
            if (time % 25'001 == 1)
                batches.emplace_back();
            for (Samples* samples : {&expected, &batches.back().samplesOf({})})
                samples->add(time, expected.stacks[0], {}, {}, time < 60'000 ? 1 : time);
        }
        QVERIFY(readResult(store(batches)).value()->samples[0] == expected);
    }

    void aSummaryMadeInPartsAgreesWithTheWhole()
    {
        QVERIFY(holds([&](std::uint32_t seed) {
            const std::string path = store({randomBatch(seed)});
            const Slice whole = Slice::of(readResult(path).value(), {});
            Database database(path, Database::Access::Read);
            const Slice summed = summarise(database, *rc::gen::inRange(1U, 20U)).whole();
            RC_ASSERT(summed.functions == whole.functions);
            RC_ASSERT(summarise(readStored(path).value()).whole().functions == whole.functions);
            RC_ASSERT(overviewOf(summed).statusLine() == overviewOf(whole).statusLine());
        }));
    }

    void framesThatWereNeverNamedStillOpen()
    {
        Batch batch = batchFromText("main;a 1");
        batch.tables.frames[1].location.reset();
        QCOMPARE(foldedOf(Slice::of(readResult(store({batch})).value(), {})), "main;app+0x1 1");
    }

    void inconsistentRowsAreRefused_data()
    {
        QTest::addColumn<QString>("sql");
        for (const char* sql :
             {"UPDATE frames SET module = 77", "UPDATE locations SET inlined_at = id", "DELETE FROM threads",
              "UPDATE functions SET id = 5000000000 WHERE id = 0", "UPDATE sample_chunks SET count = 1e15",
              "DROP TABLE metrics", "DELETE FROM stack_chunks", "UPDATE modules SET kind = 'new'"})
            QTest::newRow(sql) << sql;
        QTest::newRow("an endless view")
            << "DROP TABLE notes; CREATE VIEW notes AS WITH RECURSIVE n(id) AS (SELECT 0 UNION ALL SELECT id "
               "+ 1 FROM n) SELECT id, '' AS text FROM n";
    }

    void inconsistentRowsAreRefused()
    {
        QFETCH(const QString, sql);
        const std::string path = store({batchFromText("main;a;b* 2")});
        Database(path, Database::Access::Write).execute(sql.toStdString());
        QVERIFY(!readResult(path));
    }

    void aDamagedFileIsRefusedOrStillAnswers()
    {
        const std::string path = store({randomBatch(3)});
        const std::string original = readFile(path).value();
        std::vector<std::size_t> used;
        for (std::size_t offset = 0; offset < original.size(); ++offset) {
            if (original[offset] != 0)
                used.push_back(offset);
        }
        QVERIFY(holds([&](const std::vector<std::pair<std::uint16_t, char>>& changes) {
            QByteArray damaged = QByteArray::fromStdString(original);
            for (const auto& [place, byte] :
                 std::span(changes).first(std::min<std::size_t>(changes.size(), 3)))
                damaged[static_cast<qsizetype>(used[place % used.size()])] = byte;
            QFile file(path.c_str());
            RC_ASSERT(file.open(QFile::WriteOnly) && file.write(damaged) > 0 && file.flush());
            if (const Result<SharedProfile> profile = readResult(path))
                RC_ASSERT(Slice::of(*profile, {}).whole() >= 0);
            else
                RC_ASSERT(profile.error().message.find(path) != std::string::npos);
        }));
    }

    void aNameIsTakenOnlyByAWholeFileAndOnlyOnce()
    {
        const std::string folder = m_folder.path().toStdString();
        OutputFile first = OutputFile::createNumbered(folder, "run").value();
        QVERIFY(OutputFile::createNumbered(folder, "run").value().path() != first.path());
        OutputFile rival = OutputFile::create(first.path(), Overwrite::Refuse).value();
        QVERIFY(!QFile::exists(first.path().c_str()));
        QVERIFY(first.keep());
        QVERIFY(rival.keep().error().message.find("already exists") != std::string::npos);
    }

    void loadingCanBeCancelled()
    {
        QVERIFY(!readResult(store({randomBatch(3)}), [](double) { return false; }));
    }

private:
    std::string store(const std::vector<Batch>& batches)
    {
        const std::string path = m_folder.filePath("result.calor").toStdString();
        OutputFile file = OutputFile::create(path, Overwrite::Allow).value();
        const auto writer = ResultWriter::create(std::move(file), {}).value();
        for (const Batch& batch : batches)
            std::ignore = writer->write(batch);
        writer->finish().value();
        return path;
    }

    QTemporaryDir m_folder;
};

CALOR_TEST(TestStore);

} // namespace calor::test

#include "TestStore.moc"
