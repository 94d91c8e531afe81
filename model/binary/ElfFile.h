#pragma once

#include "model/base/File.h"
#include "model/binary/AddressRange.h"
#include "model/binary/Architecture.h"

#include <memory>

struct Elf;

namespace calor {

/// Its addresses, like all here, are as the ELF file gives them, before the loader moves it.
struct Section {
    std::string_view name;
    AddressRange range;
    std::size_t index = 0;
    std::uint32_t type = 0;
    bool executable = false;
};

/// A mapped ELF file. It holds no descriptor, and like libelf it is for one thread at a time.
///
/// If the file is cut short while it is mapped, what is gone reads as zeros.
class ElfFile {
public:
    /// Null where the file is not ELF.
    [[nodiscard]] static std::unique_ptr<ElfFile> open(const Descriptor& file);

    [[nodiscard]] Elf* handle() const { return m_elf.get(); }
    [[nodiscard]] Architecture architecture() const { return m_architecture; }
    [[nodiscard]] std::uint64_t entry() const { return m_entry; }
    [[nodiscard]] const Bytes& buildId() const { return m_buildId; }
    [[nodiscard]] ByteView image() const { return m_image; }

    [[nodiscard]] const std::vector<Section>& sections() const { return m_sections; }
    /// Only a section whose content is in this file.
    [[nodiscard]] const Section* section(std::string_view name) const;
    [[nodiscard]] const Section* codeSectionAt(std::uint64_t address) const;
    [[nodiscard]] bool hasDebugSection(std::string_view nameAfterDebug) const;

    /// The loaded bytes from an address to the end of its segment.
    [[nodiscard]] ByteView bytesAt(std::uint64_t address) const;

    /// The address that the first byte of an executable mapping of this part of the file stands for.
    [[nodiscard]] std::optional<std::uint64_t> addressOfMapping(std::uint64_t offset,
                                                                std::uint64_t size) const;

    /// Call it before libdw reads them. That cannot inflate zstd, takes three times as long for zlib, and
    /// would also inflate what is only about variables and macros.
    void inflateDebugSections();
    /// From libdw, which finds sections by their names.
    void hide(const Section& unwanted) const;

private:
    struct Segment {
        std::uint64_t address;
        std::uint64_t offset;
        std::uint64_t size;
        bool executable;
    };

    explicit ElfFile(Elf* elf);
    void readSegments();
    void readSections();

    std::vector<Bytes> m_inflated;
    std::unique_ptr<Elf, int (*)(Elf*)> m_elf;
    Architecture m_architecture = Architecture::Other;
    std::uint64_t m_entry = 0;
    Bytes m_buildId;
    ByteView m_image;
    std::vector<Segment> m_segments;
    std::vector<Section> m_sections;
};

/// For all mapped files of this process.
void readLostPagesAsZeros();

[[nodiscard]] bool isLinkageTable(const Section& section);

} // namespace calor
