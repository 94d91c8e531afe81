#pragma once

#include "model/store/OutputFile.h"
#include "model/store/Summary.h"

namespace calor {

/// The folder beside a result in which each node of a job writes its part. It is all that the nodes share,
/// and they use only what is atomic on network file systems too: creating a file and renaming it.
class JobFolder {
public:
    JobFolder(std::string resultPath, std::string job, Overwrite overwrite);

    /// `rank` is one of this node's.
    [[nodiscard]] Result<Descriptor> openPart(std::int32_t rank);
    [[nodiscard]] const std::string& partPath() const { return m_part; }
    void discardPart();
    /// The last node to get here merges, and gives true. One that starts after that adds to the result.
    [[nodiscard]] Result<bool> closePart();

    /// Merges whatever a job that was killed has left.
    [[nodiscard]] Result<Summary> recover(const std::string& output);

private:
    [[nodiscard]] std::vector<std::string> filesEndingIn(std::string_view suffix) const;
    /// Whether there is a result to add to. An error where one is in the way.
    [[nodiscard]] Result<bool> findEarlier(const std::string& path,
                                           std::optional<std::int32_t> rank = {}) const;
    [[nodiscard]] Result<Summary> merge(const std::vector<std::string>& parts,
                                        const std::string& output) const;

    std::string m_result;
    std::string m_folder;
    std::string m_job;
    Overwrite m_overwrite;
    std::string m_part;
};

struct Merged {
    std::string path;
    Summary summary;
};

/// For a job's result or its folder of parts, or for several parts and results. `onDraft` is told the file in
/// which those are joined.
[[nodiscard]] Result<Merged> mergeResults(const std::vector<std::string>& inputs, const std::string& output,
                                          Overwrite overwrite,
                                          const std::function<void(const std::string&)>& onDraft);

/// Short, and fit for a file's name.
[[nodiscard]] std::string tagOfJob(std::string_view job);

} // namespace calor
