#include "model/query/Transforms.h"

namespace calor {
namespace {

class Rewiring {
public:
    Rewiring(const Profile& profile, Paths& paths, const Transform& transform)
        : m_profile(profile)
        , m_paths(paths)
        , m_transform(transform)
    {
    }

    [[gnu::flatten]] void apply(const Paths& before)
    {
        const std::vector<Paths::Step>& old = before.steps;
        m_paths = {before.sites, std::vector<Paths::Step>(Paths::firstStep), before.lastSteps};
        for (const Site& site : before.sites)
            m_marks.push_back(static_cast<char>(isConcerned(site)));
        m_paths.steps.reserve(old.size());
        std::vector<std::uint32_t> moved(old.size(), Paths::rootStep);
        moved[Paths::cutStep] = m_transform.kind == Kind::Focus ? Paths::rootStep : Paths::cutStep;
        for (std::size_t step = Paths::firstStep; step < old.size(); ++step) {
            const std::uint32_t parent = moved[old[step].parent];
            moved[step] = parent == dropped ? dropped : place(parent, old[step].site);
        }
        for (std::uint32_t& last : m_paths.lastSteps) {
            last = moved[last];
            if (last == dropped || (m_transform.kind == Kind::OnlyModule && !isInModule(last)))
                last = Paths::rootStep;
        }
    }

private:
    using Kind = Transform::Kind;
    static constexpr std::uint32_t dropped = std::numeric_limits<std::uint32_t>::max();

    [[nodiscard]] FunctionId functionAt(std::uint32_t step) const
    {
        return m_paths.sites[m_paths.steps[step].site].function;
    }

    [[nodiscard]] bool isInModule(std::uint32_t step) const
    {
        return step >= Paths::firstStep && m_marks[m_paths.steps[step].site] != 0;
    }

    [[nodiscard]] bool isConcerned(const Site& site) const
    {
        if (m_transform.kind == Kind::OnlyModule || m_transform.kind == Kind::CollapseModule)
            return m_profile.functions[site.function].module == m_transform.module;
        return m_transform.kind == Kind::HideInlined ? site.inlined : site.function == m_transform.function;
    }

    /// The step that stands for `site` called from `parent`.
    std::uint32_t place(std::uint32_t parent, std::uint32_t siteIndex)
    {
        const bool matches = m_marks[siteIndex] != 0;
        const bool hasCaller = parent >= Paths::firstStep;
        switch (m_transform.kind) {
        case Kind::Focus:
            if (!hasCaller && !matches)
                return Paths::rootStep;
            break;
        case Kind::Drop:
            if (matches)
                return dropped;
            break;
        case Kind::Merge:
        case Kind::HideInlined:
            if (hasCaller && matches)
                return parent;
            break;
        case Kind::CollapseModule:
            if (matches && isInModule(parent))
                return parent;
            break;
        case Kind::CollapseRecursion:
            parent = beforeCycle(parent, m_paths.sites[siteIndex].function);
            break;
        case Kind::OnlyModule:
            break;
        }
        m_paths.steps.push_back({parent, siteIndex});
        return static_cast<std::uint32_t>(m_paths.steps.size() - 1);
    }

    [[nodiscard]] std::uint32_t beforeCycle(std::uint32_t parent, FunctionId function)
    {
        followPathTo(parent);
        const std::uint32_t earlier = m_stepOnPath[function];
        return earlier != Paths::rootStep ? m_paths.steps[earlier].parent : parent;
    }

    /// Visits only the steps in which this path and the last one differ.
    void followPathTo(std::uint32_t end)
    {
        m_stepOnPath.resize(m_profile.functions.size());
        std::uint32_t shared = end;
        for (std::uint32_t left = std::exchange(m_pathEnd, end);
             left != shared && std::max(left, shared) >= Paths::firstStep;) {
            if (left > shared)
                m_stepOnPath[functionAt(std::exchange(left, m_paths.steps[left].parent))] = Paths::rootStep;
            else
                shared = m_paths.steps[shared].parent;
        }
        for (std::uint32_t step = end; step != shared; step = m_paths.steps[step].parent)
            m_stepOnPath[functionAt(step)] = step;
    }

    const Profile& m_profile;
    Paths& m_paths;
    Transform m_transform;
    std::vector<char> m_marks; ///< Whether each site is of what the transform names.
    std::uint32_t m_pathEnd = Paths::rootStep;
    IdVector<FunctionId, std::uint32_t>
        m_stepOnPath; ///< The root for one that is not on the path to that end.
};

} // namespace

std::shared_ptr<const Paths> pathsOf(const Profile& profile, std::span<const Transform> transforms)
{
    if (transforms.empty())
        return profile.paths;
    Paths paths;
    for (const Transform& transform : transforms) {
        const Paths before = std::exchange(paths, {});
        Rewiring(profile, paths, transform).apply(&transform == transforms.data() ? *profile.paths : before);
    }
    return std::make_shared<const Paths>(std::move(paths));
}

} // namespace calor
