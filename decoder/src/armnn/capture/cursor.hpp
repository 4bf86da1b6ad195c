// The one way in which the bytes of a capture are read.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "inferlap/decoder/bytes.hpp"

namespace inferlap::capture {

// A read past the end gives zeros and fails the cursor for good, so a parser can read a whole
// record and ask once.
class Cursor {
 public:
  Cursor(Bytes bytes, std::endian order) : bytes_(bytes), order_(order) {}

  [[nodiscard]] std::endian Order() const { return order_; }
  [[nodiscard]] bool Ok() const { return ok_; }
  [[nodiscard]] std::size_t Position() const { return at_; }
  [[nodiscard]] std::size_t Remaining() const { return bytes_.size() - at_; }
  [[nodiscard]] Bytes Rest() const { return bytes_.subspan(at_); }
  void Fail() { ok_ = false; }

  // A cursor over the same bytes, at `position`.
  [[nodiscard]] Cursor At(std::uint64_t position) const {
    Cursor other(bytes_, order_);
    other.ok_ = ok_;
    other.Take(position);
    return other;
  }

  Bytes Take(std::uint64_t count) {
    if (count > Remaining()) [[unlikely]] {
      ok_ = false;
      return {};
    }
    const Bytes taken = bytes_.subspan(at_, count);
    at_ += count;
    return taken;
  }

  std::uint8_t U8() { return Read<std::uint8_t>(); }
  std::uint16_t U16() { return Read<std::uint16_t>(); }
  std::uint32_t U32() { return Read<std::uint32_t>(); }
  std::uint64_t U64() { return Read<std::uint64_t>(); }
  double F64() { return std::bit_cast<double>(U64()); }

  // A length that includes the NUL, the text, and padding to a multiple of four.
  std::string_view String() {
    const std::uint64_t length = U32();
    const std::string_view padded = AsText(Take((length + 3) / 4 * 4));
    if (!ok_ || length == 0 || padded.find('\0') != length - 1) {
      ok_ = false;
      return {};
    }
    return padded.substr(0, length - 1);
  }

  // Text up to a NUL, or up to the end.
  std::string_view PlainText() {
    const std::string_view rest = AsText(Take(Remaining()));
    return rest.substr(0, rest.find('\0'));
  }

 private:
  template <typename Number>
  Number Read() {
    Number value = 0;
    if (sizeof value > Remaining()) [[unlikely]] {
      ok_ = false;
      return 0;
    }
    std::memcpy(&value, bytes_.data() + at_, sizeof value);
    at_ += sizeof value;
    if (order_ == std::endian::native) [[likely]] {
      return value;
    }
    return static_cast<Number>(__builtin_bswap64(value) >> (64 - 8 * sizeof value));
  }

  Bytes bytes_;
  std::size_t at_ = 0;
  std::endian order_;
  bool ok_ = true;
};

}  // namespace inferlap::capture
