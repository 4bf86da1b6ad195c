// Holds one report to the stated limits.
#pragma once

#include <cstddef>
#include <cstdint>

#include "armnn/report/syntax.hpp"
#include "inferlap/decoder/limits.hpp"

namespace inferlap::report {

// Each check throws LimitError, naming the line and the limit.
class LimitChecker {
 public:
  explicit LimitChecker(const Limits& limits) : limits_(limits) {}

  void CountMemory(std::uint64_t bytes, Place place) {
    bytes_ += bytes;
    if (bytes_ > limits_.memory_bytes) FailMemory(place);
  }
  void CheckText(std::size_t bytes, Place place) const;
  void CheckNesting(std::size_t depth, Place place) const;

  [[nodiscard]] std::uint64_t MemoryUsed() const { return bytes_; }

 private:
  [[noreturn]] void FailMemory(Place place) const;

  Limits limits_;
  std::uint64_t bytes_ = 0;
};

}  // namespace inferlap::report
