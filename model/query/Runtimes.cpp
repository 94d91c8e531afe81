#include "model/query/Runtimes.h"

namespace calor {
namespace {

bool startsWithAny(const Module& module, std::initializer_list<const char*> starts)
{
    return std::ranges::any_of(starts, [&](const char* start) { return module.name.starts_with(start); });
}

Occupation occupationIn(const Module& module)
{
    if (startsWithAny(module, {"libgomp", "libomp.", "libiomp"}))
        return Occupation::OpenMp;
    return startsWithAny(module,
                         {"libmpi.", "libmpi_", "libmpi-", "libmpich", "libmpifort", "libopen-pal", "mca_",
                          "libfabric", "libucp", "libuct"})
        ? Occupation::Mpi
        : Occupation::Work;
}

} // namespace

bool isRuntime(const Module& module)
{
    return (module.kind != ModuleKind::File && module.kind != ModuleKind::Jit)
        || startsWithAny(module,
                         {"libc.so", "libc-", "libm.so", "libm-", "libmvec", "libpthread", "ld-", "libstdc++",
                          "libc++", "libgomp", "libomp.", "libiomp", "libgfortran"})
        || isTracer(module.name);
}

bool isDeviceRuntime(const Module& module)
{
    return startsWithAny(module,
                         {"libOpenCL.", "libcuda.", "libcudart", "libcupti", "libpocl", "libnvidia-",
                          "libamdocl", "libigdrcl"});
}

bool spinsToWait(const Module& module)
{
    return occupationIn(module) != Occupation::Work;
}

IdVector<NodeId, Occupation> occupationsOf(const Profile& profile, const CallTree& tree)
{
    // The kernel and the C library work for whoever calls them.
    IdVector<ModuleId, std::optional<Occupation>> ofModule;
    for (const Module& module : profile.modules)
        ofModule.push_back(spinsToWait(module) || !isRuntime(module) ? std::optional(occupationIn(module))
                                                                     : std::nullopt);
    if (const auto tracer = std::ranges::find(profile.modules, tracerLibrary, &Module::name);
        tracer != profile.modules.end() && !(profile.routines.empty() && profile.teamParts.empty()))
        ofModule[tracer->id] = profile.routines.empty() ? Occupation::OpenMp : Occupation::Mpi;
    IdVector<NodeId, Occupation> occupations(tree.size());
    for (std::size_t node = 1; node < tree.size(); ++node) {
        const Occupation outer = occupations[tree.parents[node]];
        const bool inherits = outer == Occupation::Mpi || tree.keys[node] == CallTree::noKey;
        occupations[node] =
            inherits ? outer : ofModule[profile.functions[tree.keys[node]].module].value_or(outer);
    }
    return occupations;
}

const IdVector<StackId, Occupation>& occupationsOfStacks(const Profile& profile)
{
    return profile.occupations.get([&] {
        const IdVector<NodeId, Occupation> ofNode = occupationsOf(profile, *profile.calls);
        auto ofStack = std::make_shared<IdVector<StackId, Occupation>>();
        for (const NodeId node : profile.calls->nodeOfStack)
            ofStack->push_back(ofNode[node]);
        return ofStack;
    });
}

IdVector<FunctionId, char> runtimeFunctionsOf(const Profile& profile)
{
    IdVector<ModuleId, char> modules;
    for (const Module& module : profile.modules)
        modules.push_back(static_cast<char>(isRuntime(module)));
    IdVector<FunctionId, char> functions;
    constexpr std::array starts{
        "std::", "__gnu_cxx::", "__gthread", "<std::", "core::", "<core::", "alloc::", "<alloc::"};
    for (const Function& function : profile.functions)
        functions.push_back(static_cast<char>(modules[function.module] != 0
                                              || std::ranges::any_of(starts, [&](const char* start) {
                                                     return function.name.starts_with(start);
                                                 })));
    return functions;
}

} // namespace calor
