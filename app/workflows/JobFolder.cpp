#include "app/workflows/JobFolder.h"

#include "model/base/Text.h"
#include "model/code/SourceCache.h"
#include "model/merge/Parts.h"
#include "model/store/BatchStream.h"
#include "model/store/Format.h"
#include "model/store/ResultReader.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <filesystem>
#include <thread>

namespace calor {

namespace {

constexpr std::string_view openSuffix = ".open";
constexpr std::string_view closedSuffix = ".part";
constexpr const char* lockName = "/merging";

Descriptor createNew(const std::string& path)
{
    return Descriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
}

std::uintmax_t sizeOfAll(const std::vector<std::string>& paths)
{
    std::uintmax_t size = 0;
    for (std::error_code gone; const std::string& path : paths)
        size += std::filesystem::file_size(path, gone);
    return size;
}

std::string jobOfPart(const std::string& path)
{
    const std::string content = readFile(path).value_or("");
    ByteView bytes = bytesOf(content);
    const std::optional<Batch> first = takeBatch(bytes).value_or(std::nullopt);
    return first && !first->tables.runs.empty() ? first->tables.runs.front().job : "";
}

} // namespace

std::string tagOfJob(std::string_view job)
{
    return hashOfSource(job).substr(0, 8);
}

JobFolder::JobFolder(std::string resultPath, std::string job, Overwrite overwrite)
    : m_result(std::move(resultPath))
    , m_folder(m_result + partsSuffix)
    , m_job(std::move(job))
    , m_overwrite(overwrite)
{
}

std::vector<std::string> JobFolder::filesEndingIn(std::string_view suffix) const
{
    std::vector<std::string> paths;
    for (std::error_code absent; const auto& entry : std::filesystem::directory_iterator(m_folder, absent)) {
        if (entry.path().extension() == suffix)
            paths.push_back(entry.path());
    }
    std::ranges::sort(paths);
    return paths;
}

Result<bool> JobFolder::findEarlier(const std::string& path, std::optional<std::int32_t> rank) const
{
    if (std::error_code unknown; std::filesystem::is_directory(path, unknown))
        return fail("Cannot write {}: it is a folder. Name a file.", path);
    if (access(path.c_str(), F_OK) != 0)
        return false;
    // Launchers use their names again, but no job has a rank twice.
    if (const Result<Tables> earlier = readTables(path); earlier && !m_job.empty() && !earlier->runs.empty()
        && earlier->runs.front().job == m_job
        && (!rank || std::ranges::count(earlier->processes, rank, &Process::rank) == 0))
        return true;
    if (m_overwrite == Overwrite::Refuse)
        return fail("{} already exists. Choose another name, or replace it with --force.", path);
    return false;
}

Result<Descriptor> JobFolder::openPart(std::int32_t rank)
{
    CALOR_TRY(findEarlier(m_result, rank));
    const std::string start = fmt::format("{}/{}-", m_folder, tagOfJob(m_job));
    for (const std::string_view suffix : {openSuffix, closedSuffix}) {
        for (const std::string& path : filesEndingIn(suffix)) {
            if (path.starts_with(start))
                continue;
            if (m_overwrite == Overwrite::Refuse)
                return fail("{} holds the parts of another job. Join them with `calor merge {}`, choose "
                            "another name, or replace them with --force.",
                            m_folder, quoteForShell(m_result));
            unlink(path.c_str());
            unlink((m_folder + lockName).c_str());
        }
    }
    utsname system{};
    uname(&system);
    m_part = fmt::format("{}{:07}-{}-{}{}", start, rank, system.nodename, getpid(), openSuffix);
    // A node that has just merged removes the folder.
    while (mkdir(m_folder.c_str(), S_IRWXU) == 0 || errno == EEXIST) {
        if (Descriptor file = createNew(m_part))
            return file;
        if (const int error = errno; error != ENOENT || std::filesystem::is_symlink(m_folder))
            return fail("Cannot write {}: {}. Choose another folder.", m_part, errorText(error));
    }
    return fail("Cannot write {}: {}. Choose a folder that every node can write.", m_folder, errorText());
}

void JobFolder::discardPart()
{
    unlink(m_part.c_str());
    rmdir(m_folder.c_str());
}

Result<Summary> JobFolder::merge(const std::vector<std::string>& parts, const std::string& output) const
{
    std::vector<std::string> inputs = parts;
    const std::string_view name = fileNameOf(parts.front());
    if (CALOR_TRY(findEarlier(output, parseNumber<std::int32_t>(name.substr(name.find('-') + 1, 7)))))
        inputs.insert(inputs.begin(), output);
    OutputFile draft = CALOR_TRY(OutputFile::create(output, Overwrite::Allow));
    Summary summary = CALOR_TRY(mergeFiles(inputs, std::move(draft)));
    for (const std::string& part : parts)
        unlink(part.c_str());
    return summary;
}

Result<bool> JobFolder::closePart()
{
    const std::string lock = m_folder + lockName;
    if (rename(m_part.c_str(), std::filesystem::path(m_part).replace_extension(closedSuffix).c_str()) != 0)
        return fail("Cannot finish {}: {}.", m_part, errorText());
    // A node that finds the lock taken leaves its part to the holder, which looks again once it has let go.
    bool hasMerged = false;
    while (filesEndingIn(openSuffix).empty() && !filesEndingIn(closedSuffix).empty() && createNew(lock)) {
        const std::vector<std::string> parts = filesEndingIn(closedSuffix);
        const Result<Summary> merged = parts.empty() ? Summary() : merge(parts, m_result);
        unlink(lock.c_str());
        if (!merged)
            return fail("{} The parts are kept for `calor merge {}`.", merged.error().message,
                        quoteForShell(m_result));
        hasMerged = hasMerged || !parts.empty();
    }
    return rmdir(m_folder.c_str()) == 0 && hasMerged;
}

Result<Summary> JobFolder::recover(const std::string& output)
{
    std::vector<std::string> parts = filesEndingIn(openSuffix);
    if (!parts.empty()) {
        // No lock works on every shared file system, but a recorder that lives writes twice a second.
        const std::uintmax_t size = sizeOfAll(parts);
        std::this_thread::sleep_for(std::chrono::milliseconds(1500));
        if (sizeOfAll(parts) != size)
            return fail("The job of {} is still being recorded. Its parts merge by themselves when it ends.",
                        m_result);
    }
    std::ranges::move(filesEndingIn(closedSuffix), std::back_inserter(parts));
    if (parts.empty())
        return fail("There are no parts in {}. {}", m_folder,
                    access(m_result.c_str(), F_OK) == 0 ? "They have been merged."
                                                        : "Name the result that the job was to write.");
    std::ranges::sort(parts);
    m_job = jobOfPart(parts.front());
    Summary summary = CALOR_TRY(merge(parts, output));
    unlink((m_folder + lockName).c_str());
    rmdir(m_folder.c_str());
    return summary;
}

Result<Merged> mergeResults(const std::vector<std::string>& inputs, const std::string& output,
                            Overwrite overwrite, const std::function<void(const std::string&)>& onDraft)
{
    std::string first = inputs.front();
    while (first.size() > 1 && first.ends_with('/'))
        first.pop_back();
    if (inputs.size() == 1 && !first.ends_with(openSuffix) && !first.ends_with(closedSuffix)) {
        if (first.ends_with(partsSuffix))
            first.resize(first.size() - std::strlen(partsSuffix));
        const std::string path = output.empty() ? first : output;
        Summary summary = CALOR_TRY(JobFolder(first, {}, overwrite).recover(path));
        return Merged{path, std::move(summary)};
    }
    if (output.empty())
        return fail("Name the merged result with -o.");
    OutputFile file = CALOR_TRY(OutputFile::create(output, overwrite));
    onDraft(file.draftPath());
    Summary summary = CALOR_TRY(mergeFiles(inputs, std::move(file)));
    return Merged{output, std::move(summary)};
}

} // namespace calor
