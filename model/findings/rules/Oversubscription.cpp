#include "model/findings/rules/Rules.h"
#include "model/query/Waits.h"

namespace calor {
namespace {

std::vector<CostRow> busyPlacesOf(const Slice& slice, Key key)
{
    std::vector<CostRow> places = breakDown(slice, key);
    std::erase_if(places, [least = places.empty() ? 0 : places.front().self / 10](const CostRow& row) {
        return row.self <= least;
    });
    return places;
}

std::int64_t mostAliveAtOnce(const Profile& profile, std::span<const CostRow> threads)
{
    std::vector<std::pair<Nanoseconds, int>> changes;
    for (const CostRow& row : threads) {
        changes.emplace_back(profile.threads[row.id].start, 1);
        changes.emplace_back(profile.threads[row.id].end.value_or(profile.duration), -1);
    }
    std::ranges::sort(changes);
    std::int64_t alive = 0;
    std::int64_t most = 0;
    for (const auto& [time, change] : changes)
        most = std::max(most, alive += change);
    return most;
}

const char* adviceFor(std::int64_t threads, std::int64_t cpusInUse, std::int64_t allCpus)
{
    if (threads <= cpusInUse)
        return "Record on an idle machine. In a container, check its CPU limit.";
    if (threads <= allCpus)
        return "The machine has enough CPUs. Check how the launcher or taskset binds the threads, and "
               "whether other programs had the rest.";
    return "Start no more busy threads than there are CPUs. Check OMP_NUM_THREADS, libraries that start "
           "their own, and how the launcher binds ranks.";
}

} // namespace

std::vector<Finding> findOversubscription(const Inquiry& inquiry)
{
    if (!inquiry.waits)
        return {};
    const auto& rows = inquiry.waits->functions;
    const auto mark = std::ranges::find_if(
        rows, [&](const CostRow& row) { return marksPreemption(inquiry.profile, idAt<FunctionId>(row.id)); });
    if (mark == rows.end() || !inquiry.matters(mark->total / 2))
        return {};
    const auto threads = mostAliveAtOnce(inquiry.profile, busyPlacesOf(inquiry.slice, Key::Thread));
    const auto cpus = std::ssize(busyPlacesOf(inquiry.slice, Key::Cpu));
    // A machine is seldom wholly idle, and that is no fault of the program.
    if (threads <= cpus && mark->total < inquiry.slice.whole() * 3 / 4)
        return {};
    return {{std::min(mark->total, inquiry.slice.whole()),
             fmt::format("Threads were ready to run for {} and had no CPU: {}.", formatDuration(mark->total),
                         threads > cpus ? fmt::format("{} busy threads shared {}", threads,
                                                      formatCount(cpus, "CPU", "CPUs"))
                                        : "other programs had it, or a quota was used up"),
             adviceFor(threads, cpus, inquiry.profile.cpuCount()),
             {.kind = Evidence::Kind::Threads}}};
}

} // namespace calor
