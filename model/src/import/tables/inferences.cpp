#include "import/tables/inferences.hpp"

#include <algorithm>
#include <cmath>

namespace inferlap::tables {

InferenceId InferenceSorter::Add(Span span, const std::vector<Step>& steps, bool is_whole,
                                 const Describe& describe) {
  // A loop repeats its layers any number of times, so only the set of them counts.
  std::vector<Key> keys;
  keys.reserve(steps.size());
  for (const Step& step : steps) keys.emplace_back(step.place, step.name);
  std::sort(keys.begin(), keys.end());
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  const auto in_last = [&](const Key& key) { return last_->layers.contains(key); };
  if (is_whole || last_ == nullptr || !std::all_of(keys.begin(), keys.end(), in_last)) {
    last_ = &networks_[std::move(keys)];
  }
  Known& known = *last_;
  if (!known.network) known.network = builder_.AddNetwork();
  const ThreadId thread = builder_.ThreadOf({});
  const InferenceId inference = builder_.AddInference(known.network, span, thread);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    LayerId& id = known.layers[{steps[i].place, steps[i].name}];
    if (!id) {
      Layer layer = describe(i);
      layer.name = steps[i].name;
      builder_.Charge(2 * (sizeof(Key) + layer.name.size()));
      id = builder_.AddLayer(known.network, std::move(layer));
    }
    builder_.AddExecution(id, inference, steps[i].span, thread);
  }
  return inference;
}

void ScaleInto(Span whole, std::vector<Step>& steps) {
  double total = 0;
  for (const Step& step : steps) total += static_cast<double>(step.span.duration);
  double done = 0;
  Nanos start = whole.start;
  for (Step& step : steps) {
    done += static_cast<double>(step.span.duration);
    const double part = total > 0 ? done / total : 0;
    const Nanos end = std::clamp<Nanos>(
        whole.start + std::llround(part * static_cast<double>(whole.duration)), start, whole.End());
    step.span = {start, end - start};
    start = end;
  }
}

}  // namespace inferlap::tables
