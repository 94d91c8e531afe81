#pragma once

#include "model/store/OutputFile.h"
#include "model/store/Summary.h"
#include "model/trace/Sink.h"

namespace calor {

/// Streams batches into a result file. Each is one transaction, so a kill loses only what was not written.
class ResultWriter final : public Sink {
public:
    /// Writes the schema and `first` into the draft of `path`. A full disk shows here, before anything is
    /// recorded.
    [[nodiscard]] static Result<> prepare(const std::string& draftPath, const std::string& path,
                                          const Tables& first);

    /// Goes on writing a prepared file that has been kept.
    [[nodiscard]] static Result<std::unique_ptr<ResultWriter>> begin(const std::string& path);

    /// All three steps, for a file that is wanted whatever happens next.
    [[nodiscard]] static Result<std::unique_ptr<ResultWriter>> create(OutputFile file, const Tables& first);

    /// Writes all of a result. The file appears only once it is whole.
    [[nodiscard]] static Result<Summary> writeWhole(OutputFile file, Batch batch);

    /// Opens a finished result to replace rows and add to it.
    [[nodiscard]] static Result<std::unique_ptr<ResultWriter>> reopen(const std::string& path);

    Result<> write(Batch batch) override;

    /// Adds the per-function totals and leaves a single file.
    /// If the file was removed meanwhile, as by a target that cleans its folder, it is put back.
    Result<Summary> finish();

    /// After `finish`, where the file is, even if it was moved.
    [[nodiscard]] const std::string& path() const { return m_path; }

    /// False while any other process has the file open.
    [[nodiscard]] bool leaveWalMode();

private:
    /// The last chunk of a table is written again with each batch until it is full: small chunks would
    /// compress badly and leave pages half empty.
    template <class Rows>
    struct OpenChunk {
        Rows rows;
        std::optional<std::int64_t> id;
    };

    template <class... Row>
    using OpenChunks = std::tuple<OpenChunk<std::vector<Row>>...>;

    ResultWriter(const std::string& path, const char* journal);

    void writeAllButCode(const Batch& batch);

    template <class Rows>
    Statement replaceChunk(const char* table, const char* parameters, OpenChunk<Rows>& chunk);
    void writeSamples(MetricId metric, const Samples& samples);
    template <class Row>
    void writeRows(const char* table, std::span<const Row> rows, Bytes (*encode)(std::span<const Row>));
    Summary withTotalsWritten(Summary summary);

    std::string m_path;
    /// Only names the file: closing an ordinary descriptor would release SQLite's locks.
    Descriptor m_file;
    Database m_database;
    IdVector<MetricId, OpenChunk<Samples>> m_openSamples;
    OpenChunks<Stack, Span, Arrow, MpiCall, TeamPart, DeviceOp, HostCall> m_openRows;
    Result<> m_status;
};

} // namespace calor
