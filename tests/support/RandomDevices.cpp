#include "tests/support/RandomDevices.h"

#include "tests/support/TextProfile.h"

#include <random>

namespace calor::test {

Batch randomDeviceBatch(std::uint32_t seed, std::size_t count)
{
    Batch batch = batchFromText("main;prepare 1\nmain;gpu:gemm 1\nmain;gpu:scale 1\nmain;gpu:copy 1");
    const PackedColumn<StackId> stacks = std::exchange(batch.samples[0], {}).stacks;
    Tables& tables = batch.tables;
    tables.modules.back().kind = ModuleKind::Device;
    tables.metrics.push_back({idAt<MetricId>(1), std::string(deviceTimeMetric), "ns"});
    tables.devices = {{.name = "Generated"}, {.id = idAt<DeviceId>(1), .name = "Generated"}};
    tables.shapes = {{.grid = "128", .block = "256"}};
    using enum OperationKind;
    for (const auto& [kind, name] :
         {std::pair(Kernel, "gemm"), {Kernel, "scale"}, {Copy, "copy"}, {Launch, "launch"}})
        tables.operations.push_back({idAt<OperationId>(tables.operations.size()), kind, name});

    std::mt19937 random(seed);
    const auto below = [&](Nanoseconds limit) { return static_cast<Nanoseconds>(random() % limit); };
    std::array<Nanoseconds, 4> streamEnds{};
    Nanoseconds time = 0;
    for (std::size_t launch = 0; launch < count; ++launch) {
        const auto stream = static_cast<std::uint32_t>(below(std::ssize(streamEnds)));
        const auto operation = static_cast<std::uint32_t>(below(3));
        const HostCall& call = batch.hostCalls.emplace_back(
            HostCall{time + below(8000), 1 + below(4000), {}, idAt<OperationId>(3)});
        time = call.end();
        const Nanoseconds start = std::max(call.start + 1 + below(6000), streamEnds.at(stream));
        const DeviceOp& op = batch.deviceOps.emplace_back(DeviceOp{start,
                                                                   below(20'000),
                                                                   start - call.start,
                                                                   operation == 2 ? below(1 << 20) : 0,
                                                                   {},
                                                                   idAt<DeviceId>(stream / 2),
                                                                   stream,
                                                                   idAt<OperationId>(operation)});
        streamEnds.at(stream) = op.end();
        batch.samplesOf(idAt<MetricId>(1)).add(op.end(), stacks[operation + 1], {}, {}, op.length);
    }
    for (Nanoseconds tick = 0; tick <= time; tick += millisecond)
        batch.samplesOf({}).add(tick, stacks[0], {}, {}, millisecond);
    tables.runs.front().end = std::ranges::max(streamEnds) + 1;
    return batch;
}

} // namespace calor::test
