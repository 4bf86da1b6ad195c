#include "armnn/collector/dialogue.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <strings.h>

#include <algorithm>
#include <limits>

namespace inferlap::collector {
namespace {

using wire::PacketType;

// What the packets that open a stream say.
struct Opening : RecordSink {
  explicit Opening(const PacketWalker& walker) {
    CaptureReader reader(*this);
    reader.Feed(walker.MetadataPacket());
    reader.Feed(walker.CounterDirectoryPacket());
    reader.Finish();
  }

  void OnMetadata(const Metadata& record) final { metadata = record; }
  void OnCounterDirectory(const CounterDirectory& record) final { counters = record.counters; }

  std::optional<Metadata> metadata;
  std::vector<CounterDeclaration> counters;
};

bool HasNameOrUid(const CounterDeclaration& counter, const std::string& word) {
  return strcasecmp(counter.name.c_str(), word.c_str()) == 0 || word == std::to_string(counter.uid);
}

// A counter with one value per core has a range of uids. Ranges may overlap in a damaged directory.
std::vector<std::uint16_t> UidsOf(std::vector<CounterDeclaration> counters) {
  std::ranges::sort(counters, {}, &CounterDeclaration::uid);
  std::vector<std::uint16_t> uids;
  std::uint32_t next = 0;
  for (const CounterDeclaration& counter : counters) {
    const std::uint32_t last = std::max(counter.uid, counter.last_uid);
    for (next = std::max<std::uint32_t>(next, counter.uid); next <= last; ++next) {
      uids.push_back(static_cast<std::uint16_t>(next));
    }
  }
  return uids;
}

std::optional<std::string> DescribeMissing(const std::vector<std::string>& wanted,
                                           const std::vector<CounterDeclaration>& counters) {
  std::vector<std::string> missing;
  for (const std::string& word : wanted) {
    const auto matches = [&](const CounterDeclaration& one) { return HasNameOrUid(one, word); };
    if (std::ranges::none_of(counters, matches)) missing.push_back('"' + word + '"');
  }
  if (missing.empty()) return std::nullopt;
  std::vector<std::string> offered;
  offered.reserve(counters.size());
  for (const CounterDeclaration& counter : counters) {
    offered.push_back(fmt::format("\"{}\" ({})", counter.name, counter.uid));
  }
  if (offered.empty()) offered.emplace_back("none");
  return fmt::format("has no counter {}; it has {}", fmt::join(missing, " or "),
                     fmt::join(offered, ", "));
}

}  // namespace

Bytes Dialogue::Hear(Bytes chunk, Clock::time_point now) {
  const Bytes sound = chunk.first(walker_.Feed(chunk));
  if (!introduction_ && !walker_.MetadataPacket().empty()) Acknowledge(now);
  if (introduction_ && !selected_ && !walker_.CounterDirectoryPacket().empty()) SelectCounters();
  return sound;
}

void Dialogue::Tick(Clock::time_point now) {
  if (!timeline_due_ || now < *timeline_due_) return;
  timeline_due_.reset();
  PutHeader(PacketType::kTimelineOn);
}

void Dialogue::TurnOffReporting() {
  leaving_ = true;
  timeline_due_.reset();
  if (!introduction_) return;
  PutHeader(PacketType::kTimelineOff);
  PutHeader(PacketType::kCounterSelection);
}

void Dialogue::Acknowledge(Clock::time_point now) {
  introduction_ = Opening(walker_).metadata;
  unreadable_ = !introduction_;
  if (unreadable_) return;
  // The acknowledgement lets the application go on, so the timeline's state travels with it.
  PutHeader(PacketType::kAcknowledge);
  if (leaving_ || options_.delay.count() > 0) PutHeader(PacketType::kTimelineOff);
  if (leaving_) return;
  timeline_due_ = now + options_.delay;
  Tick(now);
}

void Dialogue::SelectCounters() {
  selected_ = true;
  if (leaving_) return;
  std::vector<CounterDeclaration> counters = Opening(walker_).counters;
  if (options_.counters) {
    warning_ = DescribeMissing(*options_.counters, counters);
    std::erase_if(counters, [&](const CounterDeclaration& counter) {
      return std::ranges::none_of(
          *options_.counters, [&](const std::string& word) { return HasNameOrUid(counter, word); });
    });
  }
  const std::vector<std::uint16_t> uids = UidsOf(std::move(counters));
  if (uids.empty()) return;
  const auto period = std::clamp<std::int64_t>(options_.period.count(), 1,
                                               std::numeric_limits<std::uint32_t>::max());
  PutHeader(PacketType::kCounterSelection, sizeof(std::uint32_t) + uids.size() * sizeof uids[0]);
  Put(period, sizeof(std::uint32_t));
  for (const std::uint16_t uid : uids) Put(uid, sizeof uid);
}

void Dialogue::Put(std::size_t value, std::size_t bytes) {
  for (std::size_t i = 0; i < bytes; ++i) {
    const std::size_t place = walker_.BigEndian() ? bytes - 1 - i : i;
    replies_.push_back(static_cast<std::byte>(value >> (8 * place) & 0xFF));
  }
}

void Dialogue::PutHeader(PacketType type, std::size_t payload_bytes) {
  Put(static_cast<std::uint32_t>(type), sizeof(std::uint32_t));
  Put(payload_bytes, sizeof(std::uint32_t));
}

}  // namespace inferlap::collector
