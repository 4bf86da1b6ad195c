#include "import/chrome/slices.hpp"

namespace inferlap::chrome {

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
