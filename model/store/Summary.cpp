#include "model/store/Summary.h"

#include "model/store/ChunkReading.h"
#include "model/store/PlainTables.h"

#include <map>

namespace calor {
namespace {

constexpr std::uint32_t firstStack = indexOf(StackId::First);

/// The first id of each part, and the end of the last.
std::vector<std::uint32_t> partBoundsOf(Database& database, std::uint32_t smallestPart)
{
    std::vector<std::uint32_t> roots;
    std::uint32_t id = firstStack;
    forEachChunk(database, "stack_chunks", {}, [&](const StoredChunk& chunk) {
        for (const Stack& stack : decodeStacks(chunk.data, chunk.count)) {
            if (stack.parent < StackId::First)
                roots.push_back(id);
            while (stack.parent >= StackId::First && !roots.empty() && roots.back() > indexOf(stack.parent))
                roots.pop_back();
            ++id;
        }
    });
    std::vector<std::uint32_t> bounds{firstStack};
    std::ranges::copy_if(roots, std::back_inserter(bounds),
                         [&](std::uint32_t root) { return root - bounds.back() >= smallestPart; });
    bounds.push_back(id);
    return bounds;
}

struct Sum {
    Cost cost = 0;
    std::int64_t count = 0;

    void add(Cost moreCost, std::int64_t moreCount)
    {
        if (__builtin_add_overflow(cost, moreCost, &cost))
            throwDamaged("a cost is out of range");
        count += moreCount;
    }
};

/// The samples of one metric, summed for each stack of a part.
struct StackSums {
    void add(const Samples& samples)
    {
        if (samples.size() > 0)
            lastTime = std::max(lastTime, std::ranges::max(samples.times));
        for (std::size_t sample = 0; sample < samples.size(); ++sample) {
            if (const std::uint32_t index = indexOf(samples.stacks[sample]) - first; index < sums.size())
                sums[index].add(samples.cost(sample), 1);
        }
    }

    [[nodiscard]] Samples asSamples() const
    {
        Samples summed;
        for (std::size_t index = 0; index < sums.size(); ++index) {
            if (sums[index].count == 0)
                continue;
            summed.add(lastTime, idAt<StackId>(firstStack + index), {}, {}, sums[index].cost);
            summed.counts.push_back(sums[index].count);
        }
        return summed;
    }

    std::uint32_t first;
    std::vector<Sum> sums;
    Nanoseconds lastTime = 0;
};

class Summariser {
public:
    explicit Summariser(Tables tables)
        : m_tables(std::move(tables))
        , m_functions(m_tables.metrics.size())
    {
    }

    void addPart(const std::vector<Stack>& stacks, const std::function<Samples(MetricId)>& sumsOf)
    {
        IdVector<MetricId, Samples> sums;
        for (const Metric& metric : m_tables.metrics)
            sums.push_back(sumsOf(metric.id));
        const SharedProfile profile = checkedProfile({m_tables, stacks, sums});
        for (const Metric& metric : m_tables.metrics) {
            CostTree::Tally& tally = m_functions[metric.id];
            tally.self.resize(profile->functions.size());
            tally.total.resize(profile->functions.size());
            for (const CostRow& row : Slice::of(profile, {.metric = metric.id}).functions) {
                tally.self[row.id] += row.self;
                tally.total[row.id] += row.total;
            }
            addLeaves(metric.id, stacks, sums[metric.id]);
        }
    }

    Summary finish()
    {
        Batch batch{std::move(m_tables)};
        for (const auto& [leaf, sum] : m_leaves) {
            const auto& [metric, root, frame] = leaf;
            Samples& samples = batch.samplesOf(metric);
            samples.add(m_lastTime, idAt<StackId>(firstStack + batch.stacks.size()), {}, {}, sum.cost);
            samples.counts.push_back(sum.count);
            batch.stacks.push_back({root, frame});
        }
        Summary summary{checkedProfile(std::move(batch))};
        std::ranges::transform(m_functions, std::back_inserter(summary.functions), rowsOf);
        return summary;
    }

private:
    void addLeaves(MetricId metric, std::span<const Stack> stacks, const Samples& sums)
    {
        if (sums.size() > 0)
            m_lastTime = std::max(m_lastTime, sums.times[0]);
        IdVector<StackId, StackId> roots{StackId::Root, StackId::Cut};
        for (const Stack& stack : stacks)
            roots.push_back(roots[stack.parent]);
        for (std::size_t sample = 0; sample < sums.size(); ++sample) {
            const StackId stack = sums.stacks[sample];
            m_leaves[{metric, roots[stack], stacks[indexOf(stack) - firstStack].frame}].add(
                sums.cost(sample), sums.counts[sample]);
        }
    }

    Tables m_tables;
    IdVector<MetricId, CostTree::Tally> m_functions;
    std::map<std::tuple<MetricId, StackId, FrameId>, Sum> m_leaves;
    Nanoseconds m_lastTime = 0;
};

class StoredParts {
public:
    explicit StoredParts(Database& database)
        : m_database(database)
    {
    }

    /// Numbered as if they were all there is.
    std::vector<Stack> stacksOf(std::uint32_t first, std::uint32_t end)
    {
        std::vector<Stack> stacks;
        std::size_t id = firstStack;
        forEachChunk(m_database, "stack_chunks", {}, [&](const StoredChunk& chunk) {
            if (id >= end || id + chunk.count <= first) {
                id += chunk.count;
                return;
            }
            for (const Stack& stack : decodeStacks(chunk.data, chunk.count)) {
                if (id >= first && id < end)
                    stacks.push_back({stack.parent < StackId::First
                                          ? stack.parent
                                          : idAt<StackId>(indexOf(stack.parent) - first + firstStack),
                                      stack.frame});
                ++id;
            }
        });
        return stacks;
    }

    Samples sumsOf(MetricId metric, std::uint32_t first, std::uint32_t end, std::uint32_t endOfAll)
    {
        StackSums sums{first, std::vector<Sum>(end - first)};
        forEachChunk(m_database, "sample_chunks", metric, [&](const StoredChunk& chunk) {
            const auto [seen, isNew] = m_stacksOfChunk.try_emplace(chunk.id);
            if (chunk.count == 0
                || (!isNew && (indexOf(seen->second.min) >= end || indexOf(seen->second.max) < first)))
                return;
            const Samples samples = decodeSamples(chunk.data, chunk.count);
            seen->second = std::ranges::minmax(samples.stacks);
            if (seen->second.min < StackId::First || indexOf(seen->second.max) >= endOfAll)
                throwDamaged("a sample is out of range");
            sums.add(samples);
        });
        return sums.asSamples();
    }

private:
    Database& m_database;
    /// The lowest and highest stack in each chunk of samples that has been read, to skip it for other parts.
    std::map<std::int64_t, std::ranges::minmax_result<StackId>> m_stacksOfChunk;
};

} // namespace

Slice Summary::whole() const
{
    Slice slice = Slice::of(leaves, {});
    slice.functions = functions.front();
    return slice;
}

Summary summarise(Database& database, std::uint32_t smallestPart)
{
    const std::vector<std::uint32_t> bounds = partBoundsOf(database, smallestPart);
    Summariser summariser(readPlainTables(database));
    StoredParts parts(database);
    for (std::size_t part = 1; part < bounds.size(); ++part) {
        const std::uint32_t first = bounds[part - 1];
        checkFitsInMemory(static_cast<double>(bounds[part] - first) * bytesForAStack);
        summariser.addPart(parts.stacksOf(first, bounds[part]), [&](MetricId metric) {
            return parts.sumsOf(metric, first, bounds[part], bounds.back());
        });
    }
    return summariser.finish();
}

Summary summarise(const Batch& batch)
{
    checkFitsInMemory(static_cast<double>(batch.stacks.size()) * bytesForAStack);
    Summariser summariser(batch.tables);
    summariser.addPart(batch.stacks, [&](MetricId metric) {
        StackSums sums{firstStack, std::vector<Sum>(batch.stacks.size())};
        if (indexOf(metric) < batch.samples.size())
            sums.add(batch.samples[metric]);
        return sums.asSamples();
    });
    return summariser.finish();
}

} // namespace calor
