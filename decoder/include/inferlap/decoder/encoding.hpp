// Text as editors and shells save it. PowerShell's > writes UTF-16 with a byte-order mark.
#pragma once

#include <iconv.h>

#include <cerrno>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "inferlap/decoder/error.hpp"

namespace inferlap {

inline constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

inline bool HasUtf16Mark(std::string_view saved) {
  return saved.starts_with("\xFF\xFE") || saved.starts_with("\xFE\xFF");
}

// Turns UTF-16 that begins with its mark, in chunks of any size, into UTF-8.
class Utf16Decoder {
 public:
  Utf16Decoder() : converter_(iconv_open("UTF-8", "UTF-16")) {
    if (reinterpret_cast<std::intptr_t>(converter_) == -1) throw Error("save it as UTF-8");
  }
  Utf16Decoder(const Utf16Decoder&) = delete;
  Utf16Decoder& operator=(const Utf16Decoder&) = delete;
  ~Utf16Decoder() { iconv_close(converter_); }

  // Half a surrogate pair becomes U+FFFD.
  std::string Decode(std::string_view chunk) {
    pending_ += chunk;
    std::string text(2 * pending_.size(), '\0');
    std::pair from(pending_.data(), pending_.size());
    std::pair to(text.data(), text.size());
    while (iconv(converter_, &from.first, &from.second, &to.first, &to.second) == kFailed &&
           errno == EILSEQ) {
      from = {from.first + 2, from.second - 2};
      to = {to.first + kReplacement.copy(to.first, to.second), to.second - kReplacement.size()};
    }
    pending_.erase(0, pending_.size() - from.second);
    text.resize(text.size() - to.second);
    return text;
  }

  // The bytes of a character whose end has not come.
  [[nodiscard]] std::size_t Pending() const { return pending_.size(); }

 private:
  static constexpr auto kFailed = static_cast<std::size_t>(-1);
  static constexpr std::string_view kReplacement = "\xEF\xBF\xBD";

  iconv_t converter_;
  std::string pending_;
};

// Converts a small file of UTF-16 with a mark, and leaves other text as it is. Throws Error for
// UTF-16 that is cut off, and for a NUL, at which a JSON parser would silently stop. `kind` is what
// the text should be, such as "a network file".
inline std::string TextAsUtf8(std::string_view saved, const std::string& kind) {
  std::string text(saved);
  if (HasUtf16Mark(saved)) {
    Utf16Decoder decoder;
    text = decoder.Decode(saved);
    if (decoder.Pending() != 0) {
      throw Error("byte " + std::to_string(saved.size() - decoder.Pending()) + " is not UTF-16");
    }
  }
  if (const std::size_t at = text.find('\0'); at != std::string::npos) {
    throw Error("not " + kind + ", which is text: byte " + std::to_string(at) + " is NUL");
  }
  return text;
}

}  // namespace inferlap
