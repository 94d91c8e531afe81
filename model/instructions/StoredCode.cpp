#include "model/instructions/StoredCode.h"

namespace calor {
namespace {

bool isDeadEnd(std::string_view name)
{
    constexpr std::array names{"abort",          "exit",           "_exit",
                               "longjmp",        "pthread_exit",   "fancy_abort",
                               "std::terminate", "_Unwind_Resume", "__stack_chk_fail",
                               "__chk_fail",     "__assert_fail",  "__libc_fatal"};
    constexpr std::array starts{"__cxa_throw",
                                "__cxa_rethrow",
                                "__cxa_bad_",
                                "std::__throw_",
                                "std::__glibcxx_assert_fail",
                                "_gfortran_runtime_error",
                                "_gfortran_os_error",
                                "_gfortran_stop_",
                                "_gfortran_error_stop_",
                                "core::panicking::",
                                "core::slice::index::slice_",
                                "alloc::alloc::handle_alloc_error"};
    return std::ranges::count(names, name) > 0
        || std::ranges::any_of(starts, [&](const char* start) { return name.starts_with(start); });
}

void sortByAddress(std::vector<const CodeBlock*>& parts)
{
    std::ranges::stable_sort(parts, {}, &CodeBlock::address);
    parts.erase(std::ranges::unique(parts, {}, &CodeBlock::address).begin(), parts.end());
}

} // namespace

StoredCode::StoredCode(const Profile& result)
    : profile(result)
    , m_ofFunction(profile.functions.size())
    , m_ofModule(profile.modules.size())
{
    // Of two with one address, the later has the better names.
    for (std::size_t index = profile.code.size(); index-- > 0;) {
        const CodeBlock* code = &profile.code[index];
        const ModuleId module = profile.functions[code->function].module;
        m_ofFunction[code->function].push_back(code);
        if (profile.modules[module].kind == ModuleKind::File)
            m_ofModule[module].push_back(code);
        for (const CodeLabel& label : code->labels) {
            const std::string_view name = std::string_view(label.name).substr(0, label.name.rfind('@'));
            m_labels.try_emplace({module, label.address}, name);
            if (isDeadEnd(name))
                m_deadEnds.emplace(module, label.address);
        }
    }
    std::ranges::for_each(m_ofFunction, sortByAddress);
    std::ranges::for_each(m_ofModule, sortByAddress);
}

std::vector<const CodeBlock*> StoredCode::partsOf(FunctionId function, std::span<const FrameId> frames) const
{
    if (!m_ofFunction[function].empty())
        return m_ofFunction[function];
    // Names that were added after the binary was gone left its code with the functions that they replaced.
    std::vector<const CodeBlock*> parts;
    const std::vector<const CodeBlock*>& all = m_ofModule[profile.functions[function].module];
    for (const FrameId frame : frames) {
        const std::uint64_t address = profile.frames[frame].address;
        if (const auto after = std::ranges::upper_bound(all, address, {}, &CodeBlock::address);
            after != all.begin() && address - after[-1]->address < after[-1]->bytes.size())
            parts.push_back(after[-1]);
    }
    sortByAddress(parts);
    return parts;
}

std::string_view StoredCode::labelAt(ModuleId module, std::uint64_t target) const
{
    const auto found = m_labels.find({module, target});
    return found != m_labels.end() ? found->second : std::string_view();
}

const CodeBlock* StoredCode::startingAt(ModuleId module, std::uint64_t address) const
{
    const auto found = std::ranges::lower_bound(m_ofModule[module], address, {}, &CodeBlock::address);
    return found != m_ofModule[module].end() && (*found)->address == address ? *found : nullptr;
}

FunctionId hostOf(const Profile& profile, LocationId location)
{
    while (const auto caller = profile.locations[location].inlinedAt)
        location = *caller;
    return profile.locations[location].function;
}

} // namespace calor
