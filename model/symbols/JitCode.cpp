#include "model/symbols/JitCode.h"

#include "model/base/Text.h"

#include <bit>

namespace calor {
namespace {

std::optional<std::uint64_t> takeHex(std::string_view& line)
{
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    std::string_view digits = takeUntil(line, ' ');
    if (digits.starts_with("0x"))
        digits.remove_prefix(2);
    return parseNumber<std::uint64_t>(digits, 16);
}

} // namespace

std::size_t JitCode::readPerfMap(std::string_view text, Nanoseconds written)
{
    const std::size_t whole = text.rfind('\n') + 1;
    for (std::string_view rest = text.substr(0, whole); !rest.empty();) {
        std::string_view line = takeUntil(rest, '\n');
        if (line.starts_with("\xef\xbb\xbf"))
            line.remove_prefix(3);
        const auto start = takeHex(line);
        const auto size = takeHex(line);
        line = line.substr(0, line.find_last_not_of("\r ") + 1);
        if (start && size && !line.empty())
            add({*start, *size, written, std::string(line)});
    }
    return whole;
}

std::size_t JitCode::readDump(ByteView bytes, Nanoseconds written)
{
    std::size_t used = 0;
    if (m_dump == Dump::Unread) {
        constexpr std::uint32_t magic = 0x4a695444;
        ByteReader header(bytes);
        const bool isDump = header.read<std::uint32_t>() == magic;
        header.take(4);
        used = header.read<std::uint32_t>();
        header.take(20);
        const bool countsCycles = (header.read<std::uint64_t>() & 1) != 0;
        if (header.failed() || (isDump && used > bytes.size()))
            return 0;
        m_dump = countsCycles ? Dump::OtherClock : Dump::Monotonic;
        if (!isDump)
            m_dump = Dump::Foreign;
    }
    while (m_dump != Dump::Foreign) {
        ByteReader reader(bytes.subspan(used));
        const auto type = reader.read<std::uint32_t>();
        const auto size = reader.read<std::uint32_t>();
        const auto time = reader.read<Nanoseconds>();
        constexpr std::uint32_t headerSize = 16;
        if (!reader.failed() && size < headerSize)
            m_dump = Dump::Foreign;
        const ByteView record = reader.take(size - headerSize);
        if (reader.failed())
            return m_dump == Dump::Foreign ? bytes.size() : used;
        const bool isOurClock = m_dump == Dump::Monotonic && (written == 0 || time <= written + second);
        readDumpRecord(type, ByteReader(record), isOurClock ? time : written);
        used += size;
    }
    return bytes.size();
}

void JitCode::readDumpRecord(std::uint32_t type, ByteReader record, Nanoseconds time)
{
    constexpr std::uint32_t load = 0;
    constexpr std::uint32_t move = 1;
    record.take(16);
    const auto address = record.read<std::uint64_t>();
    if (type == load) {
        const auto size = record.read<std::uint64_t>();
        record.take(8);
        const std::string_view name = record.readText();
        const ByteView code = record.take(size);
        if (!name.empty())
            add({address, size, time, std::string(name), Bytes(code.begin(), code.end())});
    } else if (const SharedJitFunction old = type == move ? at(address, time) : nullptr) {
        add({record.read<std::uint64_t>(), old->size, time, old->name, old->code});
    }
}

JitCode JitCode::functionsOnly() const
{
    JitCode copy;
    copy.m_functions = m_functions;
    return copy;
}

void JitCode::add(JitFunction function)
{
    constexpr std::uint64_t largest = std::uint64_t{1} << 32;
    if (function.size == 0 || function.size > largest)
        return;
    auto& ofThisSize = m_functions[std::bit_ceil(function.size)];
    const std::uint64_t start = function.start;
    ofThisSize.emplace(start, std::make_shared<const JitFunction>(std::move(function)));
}

SharedJitFunction JitCode::at(std::uint64_t address, Nanoseconds time) const
{
    SharedJitFunction before;
    SharedJitFunction after;
    for (const auto& [bound, functions] : m_functions) {
        for (auto entry = functions.lower_bound(address - std::min(address, bound));
             entry != functions.end() && entry->first <= address; ++entry) {
            const SharedJitFunction& function = entry->second;
            if (address - function->start >= function->size)
                continue;
            if (function->since <= time && (!before || function->since >= before->since))
                before = function;
            else if (function->since > time && (!after || function->since < after->since))
                after = function;
        }
    }
    return before ? before : after;
}

} // namespace calor
