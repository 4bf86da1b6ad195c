#include "import/armnn/timeline/counters.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/sorting.hpp"

namespace inferlap::timeline {

void Counters::Add(const CounterDirectory& directory) {
  for (const CounterDeclaration& declaration : directory.counters) {
    CounterDeclaration& kept = declarations_[declaration.uid] = declaration;
    // 20.02 sends running totals although it declares deltas.
    if (directory.legacy_layout) kept.delta = false;
  }
}

bool Counters::Add(const CounterValues& values) {
  if (values.time > kMaxTime) return false;
  for (const CounterValues::Value& value : values.values) {
    samples_[value.uid].push_back({static_cast<Nanos>(values.time), value.value, values.job});
  }
  sample_count_ += values.values.size();
  return true;
}

void Counters::MoveTo(Model& model, ProcessId process) {
  for (auto& [uid, samples] : samples_) {
    Counter counter{process, uid, fmt::format("counter {}", uid)};
    auto at = declarations_.upper_bound(uid);
    if (at != declarations_.begin() && uid <= (--at)->second.last_uid) {
      const CounterDeclaration& declared = at->second;
      counter = {process,
                 uid,
                 declared.name,
                 declared.description,
                 declared.unit,
                 declared.category,
                 declared.multiplier,
                 declared.delta};
      if (declared.last_uid > declared.uid) {
        counter.name += fmt::format(" (core {})", uid - declared.uid);
      }
    }
    counter.samples = std::move(samples);
    StableSort(counter.samples,
               [](const CounterSample& a, const CounterSample& b) { return a.time < b.time; });
    model.counters.push_back(std::move(counter));
  }
}

}  // namespace inferlap::timeline
