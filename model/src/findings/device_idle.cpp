// Finds an accelerator that waits for the host. The profile must say when each kernel started.
#include <fmt/format.h>

#include <algorithm>

#include "analysis/coverage.hpp"
#include "findings/checks.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap::findings {

std::optional<Finding> CheckDeviceIdle(const CheckedNetwork& checked) {
  constexpr double kLeastDeviceIdleShare = 0.6;
  constexpr std::size_t kInferencesSampled = 15;
  const Model& model = checked.model;
  if (!checked.Has(TimeMeaning::kDeviceWork) || checked.summary.inferences.count == 0) return {};
  // Where inferences overlap, the device may be busy with another one's work, so all of it counts.
  std::vector<Span> work;
  for (const KernelRun& run : model.kernel_runs) {
    if (!model.kernels[run.kernel].stream.empty()) work.push_back(run.span);
  }
  if (work.empty()) return {};
  std::sort(work.begin(), work.end(), [](Span a, Span b) { return a.start < b.start; });

  std::vector<double> idle_shares;
  for (const Inference* inference :
       SampleInferences(model, checked.steady.empty() ? checked.network.inferences : checked.steady,
                        kInferencesSampled)) {
    Coverage busy(inference->span);
    for (const Span& span : work) busy.Add(span);
    if (inference->span.duration == 0) continue;
    idle_shares.push_back(busy.Uncovered() / static_cast<double>(inference->span.duration));
  }
  const double share = MedianOf(idle_shares);
  if (share < kLeastDeviceIdleShare) return {};
  const double latency = checked.summary.inferences.median;
  const LayerSummary& on_host = *std::max_element(
      checked.summary.layers.begin(), checked.summary.layers.end(),
      [](const LayerSummary& a, const LayerSummary& b) { return a.wall.median < b.wall.median; });
  return Finding{
      .code = "device-idle",
      .message = fmt::format(
          "The accelerator is idle for {} of an inference ({} of {}), waiting for the host. Faster "
          "kernels would change little. On the host, {} takes longest ({}).",
          FormatPercent(share), FormatDuration(share * latency), FormatDuration(latency),
          DisplayName(checked.LayerOf(on_host)), FormatDuration(on_host.wall.median)),
      .advice = checked.Tip(
          "device-idle", "Use larger batches, or record the kernel launches once and replay them."),
      .layers = {on_host.layer},
      .evidence = {{"idle_ns", share * latency}, {"share", share}}};
}

}  // namespace inferlap::findings
