#pragma once

#include "model/trace/Profile.h"

namespace calor {

/// The kernel, and the libraries of C, C++, Fortran and OpenMP: code that users call, and do not change.
[[nodiscard]] bool isRuntime(const Module& module);
/// Those libraries of OpenMP and MPI in which a thread spins while it waits for others.
[[nodiscard]] bool spinsToWait(const Module& module);

/// The libraries of OpenCL and CUDA, and their drivers.
[[nodiscard]] bool isDeviceRuntime(const Module& module);

/// What a thread is doing. In a library of MPI or OpenMP it mostly spins, which is no work.
enum class Occupation : std::uint8_t { Work, Mpi, OpenMp };

/// For a tree that is keyed by function.
[[nodiscard]] IdVector<NodeId, Occupation> occupationsOf(const Profile& profile, const CallTree& tree);
/// Before transforms. It is made on the first call for a profile, and lives as long.
[[nodiscard]] const IdVector<StackId, Occupation>& occupationsOfStacks(const Profile& profile);

/// Marks the functions of runtimes, with the parts of the C++ and Rust libraries that are compiled into a
/// program.
[[nodiscard]] IdVector<FunctionId, char> runtimeFunctionsOf(const Profile& profile);

} // namespace calor
