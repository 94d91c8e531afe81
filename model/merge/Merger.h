#pragma once

#include "model/base/Result.h"
#include "model/trace/Batch.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <deque>
#include <map>

namespace calor {

/// Joins what several recorders wrote into the batches of one result. Their runs become one, and equal hosts,
/// code and stacks get one id.
class Merger {
public:
    /// One recorder's ids, and what they have become.
    struct Part {
        Nanoseconds shift = 0; ///< Is added to its times.
        std::map<const void*, std::vector<std::uint32_t>> ids;
        IdVector<StackId, StackId> stacks{StackId::Root, StackId::Cut};
        Table<Run> runs;
        Table<Statistic> statistics;
        std::map<std::string, std::uint32_t>
            metricsOfName; ///< Namesakes match those of other parts in order.
    };

    /// It stays where it is.
    [[nodiscard]] Part& addPart(Nanoseconds shift);

    /// A part's batches must come in order. They may be from anywhere, so their ids are checked. Source text
    /// goes to the user's cache.
    [[nodiscard]] Result<Batch> translate(Part& part, Batch batch);

private:
    template <class Row>
    void translateRows(Part& part, Table<Row>& rows);
    template <class Row>
    [[nodiscard]] std::optional<std::string> identityOf(const Row& row) const;
    template <class Value>
    void translateId(Part& part, Value& value);
    void translateStacks(Part& part, std::vector<Stack>& stacks);
    void translateTimed(Part& part, Batch& batch);
    void translateCode(Part& part, std::vector<CodeBlock>& blocks);
    /// A part may name a frame that an earlier one could not.
    [[nodiscard]] bool isNewsOf(const Frame& frame, bool isFirstSight);
    void joinRuns(Part& part, Table<Run>& runs);
    void joinStatistics(Part& part, Table<Statistic>& statistics);

    struct Known {
        std::uint32_t count = 0;
        absl::flat_hash_map<std::string, std::uint32_t> ids;
    };

    std::deque<Part> m_parts;
    std::map<const void*, Known> m_known;
    absl::flat_hash_set<ModuleId> m_fileModules;
    absl::flat_hash_set<FrameId> m_unnamedFrames;
    absl::flat_hash_map<std::pair<StackId, FrameId>, StackId> m_stacks;
    absl::flat_hash_set<std::pair<FunctionId, std::uint64_t>> m_code;
    std::map<std::string, Statistic> m_statistics;
    bool m_isOutOfRange = false;
};

} // namespace calor
