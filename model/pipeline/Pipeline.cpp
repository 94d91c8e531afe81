#include "model/pipeline/Pipeline.h"

#include "model/base/Text.h"
#include "model/pipeline/CpuModels.h"
#include "model/pipeline/LlvmTools.h"
#include "model/pipeline/Stretch.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace calor {
namespace {

/// Nearer than this to the cycles of an iteration, a resource counts as used up.
constexpr double saturation = 0.8;

/// The number of one unit among several comes as a raw byte.
std::string portNameOf(std::string name)
{
    if (name.size() > 2 && name[name.size() - 2] == '.' && name.back() < ' ')
        return name.substr(0, name.size() - 1) + std::to_string(int{name.back()});
    return name;
}

void readPorts(const nlohmann::json& report, Pipeline& pipeline)
{
    const nlohmann::json& uses =
        report.at("CodeRegions").at(0).at("ResourcePressureView").at("ResourcePressureInfo");
    std::map<std::size_t, double> cycles;
    for (const nlohmann::json& use : uses) {
        if (use.at("InstructionIndex") == pipeline.rows.size())
            cycles[use.at("ResourceIndex")] = use.at("ResourceUsage");
    }
    for (const auto& [port, busy] : cycles)
        pipeline.ports.push_back({portNameOf(report.at("TargetInfo").at("Resources").at(port)), busy});
    std::ranges::stable_sort(pipeline.ports, std::greater(), &Pipeline::Port::cycles);
    if (pipeline.ports.empty() || pipeline.ports.front().cycles < saturation * pipeline.cycles)
        return;
    pipeline.limit = Pipeline::Limit::Port;
    std::vector<double> shares(pipeline.rows.size());
    for (const nlohmann::json& use : uses) {
        if (const std::size_t row = use.at("InstructionIndex");
            row < shares.size() && cycles[use.at("ResourceIndex")] >= saturation * pipeline.cycles)
            shares[row] += use.at("ResourceUsage").get<double>();
    }
    const double most = std::ranges::max(shares);
    for (std::size_t row = 0; row < shares.size(); ++row)
        pipeline.rows[row].limits = shares[row] > most / 3;
}

/// llvm-mca's own critical sequence often follows a loop's counter. What hangs on the slowest chain shows by
/// waiting longer for its operands in each iteration.
void markChain(Pipeline& pipeline)
{
    const std::size_t count = pipeline.rows.size();
    const std::size_t last = pipeline.chart.size() / count - 1;
    const auto waitOf = [&](std::size_t iteration, std::size_t row) {
        const Pipeline::Passage& passage = pipeline.chart.at(iteration * count + row);
        return passage.ready - passage.dispatched;
    };
    std::vector<std::int32_t> growths(count);
    for (std::size_t row = 0; row < count; ++row)
        growths[row] = waitOf(last, row) - waitOf(0, row);
    const std::int32_t least = std::max(std::ranges::max(growths) * 2 / 3, 1);
    for (std::size_t row = 0; row < count; ++row)
        pipeline.rows[row].limits = growths[row] > least;
}

Result<> simulate(const LlvmTools& tools, ByteView code, Pipeline& pipeline)
try {
    const std::vector<std::string> lines = CALOR_TRY(tools.disassemble(code, pipeline.model));
    const std::size_t count = pipeline.rows.size();
    if (lines.size() != count)
        return fail("it reads {} instructions where there are {}", lines.size(), count);
    const std::size_t iterations = std::clamp<std::size_t>(30'000 / count, 12, 500);
    const auto report = nlohmann::json::parse(CALOR_TRY(
        tools.simulate(lines, pipeline.model, iterations, std::clamp<std::size_t>(1000 / count, 2, 10))));
    const nlohmann::json& region = report.at("CodeRegions").at(0);
    const nlohmann::json& summary = region.at("SummaryView");
    pipeline.cycles = summary.at("TotalCycles").get<double>() / static_cast<double>(iterations);
    pipeline.microOperations = summary.at("TotaluOps").get<double>() / static_cast<double>(iterations);
    pipeline.dispatchWidth = summary.at("DispatchWidth");
    for (std::size_t row = 0; row < count; ++row) {
        // llvm-mc does not know where the code lies, and gives a jump's distance.
        const std::optional<std::uint64_t> target = pipeline.rows[row].target;
        pipeline.rows[row].text = target
            ? fmt::format("{} {:#x}", lines[row].substr(0, lines[row].rfind(' ')), *target)
            : lines[row];
        pipeline.rows[row].latency =
            region.at("InstructionInfoView").at("InstructionList").at(row).at("Latency");
    }
    for (const nlohmann::json& entry : region.at("TimelineView").at("TimelineInfo"))
        pipeline.chart.push_back({entry.at("CycleDispatched"), entry.at("CycleReady"),
                                  entry.at("CycleIssued"), entry.at("CycleExecuted"),
                                  entry.at("CycleRetired")});
    readPorts(report, pipeline);
    if (pipeline.limit == Pipeline::Limit::Port)
        return {};
    if (pipeline.microOperations / pipeline.dispatchWidth >= saturation * pipeline.cycles)
        pipeline.limit = Pipeline::Limit::Dispatch;
    else
        markChain(pipeline);
    return {};
} catch (const std::exception& error) {
    return fail("its answer cannot be read: {}", error.what());
}

} // namespace

Pipeline::Stage Pipeline::Passage::stageAt(std::int32_t cycle) const
{
    if (cycle < dispatched || cycle > retired)
        return Stage::Absent;
    if (cycle == retired)
        return Stage::Retired;
    if (cycle >= issued && cycle < executed)
        return Stage::Executing;
    if (cycle == dispatched)
        return Stage::Dispatched;
    return cycle < issued ? Stage::Waiting : Stage::Done;
}

Result<Pipeline> Pipeline::of(const Slice& slice, const Request& request)
{
    const Profile& profile = *slice.profile;
    const std::string& model = request.model;
    const Stretch stretch =
        CALOR_TRY(Stretch::of(slice, request.function, request.address, request.onlyBlock));
    if (stretch.instructions.empty() || stretch.instructions.size() > mostInstructions)
        return fail(
            "The model takes from 1 to {} instructions besides calls, and {} has {}. Choose another block.",
            formatCount(mostInstructions), stretch.title, formatCount(std::ssize(stretch.instructions)));
    const Architecture architecture =
        architectureNamed(profile.modules[profile.functions[request.function].module].architecture);
    const LlvmTools tools = CALOR_TRY(LlvmTools::find(architecture));
    const std::vector<std::string> known = CALOR_TRY(tools.cpuModels());
    // Names with an underscore are aliases of the others.
    std::vector<std::string> offered = known;
    std::erase_if(offered, [](const std::string& name) { return name.find('_') != std::string::npos; });
    if (!model.empty() && std::ranges::count(known, model) == 0)
        return fail("llvm-mca knows no CPU called {}. It has: {}.", printable(model),
                    fmt::join(offered, ", "));
    Bytes code;
    std::vector<Row> rows;
    for (const AnnotatedInstruction& instruction : stretch.instructions) {
        std::ranges::copy(instruction.bytes, std::back_inserter(code));
        rows.push_back({instruction.address, instruction.isThroughSlot ? std::nullopt : instruction.target,
                        instruction.self});
    }

    const Host host = profile.hosts.empty() || profile.hosts.front().architecture != nameOf(architecture)
        ? Host()
        : profile.hosts.front();
    std::string problem = "it knows none of the usual CPUs";
    for (const std::string_view candidate :
         model.empty() ? modelsLike(host, architecture) : std::vector<std::string_view>{model}) {
        if (std::ranges::count(known, candidate) == 0)
            continue;
        Pipeline pipeline{.title = stretch.title,
                          .remarks = stretch.remarks,
                          .model = std::string(candidate),
                          .knownModels = offered,
                          .rows = rows};
        if (const Result<> done = simulate(tools, code, pipeline); !done) {
            problem = fmt::format("as {}, {}", candidate, done.error().message);
            continue;
        }
        if (model.empty() && candidate != modelOf(host))
            pipeline.remarks.push_back(
                modelOf(host).empty()
                    ? fmt::format("The CPU is not known, so {} stands in for it.", candidate)
                    : fmt::format("The CPU is a {}. Of those that this llvm-mca can run the code on, {} is "
                                  "the nearest.",
                                  modelOf(host), candidate));
        return pipeline;
    }
    return fail("llvm-mca cannot model {}: {}. Choose another CPU, or install a newer LLVM.", stretch.title,
                problem);
}

std::string Pipeline::conclusion() const
{
    std::vector<std::string> busiest;
    for (const Port& port : ports) {
        if (port.cycles >= saturation * cycles)
            busiest.push_back(port.name);
    }
    std::vector<std::string_view> mnemonics;
    for (const Row& row : rows) {
        if (const auto mnemonic = std::string_view(row.text).substr(
                0, row.text.find(' ', row.text.starts_with("lock ") || row.text.starts_with("rep ") ? 5 : 0));
            row.limits && mnemonics.size() < 4 && std::ranges::count(mnemonics, mnemonic) == 0)
            mnemonics.push_back(mnemonic);
    }
    const std::array causes{
        fmt::format("the {} {}", busiest.size() > 1 ? "ports" : "port", fmt::join(busiest, ", ")),
        fmt::format("the front end: {:.0f} operations at {} a cycle", microOperations, dispatchWidth),
        std::string("a chain of dependencies")};
    return fmt::format("{:.1f} cycles an iteration on {}, limited by {}{}.", cycles, model,
                       causes.at(static_cast<std::size_t>(limit)),
                       mnemonics.empty() ? "" : fmt::format(" ({})", fmt::join(mnemonics, ", ")));
}

} // namespace calor
