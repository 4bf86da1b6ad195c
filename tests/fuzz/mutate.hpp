// Lets a fuzz target mix its own changes with libFuzzer's blind ones.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace inferlap::test {

// Returns the new size.
template <typename Mutator>
std::size_t MutateWith(std::uint8_t* data, std::size_t size, std::size_t most, unsigned seed) {
  std::vector<std::uint8_t> bytes(data, data + size);
  if (seed % 3 == 0 || !Mutator(bytes, seed).Mutate() || bytes.empty()) {
    return LLVMFuzzerMutate(data, size, most);
  }
  return std::copy_n(bytes.begin(), std::min(bytes.size(), most), data) - data;
}

}  // namespace inferlap::test
