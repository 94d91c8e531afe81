#pragma once

#include "model/base/Bytes.h"
#include "model/base/Time.h"

#include <map>
#include <memory>

namespace calor {

struct JitFunction {
    std::uint64_t start = 0;
    std::uint64_t size = 0;
    Nanoseconds since = 0;
    std::string name;
    Bytes code; ///< Empty in a perf map.
};

using SharedJitFunction = std::shared_ptr<const JitFunction>;

/// What one process has said about the code that it generated. Addresses get reused, so names have a time.
class JitCode {
public:
    /// Both take a growing file from where they left it, and return how much they used: it may end
    /// mid-record. A perf map has no times, so the caller says when the text was written, or 0 if that
    /// is unknown.
    std::size_t readPerfMap(std::string_view text, Nanoseconds written);
    std::size_t readDump(ByteView bytes, Nanoseconds written);

    /// The last function announced there by that time, or else the first one after: runtimes buffer their
    /// files, and some write them only when they exit.
    [[nodiscard]] SharedJitFunction at(std::uint64_t address, Nanoseconds time) const;

    /// The same functions, ready for the files of another process.
    [[nodiscard]] JitCode functionsOnly() const;

private:
    void readDumpRecord(std::uint32_t type, ByteReader record, Nanoseconds time);
    void add(JitFunction function);

    /// By the power of two that bounds their size, then by start, which keeps each search short.
    std::map<std::uint64_t, std::multimap<std::uint64_t, SharedJitFunction>> m_functions;
    enum class Dump : std::uint8_t { Unread, Monotonic, OtherClock, Foreign } m_dump = Dump::Unread;
};

} // namespace calor
