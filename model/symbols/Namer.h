#pragma once

#include "model/binary/Binary.h"
#include "model/symbols/JitCode.h"
#include "model/symbols/KernelSymbols.h"
#include "model/trace/Sink.h"

namespace calor {

/// A module that was hit for the first time. The binary is null where there is none, or it was not found.
struct ModuleToName {
    Module row;
    std::shared_ptr<Binary> binary;
};

struct FrameToName {
    FrameId id{};
    ModuleId module{};
    std::uint64_t address = 0; ///< For the kernel the real one, which must not reach the result.
    SharedJitFunction jit;
};

struct NamingWork {
    std::vector<ModuleToName> modules;
    std::vector<FrameToName> frames;
};

struct NameSources {
    std::vector<std::string> searchFolders;
    /// /proc/kallsyms, where someone with more rights has opened it. It shows others no addresses.
    Descriptor kernelSymbols;
    bool passesTextOn = false; ///< Source text goes into the rows, for another machine's cache.
    std::optional<KernelSymbols::Anchor> kernelAnchor;
    bool namesKernelLast = false; ///< Ids then do not depend on when its symbols arrive.
};

/// Enough for a debug file that is cached or on a server nearby.
constexpr Nanoseconds downloadPatience = 500 * millisecond;

/// Names frames on a thread of its own, and writes them, their functions and their code to a sink.
///
/// A module whose debug file arrives from a server is named again, so no result waits for a download.
class Namer {
public:
    /// The sink must be safe to call from another thread. New ids follow those of `existing`.
    Namer(Sink& sink, NameSources sources, const Tables& existing = {});
    ~Namer();

    /// The sink must already have been given these modules and frames.
    void add(NamingWork work);

    /// Reading the kernel's symbols and inflating a system library's debug file take a tenth of a second,
    /// which a short run on every core would feel. While this is off, frames that need either wait. It starts
    /// off.
    void allowSlowWork(bool isAllowed);

    /// Names all that was added, waits at most `patience` for downloads, and gives the names of the modules
    /// whose downloads it gave up on.
    std::vector<std::string> finish(Nanoseconds patience);

private:
    class Worker;
    std::unique_ptr<Worker> m_worker;
};

} // namespace calor
