// The packets about counters: their directory in both layouts, selections and samples.
#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "armnn/capture/payloads.hpp"

namespace inferlap::capture {
namespace {

std::uint16_t High(std::uint32_t word) { return static_cast<std::uint16_t>(word >> 16); }
std::uint16_t Low(std::uint32_t word) { return static_cast<std::uint16_t>(word); }

// The two layouts hold the same records, and differ in what their offsets count from.
class CounterDirectoryParser {
 public:
  explicit CounterDirectoryParser(const Cursor& payload)
      : payload_(payload), budget_(kMaxReuse * payload.Remaining()) {}

  std::optional<CounterDirectory> Parse() {
    Cursor header = payload_;
    std::array<OffsetTable, 3> tables;
    for (OffsetTable& table : tables) table = {High(header.U32()), header.U32()};
    directory_.legacy_layout = tables[0].position == 0;
    const std::uint64_t entries = tables[0].count + tables[1].count + tables[2].count;
    for (OffsetTable& table : tables) {
      if (directory_.legacy_layout) table.position += kHeaderBytes;
      table.base = directory_.legacy_layout ? kHeaderBytes + 4 * entries : table.position;
    }
    ok_ = header.Ok();

    ForEach(tables[0], [&](Cursor record) { ReadNamed(record, devices_); });
    ForEach(tables[1], [&](Cursor record) { ReadNamed(record, sets_); });
    ForEach(tables[2], [&](Cursor record) { ReadCategory(record); });
    if (!ok_) return std::nullopt;
    return std::move(directory_);
  }

 private:
  static constexpr std::uint64_t kHeaderBytes = 24;
  // Offsets can name one record again and again. What is read is kept in step with the packet.
  static constexpr std::size_t kMaxReuse = 64;

  struct OffsetTable {
    std::uint64_t count = 0;
    std::uint64_t position = 0;
    std::uint64_t base = 0;
  };

  template <typename Visit>
  void ForEach(const OffsetTable& table, Visit visit) {
    Cursor entries = payload_.At(table.position);
    for (std::uint64_t i = 0; i < table.count && ok_; ++i) {
      const Cursor record = payload_.At(table.base + entries.U32());
      ok_ = entries.Ok() && record.Ok();
      if (ok_) visit(record);
    }
  }

  [[nodiscard]] std::uint64_t BaseOf(const Cursor& record, std::uint64_t fixed_words) const {
    return record.Position() + (directory_.legacy_layout ? 4 * fixed_words : 0);
  }

  std::string Keep(std::string_view text) {
    const std::size_t cost = text.size() + 32;
    ok_ = ok_ && cost <= budget_;
    if (!ok_) return {};
    budget_ -= cost;
    return std::string(text);
  }

  std::string TextAt(std::uint64_t base, Cursor& record) {
    Cursor at = payload_.At(base + record.U32());
    const std::string_view text = at.String();
    ok_ = ok_ && record.Ok() && at.Ok();
    return Keep(text);
  }

  void ReadNamed(Cursor& record, std::map<std::uint16_t, std::string>& names) {
    const std::uint64_t base = BaseOf(record, 2);
    const std::uint16_t uid = High(record.U32());
    names[uid] = TextAt(base, record);
  }

  void ReadCategory(Cursor& record) {
    const std::uint64_t base = BaseOf(record, 4);
    if (directory_.legacy_layout) record.U32();
    OffsetTable counters{High(record.U32()), base + record.U32()};
    counters.base = directory_.legacy_layout ? base : counters.position;
    const std::string category = TextAt(base, record);
    ForEach(counters, [&](Cursor counter) { ReadCounter(counter, category); });
  }

  void ReadCounter(Cursor& record, const std::string& category) {
    const std::uint64_t base = BaseOf(record, 8);
    CounterDeclaration& counter = directory_.counters.emplace_back();
    const std::uint32_t uids = record.U32();
    const std::uint32_t owners = record.U32();
    counter.uid = Low(uids);
    counter.last_uid = std::max(High(uids), counter.uid);
    counter.device = Keep(devices_[High(owners)]);
    counter.set = Keep(sets_[Low(owners)]);
    counter.category = Keep(category);
    counter.delta = High(record.U32()) == 0;
    counter.multiplier = record.F64();
    counter.name = TextAt(base, record);
    counter.description = TextAt(base, record);
    if (Cursor(record).U32() != 0) counter.unit = TextAt(base, record);
    // A sample times the multiplier, and sums of those, must stay finite.
    ok_ = ok_ && std::abs(counter.multiplier) < 1e200;
  }

  Cursor payload_;
  std::size_t budget_;
  bool ok_ = true;
  CounterDirectory directory_;
  std::map<std::uint16_t, std::string> devices_;
  std::map<std::uint16_t, std::string> sets_;
};

}  // namespace

std::optional<CounterDirectory> ParseCounterDirectory(Cursor payload) {
  return CounterDirectoryParser(payload).Parse();
}

std::optional<CounterSelection> ParseCounterSelection(Cursor payload, wire::PacketType type) {
  CounterSelection selection;
  if (payload.Remaining() == 0) return selection;
  if (type == wire::PacketType::kJobCounterSelection) {
    selection.job = payload.U64();
  } else {
    selection.period_us = payload.U32();
  }
  while (payload.Ok() && payload.Remaining() > 0) selection.uids.push_back(payload.U16());
  if (!payload.Ok()) return std::nullopt;
  return selection;
}

std::optional<CounterValues> ParseCounterValues(Cursor payload, wire::PacketType type) {
  CounterValues sample;
  sample.time = payload.U64();
  if (type != wire::PacketType::kCounterSample) sample.job = payload.U64();
  sample.after_job = type == wire::PacketType::kSampleAfterJob;
  std::vector<std::uint16_t> uids;
  while (payload.Ok() && payload.Remaining() > 0) {
    uids.push_back(payload.U16());
    sample.values.push_back({uids.back(), payload.U32()});
  }
  // Zeroed bytes would otherwise read as many samples of counter 0.
  std::sort(uids.begin(), uids.end());
  if (!payload.Ok() || std::adjacent_find(uids.begin(), uids.end()) != uids.end()) {
    return std::nullopt;
  }
  return sample;
}

}  // namespace inferlap::capture
