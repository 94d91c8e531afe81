#pragma once

#include "model/query/Runtimes.h"
#include "model/query/Slice.h"

#include <array>

namespace calor {

/// How each rank's time divides between computing and MPI, from the end of MPI_Init to the start of
/// MPI_Finalize. Where no calls were traced, it is the first metric, from samples.
struct Balance {
    [[nodiscard]] static Balance of(const Profile& profile, const Selection& selection);

    struct Rank {
        std::int32_t number = 0;
        HostId host{};
        Nanoseconds compute = 0;
        Nanoseconds mpi = 0; ///< Of all its threads, up to the time that passed.
        Nanoseconds waiting = 0; ///< The part of that in which another rank was late.
        std::int64_t calls = 0;
        std::int64_t bytesSent = 0; ///< Point to point.
    };

    /// The mean rank's computing over the busiest one's. Like the next, it is 1 without ranks.
    [[nodiscard]] double loadBalance() const;
    /// The busiest rank's computing over the longest time.
    [[nodiscard]] double communicationEfficiency() const;
    /// There must be one.
    [[nodiscard]] const Rank& busiest() const;
    [[nodiscard]] Nanoseconds sumOf(Nanoseconds Rank::* time) const;

    bool isTraced = false;
    std::string unit = "ns"; ///< Of a rank's times. An import may have only counts.
    std::vector<Rank> ranks; ///< In order.
    std::array<Cost, 3> cpuTime{}; ///< By Occupation, of all selected threads.
};

} // namespace calor
