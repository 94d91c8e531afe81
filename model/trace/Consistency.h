#pragma once

#include "model/base/Result.h"
#include "model/trace/Batch.h"

namespace calor {

/// Checks that a batch with settled rows is a whole result: no id points nowhere, no link forms a cycle, and
/// no sum of its times or costs overflows.
[[nodiscard]] Result<> checkConsistency(const Batch& batch);
/// The part of that which is about samples.
[[nodiscard]] Result<> checkSamples(std::span<const Samples> ofMetrics, const Tables& tables,
                                    std::size_t stackCount);

} // namespace calor
