// Storage for tables that reach hundreds of megabytes.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <vector>

namespace inferlap {

inline constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;

enum class Advice : std::uint8_t {
  kHugePages,  // Faulting in small pages costs more than filling them does.
  kPopulate,   // It is about to be written.
  kDiscard,    // It will not be read again.
};

// Applies to the whole huge pages within `rows`. A system that lacks the means is only slower.
template <typename Row>
void Advise([[maybe_unused]] std::span<Row> rows, [[maybe_unused]] Advice advice) {
#ifdef MADV_POPULATE_WRITE
  constexpr std::array kCodes{MADV_HUGEPAGE, MADV_POPULATE_WRITE, MADV_DONTNEED};
  void* data = rows.data();
  std::size_t bytes = rows.size_bytes();
  if (std::align(kHugePageBytes, kHugePageBytes, data, bytes) == nullptr) return;
  ::madvise(data, bytes - bytes % kHugePageBytes, kCodes.at(static_cast<std::size_t>(advice)));
#endif
}

// Maps large blocks directly, so that freeing one lowers the process's memory at once.
template <typename T>
struct LargeAllocator {
  using value_type = T;
  static constexpr std::size_t kRowBytes = sizeof(T);  // NOLINT(bugprone-sizeof-expression)

  LargeAllocator() = default;
  template <typename U>
  explicit LargeAllocator(const LargeAllocator<U>& /*other*/) {}
  bool operator==(const LargeAllocator&) const = default;

  T* allocate(std::size_t count) {
    const std::size_t bytes = count * kRowBytes;
    if (bytes < kHugePageBytes) return std::allocator<T>().allocate(count);
    void* data = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED) throw std::bad_alloc();  // NOLINT(performance-no-int-to-ptr)
    Advise(std::span(static_cast<T*>(data), count), Advice::kHugePages);
    return static_cast<T*>(data);
  }

  void deallocate(T* data, std::size_t count) {
    if (count * kRowBytes < kHugePageBytes) return std::allocator<T>().deallocate(data, count);
    ::munmap(data, count * kRowBytes);
  }
};

template <typename T>
using LargeVector = std::vector<T, LargeAllocator<T>>;

// Makes room for `count` more rows, keeping growth geometric.
template <typename Vector>
void ReserveMore(Vector& rows, std::size_t count) {
  if (rows.size() + count <= rows.capacity()) return;
  rows.reserve(std::max(rows.size() + count, 2 * rows.capacity()));
  Advise(std::span(rows.data(), rows.capacity()), Advice::kHugePages);
}

}  // namespace inferlap
