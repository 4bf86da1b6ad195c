#include "findings/blame.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/coverage.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap::findings {
namespace {

constexpr std::size_t kMostNamed = 3;
// A part with less of the blame than this is not named.
constexpr double kLeastBlame = 0.1;
constexpr std::size_t kMostSampled = 15;
constexpr std::size_t kMostExecutionsSampled = 50'000;

}  // namespace

void Breakdown::Add(const Breakdown& other, double factor) {
  layers.resize(other.layers.size());
  for (std::size_t i = 0; i < layers.size(); ++i) layers[i] += factor * other.layers[i];
  for (const auto& [name, time] : other.overheads) overheads[name] += factor * time;
  between += factor * other.between;
}

Breakdown BreakdownOf(const Subject& subject, const Inference& inference) {
  const Model& model = subject.model;
  Breakdown parts{.layers = std::vector<double>(subject.network.layers.size())};
  const auto row_of = [&](LayerId layer) {
    return model.layers[layer].network == inference.network
               ? &parts.layers[subject.positions[layer]]
               : nullptr;
  };
  for (const LayerTimes::Entry& entry : subject.times.In(inference)) {
    if (double* time = row_of(entry.layer)) *time = static_cast<double>(entry.time);
  }
  Coverage coverage(inference.span);
  for (const Execution& execution : model.ExecutionsOf(inference)) {
    coverage.Add(execution.span);
    double* const time = execution.layer ? row_of(execution.layer) : nullptr;
    if (time == nullptr || !execution.span.Finished()) continue;
    // Queueing can take longer than the work, as when its kernels are first compiled. A copy's
    // time on the host is a wait for other layers instead.
    const LayerSummary& layer = subject.summary.layers[subject.positions[execution.layer]];
    if (layer.meaning == TimeMeaning::kDeviceWork &&
        subject.facts[execution.layer].role != LayerRole::kMovesData) {
      *time +=
          std::max(0.0, static_cast<double>(execution.span.duration - model.CostOf(execution)));
    }
  }
  parts.between = coverage.Uncovered();
  const InferenceId id = model.inferences.IdOf(inference);
  auto overhead = std::partition_point(model.overheads.begin(), model.overheads.end(),
                                       [&](const Overhead& other) { return other.inference < id; });
  for (; overhead != model.overheads.end() && overhead->inference == id; ++overhead) {
    if (overhead->execution) continue;
    parts.overheads[model.text[overhead->name]] += static_cast<double>(overhead->span.duration);
    parts.between -= static_cast<double>(overhead->span.duration);
  }
  parts.between = std::max(0.0, parts.between);
  return parts;
}

Breakdown TypicalBreakdown(const Subject& subject, std::span<const InferenceId> inferences) {
  const std::size_t layers = subject.network.layers.size();
  const std::size_t most =
      std::clamp<std::size_t>(kMostExecutionsSampled / (layers + 1), 1, kMostSampled);
  std::vector<Breakdown> sample;
  for (const Inference* inference : SampleOf(subject.model, inferences, most)) {
    sample.push_back(BreakdownOf(subject, *inference));
  }
  const auto median = [&](const auto& part_of) {
    std::vector<double> values(sample.size());
    std::transform(sample.begin(), sample.end(), values.begin(), part_of);
    return MedianOf(std::move(values));
  };
  Breakdown typical{.layers = std::vector<double>(layers)};
  if (sample.empty()) return typical;
  for (std::size_t i = 0; i < layers; ++i) {
    typical.layers[i] = median([&](const Breakdown& parts) { return parts.layers[i]; });
  }
  for (const auto& entry : sample.front().overheads) {
    typical.overheads[entry.first] =
        median([&](Breakdown& parts) { return parts.overheads[entry.first]; });
  }
  typical.between = median([](const Breakdown& parts) { return parts.between; });
  return typical;
}

Blame BlameFor(const Subject& subject, const Breakdown& extra) {
  struct Part {
    double time;
    LayerId layer;
    std::string_view overhead;
  };
  if (subject.network.layers.empty())
    return {.words = "the profile times no layers, so it does not show where the extra time is"};
  std::vector<Part> parts = {{extra.between, {}, {}}};
  for (const auto& [name, time] : extra.overheads) parts.push_back({time, {}, name});
  for (std::size_t i = 0; i < extra.layers.size(); ++i) {
    parts.push_back({extra.layers[i], subject.network.layers[i], {}});
  }
  std::erase_if(parts, [](const Part& part) { return part.time <= 0; });
  std::stable_sort(parts.begin(), parts.end(),
                   [](const Part& a, const Part& b) { return a.time > b.time; });
  double total = 0;
  for (const Part& part : parts) total += part.time;

  Blame blame;
  std::vector<std::string> named;
  for (const Part& part : std::span(parts).first(std::min(parts.size(), kMostNamed))) {
    if (!named.empty() && part.time < kLeastBlame * total) break;
    std::string place = subject.network.lacks_layers ? "in untimed work" : "between layers";
    if (!part.overhead.empty()) place = fmt::format("in {}", part.overhead);
    if (part.layer) {
      place = "in " + DisplayName(subject.model.layers[part.layer]);
      blame.layers.push_back(part.layer);
    }
    named.push_back(fmt::format("{:.0f}% {}{}", 100 * part.time / total,
                                named.empty() ? "of the extra time is " : "", place));
  }
  blame.words = named.empty() ? "no layer accounts for it" : ListInWords(named);
  if (!named.empty() && parts.front().time < kLeastBlame * total) {
    blame.words = "it is spread over many layers: at most " + blame.words;
  }
  return blame;
}

LayerGroup GroupLayers(const Subject& subject, bool (*counts)(const LayerFacts&)) {
  LayerGroup group;
  std::vector<std::string> named;
  for (const std::size_t position : subject.summary.ranking) {
    const LayerSummary& layer = subject.summary.layers[position];
    if (!layer.per_inference || !counts(subject.facts[layer.layer])) continue;
    group.layers.push_back(layer.layer);
    group.cost += *layer.per_inference;
    if (named.size() == kMostNamed) continue;
    named.push_back(fmt::format("{} ({})", DisplayName(subject.LayerOf(layer)),
                                FormatDuration(*layer.per_inference)));
  }
  if (group.layers.size() > named.size()) {
    named.push_back(fmt::format("{} more", group.layers.size() - named.size()));
  }
  group.words = ListInWords(named);
  return group;
}

}  // namespace inferlap::findings
