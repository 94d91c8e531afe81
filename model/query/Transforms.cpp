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

    [[nodiscard]] std::uint32_t beforeCycle(std::uint32_t parent, FunctionId function) const
    {
        for (std::uint32_t step = parent; step >= Paths::firstStep; step = m_paths.steps[step].parent) {
            if (functionAt(step) == function)
                return m_paths.steps[step].parent;
        }
        return parent;
    }

    const Profile& m_profile;
    Paths& m_paths;
    Transform m_transform;
    std::vector<char> m_marks; ///< Whether each site is of what the transform names.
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
