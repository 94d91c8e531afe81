#pragma once

#include <linux/types.h>

// What the kernel's program and the recorder agree on. It is C.
// NOLINTBEGIN(modernize-avoid-c-arrays, performance-enum-size)

enum {
    StackBlockSize = 256,
    StackPageSize = 4096,
    /// For each CPU, both sides remember this much below the top of the last stack, so only changes are sent.
    MirroredStackSize = 512 << 10,
    DeepestStackCopy = 64 << 20,
    SmallestLargeFrame = 32 << 10,
    BlocksInAStackMessage = 128,
    FrameHintBits = 12,
};

struct StackBlock {
    __u32 depth; ///< Of its start, below the top.
    __u32 missing; ///< If not 0, so many bytes from there on were not read, and it has no others.
    __u64 words[StackBlockSize / 8];
};

/// One or more of these, each followed by its blocks, precede a sample, or the last stands for it.
struct StackHeader {
    __u64 start; ///< The stack pointer.
    __u64 top; ///< The end of a page.
    __u64 end; ///< Of what was read. It is 0 where more messages follow.
    __u16 blockCount;
    __u16 isFirst;
    __u16 isCut;
    __u16 isSample;
};

/// The inside of a large frame, which the recorder has found no use for. A hint that no longer holds can
/// only cut a stack.
struct FrameHint {
    __u64 start; ///< The stack pointer of the frame's function.
    __u64 end;
    __u64 code; ///< Some address in that function.
    __u64 returnSlot;
    __u64 returnAddress; ///< 0 if it is not known.
};

struct StackCopySettings {
    __u64 period;
    __u64 mostBytes; ///< To send for a sample.
    /// A message saves the sample's own record, but does not tell which event it is from.
    __u64 replacesSamples;
};

/// By the page that holds the frame's start.
static inline __u32 frameHintAt(__u64 address)
{
    return (__u32)(address / StackPageSize * 0x9e3779b97f4a7c15 >> (64 - FrameHintBits));
}

// NOLINTEND(modernize-avoid-c-arrays, performance-enum-size)
