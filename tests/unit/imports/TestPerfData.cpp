#include "model/imports/Import.h"
#include "model/perf/RecordLayout.h"
#include "model/query/Overview.h"
#include "tests/support/Property.h"
#include "tests/support/Registry.h"
#include "tests/support/TextProfile.h"

namespace calor::test {

/// perf.data in its pipe form, for what this machine's processor cannot record.
class MadePipe {
public:
    explicit MadePipe(std::uint64_t moreFields, std::uint64_t branchType = 0)
    {
        appendValue(m_bytes, std::to_array<std::uint64_t>({0x32454c4946524550, 16}));
        perf_event_attr event{.size = sizeof event,
                              .sample_period = 100,
                              .sample_type =
                                  PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | moreFields};
        event.branch_sample_type = branchType;
        std::vector<std::uint64_t> words(sizeof event / 8);
        std::memcpy(words.data(), &event, sizeof event);
        add(64, words);
    }

    void add(std::uint32_t type, const std::vector<std::uint64_t>& words)
    {
        appendValue(
            m_bytes,
            perf_event_header{type, PERF_RECORD_MISC_USER, static_cast<std::uint16_t>(8 + 8 * words.size())});
        for (const std::uint64_t word : words)
            appendValue(m_bytes, word);
    }

    /// A module called by one letter, in the page with that letter's code.
    void map(std::uint64_t letter)
    {
        add(PERF_RECORD_MMAP, {task, letter << 12, 1 << 12, 0, '/' | letter << 8});
    }

    [[nodiscard]] Slice read() const
    {
        return Slice::of(Profile::from(importBytes(m_bytes).value()).value(), {});
    }

    static constexpr std::uint64_t task = 0x7'00000007;
    static constexpr std::uint32_t endOfRound = 68;

private:
    Bytes m_bytes;
};

class TestPerfData : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aCallStackOfBranchesGivesTheCallers()
    {
        MadePipe pipe(PERF_SAMPLE_BRANCH_STACK, PERF_SAMPLE_BRANCH_CALL_STACK | PERF_SAMPLE_BRANCH_HW_INDEX);
        for (const char letter : {'a', 'b', 'c'})
            pipe.map(letter);
        pipe.add(PERF_RECORD_SAMPLE,
                 {'c' << 12, MadePipe::task, 5, 2, 31, 'b' << 12, 'c' << 12, 0, 'a' << 12, 'b' << 12, 0});
        QCOMPARE(foldedOf(pipe.read()), "a;b;c 100");
    }

    void otherBranchesAreNoCallers()
    {
        MadePipe pipe(PERF_SAMPLE_BRANCH_STACK, PERF_SAMPLE_BRANCH_ANY);
        pipe.map('c');
        pipe.add(PERF_RECORD_SAMPLE, {'c' << 12, MadePipe::task, 5, 1, 'b' << 12, 'c' << 12, 0});
        QCOMPARE(foldedOf(pipe.read()), "c 100");
    }

    void lostAndUnknownRecordsAreCounted()
    {
        MadePipe pipe(0);
        pipe.add(PERF_RECORD_SAMPLE, {0, MadePipe::task, 5});
        pipe.add(PERF_RECORD_LOST, {0, 17});
        pipe.add(50, {});
        pipe.add(99, {1, 2});
        const Slice slice = pipe.read();
        QCOMPARE(overviewOf(slice).statusLine(), "1 sample · 17 lost");
        QCOMPARE(std::ranges::find(slice.profile->statistics, "records-skipped", &Statistic::name)->value, 2);
    }

    void roundsThatOverlapComeInOrder()
    {
        QVERIFY(holds([](const std::vector<std::vector<std::uint8_t>>& rounds) {
            MadePipe pipe(0);
            std::vector<Nanoseconds> times;
            for (Nanoseconds start = 1000; const std::vector<std::uint8_t>& round : rounds) {
                for (const std::uint8_t offset : round)
                    pipe.add(
                        PERF_RECORD_SAMPLE,
                        {0, MadePipe::task, static_cast<std::uint64_t>(times.emplace_back(start + offset))});
                pipe.add(MadePipe::endOfRound, {});
                start += 128;
            }
            std::ranges::sort(times);
            std::ranges::transform(
                times, times.begin(),
                [first = times.empty() ? 0 : times.front()](Nanoseconds time) { return time - first; });
            RC_ASSERT(std::ranges::equal(pipe.read().profile->samples[0].times, times));
        }));
    }
};

CALOR_TEST(TestPerfData);

} // namespace calor::test

#include "TestPerfData.moc"
