#include "inferlap/model/model.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace inferlap {

std::string Runtime::TipOn(std::string_view topic, std::string_view general) const {
  const auto found =
      std::find_if(tips.begin(), tips.end(), [&](const Tip& tip) { return tip.topic == topic; });
  return std::string(found == tips.end() ? general : found->text);
}

Nanos Model::Origin() const {
  Nanos origin = std::numeric_limits<Nanos>::max();
  const auto spans = [&](const auto& rows) {
    for (const auto& row : rows) {
      if (row.span.Started()) origin = std::min(origin, row.span.start);
    }
  };
  spans(inferences);
  spans(executions);
  spans(kernel_runs);
  spans(overheads);
  spans(others);
  for (const Instant& instant : instants) origin = std::min(origin, instant.time);
  for (const Counter& counter : counters) {
    if (!counter.samples.empty()) origin = std::min(origin, counter.samples.front().time);
  }
  return origin == std::numeric_limits<Nanos>::max() ? 0 : origin;
}

void Model::Note(const Diagnostic& diagnostic) {
  const auto at = std::find_if(diagnostics.begin(), diagnostics.end(), [&](const Diagnostic& d) {
    return d.problem >= diagnostic.problem;
  });
  if (at == diagnostics.end() || at->problem != diagnostic.problem) {
    diagnostics.insert(at, diagnostic);
    return;
  }
  const std::uint64_t count = at->count + diagnostic.count;
  if (diagnostic.offset && at->offset && *diagnostic.offset < *at->offset) *at = diagnostic;
  at->count = count;
}

bool Model::IsWhole() const {
  return std::all_of(diagnostics.begin(), diagnostics.end(), [](const Diagnostic& diagnostic) {
    return InfoOf(diagnostic.problem).severity == Severity::kInfo;
  });
}

bool Model::LostData() const {
  return std::any_of(diagnostics.begin(), diagnostics.end(), [](const Diagnostic& diagnostic) {
    return InfoOf(diagnostic.problem).loses_data;
  });
}

std::string DisplayName(const Layer& layer) {
  return layer.name.empty() || layer.name_is_placeholder ? fmt::format("(layer {})", layer.id)
                                                         : layer.name;
}

const std::string& DisplayName(const Kernel& kernel) {
  return kernel.short_name.empty() ? kernel.name : kernel.short_name;
}

std::string DisplayName(const Model& model, const Network& network) {
  std::string name = "network ";
  if (model.processes.size() > 1) name += fmt::format("{}:", network.process.index);
  name += std::to_string(network.id);
  return network.name.empty() ? name : fmt::format("{} ({})", name, network.name);
}

}  // namespace inferlap
