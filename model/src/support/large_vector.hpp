// A vector of plain rows that grows without copying them, which std::vector cannot do.
#pragma once

#include <algorithm>
#include <cassert>
#include <future>
#include <memory>
#include <span>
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
  ~LargeVector() {
    preparing_ = {};
    FreeBlock({begin_, bytes_});
  }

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
    if (end_ >= prepared_) [[unlikely]] {
      Prepare();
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
    preparing_ = {};
    const std::size_t kept = size();
    const Block block = GrowBlock({begin_, bytes_}, count * kRowBytes);
    bytes_ = block.bytes;
    begin_ = static_cast<Row*>(block.data);
    end_ = prepared_ = begin_ + kept;
  }

  void swap(LargeVector& other) noexcept {
    std::swap(begin_, other.begin_);
    std::swap(end_, other.end_);
    std::swap(prepared_, other.prepared_);
    std::swap(bytes_, other.bytes_);
    std::swap(preparing_, other.preparing_);
  }

 private:
  static constexpr std::size_t kRowBytes = sizeof(Row);  // NOLINT(bugprone-sizeof-expression)
  static constexpr std::size_t kRowsPerStep = 2 * kHugePageBytes / kRowBytes;
  // Below this, the pages that are cleared and never used would cost more than is saved.
  static constexpr std::size_t kSmallRows = 8 * kRowsPerStep;

  [[nodiscard]] std::size_t FreeRows() const { return bytes_ / kRowBytes - size(); }

  // Makes room for more rows. Once the vector is large, the second core clears the pages of the
  // next step while this one fills the last.
  [[gnu::noinline]] void Prepare() {
    if (FreeRows() == 0) reserve(std::max<std::size_t>(2 * size(), 16));
    prepared_ = end_ + std::min(FreeRows(), kRowsPerStep);
    if (size() < kSmallRows) return;
    const std::span ahead(end_, std::min(FreeRows(), 2 * kRowsPerStep));
    preparing_ = PopulateInBackground(std::as_writable_bytes(ahead));
  }

  Row* begin_ = nullptr;
  Row* end_ = nullptr;
  Row* prepared_ = nullptr;  // Prepare is due when the rows reach this.
  std::size_t bytes_ = 0;
  std::future<void> preparing_;
};

}  // namespace inferlap
