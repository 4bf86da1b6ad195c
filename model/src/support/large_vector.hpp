// A vector of plain rows that grows without copying them, which std::vector cannot do.
#pragma once

#include <algorithm>
#include <cassert>
#include <memory>
#include <type_traits>
#include <utility>

#include "support/pages.hpp"

namespace inferlap {

// It has the standard's names, so that the standard's algorithms can use it.
template <typename Row>
class LargeVector {
  static_assert(std::is_trivially_copyable_v<Row>);

 public:
  LargeVector() = default;
  // Numbers are left unset, so that their pages are first touched by the thread that fills them.
  explicit LargeVector(std::size_t count) {
    reserve(count);
    end_ = std::uninitialized_default_construct_n(begin_, count);
  }
  LargeVector(LargeVector&& other) noexcept { swap(other); }
  LargeVector& operator=(LargeVector&& other) noexcept {
    swap(other);
    return *this;
  }
  ~LargeVector() { FreeBlock({begin_, bytes_}); }

  [[nodiscard]] Row* begin() { return begin_; }
  [[nodiscard]] Row* end() { return end_; }
  [[nodiscard]] const Row* begin() const { return begin_; }
  [[nodiscard]] const Row* end() const { return end_; }
  [[nodiscard]] std::size_t size() const { return end_ - begin_; }
  [[nodiscard]] bool empty() const { return begin_ == end_; }

  Row& operator[](std::size_t position) {
    assert(position < size());
    return begin_[position];
  }
  const Row& operator[](std::size_t position) const {
    assert(position < size());
    return begin_[position];
  }
  [[nodiscard]] const Row& back() const {
    assert(!empty());
    return end_[-1];
  }

  // `row` must not be one of this vector's own.
  void push_back(const Row& row) { emplace_back(row); }
  template <typename... Arguments>
  Row& emplace_back(Arguments&&... arguments) {
    if (end_ == limit_) [[unlikely]] {
      reserve(std::max<std::size_t>(2 * size(), 16));
    }
    return *std::construct_at(end_++, std::forward<Arguments>(arguments)...);
  }
  void pop_back() {
    assert(!empty());
    --end_;
  }
  void erase(Row* first, Row* last) { end_ = std::copy(last, end_, first); }

  // Unlike std::vector's, it gives the memory back.
  void clear() { LargeVector().swap(*this); }

  [[gnu::noinline]] void reserve(std::size_t count) {
    if (count * kRowBytes <= bytes_) return;
    const std::size_t kept = size();
    const Block block = GrowBlock({begin_, bytes_}, count * kRowBytes);
    bytes_ = block.bytes;
    begin_ = static_cast<Row*>(block.data);
    end_ = begin_ + kept;
    limit_ = begin_ + bytes_ / kRowBytes;
  }

  void swap(LargeVector& other) noexcept {
    std::swap(begin_, other.begin_);
    std::swap(end_, other.end_);
    std::swap(limit_, other.limit_);
    std::swap(bytes_, other.bytes_);
  }

 private:
  static constexpr std::size_t kRowBytes = sizeof(Row);  // NOLINT(bugprone-sizeof-expression)

  Row* begin_ = nullptr;
  Row* end_ = nullptr;
  Row* limit_ = nullptr;
  std::size_t bytes_ = 0;
};

}  // namespace inferlap
