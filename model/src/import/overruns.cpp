#include "import/overruns.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inferlap/model/units.hpp"

namespace inferlap {
namespace {

// Some runtimes round each time to a microsecond.
constexpr Nanos kCoarsestRounding = 1000;
// Clocks are read a little apart, and so small an excess misleads no one.
constexpr Nanos kLeastExcess = 10'000;
// In a larger model, only each inference's first and last executions are read. That is exact for
// layers that run one after another, and spares a pass over the largest table.
constexpr std::size_t kMostExecutionsReadInFull = 100'000;

// The least time that an inference needs for these executions. Executions may nest, so they are not
// summed: the time runs from the first one's start to the last end on the same thread.
Nanos TimeNeededBy(std::span<const Execution> executions, bool in_full) {
  const Execution& first = executions.front();
  const auto needed_by = [&](const Execution& execution) -> Nanos {
    if (!execution.span.Finished()) return 0;
    const bool follows = execution.thread == first.thread && first.span.Started();
    return follows ? execution.span.End() - first.span.start : execution.span.duration;
  };
  Nanos needed = std::max(needed_by(first), needed_by(executions.back()));
  if (!in_full) return needed;
  for (const Execution& execution : executions) needed = std::max(needed, needed_by(execution));
  return needed;
}

}  // namespace

void NoteLayersThatOverrun(Model& model) {
  const auto is_told = [](const Diagnostic& d) { return d.problem == Problem::kImplausibleTimes; };
  if (std::any_of(model.diagnostics.begin(), model.diagnostics.end(), is_told)) return;
  const bool in_full = model.executions.size() <= kMostExecutionsReadInFull;
  Diagnostic diagnostic{.problem = Problem::kLayersExceedInference, .count = 0};
  for (const Inference& inference : model.inferences) {
    if (!inference.span.Finished() || inference.execution_count == 0) continue;
    const Nanos needed = TimeNeededBy(model.ExecutionsOf(inference), in_full);
    if (needed <= inference.span.duration) continue;
    // Where starts were laid end to end, the rounding of every duration adds up.
    const bool placed = inference.network && model.networks[inference.network].starts_are_placed;
    const Nanos slack = kLeastExcess + (placed ? kCoarsestRounding * inference.execution_count : 0);
    if (needed - inference.span.duration <= slack + needed / 1000 || ++diagnostic.count > 1) {
      continue;
    }
    diagnostic.detail =
        fmt::format("inference {} takes {}, but its layers need {}", inference.number,
                    FormatDuration(static_cast<double>(inference.span.duration)),
                    FormatDuration(static_cast<double>(needed)));
  }
  if (diagnostic.count > 0) model.Note(diagnostic);
}

}  // namespace inferlap
