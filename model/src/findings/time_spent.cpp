#include "findings/time_spent.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/coverage.hpp"
#include "support/sorting.hpp"

namespace inferlap::findings {
namespace {

constexpr std::size_t kMostPartsNamed = 3;
// A part with a smaller share of the extra time is not named.
constexpr double kLeastNamedShare = 0.1;
constexpr std::size_t kMostSampled = 15;
constexpr std::size_t kMostExecutionsSampled = 50'000;

}  // namespace

void TimeSpent::Add(const TimeSpent& other, double factor) {
  layers.resize(other.layers.size());
  for (std::size_t i = 0; i < layers.size(); ++i) layers[i] += factor * other.layers[i];
  for (const auto& [name, time] : other.overheads) overheads[name] += factor * time;
  between += factor * other.between;
}

TimeSpent TimeSpentIn(const CheckedNetwork& checked, const Inference& inference) {
  const Model& model = checked.model;
  TimeSpent parts{.layers = std::vector<double>(checked.network.layers.size())};
  const auto row_of = [&](LayerId layer) {
    return model.layers[layer].network == inference.network
               ? &parts.layers[checked.positions[layer]]
               : nullptr;
  };
  for (const LayerTimes::Entry& entry : checked.times.In(inference)) {
    if (double* time = row_of(entry.layer)) *time = static_cast<double>(entry.time);
  }
  Coverage coverage(inference.span);
  for (const Execution& execution : model.ExecutionsOf(inference)) {
    coverage.Add(execution.span);
    double* const time = execution.layer ? row_of(execution.layer) : nullptr;
    if (time == nullptr || !execution.span.Finished()) continue;
    // Queueing can take longer than the work, as when its kernels are first compiled. A copy's
    // time on the host is a wait for other layers instead.
    const LayerSummary& layer = checked.summary.layers[checked.positions[execution.layer]];
    if (layer.meaning == TimeMeaning::kDeviceWork &&
        checked.facts[execution.layer].role != LayerRole::kMovesData) {
      *time +=
          std::max(0.0, static_cast<double>(execution.span.duration - model.CostOf(execution)));
    }
  }
  parts.between = coverage.Uncovered();
  for (const Overhead& overhead : OverheadsOf(model, inference)) {
    if (overhead.execution) continue;
    parts.overheads[model.text[overhead.name]] += static_cast<double>(overhead.span.duration);
    parts.between -= static_cast<double>(overhead.span.duration);
  }
  parts.between = std::max(0.0, parts.between);
  return parts;
}

TimeSpent TypicalTimeSpent(const CheckedNetwork& checked, std::span<const InferenceId> inferences) {
  const std::size_t layers = checked.network.layers.size();
  const std::size_t most =
      std::clamp<std::size_t>(kMostExecutionsSampled / (layers + 1), 1, kMostSampled);
  std::vector<TimeSpent> sample;
  for (const Inference* inference : SampleInferences(checked.model, inferences, most)) {
    sample.push_back(TimeSpentIn(checked, *inference));
  }
  const auto median = [&](const auto& part_of) {
    std::vector<double> values(sample.size());
    std::transform(sample.begin(), sample.end(), values.begin(), part_of);
    return MedianOf(std::move(values));
  };
  TimeSpent typical{.layers = std::vector<double>(layers)};
  if (sample.empty()) return typical;
  for (std::size_t i = 0; i < layers; ++i) {
    typical.layers[i] = median([&](const TimeSpent& parts) { return parts.layers[i]; });
  }
  for (const auto& entry : sample.front().overheads) {
    typical.overheads[entry.first] =
        median([&](TimeSpent& parts) { return parts.overheads[entry.first]; });
  }
  typical.between = median([](const TimeSpent& parts) { return parts.between; });
  return typical;
}

ExtraTime LocateExtraTime(const CheckedNetwork& checked, const TimeSpent& extra) {
  struct Part {
    double time;
    LayerId layer;
    std::string_view overhead;
  };
  if (checked.network.layers.empty())
    return {.words = "the profile times no layers, so it does not show where the extra time is"};
  std::vector<Part> parts = {{extra.between, {}, {}}};
  for (const auto& [name, time] : extra.overheads) parts.push_back({time, {}, name});
  for (std::size_t i = 0; i < extra.layers.size(); ++i) {
    parts.push_back({extra.layers[i], checked.network.layers[i], {}});
  }
  std::erase_if(parts, [](const Part& part) { return part.time <= 0; });
  StableSort(parts, [](const Part& a, const Part& b) { return a.time > b.time; });
  double total = 0;
  for (const Part& part : parts) total += part.time;

  ExtraTime where;
  std::vector<std::string> named;
  for (const Part& part : std::span(parts).first(std::min(parts.size(), kMostPartsNamed))) {
    if (!named.empty() && part.time < kLeastNamedShare * total) break;
    std::string place = checked.network.lacks_layers ? "in untimed work" : "between layers";
    if (!part.overhead.empty()) place = fmt::format("in {}", part.overhead);
    if (part.layer) {
      place = "in " + DisplayName(checked.model.layers[part.layer]);
      where.layers.push_back(part.layer);
    }
    named.push_back(fmt::format("{:.0f}% {}{}", 100 * part.time / total,
                                named.empty() ? "of the extra time is " : "", place));
  }
  where.words = named.empty() ? "no layer accounts for it" : ListInWords(named);
  if (!named.empty() && parts.front().time < kLeastNamedShare * total) {
    where.words = "it is spread over many layers: at most " + where.words;
  }
  return where;
}

}  // namespace inferlap::findings
