// Gathers many small pieces of output into large writes.
#pragma once

#include <charconv>
#include <concepts>
#include <cstring>
#include <ostream>
#include <string_view>
#include <vector>

namespace inferlap {

// Call Flush at the end: a destructor could not report a failed write.
class Buffer {
 public:
  explicit Buffer(std::ostream& out) : out_(out), data_(kCapacity) {}

  Buffer& operator<<(std::string_view text) {
    if (text.size() > kCapacity - size_) {
      Flush();
      if (text.size() > kCapacity) return Write(text);
    }
    if (!text.empty()) std::memcpy(data_.data() + size_, text.data(), text.size());
    size_ += text.size();
    return *this;
  }

  Buffer& operator<<(char c) { return *this << std::string_view(&c, 1); }

  template <std::integral Number>
  Buffer& operator<<(Number number) {
    constexpr std::size_t kMaxDigits = 20;
    if (kMaxDigits > kCapacity - size_) Flush();
    char* const at = data_.data() + size_;
    size_ += std::to_chars(at, at + kMaxDigits, number).ptr - at;
    return *this;
  }

  void Flush() {
    const std::size_t size = size_;
    size_ = 0;
    Write({data_.data(), size});
  }

 private:
  static constexpr std::size_t kCapacity = std::size_t{256} << 10;

  Buffer& Write(std::string_view text) {
    out_.write(text.data(), static_cast<std::streamsize>(text.size()));
    return *this;
  }

  std::ostream& out_;
  std::vector<char> data_;
  std::size_t size_ = 0;
};

}  // namespace inferlap
