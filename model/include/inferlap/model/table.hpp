// Tables whose rows refer to each other by small ids, one distinct id type per table.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

namespace inferlap {

// The position of a Row in its Table, or none. None sorts last.
template <typename Row>
struct Id {
  static constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();

  constexpr Id() = default;
  constexpr explicit Id(std::size_t position) : index(static_cast<std::uint32_t>(position)) {}

  constexpr explicit operator bool() const { return index != kNone; }
  constexpr bool operator==(const Id&) const = default;
  constexpr std::strong_ordering operator<=>(const Id& other) const {
    return index <=> other.index;
  }

  std::uint32_t index = kNone;
};

// A vector that can also be indexed by the ids of Key. Key differs from Row in a side table.
template <typename Row, typename Key = Row>
class Table : public std::vector<Row> {
 public:
  using std::vector<Row>::vector;
  using std::vector<Row>::operator[];

  Row& operator[](Id<Key> id) { return (*this)[id.index]; }
  const Row& operator[](Id<Key> id) const { return (*this)[id.index]; }

  Id<Key> Add(Row row) {
    this->push_back(std::move(row));
    return Id<Key>(this->size() - 1);
  }

  // `row` must be a reference into this table.
  [[nodiscard]] Id<Key> IdOf(const Row& row) const {
    return Id<Key>(static_cast<std::size_t>(&row - this->data()));
  }
};

}  // namespace inferlap
