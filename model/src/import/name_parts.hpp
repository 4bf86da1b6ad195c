// Takes apart the names that runtimes give to layers, operators and kernels.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

namespace inferlap {

inline bool Mentions(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// Removes `suffix` if the name ends with it, and says whether it did.
inline bool RemoveSuffix(std::string_view& name, std::string_view suffix) {
  if (!name.ends_with(suffix)) return false;
  name.remove_suffix(suffix.size());
  return true;
}

// The name without the digits at its end.
inline std::string_view WithoutNumber(std::string_view name) {
  return name.substr(0, name.find_last_not_of("0123456789") + 1);
}

// Returns nothing unless all of the text is a number of that type.
template <typename Number>
std::optional<Number> WholeNumber(std::string_view digits) {
  Number number = 0;
  const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), number);
  return failure == std::errc() && end == digits.end() ? std::optional(number) : std::nullopt;
}

// Removes a suffix such as ":12", where `mark` is ":", and returns its number. A name without such
// a suffix is left as it is.
inline std::optional<std::uint64_t> TakeNumberedSuffix(std::string_view& name,
                                                       std::string_view mark) {
  std::string_view stem = WithoutNumber(name);
  const auto number = WholeNumber<std::uint64_t>(name.substr(stem.size()));
  if (!number || !RemoveSuffix(stem, mark)) return std::nullopt;
  name = stem;
  return number;
}

// LiteRT and ExecuTorch both run XNNPACK. It is the only delegate that gives the layout in a
// kernel's name, as in "Convolution (NHWC, F32) IGEMM".
inline bool IsKernelOfXnnpack(std::string_view name) {
  return Mentions(name, " (NC") || Mentions(name, " (NHWC") || Mentions(name, " (ND");
}

}  // namespace inferlap
