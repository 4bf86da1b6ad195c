// A hash table from GUIDs to small values. Sparse and huge GUIDs cost no more than dense ones.
#pragma once

#include <algorithm>
#include <utility>

#include "inferlap/decoder/armnn/records.hpp"
#include "support/large_vector.hpp"

namespace inferlap::timeline {

// 2^64 divided by the golden ratio: multiplying by it spreads neighbouring numbers apart.
inline constexpr Guid kGoldenRatio = 0x9E3779B97F4A7C15;

template <typename Value>
class GuidMap {
 public:
  [[nodiscard]] const Value* Find(Guid guid) const {
    const Slot& slot = slots_[PositionOf(guid)];
    return slot.used ? &slot.value : nullptr;
  }

  // Gives the value that is kept, which is the older one if the GUID was there already.
  Value Insert(Guid guid, Value value) {
    Slot& slot = slots_[PositionOf(guid)];
    if (slot.used) return slot.value;
    slot = {guid, value, true};
    if (++size_ * 3 > slots_.size() * 2) Grow();
    return value;
  }

  [[nodiscard]] std::size_t Bytes() const { return slots_.size() * sizeof(Slot); }

 private:
  struct Slot {
    Guid guid = 0;
    Value value{};
    bool used = false;
  };

  // Two rounds of mixing, because one multiplication clusters GUIDs that come at a fixed stride.
  [[nodiscard]] std::size_t PositionOf(Guid guid) const {
    Guid hash = guid * kGoldenRatio;
    hash = (hash ^ hash >> 32) * kGoldenRatio;
    const std::size_t mask = slots_.size() - 1;
    std::size_t at = hash >> 32 & mask;
    while (slots_[at].used && slots_[at].guid != guid) at = (at + 1) & mask;
    return at;
  }

  void Grow() {
    for (const Slot& slot : std::exchange(slots_, LargeVector<Slot>(slots_.size() * 2))) {
      if (slot.used) slots_[PositionOf(slot.guid)] = slot;
    }
  }

  LargeVector<Slot> slots_ = LargeVector<Slot>(16);
  std::size_t size_ = 0;
};

}  // namespace inferlap::timeline
