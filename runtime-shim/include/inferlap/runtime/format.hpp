// Lets fmt print tensors and all that describes them.
#pragma once

#include <fmt/format.h>

#include <type_traits>

#include "inferlap/runtime/tensor.hpp"

template <typename T>
struct fmt::formatter<T, char, std::enable_if_t<inferlap::runtime::kIsPrintable<T>>>
    : fmt::formatter<fmt::string_view> {
  auto format(const T& value, fmt::format_context& context) const {
    return fmt::formatter<fmt::string_view>::format(inferlap::runtime::ToString(value), context);
  }
};
