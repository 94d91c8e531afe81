#pragma once

#include <cstddef>
#include <functional>

namespace calor {

/// How many parts `inParallel` makes.
[[nodiscard]] std::size_t threadsFor(std::size_t count, std::size_t effort);

/// Cuts `count` items into consecutive parts, one for each core worth using, and waits for `work(first, end)`
/// on all of them. `effort` is the number of simple steps in the whole job.
void inParallel(std::size_t count, std::size_t effort,
                const std::function<void(std::size_t, std::size_t)>& work);

} // namespace calor
