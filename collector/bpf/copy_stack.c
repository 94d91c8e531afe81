// Runs in the kernel before each sample of the clock, and sends what has changed of the user stack.
// The kernel runs only programs that are compatible with its own licence, so this file is
// SPDX-License-Identifier: GPL-2.0-or-later

#include "collector/bpf/StackMessages.h"

#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

// The kernel's types, with only the fields in use. libbpf finds their offsets in the running kernel.
// NOLINTBEGIN(readability-identifier-naming)
#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)
struct pt_regs {
    unsigned long ip;
    unsigned long sp;
};
struct mm_struct {
    unsigned long start_stack;
};
struct thread_struct {
    unsigned long fsbase;
};
struct task_struct {
    int pid;
    int tgid;
    struct mm_struct* mm;
    struct thread_struct thread;
};
#pragma clang attribute pop
// NOLINTEND(readability-identifier-naming)

enum {
    BlocksInAPage = StackPageSize / StackBlockSize,
    WordsInABlock = StackBlockSize / 8,
    MirroredPages = MirroredStackSize / StackPageSize,
    /// What the kernel itself would copy. It is the limit for a stack whose top is not known.
    UsualSize = 64 << 10,
    LongestCopy = 1000000, // ns
    MostCredit = 20000000, // ns
    NearbyCode = 16 << 10,
};

struct Message {
    struct StackHeader header;
    struct StackBlock blocks[BlocksInAStackMessage];
};

struct OfCpu {
    __u64 page[BlocksInAPage][WordsInABlock] __attribute__((aligned(64)));
    __u64 mirror[MirroredPages][BlocksInAPage][WordsInABlock];
    struct Message message;
    __s64 credit; ///< The time that copies past the usual size may still take.
    __u16 knownBlocks[MirroredPages];
};

struct {
    __uint(type, BPF_MAP_TYPE_ARRAY);
    __uint(map_flags, BPF_F_MMAPABLE); // Only for its alignment.
    __uint(key_size, sizeof(__u32));
    __uint(value_size, sizeof(struct OfCpu));
} cpus SEC(".maps");

struct {
    __uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
    __uint(map_flags, BPF_F_PRESERVE_ELEMS);
    __uint(key_size, sizeof(__u32));
    __uint(value_size, sizeof(__u32));
} outputs SEC(".maps");

struct {
    __uint(type, BPF_MAP_TYPE_ARRAY);
    __uint(map_flags, BPF_F_MMAPABLE);
    __uint(max_entries, 1 << FrameHintBits);
    __uint(key_size, sizeof(__u32));
    __uint(value_size, sizeof(struct FrameHint));
} hints SEC(".maps");

const volatile struct StackCopySettings settings = {};
const char licence[] SEC("license") = "GPL";

struct Walk {
    void* event;
    struct OfCpu* cpu;
    __u64 code;
    __u64 next;
    __u64 end;
    __u64 readUntil;
    __u64 deepSince; ///< The time at which it passed the usual size.
    __u64 sentBytes;
    int knowsTop;
    int hasFailed;
};

/// The compiler then checks and uses one register, as the verifier must see it do.
static __always_inline __u64 opaque(__u64 value)
{
    asm volatile("" : "+r"(value));
    return value;
}

static __always_inline int readUser(void* into, __u32 size, __u64 address)
{
    return bpf_probe_read_user(into, size, (const void*)address) == 0; // NOLINT(performance-no-int-to-ptr)
}

static __always_inline void send(struct Walk* walk)
{
    struct Message* message = &walk->cpu->message;
    __u64 count = message->header.blockCount;
    if (count > BlocksInAStackMessage)
        count = BlocksInAStackMessage;
    const __u64 size = sizeof message->header + count * sizeof(struct StackBlock);
    if (bpf_perf_event_output(walk->event, &outputs, BPF_F_CURRENT_CPU, message, size) != 0)
        walk->hasFailed = 1;
    walk->sentBytes += size;
    message->header.blockCount = message->header.isFirst = 0;
}

static __always_inline struct StackBlock* addBlock(struct Message* message, __u64 address, __u64 missing)
{
    const __u64 position = opaque(message->header.blockCount++);
    struct StackBlock* block = &message->blocks[position % BlocksInAStackMessage];
    block->depth = (__u32)(message->header.top - address);
    block->missing = (__u32)missing;
    return block;
}

/// For a block of the page that was just read. Being global, it is verified only once.
__attribute__((noinline)) int addChangedBlock(struct OfCpu* cpu, __u64 address)
{
    if (!cpu)
        return 0;
    const __u64 page = opaque((cpu->message.header.top - 1 - address) / StackPageSize);
    const __u64 block = address % StackPageSize / StackBlockSize;
    if (page < MirroredPages) {
        cpu->knownBlocks[page] |= (__u16)(1 << block);
        __builtin_memcpy(cpu->mirror[page][block], cpu->page[block], StackBlockSize);
    }
    __builtin_memcpy(addBlock(&cpu->message, address, 0)->words, cpu->page[block], StackBlockSize);
    return 0;
}

/// Adds those blocks of the page that the recorder does not have. The comparison is not a function of its
/// own, because a return in the kernel can take longer than it does.
__attribute__((noinline)) int addChanges(struct OfCpu* cpu, __u64 start, __u64 end)
{
    if (!cpu)
        return 0;
    const __u64 page = opaque((cpu->message.header.top - 1 - start) / StackPageSize);
    const __u64 known = page < MirroredPages ? cpu->knownBlocks[page] : 0;
    for (__u64 turn = 0; turn < BlocksInAPage && start < end; ++turn, start += StackBlockSize) {
        const __u64 block = start % StackPageSize / StackBlockSize;
        const volatile __u64* fresh = cpu->page[block];
        const volatile __u64* old = cpu->mirror[page % MirroredPages][block];
        __u64 difference = ~known >> block & 1;
#pragma unroll
        for (int word = 0; word < WordsInABlock; ++word)
            difference |= fresh[word] ^ old[word];
        if (difference != 0)
            addChangedBlock(cpu, start);
    }
    return 0;
}

/// Where the copy can go on, if a large frame starts in the page. Otherwise 0.
static __always_inline __u64 endOfLargeFrame(const struct Walk* walk, __u64 page)
{
    const __u32 key = frameHintAt(page);
    const struct FrameHint* shared = bpf_map_lookup_elem(&hints, &key);
    if (!shared)
        return 0;
    const struct FrameHint hint = *shared;
    const __u64 stackPointer = walk->cpu->message.header.start;
    if (hint.start - page >= StackPageSize || hint.start < stackPointer)
        return 0;
    __u64 word = walk->code;
    if (hint.start != stackPointer)
        readUser(&word, sizeof word, hint.start - sizeof word);
    if (word - hint.code + NearbyCode > 2 * NearbyCode)
        return 0;
    if (hint.returnAddress != 0
        && (!readUser(&word, sizeof word, hint.returnSlot) || word != hint.returnAddress))
        return 0;
    return hint.end / StackBlockSize * StackBlockSize;
}

static __always_inline int hasUsedItsShare(struct Walk* walk)
{
    const __u64 time = bpf_ktime_get_ns();
    if (walk->deepSince == 0)
        walk->deepSince = time;
    const __s64 taken = (__s64)(time - walk->deepSince);
    return taken > walk->cpu->credit || taken > LongestCopy || walk->sentBytes > settings.mostBytes;
}

/// Gives 1 to end the walk.
static long copyPage(__u32 turn, struct Walk* walk)
{
    struct OfCpu* cpu = walk->cpu;
    const __u64 start = walk->next;
    const __u64 page = start / StackPageSize * StackPageSize;
    if (start >= walk->end)
        return 1;
    if (turn >= UsualSize / StackPageSize && turn % 8 == 0 && walk->knowsTop && hasUsedItsShare(walk))
        return 1;
    if (cpu->message.header.blockCount > BlocksInAStackMessage - BlocksInAPage - 1)
        send(walk);
    if (walk->hasFailed)
        return 1;

    walk->next = page + StackPageSize;
    const __u64 end = walk->next < walk->end ? walk->next : walk->end;
    const __u64 size = opaque(end - start);
    if (size > StackPageSize)
        return 1;
    if (readUser((char*)cpu->page + start % StackPageSize, (__u32)size, start)) {
        if (walk->readUntil < start)
            addBlock(&cpu->message, walk->readUntil, start - walk->readUntil);
        addChanges(cpu, start, end);
        walk->readUntil = end;
    } else if (!walk->knowsTop && turn > 0) {
        walk->end = start;
    }
    if (walk->end >= start + SmallestLargeFrame) {
        const __u64 later = endOfLargeFrame(walk, page);
        walk->next = later > walk->next ? later : walk->next;
    }
    return 0;
}

/// The kernel knows where the first thread's stack began. Another thread's lies just under its own data.
static __always_inline __u64 topOfStack(const struct task_struct* task, const struct mm_struct* memory,
                                        __u64 pointer)
{
    if (memory->start_stack - pointer < DeepestStackCopy - 2 * StackPageSize)
        return memory->start_stack + 8;
    if (task->pid != task->tgid && task->thread.fsbase - pointer < DeepestStackCopy - 2 * StackPageSize)
        return task->thread.fsbase;
    return 0;
}

/// Gives 0 to drop the sample.
SEC("perf_event") int copyStack(void* event)
{
    const __u32 number = bpf_get_smp_processor_id();
    struct OfCpu* cpu = bpf_map_lookup_elem(&cpus, &number);
    struct task_struct* task = bpf_get_current_task_btf();
    const struct mm_struct* memory = task->mm;
    if (!cpu || !memory)
        return 1;
    const struct pt_regs* registers =
        (const struct pt_regs*)bpf_task_pt_regs(task); // NOLINT(performance-no-int-to-ptr)
    const __u64 pointer = registers->sp;
    const __u64 top = topOfStack(task, memory, pointer);
    struct Walk walk = {.event = event, .cpu = cpu, .code = registers->ip, .knowsTop = top != 0};
    walk.next = walk.readUntil = pointer / StackBlockSize * StackBlockSize;
    walk.end =
        ((top != 0 ? top : pointer + UsualSize) + StackBlockSize - 1) / StackBlockSize * StackBlockSize;
    struct StackHeader* header = &cpu->message.header;
    *header = (struct StackHeader){.start = pointer,
                                   .top = (walk.end + StackPageSize - 1) / StackPageSize * StackPageSize,
                                   .isFirst = 1};

    // Deep stacks may take a quarter of the time.
    if (cpu->credit == 0 || cpu->credit > MostCredit)
        cpu->credit = MostCredit;
    cpu->credit += (__s64)(settings.period / 4);
    bpf_loop(DeepestStackCopy / StackPageSize, copyPage, &walk, 0);
    if (walk.deepSince != 0)
        cpu->credit = (cpu->credit - (__s64)(bpf_ktime_get_ns() - walk.deepSince)) | 1;

    header->end = walk.readUntil;
    header->isCut = walk.next < walk.end || (top == 0 && walk.readUntil >= pointer + UsualSize);
    header->isSample = settings.replacesSamples != 0;
    if (!walk.hasFailed)
        send(&walk);
    // The kernel has counted the message as lost, and that stands for the sample.
    if (walk.hasFailed)
        __builtin_memset(cpu->knownBlocks, 0, sizeof cpu->knownBlocks);
    return !walk.hasFailed && !settings.replacesSamples;
}
