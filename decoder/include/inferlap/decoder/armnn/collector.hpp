// Takes captures from running applications, over the socket that Arm NN connects to. Linux only.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "inferlap/decoder/armnn/capture_reader.hpp"

namespace inferlap {

inline constexpr std::string_view kArmnnSocket = "gatord_namespace";
// Arm NN raises any shorter period to this.
inline constexpr std::chrono::microseconds kShortestCounterPeriod{10'000};

struct CollectorOptions {
  // An abstract Unix socket's name, without the leading NUL.
  std::string socket{kArmnnSocket};
  // Any local user can reach the socket. By default only our own user and root are served.
  bool any_user = false;
  // The counters to sample, each by uid or by name in any case. All of them if unset.
  std::optional<std::vector<std::string>> counters;
  std::chrono::microseconds period = kShortestCounterPeriod;
  // Each application's timeline stays off for this long after it has introduced itself.
  std::chrono::microseconds delay{0};
  // A peer that has not introduced itself by then is dropped.
  std::chrono::microseconds patience = std::chrono::seconds(10);
  // While this much waits to be written, applications are not read, and so lose packets.
  std::size_t buffer_bytes = std::size_t{256} << 20;
};

struct Application {
  std::uint32_t pid = 0;  // As the kernel gives it, not as the application claims.
  std::string process;
  std::string software;  // See ReleaseOf.
};

// Receives one application's bytes, unchanged. Either call may block, and may throw.
class CaptureOutput {
 public:
  virtual ~CaptureOutput() = default;
  virtual void Write(Bytes bytes) = 0;
  virtual void Close() = 0;
};

// Totals over all applications.
struct CollectorStatus {
  std::uint64_t applications = 0;
  std::uint64_t connected = 0;
  std::uint64_t inferences = 0;  // That began, in what has been written.
  std::uint64_t written_bytes = 0;
  std::size_t peak_buffer_bytes = 0;
  std::uint64_t stalls = 0;  // How often the buffer filled.
  // The text of the first exception. An output that has thrown gets nothing more.
  std::optional<std::string> failure;
};

// One thread drains the sockets and another writes, because Arm NN does not wait for its reader.
class Collector {
 public:
  // Called for each application. Null discards its bytes. It and its outputs run on the writing
  // thread alone.
  using OpenOutput = std::function<std::unique_ptr<CaptureOutput>(const Application&)>;

  // Is listening when it returns. Throws Error if it cannot, as when the name is taken.
  Collector(CollectorOptions options, OpenOutput open);
  ~Collector();

  [[nodiscard]] CollectorStatus Status() const;
  // Peers that were refused or dropped, and counters that were not found, since the last call.
  std::vector<std::string> TakeWarnings();

  // Gives up the name, asks the applications that still run to stop reporting, and returns once
  // all that they sent is written and every output is closed.
  //
  // Arm NN aborts its process when the socket closes. So the socket of each application that has
  // fallen silent is first lent to `adopt`, which may keep a duplicate until the application ends.
  void Finish(const std::function<void(int socket)>& adopt = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace inferlap
