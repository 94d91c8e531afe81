#pragma once

#include "model/query/Slice.h"

#include <QString>

namespace calor {

[[nodiscard]] QString costsTip(const Slice& slice, std::optional<Cost> self, std::optional<Cost> total);

/// The whole name, where it is, and the costs that are given.
[[nodiscard]] QString functionTip(const Slice& slice, std::optional<FunctionId> function,
                                  std::optional<Cost> self, std::optional<Cost> total);

/// `1.24 s (31.2%)`
[[nodiscard]] QString costWithShare(const Slice& slice, Cost cost);

} // namespace calor
