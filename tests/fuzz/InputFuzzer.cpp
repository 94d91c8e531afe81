// One fuzzer for each kind of file that Calor reads. The program's name says which.
#include "model/base/File.h"
#include "model/devices/DeviceTables.h"
#include "model/exports/Export.h"
#include "model/imports/ImportSource.h"
#include "model/perf/AddressSpace.h"
#include "model/query/Breakdown.h"
#include "model/query/Facts.h"
#include "model/query/Names.h"
#include "model/query/SpanIndex.h"
#include "model/ranks/RankTables.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <deque>
#include <sstream>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

namespace calor {
namespace {

/// The inputs of the loader and the unwinder start with this many bytes that are not part of their file.
constexpr std::size_t prefixSize = 512;

bool isCalled(std::string_view kind)
{
    return std::string_view(program_invocation_short_name).find(kind) != std::string_view::npos;
}

/// Whatever opens must also answer.
void askEverything(Batch batch)
{
    const Result<SharedProfile> opened = Profile::from(std::move(batch));
    if (!opened)
        return;
    const Profile& profile = **opened;
    const Slice slice = Slice::of(*opened, {.metric = profile.metrics.back().id});
    std::ignore = factsOf(profile, overviewOf(Slice::of(*opened, {})));
    for (std::size_t key = 0; key < keyNames.size(); ++key) {
        for (const CostRow& row : breakDown(slice, static_cast<Key>(key)))
            std::ignore = nameOf(profile, static_cast<Key>(key), row.id);
    }
    for (std::size_t kind = 0; kind < DeviceTables::names.size(); ++kind)
        std::ignore = DeviceTables::of(profile, {}, static_cast<DeviceTables::Kind>(kind));
    for (std::size_t kind = 0; kind < RankTables::names.size(); ++kind)
        std::ignore = RankTables::of(slice, static_cast<RankTables::Kind>(kind));
    std::ignore = SpanIndex(*opened);
    std::ostringstream output;
    for (const auto write : {writePprof, writeChromeTrace, writeCallgrind, writeFlameGraph})
        write(slice, output);
}

Descriptor fileWith(ByteView bytes)
{
    Descriptor file(memfd_create("input", MFD_CLOEXEC));
    std::ignore = writeAll(file, bytes);
    return file;
}

/// Chunks have checksums, which no change of the file would pass, so the prefix changes their rows.
void changeRows(Batch& batch, ByteView prefix)
{
    std::vector<std::span<std::uint8_t>> rows;
    const auto add = [&]<class Row>(std::vector<Row>& column, std::size_t size = sizeof(Row)) {
        for (Row& row : column)
            rows.emplace_back(reinterpret_cast<std::uint8_t*>(&row), size);
    };
    std::deque<std::pair<PackedNumbers*, std::vector<std::uint64_t>>> unpacked;
    const auto unpack = [&](auto& column) {
        std::vector<std::uint64_t>& numbers = unpacked.emplace_back(&column, 0).second;
        for (const auto value : column)
            numbers.push_back(static_cast<std::uint64_t>(value));
        add(numbers);
    };
    for (Samples& samples : batch.samples) {
        std::apply([&](auto&... columns) { (unpack(columns), ...); },
                   std::tie(samples.times, samples.stacks, samples.threads, samples.cpus));
        add(samples.costs);
    }
    std::apply([&](auto&... columns) { (add(columns), ...); },
               std::tie(batch.stacks, batch.spans, batch.arrows, batch.deviceOps, batch.hostCalls));
    add(batch.mpiCalls, offsetof(MpiCall, role) + 1);
    add(batch.teamParts, offsetof(TeamPart, isFirst));
    for (ByteReader reader(prefix); !reader.rest().empty() && !rows.empty();) {
        const std::span<std::uint8_t> row = rows[reader.read<std::uint16_t>() % rows.size()];
        const auto [position, bits] = reader.read<std::array<std::uint8_t, 2>>();
        row[position % row.size()] ^= bits;
    }
    for (const auto& [column, numbers] : unpacked)
        column->write(0, numbers);
}

void load(ByteView prefix, ByteView content)
{
    // SQLite follows links, so it cannot open a file that has no name.
    const std::string path = fmt::format("/dev/shm/calor-fuzz-{}", getpid());
    if (OutputFile file = OutputFile::create(path, Overwrite::Refuse).value();
        file.claimName() && writeAll(openRegularFile(path, O_WRONLY), content)) {
        std::ignore = readSummary(path);
        if (Result<Batch> batch = readStored(path)) {
            changeRows(*batch, prefix);
            askEverything(std::move(*batch));
        }
    }
}

/// An odd word of the prefix becomes an address of code, and one that ends in binary 10 one on the stack.
void unwindIn(ByteView prefix, ByteView content)
{
    constexpr std::uint64_t stackStart = 0x7ffd'0000'0000;
    const std::unique_ptr<ElfFile> file = ElfFile::open(fileWith(content));
    const Section* code = file ? file->section(".text") : nullptr;
    if (code == nullptr || code->range.end <= code->range.start
        || file->architecture() == Architecture::Other)
        return;
    Bytes words;
    for (ByteReader reader(prefix); !reader.rest().empty();) {
        const auto word = reader.read<std::uint64_t>();
        const std::uint64_t other = word % 4 == 2 ? stackStart + word % prefixSize - 2 : word;
        appendValue(words,
                    word % 2 == 1 ? code->range.start + word / 2 % (code->range.end - code->range.start)
                                  : other);
    }
    RuleTable rules(*file);
    LoadedModule module{{}, &rules};
    AddressSpace space(file->architecture());
    space.map({.start = code->range.start, .end = code->range.end, .module = &module});
    auto registers = ByteReader(words).read<Registers>();
    const RegisterRoles& roles = rolesOf(file->architecture());
    registers[roles.stackPointer] = stackStart;
    registers[roles.programCounter] =
        code->range.start + ByteReader(prefix).read<std::uint32_t>() % (code->range.end - code->range.start);
    Unwound unwound;
    unwind(file->architecture(), registers, words, space, unwound);
}

void importAndAsk(ByteView bytes)
{
    const ImportSettings settings;
    const ImportSource source{settings, bytes};
    try {
        if (isCalled("perf"))
            askEverything(importPerfData(source));
        else if (std::optional<Batch> pprof = isCalled("pprof") ? importPprof(source) : std::nullopt)
            askEverything(std::move(*pprof));
        // Text goes the whole way, through the test of its kind and through gzip.
        else if (Result<Batch> text = isCalled("pprof") ? fail("") : importBytes(bytes))
            askEverything(std::move(*text));
    } catch (const ImportFailure&) { // NOLINT(bugprone-empty-catch): a refusal is an answer
    }
}

bool hasPrefix()
{
    return isCalled("result") || isCalled("unwinder");
}

} // namespace
} // namespace calor

// NOLINTBEGIN(readability-identifier-naming)

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    using namespace calor;
    const ByteView bytes(data, size);
    if (!hasPrefix())
        importAndAsk(bytes);
    else if (size > prefixSize)
        (isCalled("result") ? load : unwindIn)(bytes.first(prefixSize), bytes.subspan(prefixSize));
    return 0;
}

/// Half of the changes go into a prefix.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room,
                                               unsigned seed)
{
    if (!calor::hasPrefix() || size <= calor::prefixSize || seed % 2 == 0)
        return LLVMFuzzerMutate(data, size, room);
    LLVMFuzzerMutate(data, calor::prefixSize, calor::prefixSize);
    return size;
}

// NOLINTEND(readability-identifier-naming)
