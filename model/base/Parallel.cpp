#include "model/base/Parallel.h"

#include <algorithm>
#include <future>
#include <vector>

namespace calor {

std::size_t threadsFor(std::size_t count, std::size_t effort)
{
    constexpr std::size_t effortWorthAThread = 250'000;
    constexpr std::size_t mostThreads = 8;
    static const std::size_t cores = std::thread::hardware_concurrency();
    return std::max<std::size_t>(1, std::min({count, effort / effortWorthAThread, mostThreads, cores}));
}

void inParallel(std::size_t count, std::size_t effort,
                const std::function<void(std::size_t, std::size_t)>& work)
{
    const std::size_t parts = threadsFor(count, effort);
    std::vector<std::future<void>> others;
    for (std::size_t part = 1; part < parts; ++part)
        others.push_back(std::async(std::launch::async, std::cref(work), count * part / parts,
                                    count * (part + 1) / parts));
    work(0, count / parts);
    std::ranges::for_each(others, &std::future<void>::get);
}

} // namespace calor
