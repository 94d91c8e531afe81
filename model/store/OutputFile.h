#pragma once

#include "model/base/File.h"

namespace calor {

enum class Overwrite : std::uint8_t { Refuse, Allow };

/// A new file, private to its owner, that is removed again unless it is kept.
///
/// It is written as a hidden draft, so neither a failure nor a kill leaves a part of it under its name, or
/// costs the file that it is to replace.
class OutputFile {
public:
    [[nodiscard]] static Result<OutputFile> create(const std::string& path, Overwrite overwrite);

    /// The first of STEM-001.calor, STEM-002.calor and so on that is above all that exist.
    [[nodiscard]] static Result<OutputFile> createNumbered(const std::string& folder,
                                                           const std::string& stem);

    OutputFile(OutputFile&& other) noexcept;
    OutputFile& operator=(OutputFile&&) = delete;
    ~OutputFile();

    [[nodiscard]] const std::string& path() const { return m_path; }
    /// Where the content is until `keep`.
    [[nodiscard]] const std::string& draftPath() const { return m_draftPath; }

    /// Moves the draft to its name ahead of `keep`, unless that would replace a file.
    Result<> claimName();
    Result<> keep();

private:
    OutputFile(std::string path, std::string draftPath, Overwrite overwrite);

    Result<> moveDraft();

    std::string m_path;
    std::string m_draftPath;
    Overwrite m_overwrite;
};

[[nodiscard]] bool isAt(const Descriptor& file, const std::string& path);

/// Where an open file is now. One that was removed is written again, at `path` or under a new number beside
/// it.
[[nodiscard]] Result<std::string> findOrRestore(const Descriptor& file, const std::string& path);

} // namespace calor
