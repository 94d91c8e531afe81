#pragma once

#include "model/base/Result.h"
#include "model/query/Slice.h"

namespace calor {

/// How llvm-mca expects a stretch of code to go through a CPU.
struct Pipeline {
    static constexpr std::size_t mostInstructions = 5000;
    static constexpr std::string_view caveat =
        "This is a model, not a measurement: it takes every load to hit the first cache and wait for no "
        "store, and every branch to be foreseen.";

    struct Request {
        FunctionId function{};
        /// Of an instruction in it. The default is in its hottest loop.
        std::optional<std::uint64_t> address;
        bool onlyBlock = false;
        std::string model; ///< The default is the recording's CPU, or the nearest that can run the code.
    };

    /// It waits for llvm-mca.
    [[nodiscard]] static Result<Pipeline> of(const Slice& slice, const Request& request);

    enum class Stage : std::uint8_t { Absent, Dispatched, Waiting, Executing, Done, Retired };

    /// The cycles in which one instruction of one iteration reaches each stage.
    struct Passage {
        [[nodiscard]] Stage stageAt(std::int32_t cycle) const;

        std::int32_t dispatched = 0;
        std::int32_t ready = 0;
        std::int32_t issued = 0;
        std::int32_t executed = 0;
        std::int32_t retired = 0;
    };

    struct Row {
        std::uint64_t address = 0;
        std::optional<std::uint64_t> target;
        Cost self = 0;
        std::string text;
        std::int32_t latency = 0;
        /// It is part of what limits the loop: it uses that port, or is on that chain or waits for it.
        bool limits = false;
    };

    struct Port {
        std::string name;
        double cycles = 0; ///< Busy in each iteration.
    };

    enum class Limit : std::uint8_t { Port, Dispatch, Dependencies };

    /// `4.0 cycles an iteration on znver3, limited by …`
    [[nodiscard]] std::string conclusion() const;

    std::string title; ///< `the loop multiply (matrix.c:16-18)`
    std::vector<std::string> remarks;
    std::string model;
    std::vector<std::string> knownModels;
    double cycles = 0; ///< Of an iteration, in the long run.
    double microOperations = 0;
    std::int32_t dispatchWidth = 0;
    Limit limit = Limit::Dependencies;
    std::vector<Row> rows;
    std::vector<Port> ports; ///< Those in use, the busiest first.
    std::vector<Passage> chart; ///< For each row, of the first few iterations.
};

} // namespace calor
