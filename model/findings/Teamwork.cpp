#include "model/findings/Teamwork.h"

#include "model/query/Activity.h"
#include "model/query/Runtimes.h"
#include "model/query/SampleFilter.h"

#include <absl/container/flat_hash_map.h>

namespace calor {
namespace {

/// The costliest tasks have numbers between these two.
constexpr std::uint8_t noWork = 0;
constexpr std::uint8_t minorTask = 63;

struct Tasks {
    IdVector<StackId, std::uint8_t> ofStack;
    std::array<FunctionId, minorTask + 1> functions{};
};

Tasks tasksOf(const Slice& slice, const IdVector<FunctionId, char>& isRuntime)
{
    const Profile& profile = *slice.profile;
    const CallTree& tree = *slice.tree;
    IdVector<ModuleId, char> ofModule;
    for (const Module& module : profile.modules)
        ofModule.push_back(static_cast<char>(spinsToWait(module)));
    IdVector<FunctionId, char> spins;
    for (const Function& function : profile.functions)
        spins.push_back(ofModule[function.module]);

    using Task = std::pair<std::uint32_t, std::uint32_t>;
    absl::flat_hash_map<Task, std::uint32_t> numbers;
    // A function mostly has the same caller as the last time, and with it the same number.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> lastOfFunction(profile.functions.size());
    std::vector<std::tuple<Cost, std::uint32_t, FunctionId>> found(1);
    IdVector<StackId, std::uint32_t> numberOfStack(slice.stackCosts.size());
    for (std::size_t stack = 0; stack < numberOfStack.size(); ++stack) {
        NodeId node = tree.nodeOfStack[stack];
        if (slice.stackCosts[stack] == 0 || !slice.functionOf(node))
            continue;
        const auto isSpinning = [&] { return spins[tree.keys[node]] != 0; };
        while (isRuntime[tree.keys[node]] != 0 && !isSpinning() && slice.functionOf(tree.parents[node]))
            node = tree.parents[node];
        if (isSpinning())
            continue;
        const std::uint32_t caller = tree.keys[tree.parents[node]];
        const Task task{tree.keys[node],
                        caller != CallTree::noKey && isRuntime[caller] == 0 ? caller : CallTree::noKey};
        auto& [lastCaller, number] = lastOfFunction[task.first];
        if (std::exchange(lastCaller, task.second) != task.second || number == 0)
            number = numbers.try_emplace(task, found.size()).first->second;
        if (number == found.size())
            found.emplace_back(0, number, idAt<FunctionId>(task.first));
        std::get<Cost>(found[number]) += slice.stackCosts[stack];
        numberOfStack[stack] = number;
    }

    Tasks tasks{IdVector<StackId, std::uint8_t>(numberOfStack.size())};
    std::vector<std::uint8_t> ranks(found.size(), minorTask);
    ranks.front() = noWork;
    const auto major = std::span(found).first(std::min<std::size_t>(found.size(), minorTask));
    std::ranges::partial_sort(found.begin() + 1, found.begin() + std::ssize(major), found.end(),
                              std::greater());
    for (std::size_t rank = 1; rank < major.size(); ++rank) {
        ranks[std::get<std::uint32_t>(major[rank])] = static_cast<std::uint8_t>(rank);
        tasks.functions.at(rank) = std::get<FunctionId>(major[rank]);
    }
    std::ranges::transform(numberOfStack, tasks.ofStack.begin(),
                           [&](std::uint32_t number) { return ranks[number]; });
    return tasks;
}

class TeamWatcher {
public:
    TeamWatcher(const Slice& slice, Selection selection, Tasks tasks)
        : m_profile(*slice.profile)
        , m_selection(std::move(selection))
        , m_filter(m_profile, m_selection)
        , m_tasks(std::move(tasks))
        , m_length(samplesInAWindow * std::max(periodOf(m_profile, m_selection.metric), millisecond))
        , m_threads(m_profile.threads.size())
    {
    }

    Teamwork watch()
    {
        Teamwork team{elapsedIn(m_profile, m_selection)};
        sumUp();
        findSharedTasks();
        team.width = widthOfTeam();
        findSerialTime(team);
        findCrews(team);
        return team;
    }

private:
    static constexpr Nanoseconds samplesInAWindow = 8;
    /// A thread takes part in something from this fraction of the busiest one's cost on.
    static constexpr Cost leastPart = 25;
    using ByTask = std::array<Cost, minorTask + 1>;

    struct OfThread {
        Nanoseconds lastSeen = std::numeric_limits<Nanoseconds>::min();
        ByTask costs{};
        std::array<Nanoseconds, minorTask + 1> firstSeen{};
    };

    struct Window {
        Nanoseconds end = 0;
        Cost cost = 0;
        std::int64_t threads = 0;
    };

    void sumUp()
    {
        const Samples& samples = m_filter.samples();
        const Nanoseconds length = m_length;
        Window window{.end = std::numeric_limits<Nanoseconds>::min()};
        m_filter.forEachWith(m_tasks.ofStack, [&](std::size_t sample, std::uint8_t task) {
            const Nanoseconds time = samples.times[sample];
            const Cost cost = samples.cost(sample);
            if (task == noWork)
                return;
            if (time >= window.end) [[unlikely]] {
                if (window.threads > 0)
                    m_windows.push_back(std::exchange(window, {}));
                window = {time + length};
            }
            OfThread& thread = m_threads[samples.threads[sample]];
            if (std::exchange(thread.costs[task], thread.costs[task] + cost) == 0)
                thread.firstSeen[task] = time;
            window.cost += cost;
            window.threads += std::exchange(thread.lastSeen, time) < window.end - length ? 1 : 0;
        });
        if (window.threads > 0)
            m_windows.push_back(std::exchange(window, {}));
    }

    void findSharedTasks()
    {
        for (std::size_t task = 1; task < minorTask; ++task) {
            Cost most = 0;
            Cost next = 0;
            for (const OfThread& thread : m_threads) {
                next = std::max(next, std::min(most, thread.costs[task]));
                most = std::max(most, thread.costs[task]);
            }
            m_isShared[task] = next * leastPart > most;
        }
        m_isShared[minorTask] = true;
    }

    [[nodiscard]] std::int64_t widthOfTeam() const
    {
        Cost all = 0;
        Cost together = 0;
        std::vector<std::int64_t> counts;
        for (const Window& window : m_windows) {
            all += window.cost;
            if (window.threads > 1 && window.cost > m_length * 5 / 4) {
                together += window.cost;
                counts.push_back(window.threads);
            }
        }
        if (together <= all / 10)
            return 1;
        std::ranges::sort(counts);
        return std::min(counts[counts.size() * 9 / 10], m_profile.cpuCount());
    }

    void findSerialTime(Teamwork& team) const
    {
        if (team.width < 2 || std::ranges::count(m_isShared, false) == 1)
            return;
        const Samples& samples = m_filter.samples();
        ByTask costs{};
        auto window = m_windows.begin();
        Nanoseconds room = -1;
        m_filter.forEachWith(m_tasks.ofStack, [&](std::size_t sample, std::uint8_t task) {
            if (task == noWork || m_isShared[task])
                return;
            for (; samples.times[sample] >= window->end; ++window)
                room = -1;
            if (room < 0)
                room = std::max<Cost>(team.width * m_length - window->cost, 0) / (team.width - 1);
            const Cost cost = std::min(samples.cost(sample), room);
            room -= cost;
            costs[task] += cost;
            team.serialTime += cost;
        });
        if (team.serialTime > 0)
            team.serialFunction = m_tasks.functions.at(std::ranges::max_element(costs) - costs.begin());
    }

    struct Member {
        Nanoseconds start = 0;
        ThreadId thread{};
        ByTask costs{};
        Cost shared = 0;
    };

    /// In the order in which they started on shared tasks.
    [[nodiscard]] std::vector<Member> members() const
    {
        std::vector<Member> found;
        for (const Thread& thread : m_profile.threads) {
            Member member{m_profile.duration, thread.id};
            for (std::size_t task = 1; task < minorTask; ++task) {
                if (const Cost cost = m_threads[thread.id].costs[task]; cost > 0 && m_isShared[task]) {
                    member.shared += member.costs[task] = cost;
                    member.start = std::min(member.start, m_threads[thread.id].firstSeen[task]);
                }
            }
            if (member.shared > 0)
                found.push_back(member);
        }
        std::ranges::sort(found, {}, &Member::start);
        return found;
    }

    [[nodiscard]] Teamwork::Crew crewOf(std::span<const Member> members, Nanoseconds end) const
    {
        const Member& busiest = *std::ranges::max_element(members, {}, &Member::shared);
        Teamwork::Crew crew{
            .busiest = busiest.thread,
            .function = m_tasks.functions.at(std::ranges::max_element(busiest.costs) - busiest.costs.begin()),
            .most = busiest.shared};
        for (const Member& member : members) {
            crew.size += member.shared > crew.most / leastPart ? 1 : 0;
            crew.all += member.shared;
        }
        // With more threads than CPUs, or with later threads, those that have little to do may leave none
        // idle.
        const std::int64_t cpus = std::min(crew.size, m_profile.cpuCount());
        Cost unused = 0;
        for (auto window = std::ranges::upper_bound(m_windows, members.front().start, {}, &Window::end);
             window != m_windows.end() && window->end - m_length <= end; ++window)
            unused += std::max<Cost>(cpus * m_length - window->cost, 0);
        crew.idle = std::clamp<Cost>(crew.most * cpus - crew.all, 0, unused);
        return crew;
    }

    void findCrews(Teamwork& team) const
    {
        const std::vector<Member> all = members();
        for (auto first = all.begin(), next = first; first != all.end(); first = next) {
            Nanoseconds end = first->start;
            for (; next != all.end()
                 && next->start - first->start <= std::max((end - first->start) / 4, m_length / 2);
                 ++next)
                end = std::max(end, m_threads[next->thread].lastSeen);
            if (const Teamwork::Crew crew = crewOf({first, next}, end); crew.size > 1)
                team.crews.push_back(crew);
        }
    }

    const Profile& m_profile;
    Selection m_selection;
    SampleFilter m_filter;
    Tasks m_tasks;
    Nanoseconds m_length;
    IdVector<ThreadId, OfThread> m_threads;
    std::vector<Window> m_windows;
    std::array<bool, minorTask + 1> m_isShared{};
};

} // namespace

Teamwork Teamwork::of(const Slice& slice, const IdVector<FunctionId, char>& isRuntime)
{
    const Profile& profile = *slice.profile;
    const TimeRange all = slice.selection.time.value_or(TimeRange{0, profile.duration});
    Selection selection = slice.selection;
    std::int64_t runs = 0;
    for (const Run& run : profile.runs) {
        const TimeRange part{std::max(run.start, all.start), std::min(run.end.value_or(all.end), all.end)};
        if (profile.runs.size() > 1 && part.length() > 0 && runs++ == 0)
            selection.time = part;
    }
    Teamwork team = TeamWatcher(slice, selection, tasksOf(slice, isRuntime)).watch();
    team.runs = std::max<std::int64_t>(runs, 1);
    return team;
}

} // namespace calor
