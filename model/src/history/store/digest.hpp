// A 64-bit FNV-1a hash of some content. Stores hold these, so the method must never change.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace inferlap::history {

class Digest {
 public:
  Digest& Add(std::uint64_t number) {
    for (int shift = 0; shift < 64; shift += 8) AddByte(static_cast<std::uint8_t>(number >> shift));
    return *this;
  }

  Digest& Add(std::optional<std::string_view> given) {
    const std::string_view text = given.value_or("");
    for (const char c : text) AddByte(static_cast<std::uint8_t>(c));
    return Add(text.size());
  }

  [[nodiscard]] std::string Text() const { return fmt::format("{:016x}", state_); }

 private:
  void AddByte(std::uint8_t byte) { state_ = (state_ ^ byte) * 0x100000001B3; }

  std::uint64_t state_ = 0xCBF29CE484222325;
};

}  // namespace inferlap::history
