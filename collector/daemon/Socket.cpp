#include "collector/daemon/Socket.h"

#include <poll.h>

namespace calor {
namespace {

struct FileMessage {
    explicit FileMessage(iovec bytes)
        : data(bytes)
    {
    }

    iovec data;
    alignas(cmsghdr) std::array<std::uint8_t, CMSG_SPACE(sizeof(int))> control{};
    msghdr header{
        .msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
};

void takeFiles(const msghdr& header, Descriptor* wanted)
{
    const cmsghdr* control = CMSG_FIRSTHDR(&header);
    if (control == nullptr || control->cmsg_level != SOL_SOCKET || control->cmsg_type != SCM_RIGHTS)
        return;
    for (ByteReader numbers({CMSG_DATA(control), control->cmsg_len - CMSG_LEN(0)});
         !numbers.rest().empty();) {
        if (Descriptor file(numbers.read<int>()); wanted != nullptr && !*wanted)
            *wanted = std::move(file);
    }
}

} // namespace

Result<sockaddr_un> addressOf(const std::string& path)
{
    sockaddr_un address{.sun_family = AF_UNIX};
    if (path.empty() || path.size() >= sizeof address.sun_path)
        return fail("The path of the collector's socket must have 1 to {} bytes: {}",
                    sizeof address.sun_path - 1, path);
    std::ranges::copy(path, std::begin(address.sun_path));
    return address;
}

Descriptor connectTo(const sockaddr_un& address)
{
    Descriptor connection(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    return connect(connection.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0
        ? std::move(connection)
        : Descriptor();
}

std::optional<ucred> peerOf(const Descriptor& socket)
{
    ucred peer{};
    socklen_t size = sizeof peer;
    return getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 ? std::optional(peer)
                                                                                : std::nullopt;
}

bool sendBytes(const Descriptor& socket, ByteView bytes, const Descriptor& file)
{
    FileMessage message({const_cast<std::uint8_t*>(bytes.data()), bytes.size()});
    cmsghdr* control = CMSG_FIRSTHDR(&message.header);
    *control = {.cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    const int number = file.get();
    std::memcpy(CMSG_DATA(control), &number, sizeof number);
    if (!file)
        message.header.msg_controllen = 0;
    return sendmsg(socket.get(), &message.header, MSG_DONTWAIT | MSG_NOSIGNAL) == std::ssize(bytes);
}

bool isReadable(const Descriptor& socket, Nanoseconds patience)
{
    pollfd readable{socket.get(), POLLIN, 0};
    const timespec timeout = toTimespec(std::max<Nanoseconds>(patience, 0));
    return ppoll(&readable, 1, &timeout, nullptr) > 0;
}

bool receiveBytes(const Descriptor& socket, std::span<std::uint8_t> bytes, Nanoseconds deadline,
                  Descriptor* file)
{
    while (!bytes.empty()) {
        FileMessage message({bytes.data(), bytes.size()});
        const ssize_t size = recvmsg(socket.get(), &message.header, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
        if (size > 0) {
            takeFiles(message.header, file);
            bytes = bytes.subspan(size);
        } else if (size == 0 || errno != EAGAIN || now() >= deadline) {
            return false;
        } else {
            std::ignore = isReadable(socket, deadline - now());
        }
    }
    return true;
}

} // namespace calor
