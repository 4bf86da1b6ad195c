// Lists the rows of one table under the rows of another that they refer to.
#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "inferlap/model/table.hpp"

namespace inferlap {

template <typename Owner>
class RowIndex {
 public:
  template <typename Rows, typename Row>
  RowIndex(const Table<Owner>& owners, const Rows& rows, Id<Owner> Row::*owner)
      : ends_(owners.size() + 1), positions_(rows.size()) {
    for (const Row& row : rows) ++ends_[SlotOf(row.*owner)];
    std::exclusive_scan(ends_.begin(), ends_.end(), ends_.begin(), 0U);
    std::uint32_t position = 0;
    for (const Row& row : rows) positions_[ends_[SlotOf(row.*owner)]++] = position++;
  }

  // The positions of that owner's rows, in order. None gives the rows that have no owner.
  std::span<const std::uint32_t> operator[](Id<Owner> owner) const {
    const std::size_t slot = SlotOf(owner);
    return std::span(positions_).first(ends_[slot]).subspan(slot == 0 ? 0 : ends_[slot - 1]);
  }

 private:
  [[nodiscard]] std::size_t SlotOf(Id<Owner> owner) const {
    return owner ? owner.index : ends_.size() - 1;
  }

  std::vector<std::uint32_t> ends_;
  std::vector<std::uint32_t> positions_;
};

}  // namespace inferlap
