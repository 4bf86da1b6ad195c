#include "gate/backend_checks.hpp"

#include <fmt/format.h>
#include <strings.h>

#include <algorithm>

#include "gate/naming.hpp"

namespace inferlap::gate {
namespace {

LayerFacts FactsOf(const LayerSample& layer) {
  if (layer.facts) return *layer.facts;
  return DefaultRuntime().describe({.name = layer.name, .backend = layer.backend, .op = layer.op});
}

// A layer that is new to the network is compared with `best`, the fastest kind of back end in the
// base. New copies and arithmetic on shapes may stay on the default back end, as they usually do.
bool FellBack(const MatchedLayer& samples, BackendKind best) {
  const LayerFacts facts = FactsOf(samples.Latest());
  if (samples.after.empty() || facts.backend == BackendKind::kUnknown) return false;
  if (!samples.before.empty()) return facts.backend < FactsOf(*samples.before.back()).backend;
  return facts.backend < best &&
         (facts.backend == BackendKind::kReference || facts.role == LayerRole::kComputes);
}

// Whether the user can choose where the layer runs, which is not so for the runtime's own layers.
bool CanBePlaced(const LayerSample& layer) {
  const LayerFacts facts = FactsOf(layer);
  if (facts.added || facts.role == LayerRole::kBookkeeping) return false;
  return facts.backend != BackendKind::kUnknown ||
         (facts.role != LayerRole::kMovesData && layer.time.count != 0);
}

// A user may type the name that the profile has, or the shorter one that tables show.
bool RunsOn(const LayerSample& layer, const std::string& backend) {
  const auto is = [&](const std::string& name) {
    return !name.empty() && strcasecmp(name.c_str(), backend.c_str()) == 0;
  };
  return is(layer.backend) || is(layer.short_backend);
}

void RequireBackends(const std::vector<std::string>& required, const MatchedNetwork& matched,
                     NetworkComparison& network, Comparison& comparison) {
  std::vector<std::size_t> unknown;
  bool any_checked = false;
  for (std::size_t i = 0; i < network.layers.size(); ++i) {
    LayerComparison& layer = network.layers[i];
    const MatchedLayer& samples = matched.layers[i];
    if (samples.after.empty() || !CanBePlaced(samples.Latest())) continue;
    any_checked = true;
    if (layer.backend_after.empty()) {
      if (!layer.ignored) unknown.push_back(i);
      continue;
    }
    layer.on_wrong_backend = std::ranges::none_of(
        required, [&](const std::string& name) { return RunsOn(samples.Latest(), name); });
  }
  if (any_checked && unknown.empty()) return;
  const std::string layers = any_checked ? ListLayers(network, unknown) : "the layers";
  comparison.obstacles.push_back(
      {"backend-unchecked",
       fmt::format("The settings require a back end, but the profile does not say where {} ran.",
                   NameInNetwork(comparison, network, layers))});
}

}  // namespace

void CheckBackends(const GateSettings& settings, const MatchedNetwork& matched,
                   NetworkComparison& network, Comparison& comparison) {
  BackendKind best = BackendKind::kUnknown;
  for (const MatchedLayer& samples : matched.layers) {
    if (!samples.before.empty()) best = std::max(best, FactsOf(*samples.before.back()).backend);
  }
  if (!settings.required_backends.empty() && !matched.runs.after.empty()) {
    RequireBackends(settings.required_backends, matched, network, comparison);
  }
  for (std::size_t i = 0; i < network.layers.size(); ++i) {
    LayerComparison& layer = network.layers[i];
    layer.fell_back = FellBack(matched.layers[i], best);
    if (layer.ignored) continue;
    if (layer.on_wrong_backend || (layer.fell_back && !settings.allow_fallback)) {
      layer.time.fails = true;
    }
  }
}

}  // namespace inferlap::gate
