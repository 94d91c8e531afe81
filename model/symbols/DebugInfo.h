#pragma once

#include "model/base/Handle.h"
#include "model/binary/ElfFile.h"
#include "model/symbols/DwarfNames.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/node_hash_set.h>

#include <mutex>

namespace calor {

struct SourceLine {
    const std::string* path = nullptr; ///< Null where unknown. Lives as long as its DebugInfo.
    std::int32_t line = 0;

    bool operator==(const SourceLine&) const = default;
};

/// A function that an address is in, and the line of that function which it is at.
struct Scope {
    Dwarf_Die* function = nullptr;
    SourceLine position;
};

/// From this address on, code is of a line, and through inlined calls of a line of its function.
struct LineStart {
    std::uint64_t address = 0;
    SourceLine inner;
    SourceLine outer;
};

struct Declaration {
    std::string_view linkageName;
    SourceLine position;
    bool isFortran = false;
};

/// Lines and inlined calls from DWARF. Each unit and each function is read when it is first asked for.
class DebugInfo {
public:
    /// Both files must outlive this. `shared` holds what dwz moved out of `file`.
    DebugInfo(ElfFile& file, ElfFile* shared);

    /// Only saves time, where these are in several large units that have not been read.
    void readUnitsOf(std::span<const std::uint64_t> addresses);

    /// Outermost first. Empty where no function is described, though there may still be lines.
    [[nodiscard]] std::vector<Scope> scopesAt(std::uint64_t address);
    [[nodiscard]] SourceLine lineAt(std::uint64_t address);
    /// Each address in the range at which a line may change, and the range's start.
    [[nodiscard]] std::vector<LineStart> lineStartsIn(AddressRange range);

    [[nodiscard]] Declaration declarationOf(Dwarf_Die* function);
    [[nodiscard]] std::string qualifiedNameOf(Dwarf_Die* function)
    {
        return m_names.qualifiedName(*function);
    }
    /// The first is the one with the function's entry.
    [[nodiscard]] static std::vector<AddressRange> rangesOf(Dwarf_Die* entry);

private:
    /// Finds which of many ranges that do not overlap holds an address.
    class RangeIndex {
    public:
        void add(Dwarf_Die* entry, std::size_t value);
        void sort();
        [[nodiscard]] std::optional<std::size_t> find(std::uint64_t address) const;

    private:
        std::vector<std::pair<AddressRange, std::size_t>> m_ranges;
    };

    /// A unit, a function's body, or a call that was inlined into one.
    struct Body {
        Dwarf_Die entry;
        bool isUnit = false;
        bool isRead = false;
        std::vector<Body> inner;
        RangeIndex innerRanges;
    };

    /// libdw's view of the files. It is for one thread at a time.
    struct Reader {
        Reader(const ElfFile& file, const ElfFile* sharedFile);

        Handle<Dwarf, dwarf_end> shared;
        Handle<Dwarf, dwarf_end> dwarf;
    };

    [[nodiscard]] Body* unitAt(std::uint64_t address);
    /// The function in a unit, or the call that was inlined into any other body.
    [[nodiscard]] Body* innerAt(Body& body, std::uint64_t address);
    [[nodiscard]] SourceLine lineOf(Body& unit, Dwarf_Line* row);
    /// Several threads may call these two, each for units of its own reader.
    void readAround(Body& unit, std::span<const std::uint64_t> addresses);
    void readFunctions(Body& unit);
    static void readInlinedCalls(Body& body);
    [[nodiscard]] SourceLine positionOf(Dwarf_Die* entry, unsigned fileAttribute, unsigned lineAttribute);
    [[nodiscard]] const std::string* pathOf(Dwarf_Die* unit, const char* name);

    const ElfFile& m_file;
    const ElfFile* m_sharedFile;
    std::vector<Reader> m_readers;
    std::mutex m_mutex; ///< For what `readFunctions` adds to the skeletons and the names.
    Body m_units{};
    /// A split unit's files are in its skeleton, to which libdw has no way back.
    absl::flat_hash_map<Dwarf_CU*, Dwarf_Die> m_skeletons;
    DwarfNames m_names;
    absl::node_hash_set<std::string> m_paths;
    absl::flat_hash_map<const char*, const std::string*> m_pathsByName;
};

} // namespace calor
