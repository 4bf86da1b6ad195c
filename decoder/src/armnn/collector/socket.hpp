// The collector's system calls.
#pragma once

#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "inferlap/decoder/armnn/capture_reader.hpp"

namespace inferlap::collector {

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  explicit operator bool() const { return number_ >= 0; }
  [[nodiscard]] int Number() const { return number_; }

 private:
  int number_;
};

struct Credentials {
  std::uint32_t pid = 0;
  std::uint32_t uid = 0;
};

// None of these blocks. Those that cannot go on throw Error.

Descriptor Listen(const std::string& name);
// Empty, with errno set, if nobody can be accepted now.
Descriptor Accept(const Descriptor& listener);
std::optional<Credentials> CredentialsOf(const Descriptor& socket);
// What has arrived, which may be nothing. Unset once the peer has gone and all is read.
std::optional<Bytes> Receive(const Descriptor& socket, std::span<std::byte> room);
// The bytes are dropped if the peer has gone or reads nothing.
void Send(const Descriptor& socket, Bytes bytes);
// The peer can send no more, so that what is left to receive is finite.
void RefuseMore(const Descriptor& socket);

// A descriptor that becomes readable once it is raised.
Descriptor MakeFlag();
void Raise(const Descriptor& flag);

}  // namespace inferlap::collector
