#pragma once

#include "model/base/File.h"

#include <array>

namespace calor {

// Getting Calor's libraries into a program, and memory that they share with the recorder. An environment is
// NAME=VALUE settings that go on top of this process's own.

/// Those whose values depend on what the user has set.
inline constexpr std::array preloadVariables{
    "LD_PRELOAD",    "LD_LIBRARY_PATH",       "ASAN_OPTIONS",
    "OPENCL_LAYERS", "CUDA_INJECTION64_PATH", "NVTX_INJECTION64_PATH"};

[[nodiscard]] std::string valueIn(const std::vector<std::string>& environment, const std::string& name);

/// `title` starts the message.
[[nodiscard]] Result<> checkPreload(const std::string& library, std::string_view title);
/// It comes after the user's own.
void addPreload(std::vector<std::string>& environment, const std::string& library);

/// Zeros, which take no room until they are written. Empty, with errno set, where there can be none.
[[nodiscard]] Descriptor createSharedMemory(const char* name, std::size_t size);
/// The setting by which another process finds it.
[[nodiscard]] std::string variableFor(std::string_view name, const Descriptor& memory);

} // namespace calor
