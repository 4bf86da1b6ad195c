// How the runtime says no. Each caller on the way out adds its place to the reason.
#pragma once

#include <fmt/format.h>

#include <string_view>

#include "inferlap/decoder/error.hpp"
#include "inferlap/runtime/format.hpp"

namespace inferlap::runtime {

template <typename... Arguments>
[[noreturn]] void Refuse(fmt::format_string<const Arguments&...> reason,
                         const Arguments&... arguments) {
  throw Error(fmt::format(reason, arguments...));
}

// Rethrows the exception being handled, an Error with `place` before its text.
[[noreturn]] inline void RethrowAt(std::string_view place) {
  try {
    throw;
  } catch (const LimitError& error) {
    throw LimitError(fmt::format("{}: {}", place, error.what()));
  } catch (const Error& error) {
    Refuse("{}: {}", place, error.what());
  }
}

}  // namespace inferlap::runtime
