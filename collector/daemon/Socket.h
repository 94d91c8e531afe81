#pragma once

#include "model/base/File.h"
#include "model/base/Time.h"

#include <sys/socket.h>
#include <sys/un.h>

// Unix sockets, with a deadline on everything that could wait for the other side.

namespace calor {

constexpr const char* defaultCollectorSocket = "/run/calor-collector.socket";

[[nodiscard]] Result<sockaddr_un> addressOf(const std::string& path);
/// Sets errno where there is none. It does not wait for a listener whose queue is full.
[[nodiscard]] Descriptor connectTo(const sockaddr_un& address);
/// Who is at the other end, as the kernel saw them when they connected or listened. Sets errno where unknown.
[[nodiscard]] std::optional<ucred> peerOf(const Descriptor& socket);

/// All at once or not at all, with a file attached if one is given.
bool sendBytes(const Descriptor& socket, ByteView bytes, const Descriptor& file = {});

/// True too if the other side has gone.
[[nodiscard]] bool isReadable(const Descriptor& socket, Nanoseconds patience);

/// Fills `bytes`, or gives false. `file` gets the first that came with them; others are closed.
[[nodiscard]] bool receiveBytes(const Descriptor& socket, std::span<std::uint8_t> bytes, Nanoseconds deadline,
                                Descriptor* file = nullptr);

template <class T>
[[nodiscard]] std::span<std::uint8_t> bytesIn(T& value)
{
    static_assert(std::has_unique_object_representations_v<T>,
                  "Padding would carry memory to the other side");
    return {reinterpret_cast<std::uint8_t*>(&value), sizeof value};
}

} // namespace calor
