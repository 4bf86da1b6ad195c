// Memory for tables that reach hundreds of megabytes, where touching it costs more than filling it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <future>
#include <initializer_list>
#include <span>

namespace inferlap {

inline constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;

enum class Advice : std::uint8_t {
  kHugePages,  // Faulting in small pages costs more than filling them does.
  kPopulate,   // It is about to be written.
  kDiscard,    // It will not be read again.
};

// Applies to the whole huge pages within the range. A system that lacks the means is only slower.
void Advise(void* data, std::size_t bytes, Advice advice);

template <typename Row>
void Advise(std::span<Row> rows, Advice advice) {
  Advise(rows.data(), rows.size_bytes(), advice);
}

// Has the second core clear the pages, which are about to be written. They must stay mapped for as
// long as the result exists, and its destructor waits for the work to end.
[[nodiscard]] std::future<void> PopulateInBackground(std::span<std::byte> room);

// Whether address space that is never touched costs nothing, as it does unless it is limited.
bool AddressSpaceIsFree();

struct Block {
  void* data = nullptr;
  std::size_t bytes = 0;
};

// Like realloc, but it may give more. A large block is mapped directly, so that it grows without
// being copied, and freeing it lowers the process's memory at once. Throws std::bad_alloc.
Block GrowBlock(Block block, std::size_t bytes);
void FreeBlock(Block block);

// Makes room in a std::vector for `count` more rows, keeping growth geometric.
template <typename Vector>
void ReserveMore(Vector& rows, std::size_t count) {
  if (rows.size() + count <= rows.capacity()) return;
  rows.reserve(std::max(rows.size() + count, 2 * rows.capacity()));
  Advise(std::span(rows.data(), rows.capacity()), Advice::kHugePages);
}

// As ReserveMore, and returns the room that the rows will take.
template <typename Vector>
std::span<std::byte> MakeRoom(Vector& rows, std::size_t count) {
  ReserveMore(rows, count);
  return std::as_writable_bytes(std::span(rows.data() + rows.size(), count));
}

// Calls `fill`, which writes the rooms side by side, each from its start. Where they are large, the
// second core has their pages cleared ahead of it, which costs as much as filling them.
void FillFreshRoom(std::initializer_list<std::span<std::byte>> rooms,
                   const std::function<void()>& fill);

}  // namespace inferlap
