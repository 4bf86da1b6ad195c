// The other side of the collector: a sender that stands in for a runtime, and outputs in memory.
#pragma once

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <string_view>
#include <thread>

#include "inferlap/decoder/collector.hpp"

namespace inferlap::test {

// Only a failing test waits this long.
inline constexpr std::chrono::milliseconds kGiveUp(60'000);

inline bool Eventually(const std::function<bool()>& holds) {
  const auto limit = std::chrono::steady_clock::now() + kGiveUp;
  while (!holds()) {
    if (std::chrono::steady_clock::now() > limit) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return true;
}

// Options with a socket of the test's own.
inline CollectorOptions PrivateOptions() {
  return {.socket = "inferlap-test-" + std::to_string(getpid()) + "-" +
                    std::to_string(std::random_device()()),
          .patience = kGiveUp * 2};
}

class Peer {
 public:
  explicit Peer(const CollectorOptions& options)
      : socket_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_un address{.sun_family = AF_UNIX};
    options.socket.copy(address.sun_path + 1, sizeof address.sun_path - 1);
    if (connect(socket_, reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) {
      close(socket_);
      throw std::runtime_error("cannot connect");
    }
  }
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;
  ~Peer() { close(socket_); }

  // Returns whether the socket took all of it.
  bool Send(std::string_view bytes, int flags = 0) {
    return send(socket_, bytes.data(), bytes.size(), flags | MSG_NOSIGNAL) ==
           static_cast<ssize_t>(bytes.size());
  }

  // Returns less only if the collector hangs up.
  std::string Receive(std::size_t size = std::string::npos) {
    std::string received;
    char next = 0;
    pollfd polled{socket_, POLLIN};
    while (received.size() < size) {
      if (poll(&polled, 1, static_cast<int>(kGiveUp.count())) <= 0) {
        throw std::runtime_error("the collector says nothing");
      }
      if (recv(socket_, &next, 1, 0) != 1) break;
      received += next;
    }
    return received;
  }

 private:
  int socket_;
};

// Read `recordings` only after Collector::Finish.
struct MemoryOutputs {
  struct Recording {
    Application application;
    std::string bytes;
    bool closed = false;
  };

  Collector::OpenOutput Opener() {
    return [this](const Application& application) {
      return std::make_unique<Output>(*this, recordings.emplace_back(Recording{application}));
    };
  }

  std::deque<Recording> recordings;
  std::atomic<bool> blocked = false;
  std::size_t disk_bytes = std::string::npos;

 private:
  struct Output : CaptureOutput {
    Output(MemoryOutputs& owner, Recording& target) : outputs(owner), recording(target) {}

    void Write(Bytes bytes) override {
      Eventually([&] { return !outputs.blocked; });
      if (recording.bytes.size() + bytes.size() > outputs.disk_bytes) {
        throw std::runtime_error("the disk is full");
      }
      recording.bytes.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    }
    void Close() override { recording.closed = true; }

    MemoryOutputs& outputs;
    Recording& recording;
  };
};

}  // namespace inferlap::test
