// What the collector says to one runtime, and when. It knows no socket and reads no clock.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "armnn/collector/packet_walker.hpp"
#include "inferlap/decoder/armnn/collector.hpp"

namespace inferlap::collector {

using Clock = std::chrono::steady_clock;

class Dialogue {
 public:
  explicit Dialogue(const CollectorOptions& options) : options_(options) {}

  // Returns the part of the chunk that is sound.
  Bytes Hear(Bytes chunk, Clock::time_point now);
  void Tick(Clock::time_point now);
  // Turns off all that was turned on.
  void TurnOffReporting();

  // Set once the runtime has introduced itself.
  [[nodiscard]] const std::optional<Metadata>& Introduction() const { return introduction_; }
  [[nodiscard]] bool Broken() const { return walker_.Broken() || unreadable_; }
  [[nodiscard]] bool NeedsTicks() const { return timeline_due_.has_value(); }

  std::vector<std::byte> TakeReplies() { return std::exchange(replies_, {}); }
  std::optional<std::string> TakeWarning() { return std::exchange(warning_, std::nullopt); }

 private:
  void Acknowledge(Clock::time_point now);
  void SelectCounters();
  void Put(std::size_t value, std::size_t bytes);
  void PutHeader(wire::PacketType type, std::size_t payload_bytes = 0);

  const CollectorOptions& options_;
  PacketWalker walker_;
  std::optional<Metadata> introduction_;
  std::optional<Clock::time_point> timeline_due_;
  std::vector<std::byte> replies_;
  std::optional<std::string> warning_;
  bool unreadable_ = false;
  bool selected_ = false;
  bool leaving_ = false;
};

}  // namespace inferlap::collector
