#include "armnn/report/limit_checker.hpp"

#include <fmt/format.h>

#include "inferlap/decoder/error.hpp"

namespace inferlap::report {

void LimitChecker::CheckText(std::size_t bytes, Place place) const {
  if (bytes <= limits_.label_bytes) return;
  throw LimitError(fmt::format("on line {} a name is longer than the label limit of {} bytes",
                               place.line, limits_.label_bytes));
}

void LimitChecker::CheckNesting(std::size_t depth, Place place) const {
  if (depth <= limits_.nesting) return;
  throw LimitError(fmt::format("on line {} the report goes deeper than the nesting limit of {}",
                               place.line, limits_.nesting));
}

void LimitChecker::FailMemory(Place place) const {
  throw LimitError(fmt::format(
      "on line {} it needs more than the memory limit of {} bytes. Raise --max-memory to read it",
      place.line, limits_.memory_bytes));
}

}  // namespace inferlap::report
