// Tells quickly that a line holds none of some words, by looking at every fourth position.
#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <string_view>

namespace inferlap::text {

class WordFilter {
 public:
  // Each word must have seven characters or more.
  WordFilter(std::initializer_list<std::string_view> words) {
    // Wherever a word stands, one of its first four parts begins at a position that is looked at.
    for (const std::string_view word : words) {
      for (std::size_t at = 0; at < kPartSize; ++at) parts_.set(HashOfPart(&word.at(at + 3) - 3));
    }
  }

  // It is always true for a line that holds a word, and now and then for one that does not.
  [[nodiscard]] bool MayHoldOne(std::string_view line) const {
    for (std::size_t at = 0; at + kPartSize <= line.size(); at += kPartSize) {
      if (parts_[HashOfPart(line.data() + at)]) return true;
    }
    return false;
  }

 private:
  static constexpr std::size_t kPartSize = sizeof(std::uint32_t);

  static std::size_t HashOfPart(const char* characters) {
    std::uint32_t part = 0;
    std::memcpy(&part, characters, kPartSize);
    return (part * 0x9E3779B1U) >> 16;
  }

  std::bitset<std::size_t{1} << 16> parts_;
};

}  // namespace inferlap::text
