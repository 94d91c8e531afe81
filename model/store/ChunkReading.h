#pragma once

#include "model/store/Chunks.h"
#include "model/store/Database.h"
#include "model/trace/Profile.h"

#include <functional>

// What reading a whole result and summarising one have in common. All of it throws StoreFailure.

namespace calor {

struct StoredChunk {
    std::int64_t id = 0;
    ByteView data;
    std::size_t count = 0;
};

/// In order; of sample chunks, those of one metric.
void forEachChunk(Database& database, const char* table, std::optional<MetricId> metric,
                  const std::function<void(const StoredChunk&)>& use);

constexpr double bytesForAStack = 64;
[[nodiscard]] bool fitsInMemory(double bytes);
/// Refuses at once what would only end in swapping or in the kernel's kill.
void checkFitsInMemory(double bytes);

[[nodiscard]] SharedProfile checkedProfile(Batch batch, const Tables* earlier = nullptr,
                                           const SampleSource& readSamples = {});

} // namespace calor
