// One peer, from its arrival to its end: what it sends goes to the spool.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "armnn/collector/dialogue.hpp"
#include "armnn/collector/socket.hpp"
#include "armnn/collector/spool.hpp"

namespace inferlap::collector {

class Connection {
 public:
  Connection(Descriptor socket, std::uint32_t pid, const CollectorOptions& options, Spool& spool);

  // Reads once, with `room` as scratch space. Returns how many bytes had arrived.
  std::size_t Read(std::span<std::byte> room);
  void Tick();
  void TurnOffReporting();
  // Reads what is left, and ends.
  void HangUp(std::span<std::byte> room);
  // Ends, but leaves the socket open.
  Descriptor Release();
  // Ends, with a warning that the peer "`did` and was dropped".
  void Drop(std::string_view did);

  [[nodiscard]] const Descriptor& Socket() const { return socket_; }
  [[nodiscard]] Clock::time_point LastExchange() const { return last_exchange_; }
  [[nodiscard]] bool Ended() const { return !socket_; }
  [[nodiscard]] bool Introduced() const { return stream_.has_value(); }
  [[nodiscard]] bool NeedsTicks() const { return !Introduced() || dialogue_.NeedsTicks(); }

 private:
  void Keep(Bytes bytes);
  void Reply();
  void End() { Release(); }
  [[nodiscard]] std::string Name() const;

  Descriptor socket_;
  std::uint32_t pid_;
  Spool& spool_;
  Dialogue dialogue_;
  Clock::time_point introduction_due_;
  Clock::time_point last_exchange_;
  std::vector<std::byte> held_;  // Until it is known to be a runtime, so garbage makes no file.
  std::optional<std::uint64_t> stream_;
};

}  // namespace inferlap::collector
