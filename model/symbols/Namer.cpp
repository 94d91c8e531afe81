#include "model/symbols/Namer.h"

#include "model/base/TaskThread.h"
#include "model/symbols/BinaryNames.h"
#include "model/symbols/DebugFiles.h"
#include "model/symbols/DebugServers.h"
#include "model/symbols/Demangler.h"

#include <absl/container/flat_hash_set.h>

#include <future>

namespace calor {

class Namer::Worker {
public:
    Worker(Sink& sink, NameSources sources, const Tables& existing)
        : m_sink(sink)
        , m_sources(std::move(sources))
        , m_catalog(existing, m_sources.passesTextOn)
    {
    }

    ~Worker() { m_thread.stop(); }

    void add(NamingWork work)
    {
        m_thread.post([this, work = std::move(work)] {
            for (const ModuleToName& module : work.modules)
                open(module);
            name(work.frames);
        });
    }

    void allowSlowWork(bool isAllowed)
    {
        m_thread.post([this, isAllowed] {
            m_allowsSlowWork = isAllowed;
            resumePostponed();
        });
    }

    std::vector<std::string> finish(Nanoseconds patience)
    {
        allowSlowWork(true);
        const Nanoseconds deadline = now() + patience;
        m_thread.post([this] { nameKernel(); });
        m_thread.waitUntilIdle();
        m_thread.waitUntil([this] { return m_downloads.empty(); }, deadline);
        m_thread.stop();
        std::vector<std::string> names;
        names.reserve(m_downloads.size());
        for (const auto& [module, frames] : m_downloads)
            names.push_back(m_modules[module].row.name);
        return names;
    }

private:
    struct Entry : ModuleToName {
        std::unique_ptr<BinaryNames> names;
    };

    void resumePostponed()
    {
        if (!m_allowsSlowWork)
            return;
        const auto postponed = std::exchange(m_postponed, {});
        if (std::ranges::any_of(postponed, [&](const auto& waiting) {
                return m_modules[waiting.first].row.kind == ModuleKind::Kernel;
            }))
            readKernelSymbols();
        for (const auto& [module, frames] : postponed) {
            open(ModuleToName(m_modules[module]));
            name(frames);
        }
    }

    /// The kernel takes about as long to list them as all other names take to find.
    void readKernelSymbols()
    {
        if (m_kernel || m_kernelReading.valid())
            return;
        m_kernelReading = std::async(std::launch::async, [this] {
            KernelSymbols symbols(readAll(m_sources.kernelSymbols ? std::move(m_sources.kernelSymbols)
                                                                  : openRegularFile("/proc/kallsyms")),
                                  m_sources.kernelAnchor);
            if (!m_sources.namesKernelLast)
                m_thread.post([this] { nameKernel(); });
            return symbols;
        });
    }

    void nameKernel()
    {
        if (m_kernelReading.valid())
            m_kernel = m_kernelReading.get();
        resumePostponed();
    }

    void open(const ModuleToName& module)
    {
        const ModuleId id = module.row.id;
        Entry& entry = m_modules[id] = {module};
        if (module.row.kind == ModuleKind::Kernel && !m_kernel) {
            m_postponed[id];
            if (m_allowsSlowWork)
                readKernelSymbols();
        }
        if (!module.binary)
            return;
        const ElfFile& binary = *module.binary->forNames;
        DebugFiles files(m_sources.searchFolders, module.row.path, module.binary->root);
        auto debugFile = binary.hasDebugSection("info") ? nullptr : files.debugFileOf(binary);
        if (debugFile && files.isFromSystem() && !m_allowsSlowWork) {
            m_postponed[id];
            return;
        }
        auto sharedFile = files.sharedFileOf(debugFile ? *debugFile : binary);
        useFiles(entry, {std::move(debugFile), std::move(sharedFile)});

        const auto whenFetched = [this, id](DebugServers::Download download) {
            m_thread.post([this, id, files = std::make_shared<DebugServers::Download>(std::move(download))] {
                nameAgain(id, std::move(*files));
            });
        };
        if (entry.row.names != NameSource::DebugInformation && entry.row.kind == ModuleKind::File
            && m_servers.fetch(binary.buildId(), whenFetched))
            m_downloads[id];
    }

    void useFiles(Entry& entry, DebugServers::Download files)
    {
        entry.names = std::make_unique<BinaryNames>(m_catalog, entry.row, entry.binary,
                                                    std::move(files.debugFile), std::move(files.sharedFile));
        entry.row.names = entry.names->nameSource();
        m_catalog.batch().tables.modules.push_back(entry.row);
    }

    void nameAgain(ModuleId module, DebugServers::Download download)
    {
        const std::vector<FrameToName> frames = std::move(m_downloads.extract(module).mapped());
        if (!download.debugFile)
            return;
        useFiles(m_modules[module], std::move(download));
        name(frames);
    }

    void prepare(std::span<const FrameToName> frames)
    {
        std::map<ModuleId, std::vector<std::uint64_t>> addresses;
        for (const FrameToName& frame : frames)
            addresses[frame.module].push_back(frame.address);
        for (const auto& [module, ofModule] : addresses) {
            if (const auto& names = m_modules[module].names)
                names->prepare(ofModule);
        }
    }

    void name(std::span<const FrameToName> frames)
    {
        if (m_allowsSlowWork)
            prepare(frames);
        for (const FrameToName& frame : frames) {
            if (const auto postponed = m_postponed.find(frame.module); postponed != m_postponed.end()) {
                postponed->second.push_back(frame);
                continue;
            }
            m_catalog.batch().tables.frames.push_back(namedFrame(frame));
            if (const auto download = m_downloads.find(frame.module); download != m_downloads.end())
                download->second.push_back(frame);
        }
        // The recorder learns of a failure from its own writes.
        std::ignore = m_sink.write(std::exchange(m_catalog.batch(), {}));
    }

    Frame namedFrame(const FrameToName& request)
    {
        Entry& entry = m_modules[request.module];
        Frame frame{request.id, request.module, request.address};
        if (entry.names) {
            frame.location = entry.names->locate(request.address);
            return frame;
        }
        FunctionName name;
        if (request.jit) {
            name = request.jit->name.starts_with('_') ? demangle(request.jit->name)
                                                      : FunctionName{request.jit->name};
        } else if (entry.row.kind == ModuleKind::Kernel) {
            const auto found = m_kernel->at(request.address);
            frame.address = found ? found->offset : 0;
            name = demangle(found ? found->name : "");
        }
        const bool isNamed = !name.name.empty();
        const FunctionId function = m_catalog.function({.module = request.module,
                                                        .name = isNamed ? name.name : entry.row.name,
                                                        .signature = name.signature,
                                                        .named = isNamed},
                                                       name.signature);
        if (request.jit && !request.jit->code.empty()
            && m_storedJitCode.emplace(function, request.jit->start).second)
            m_catalog.batch().code.push_back({function, request.jit->start, request.jit->code});
        frame.location = m_catalog.location({.function = function});
        return frame;
    }

    Sink& m_sink;
    NameSources m_sources;
    Catalog m_catalog;
    std::map<ModuleId, Entry> m_modules;
    /// The frames to name again, for each module whose debug file is on its way.
    std::map<ModuleId, std::vector<FrameToName>> m_downloads;
    std::map<ModuleId, std::vector<FrameToName>> m_postponed;
    bool m_allowsSlowWork = false;
    absl::flat_hash_set<std::pair<FunctionId, std::uint64_t>> m_storedJitCode;
    std::optional<KernelSymbols> m_kernel;
    TaskThread m_thread{"calor-names"};
    std::future<KernelSymbols> m_kernelReading;
    DebugServers m_servers;
};

Namer::Namer(Sink& sink, NameSources sources, const Tables& existing)
    : m_worker(std::make_unique<Worker>(sink, std::move(sources), existing))
{
}

Namer::~Namer() = default;

void Namer::add(NamingWork work)
{
    if (!work.modules.empty() || !work.frames.empty())
        m_worker->add(std::move(work));
}

void Namer::allowSlowWork(bool isAllowed)
{
    m_worker->allowSlowWork(isAllowed);
}

std::vector<std::string> Namer::finish(Nanoseconds patience)
{
    return m_worker->finish(patience);
}

} // namespace calor
