#pragma once

#include "collector/shims/SavedRegisters.h"
#include "model/trace/DeviceRows.h"

#include <atomic>

namespace calor::devices {

// What a tracer of devices tells the recorder, through a desk on the board. A message is a header, one of the
// bodies below, and any text or blocks, padded to whole words.

constexpr const char* openClLibrary = "libcalor-opencl.so";
constexpr const char* cudaLibrary = "libcalor-cuda.so";

enum class Subject : std::uint32_t { // NOLINT(performance-enum-size): a message has no padding
    Name,
    Device,
    Site,
    Call,
    Operation,
    Mark,
    Problem
};

struct Header {
    Subject subject{};
    std::uint32_t size = 0; ///< With the header and the padding.
    Nanoseconds time = 0; ///< When it was written.
};

/// With its text, like the next. Names count from 1.
struct Name {
    static constexpr Subject subject = Subject::Name;
    std::uint32_t name = 0;
    OperationKind kind{};
};

struct DeviceName {
    static constexpr Subject subject = Subject::Device;
    std::uint64_t device = 0;
    std::uint64_t identity = 0; ///< The same in each process of a host.
};

/// Both ends keep a mirror of each thread's stack, in which a block's place follows from its address. Only
/// blocks that have changed are sent, which from one launch to the next are few.
struct StackMirror {
    static constexpr std::size_t blockSize = 256;
    static constexpr std::size_t blockCount = largestStackCopy / blockSize;
    using Block = std::array<std::uint64_t, blockSize / 8>;

    [[nodiscard]] Block& at(std::uint64_t address) { return blocks[address / blockSize % blocks.size()]; }

    std::array<Block, blockCount + 1> blocks;
};

/// Where a thread is as it begins a call. The changed blocks follow.
struct Site {
    static constexpr Subject subject = Subject::Site;
    std::int32_t tid = 0;
    std::uint32_t blockCount = 0; ///< From the one that holds the stack pointer.
    std::uint64_t mirror = 0; ///< A number for each thread.
    std::uint64_t launch = 0; ///< Operations refer to it. 0 for a call that launches nothing.
    Nanoseconds start = 0;
    std::uint64_t stackPointer = 0;
    SavedRegisters registers{};
    std::array<std::uint64_t, (StackMirror::blockCount + 63) / 64> changed{};
};

struct Call {
    static constexpr Subject subject = Subject::Call;
    std::int32_t tid = 0;
    std::uint32_t name = 0;
    TimeRange time;
    std::uint64_t mirror = 0; ///< Its stack is that of this thread's last site. 0 if it has none.
};

struct Operation {
    static constexpr Subject subject = Subject::Operation;
    std::uint64_t launch = 0;
    std::uint64_t device = 0;
    std::uint32_t stream = 0;
    std::uint32_t name = 0;
    TimeRange time; ///< On the host's clock.
    std::int64_t bytes = 0;
    std::array<std::int64_t, 3> grid{};
    std::array<std::int32_t, 3> block{};
    std::int32_t registers = 0;
    std::int32_t sharedMemory = 0;
    bool isLastOfLaunch = false;
};

/// The start or end of a range.
struct Mark {
    static constexpr Subject subject = Subject::Mark;
    std::uint32_t range = 0;
    std::uint32_t name = 0; ///< 0 for the end.
    std::int32_t tid = 0;
    Nanoseconds time = 0;
};

/// With a sentence for the user.
struct Problem {
    static constexpr Subject subject = Subject::Problem;
    std::uint64_t unused = 0;
};

/// One tracer's, in one process.
struct alignas(4096) Desk {
    static constexpr std::size_t longestText = 8192;
    static constexpr std::size_t largestMessage = sizeof(Header) + sizeof(Site) + sizeof(StackMirror);

    alignas(64) std::atomic<std::uint64_t> written;
    alignas(64) std::atomic<std::uint64_t> read;
    std::atomic<std::int64_t> dropped;
    /// A message that starts near its end runs on into the room after it.
    static constexpr std::size_t ringSize = 16 << 20;
    std::array<std::uint64_t, (ringSize + largestMessage) / 8> words;

    [[nodiscard]] std::uint8_t* at(std::uint64_t position)
    {
        return reinterpret_cast<std::uint8_t*>(&words[position % ringSize / 8]);
    }
};

} // namespace calor::devices
