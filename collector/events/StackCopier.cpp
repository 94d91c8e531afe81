#include "collector/events/StackCopier.h"

#include "collector/events/CodeOpener.h"
#include "collector/events/EventRequest.h"

#include <bpf/libbpf.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

asm(".pushsection .rodata\n.balign 8\ncalorCopierStart: .incbin \"" CALOR_COPIER_OBJECT
    "\"\ncalorCopierEnd:\n.popsection");
extern "C" const char calorCopierStart[], calorCopierEnd[]; // NOLINT(modernize-avoid-c-arrays)

namespace calor {

std::unique_ptr<StackCopier> StackCopier::load(StackCopySettings settings)
{
    if (nativeArchitecture != Architecture::X86_64 || geteuid() != 0)
        return nullptr;
    libbpf_set_print(nullptr);
    const char* const start = &calorCopierStart[0];
    const std::shared_ptr<bpf_object> object(bpf_object__open_mem(start, &calorCopierEnd[0] - start, nullptr),
                                             bpf_object__close);
    const auto mapNamed = [&](const char* name) { return bpf_object__find_map_by_name(object.get(), name); };
    if (!object || bpf_map__set_max_entries(mapNamed("cpus"), libbpf_num_possible_cpus()) != 0
        || bpf_map__set_initial_value(mapNamed(".rodata"), &settings, sizeof settings) != 0
        || bpf_object__load(object.get()) != 0)
        return nullptr;

    constexpr std::size_t hintBytes = sizeof(FrameHint) << FrameHintBits;
    void* hints =
        mmap(nullptr, hintBytes, PROT_READ | PROT_WRITE, MAP_SHARED, bpf_map__fd(mapNamed("hints")), 0);
    if (hints == MAP_FAILED)
        return nullptr;
    auto copier = std::make_unique<StackCopier>();
    copier->m_hints.reset(static_cast<FrameHint*>(hints), [](void* memory) { munmap(memory, hintBytes); });
    copier->m_program = Descriptor(
        fcntl(bpf_program__fd(bpf_object__next_program(object.get(), nullptr)), F_DUPFD_CLOEXEC, 0));
    copier->m_object = object;
    return copier;
}

int StackCopier::attachTo(const Descriptor& event) const
{
    return ioctl(event.get(), PERF_EVENT_IOC_SET_BPF, m_program.get()) == 0 ? 0 : errno;
}

Descriptor StackCopier::openOutput(std::int32_t cpu, const Descriptor& ringOwner) const
{
    perf_event_attr attributes{};
    attributes.type = PERF_TYPE_SOFTWARE;
    attributes.config = PERF_COUNT_SW_BPF_OUTPUT;
    attributes.sample_period = 1;
    attributes.sample_type = messageFields;
    attributes.sample_regs_user = registerMask(nativeArchitecture);
    attributes.exclude_callchain_user = 1;
    attributes.read_format = PERF_FORMAT_TOTAL_TIME_RUNNING | readLostCount;
    attributes.sample_id_all = attributes.use_clockid = 1;
    attributes.clockid = CLOCK_MONOTONIC;
    Descriptor output = openEvent(attributes, -1, cpu);
    if (!output && errno == EINVAL) {
        attributes.read_format &= ~readLostCount;
        output = openEvent(attributes, -1, cpu);
    }
    const int number = output.get();
    const bool isJoined = output && ioctl(number, PERF_EVENT_IOC_SET_OUTPUT, ringOwner.get()) == 0
        && bpf_map__update_elem(bpf_object__find_map_by_name(m_object.get(), "outputs"), &cpu, sizeof cpu,
                                &number, sizeof number, BPF_ANY)
            == 0;
    return isJoined ? std::move(output) : Descriptor();
}

} // namespace calor
