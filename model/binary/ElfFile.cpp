#include "model/binary/ElfFile.h"

#include "model/base/Compression.h"
#include "model/base/Handle.h"

#include <elfutils/libdwelf.h>
#include <gelf.h>
#include <libdeflate.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>

namespace calor {
namespace {

/// A build that overwrites a binary in place takes mapped pages away. Zeros only cost that binary's names.
void replaceLostPage(int signalNumber, siginfo_t* info, void* /*context*/)
{
    const auto pageSize = static_cast<std::uintptr_t>(getpagesize());
    void* page =
        static_cast<char*>(info->si_addr) - reinterpret_cast<std::uintptr_t>(info->si_addr) % pageSize;
    if (info->si_code != BUS_ADRERR
        || mmap(page, pageSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0)
            == MAP_FAILED) {
        std::ignore = std::signal(signalNumber, SIG_DFL);
        std::ignore = std::raise(signalNumber);
    }
}

bool inflateSection(Elf64_Word method, ByteView stored, Bytes& inflated)
{
    if (constexpr Elf64_Word zstdMethod = 2; method == zstdMethod)
        return decompress(stored, inflated);
    const Handle<libdeflate_decompressor, libdeflate_free_decompressor> inflater(
        libdeflate_alloc_decompressor());
    return method == ELFCOMPRESS_ZLIB && inflater
        && libdeflate_zlib_decompress(inflater.get(), stored.data(), stored.size(), inflated.data(),
                                      inflated.size(), nullptr)
        == LIBDEFLATE_SUCCESS;
}

} // namespace

void readLostPagesAsZeros()
{
    struct sigaction action{};
    action.sa_sigaction = replaceLostPage;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGBUS, &action, nullptr);
}

std::unique_ptr<ElfFile> ElfFile::open(const Descriptor& file)
{
    static const bool isSetUp = [] {
        readLostPagesAsZeros();
        return elf_version(EV_CURRENT) != EV_NONE;
    }();
    Elf* elf = isSetUp && file ? elf_begin(file.get(), ELF_C_READ_MMAP, nullptr) : nullptr;
    GElf_Ehdr header;
    if (elf == nullptr || gelf_getehdr(elf, &header) == nullptr) {
        elf_end(elf);
        return nullptr;
    }
    std::unique_ptr<ElfFile> opened(new ElfFile(elf));
    opened->m_entry = header.e_entry;
    if (header.e_ident[EI_CLASS] == ELFCLASS64 && header.e_machine == EM_X86_64)
        opened->m_architecture = Architecture::X86_64;
    else if (header.e_ident[EI_DATA] == ELFDATA2LSB && header.e_machine == EM_AARCH64)
        opened->m_architecture = Architecture::AArch64;
    return opened;
}

ElfFile::ElfFile(Elf* elf)
    : m_elf(elf, elf_end)
{
    std::size_t size = 0;
    if (const char* image = elf_rawfile(elf, &size))
        m_image = bytesOf({image, size});
    elf_cntl(elf, ELF_C_FDDONE);
    readSegments();
    readSections();
    const void* buildId = nullptr;
    if (const ssize_t length = dwelf_elf_gnu_build_id(elf, &buildId); length > 0)
        m_buildId.assign(static_cast<const std::uint8_t*>(buildId),
                         static_cast<const std::uint8_t*>(buildId) + length);
}

void ElfFile::readSegments()
{
    GElf_Phdr header;
    for (int index = 0; gelf_getphdr(handle(), index, &header) != nullptr; ++index) {
        if (header.p_type == PT_LOAD && header.p_offset <= m_image.size()) {
            m_segments.push_back({header.p_vaddr, header.p_offset,
                                  std::min(header.p_filesz, m_image.size() - header.p_offset),
                                  (header.p_flags & PF_X) != 0});
        }
    }
}

void ElfFile::readSections()
{
    std::size_t names = 0;
    if (elf_getshdrstrndx(handle(), &names) != 0)
        return;
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(handle(), section)) != nullptr;) {
        GElf_Shdr header;
        const char* name =
            gelf_getshdr(section, &header) != nullptr ? elf_strptr(handle(), names, header.sh_name) : nullptr;
        if (name != nullptr) {
            m_sections.push_back({name,
                                  {header.sh_addr, header.sh_addr + header.sh_size},
                                  elf_ndxscn(section),
                                  header.sh_type,
                                  (header.sh_flags & SHF_EXECINSTR) != 0});
        }
    }
}

const Section* ElfFile::section(std::string_view name) const
{
    const auto found = std::ranges::find(m_sections, name, &Section::name);
    return found == m_sections.end() || found->type == SHT_NOBITS ? nullptr : &*found;
}

const Section* ElfFile::codeSectionAt(std::uint64_t address) const
{
    const auto found = std::ranges::find_if(m_sections, [&](const Section& candidate) {
        return candidate.executable && candidate.range.contains(address);
    });
    return found == m_sections.end() ? nullptr : &*found;
}

bool ElfFile::hasDebugSection(std::string_view nameAfterDebug) const
{
    return section(fmt::format(".debug_{}", nameAfterDebug)) != nullptr
        || section(fmt::format(".zdebug_{}", nameAfterDebug)) != nullptr;
}

ByteView ElfFile::bytesAt(std::uint64_t address) const
{
    for (const Segment& segment : m_segments) {
        if (address - segment.address < segment.size)
            return m_image.subspan(segment.offset, segment.size).subspan(address - segment.address);
    }
    return {};
}

std::optional<std::uint64_t> ElfFile::addressOfMapping(std::uint64_t offset, std::uint64_t size) const
{
    // lld and mold pack segments, so the mapping's first page may hold the end of a data segment too.
    for (const Segment& segment : m_segments) {
        if (segment.executable && segment.offset < offset + size && offset < segment.offset + segment.size)
            return segment.address - segment.offset + offset;
    }
    return std::nullopt;
}

void ElfFile::hide(const Section& unwanted) const
{
    Elf_Scn* section = elf_getscn(handle(), unwanted.index);
    if (GElf_Shdr header; gelf_getshdr(section, &header) != nullptr) {
        header.sh_name = 0;
        gelf_update_shdr(section, &header);
    }
}

void ElfFile::inflateDebugSections()
{
    constexpr std::array unused{".debug_loc", ".debug_loclists", ".debug_macro", ".debug_macinfo",
                                ".debug_pubnames"};
    constexpr std::uint64_t largestRatio = 1000;
    for (const Section& candidate : m_sections) {
        Elf_Scn* section = elf_getscn(handle(), candidate.index);
        GElf_Chdr compression;
        if (gelf_getchdr(section, &compression) == nullptr)
            continue;
        if (std::ranges::count(unused, candidate.name) > 0) {
            hide(candidate);
            continue;
        }
        Elf_Data* data = elf_getdata(section, nullptr);
        if (compression.ch_size / largestRatio > data->d_size)
            continue;
        Bytes& inflated = m_inflated.emplace_back(compression.ch_size);
        const ByteView stored(static_cast<const std::uint8_t*>(data->d_buf), data->d_size);
        GElf_Shdr header;
        if (!inflateSection(compression.ch_type,
                            stored.subspan(gelf_fsize(handle(), ELF_T_CHDR, 1, EV_CURRENT)), inflated)
            || gelf_getshdr(section, &header) == nullptr)
            continue;
        data->d_buf = inflated.data();
        data->d_size = inflated.size();
        data->d_type = ELF_T_BYTE;
        header.sh_flags &= ~Elf64_Xword{SHF_COMPRESSED};
        header.sh_size = inflated.size();
        gelf_update_shdr(section, &header);
    }
}

bool isLinkageTable(const Section& section)
{
    return section.executable && (section.name.starts_with(".plt") || section.name == ".iplt");
}

} // namespace calor
