// Finds the layers that an accelerator or a delegate left to the runtime's own CPU code.
#include <fmt/format.h>

#include <algorithm>

#include "findings/checks.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap::findings {

std::optional<Finding> CheckProviderFallback(const CheckedNetwork& checked) {
  constexpr double kLeastFallbackShare = 0.01;
  const LayerGroup left = GroupLayers(checked, [](const LayerFacts& facts) {
    return facts.backend == BackendKind::kDefault && facts.role == LayerRole::kComputes;
  });
  const std::vector<std::string> preferred = BackendsOfKind(checked, BackendKind::kTuned);
  if (left.layers.empty() || preferred.empty() || !checked.summary.latency) return {};
  const LayerGroup copies =
      GroupLayers(checked, [](const LayerFacts& facts) { return facts.transfers; });
  const double share = checked.ShareOf(left.cost + copies.cost);
  // Each change between the accelerator and the CPU also makes the host wait, which no layer's time
  // shows.
  const LayerGroup parts = GroupLayers(
      checked, [](const LayerFacts& facts) { return facts.role == LayerRole::kOpaque; });
  if (share < kLeastFallbackShare && copies.layers.empty() && parts.layers.size() < 2) return {};

  Finding finding{
      .code = "provider-fallback",
      .message = fmt::format(
          "{} ran on {} instead of {}. {} {} ({} of an inference): {}.",
          FormatCount(left.layers.size(), "layer"),
          ListInWords(BackendsOfKind(checked, BackendKind::kDefault)), ListInWords(preferred),
          left.layers.size() == 1 ? "It takes" : "They take", FormatDuration(left.cost),
          FormatPercent(checked.ShareOf(left.cost)), left.words),
      .advice = checked.Tip(
          "provider-fallback",
          "Change those layers to operators and data types that the accelerator supports."),
      .layers = left.layers,
      .evidence = {{"fallback_ns", left.cost}, {"copies_ns", copies.cost}, {"share", share}}};
  if (parts.layers.size() > 1) {
    finding.message +=
        fmt::format(" The accelerated work is split into {} parts.", parts.layers.size());
  }
  if (copies.layers.empty()) return finding;
  double on_host = 0;
  for (const LayerId layer : copies.layers) {
    const LayerSummary& row = checked.summary.layers[checked.positions[layer]];
    on_host += row.wall.median * row.calls.value_or(1);
  }
  finding.layers.insert(finding.layers.end(), copies.layers.begin(), copies.layers.end());
  finding.evidence.push_back({"copies_on_host_ns", on_host});
  finding.message += fmt::format(
      " The runtime added {} {} to and from the device. {} {} on the host, which includes waiting "
      "for earlier layers{}.",
      copies.layers.size(), copies.layers.size() == 1 ? "copy" : "copies",
      copies.layers.size() == 1 ? "It takes" : "They take", FormatDuration(on_host),
      checked.Has(TimeMeaning::kDeviceWork) && copies.cost > 0
          ? fmt::format(", and {} on the device", FormatDuration(copies.cost))
          : "");
  return finding;
}

}  // namespace inferlap::findings
