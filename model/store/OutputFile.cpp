#include "model/store/OutputFile.h"

#include "model/base/Text.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

namespace calor {
namespace {

bool createExclusively(const std::string& path)
{
    return static_cast<bool>(
        Descriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR)));
}

/// A link to nothing counts.
bool isTaken(const std::string& path)
{
    struct stat status{};
    return lstat(path.c_str(), &status) == 0;
}

tl::unexpected<Error> cannotCreate(const std::string& path)
{
    if (errno == EEXIST)
        return fail("{} already exists. Choose another name, or replace it with --force.", path);
    if (errno == ENOENT)
        return fail("Cannot write {}: the folder {} does not exist. Create it, or choose another.", path,
                    folderOf(path));
    return fail("Cannot write {}: {}. Choose another folder.", path, errorText());
}

} // namespace

Result<OutputFile> OutputFile::create(const std::string& path, Overwrite overwrite)
{
    struct stat status{};
    if (stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode))
        return fail("Cannot write {}: it is {}. Name a file.", path,
                    S_ISDIR(status.st_mode) ? "a folder" : "not a regular file");
    const bool exists = isTaken(path);
    errno = exists ? EEXIST : errno;
    if (exists ? overwrite == Overwrite::Refuse : errno != ENOENT)
        return cannotCreate(path);
    std::string draft = folderOf(path) + "/.calor-XXXXXX";
    if (!Descriptor(mkostemp(draft.data(), O_CLOEXEC)))
        return cannotCreate(path);
    return OutputFile(path, draft, overwrite);
}

Result<OutputFile> OutputFile::createNumbered(const std::string& folder, const std::string& stem)
{
    const std::string prefix = stem + "-";
    std::uint64_t number = 0;
    std::error_code unreadable;
    for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, unreadable)) {
        const std::string name = entry.path().stem();
        if (name.starts_with(prefix) && entry.path().extension() == ".calor")
            number = std::max<std::uint64_t>(
                number, parseNumber<std::uint32_t>(name.substr(prefix.size())).value_or(0));
    }
    while (true) {
        const std::string name = fmt::format("{}{:03}.calor", prefix, ++number);
        const std::string path = std::filesystem::path(folder) / name;
        // The draft's name holds the number against other recorders.
        const std::string draft = std::filesystem::path(folder) / ("." + name + ".draft");
        if (createExclusively(draft)) {
            if (OutputFile file(path, draft, Overwrite::Refuse); !isTaken(path))
                return file;
        } else if (errno != EEXIST) {
            return cannotCreate(path);
        }
    }
}

OutputFile::OutputFile(std::string path, std::string draftPath, Overwrite overwrite)
    : m_path(std::move(path))
    , m_draftPath(std::move(draftPath))
    , m_overwrite(overwrite)
{
}

OutputFile::OutputFile(OutputFile&& other) noexcept
    : m_path(std::move(other.m_path))
    , m_draftPath(std::exchange(other.m_draftPath, {}))
    , m_overwrite(other.m_overwrite)
{
}

OutputFile::~OutputFile()
{
    if (!m_draftPath.empty())
        unlink(m_draftPath.c_str());
}

Result<> OutputFile::moveDraft()
{
    if (m_draftPath == m_path)
        return {};
    // Network file systems have no rename that refuses to replace.
    if ((m_overwrite == Overwrite::Refuse && !createExclusively(m_path))
        || rename(m_draftPath.c_str(), m_path.c_str()) != 0)
        return cannotCreate(m_path);
    m_draftPath = m_path;
    return {};
}

Result<> OutputFile::claimName()
{
    return m_overwrite == Overwrite::Allow && isTaken(m_path) ? Result<>() : moveDraft();
}

Result<> OutputFile::keep()
{
    CALOR_TRY(moveDraft());
    m_draftPath.clear();
    return {};
}

bool isAt(const Descriptor& file, const std::string& path)
{
    struct stat held{};
    struct stat named{};
    return fstat(file.get(), &held) == 0 && stat(path.c_str(), &named) == 0 && held.st_dev == named.st_dev
        && held.st_ino == named.st_ino;
}

Result<std::string> findOrRestore(const Descriptor& file, const std::string& path)
{
    const std::filesystem::path link = fmt::format("/proc/self/fd/{}", file.get());
    std::error_code error;
    if (std::string now = read_symlink(link, error); isAt(file, now))
        return now;
    std::filesystem::create_directories(folderOf(path), error);
    OutputFile restored = CALOR_TRY(isTaken(path) ? OutputFile::createNumbered(folderOf(path), "restored")
                                                  : OutputFile::create(path, Overwrite::Refuse));
    if (!copy_file(link, restored.draftPath(), std::filesystem::copy_options::overwrite_existing, error))
        return fail("{} was removed while it was recorded, and cannot be put back: {}.", path,
                    error.message());
    CALOR_TRY(restored.keep());
    return restored.path();
}

} // namespace calor
