#include "collector/launch/Preload.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

namespace calor {

namespace {

/// Adds an item to a variable that is a list with colons.
void extend(std::vector<std::string>& environment, const std::string& name, const std::string& item)
{
    const std::string list = valueIn(environment, name);
    if (!list.ends_with(item))
        environment.push_back(fmt::format("{}={}{}{}", name, list, list.empty() ? "" : ":", item));
}

} // namespace

std::string valueIn(const std::vector<std::string>& environment, const std::string& name)
{
    const char* inherited = getenv(name.c_str());
    std::string value = inherited != nullptr ? inherited : "";
    for (const std::string& variable : environment) {
        if (variable.starts_with(name + "="))
            value = variable.substr(name.size() + 1);
    }
    return value;
}

Result<> checkPreload(const std::string& library, std::string_view title)
{
    const std::string path = programFolder() + "/" + library;
    if (access(path.c_str(), R_OK) != 0)
        return fail("{} is missing: put {} beside Calor's programs, in {}.", title, library, programFolder());
    if (path.find_first_of(":;") != std::string::npos)
        return fail("{} cannot be loaded from {}. Move Calor to a path without a colon or semicolon.", title,
                    path);
    return {};
}

void addPreload(std::vector<std::string>& environment, const std::string& library)
{
    const std::string folder = programFolder();
    // The loader splits LD_PRELOAD at spaces too.
    const bool hasSpace = folder.find(' ') != std::string::npos;
    if (hasSpace)
        extend(environment, "LD_LIBRARY_PATH", folder);
    extend(environment, "LD_PRELOAD", hasSpace ? library : folder + "/" + library);
    // Otherwise a sanitized program refuses to start behind any preloaded library.
    extend(environment, "ASAN_OPTIONS", "verify_asan_link_order=0");
}

Descriptor createSharedMemory(const char* name, std::size_t size)
{
    // Past the limit on the size of files, which holds for memory too, there would be a signal.
    rlimit limit{};
    getrlimit(RLIMIT_FSIZE, &limit);
    if (limit.rlim_cur < size) {
        errno = EFBIG;
        return {};
    }
    Descriptor memory(memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING));
    if (!memory || ftruncate(memory.get(), static_cast<off_t>(size)) != 0)
        return {};
    fcntl(memory.get(), F_ADD_SEALS, F_SEAL_SHRINK);
    return memory;
}

std::string variableFor(std::string_view name, const Descriptor& memory)
{
    return fmt::format("{}=/proc/{}/fd/{}", name, getpid(), memory.get());
}

} // namespace calor
