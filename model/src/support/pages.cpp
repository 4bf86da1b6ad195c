#include "support/pages.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <future>
#include <memory>
#include <new>
#include <utility>

namespace inferlap {
namespace {

// The work is only a help, so it is left undone where no thread can be had.
std::future<void> InBackground(std::function<void()> work) {
  return std::async(std::launch::async | std::launch::deferred, std::move(work));
}

bool IsMapped([[maybe_unused]] std::size_t bytes) {
#ifdef MREMAP_MAYMOVE
  return bytes >= kHugePageBytes;
#else
  return false;
#endif
}

// Null if there is no room.
void* Remap([[maybe_unused]] Block block, [[maybe_unused]] std::size_t bytes) {
#ifdef MREMAP_MAYMOVE
  void* const data =
      IsMapped(block.bytes)
          ? ::mremap(block.data, block.bytes, bytes, MREMAP_MAYMOVE)
          : ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (data == MAP_FAILED) return nullptr;  // NOLINT(performance-no-int-to-ptr)
  // All of it, because advice to a part would split the mapping, which then could not grow.
  ::madvise(data, bytes, MADV_HUGEPAGE);
  if (block.bytes > 0 && !IsMapped(block.bytes)) {
    std::memcpy(data, block.data, block.bytes);
    FreeBlock(block);
  }
  return data;
#else
  return nullptr;
#endif
}

}  // namespace

void Advise([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes,
            [[maybe_unused]] Advice advice) {
#ifdef MADV_POPULATE_WRITE
  constexpr std::array kCodes{MADV_HUGEPAGE, MADV_POPULATE_WRITE, MADV_DONTNEED};
  if (std::align(kHugePageBytes, kHugePageBytes, data, bytes) == nullptr) return;
  ::madvise(data, bytes - bytes % kHugePageBytes, kCodes.at(static_cast<std::size_t>(advice)));
#endif
}

std::future<void> PopulateInBackground(std::span<std::byte> room) {
  return InBackground([room] { Advise(room, Advice::kPopulate); });
}

void FillFreshRoom(std::initializer_list<std::span<std::byte>> rooms,
                   const std::function<void()>& fill) {
  std::size_t bytes = 0;
  for (const std::span<std::byte> room : rooms) bytes += room.size();
  if (bytes < 2 * kHugePageBytes) return fill();
  const auto populate = [&] {
    constexpr std::size_t kSteps = 8;
    for (std::size_t step = 0; step < kSteps; ++step) {
      for (const std::span<std::byte> room : rooms) {
        // Steps overlap by a huge page, or the one on each border would be in neither.
        const std::span rest = room.subspan(room.size() / kSteps * step);
        Advise(rest.first(std::min(rest.size(), room.size() / kSteps + kHugePageBytes)),
               Advice::kPopulate);
      }
    }
  };
  const std::future<void> ahead = InBackground(populate);
  fill();
}

bool AddressSpaceIsFree() {
  const auto is_unlimited = [](auto resource) {
    rlimit limit{};
    return ::getrlimit(resource, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY;
  };
  return sizeof(void*) >= 8 && is_unlimited(RLIMIT_AS) && is_unlimited(RLIMIT_DATA);
}

Block GrowBlock(Block block, std::size_t bytes) {
  if (IsMapped(bytes)) bytes += (kHugePageBytes - bytes % kHugePageBytes) % kHugePageBytes;
  void* const data = IsMapped(bytes) ? Remap(block, bytes) : std::realloc(block.data, bytes);
  if (data == nullptr) throw std::bad_alloc();
  return {data, bytes};
}

void FreeBlock(Block block) {
  if (IsMapped(block.bytes)) {
    ::munmap(block.data, block.bytes);
  } else {
    std::free(block.data);
  }
}

}  // namespace inferlap
