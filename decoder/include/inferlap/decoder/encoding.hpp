// Text as editors and shells save it. PowerShell's > writes UTF-16 with a byte-order mark.
#pragma once

#include <cwchar>
#include <locale>
#include <optional>
#include <string>
#include <string_view>

#include "inferlap/decoder/error.hpp"

namespace inferlap {

inline constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

inline bool HasUtf16Mark(std::string_view saved) {
  return saved.starts_with("\xFF\xFE") || saved.starts_with("\xFE\xFF");
}

// Turns UTF-16 that begins with its mark, in chunks of any size, into UTF-8. It uses the C++
// library, because iconv loads its converters from files, which a static program cannot count on.
class Utf16Decoder {
 public:
  // Half a surrogate pair becomes U+FFFD.
  std::string Decode(std::string_view chunk) {
    TakeUnits(chunk);
    const auto& converter =
        std::use_facet<std::codecvt<char16_t, char8_t, std::mbstate_t>>(std::locale::classic());
    std::u8string text(3 * units_.size(), u8'\0');
    const char16_t* from = units_.data();
    char8_t* to = text.data();
    std::mbstate_t state{};
    while (converter.out(state, from, units_.data() + units_.size(), from, to,
                         text.data() + text.size(), to) == std::codecvt_base::error) {
      const std::size_t at = from - units_.data();
      if (!first_damage_) first_damage_ = decoded_bytes_ + 2 * at;
      units_[at] = u'\uFFFD';
    }
    decoded_bytes_ += 2 * (from - units_.data());
    units_.erase(0, from - units_.data());
    return {text.data(), to};
  }

  // The bytes of a character whose end has not come.
  [[nodiscard]] std::size_t Pending() const { return 2 * units_.size() + bytes_.size(); }

  // The offset of the first byte that was replaced, or that is pending.
  [[nodiscard]] std::optional<std::size_t> FirstUndecoded() const {
    return first_damage_ || Pending() == 0 ? first_damage_ : decoded_bytes_;
  }

 private:
  void TakeUnits(std::string_view chunk) {
    bytes_ += chunk;
    std::size_t at = 0;
    if (decoded_bytes_ == 0 && bytes_.size() >= 2) {
      high_byte_ = bytes_.starts_with("\xFE\xFF") ? 0 : 1;
      at = decoded_bytes_ = 2;
    }
    for (; at + 2 <= bytes_.size(); at += 2) {
      units_ += static_cast<char16_t>(static_cast<unsigned char>(bytes_[at + high_byte_]) << 8 |
                                      static_cast<unsigned char>(bytes_[at + 1 - high_byte_]));
    }
    bytes_.erase(0, at);
  }

  std::size_t high_byte_ = 0;  // Which of a unit's two bytes it is.
  std::size_t decoded_bytes_ = 0;
  std::optional<std::size_t> first_damage_;
  std::string bytes_;
  std::u16string units_;
};

// Converts a small file of UTF-16 with a mark, and leaves other text as it is. Throws Error for
// damaged UTF-16, and for a NUL, at which a JSON parser would silently stop. `kind` is what
// the text should be, such as "a network file".
inline std::string TextAsUtf8(std::string_view saved, const std::string& kind) {
  std::string text(saved);
  if (HasUtf16Mark(saved)) {
    Utf16Decoder decoder;
    text = decoder.Decode(saved);
    if (const std::optional<std::size_t> at = decoder.FirstUndecoded()) {
      throw Error("byte " + std::to_string(*at) + " is not UTF-16");
    }
  }
  if (const std::size_t at = text.find('\0'); at != std::string::npos) {
    throw Error("not " + kind + ", which is text: byte " + std::to_string(at) + " is NUL");
  }
  return text;
}

}  // namespace inferlap
