#include "armnn/collector/socket.hpp"

#include <fmt/format.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <cerrno>
#include <system_error>

#include "inferlap/decoder/error.hpp"

namespace inferlap::collector {
namespace {

[[noreturn]] void FailToListen(const std::string& name) {
  const int error = errno;
  if (error == EADDRINUSE) {
    throw Error(fmt::format(
        "the socket @{0} is taken: gatord or another recorder has it. Stop that one first; "
        "`ss -xlp | grep {0}` names it",
        name));
  }
  throw Error(fmt::format("cannot listen on the socket @{}: {}", name,
                          std::generic_category().message(error)));
}

}  // namespace

Descriptor Listen(const std::string& name) {
  sockaddr_un address{.sun_family = AF_UNIX};
  constexpr std::size_t kLongest = sizeof address.sun_path - 1;
  if (name.empty() || name.size() > kLongest) {
    throw Error(fmt::format("a socket's name must have 1 to {} bytes", kLongest));
  }
  name.copy(address.sun_path + 1, name.size());

  Descriptor listener(socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  // Arm NN passes the whole address, so the trailing NULs are part of the name.
  if (!listener ||
      bind(listener.Number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      listen(listener.Number(), SOMAXCONN) != 0) {
    FailToListen(name);
  }
  return listener;
}

Descriptor Accept(const Descriptor& listener) {
  return Descriptor(accept4(listener.Number(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
}

std::optional<Credentials> CredentialsOf(const Descriptor& socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  if (getsockopt(socket.Number(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) return std::nullopt;
  return Credentials{.pid = static_cast<std::uint32_t>(peer.pid), .uid = peer.uid};
}

std::optional<Bytes> Receive(const Descriptor& socket, std::span<std::byte> room) {
  const ssize_t size = recv(socket.Number(), room.data(), room.size(), 0);
  if (size > 0) return room.first(static_cast<std::size_t>(size));
  if (size < 0 && (errno == EAGAIN || errno == EINTR)) return Bytes();
  return std::nullopt;
}

void Send(const Descriptor& socket, Bytes bytes) {
  if (!bytes.empty()) send(socket.Number(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

void RefuseMore(const Descriptor& socket) { shutdown(socket.Number(), SHUT_RD); }

Descriptor MakeFlag() {
  Descriptor flag(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
  if (!flag) throw Error("cannot start the collector: " + std::generic_category().message(errno));
  return flag;
}

void Raise(const Descriptor& flag) { eventfd_write(flag.Number(), 1); }

}  // namespace inferlap::collector
