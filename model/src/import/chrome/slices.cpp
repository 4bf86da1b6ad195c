#include "import/chrome/slices.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inferlap/decoder/error.hpp"

namespace inferlap::chrome {

void CheckNestingLimit(std::size_t depth, const Limits& limits) {
  if (depth < limits.nesting) return;
  throw LimitError(fmt::format("its layers nest deeper than the limit of {}", limits.nesting));
}

ExecutionId LauncherOf(const Model& model, std::span<const ExecutionId> executions,
                       std::size_t number, std::size_t runs, Nanos start) {
  if (runs % executions.size() == 0) return executions[number / (runs / executions.size())];
  const auto later = std::partition_point(
      executions.begin(), executions.end(),
      [&](ExecutionId id) { return model.executions[id].span.start <= start; });
  return later == executions.begin() ? ExecutionId() : later[-1];
}

InferenceFinder::InferenceFinder(const Model& model)
    : inferences_(model.inferences), callers_(model.threads.size()), latest_(model.threads.size()) {
  for (const Inference& inference : inferences_) callers_[inference.thread.index] = true;
}

InferenceFinder::Answer InferenceFinder::Find(const Slice& slice) {
  const Nanos time = slice.span.start;
  for (; started_ < inferences_.size() && inferences_[started_].span.start <= time; ++started_) {
    latest_[inferences_[started_].thread] = InferenceId(started_);
    running_.emplace(EndOf(inferences_[started_].span), InferenceId(started_));
  }
  // Only work of no length can be told to be inside an inference that ends as it starts.
  const auto has_ended = [&](Nanos end) {
    return end < time || (end == time && slice.span.duration != 0);
  };
  if (callers_[slice.thread.index]) {
    const InferenceId own = latest_[slice.thread];
    return {own && !has_ended(EndOf(inferences_[own.index].span)) ? own : InferenceId()};
  }
  while (!running_.empty() && has_ended(running_.top().first)) running_.pop();
  if (running_.size() == 1) return {running_.top().second};
  return {.is_ambiguous = running_.size() > 1};
}

}  // namespace inferlap::chrome
