// Finds an accelerator that waits for the host. It needs kernels with true starts.
#include <fmt/format.h>

#include <algorithm>

#include "analysis/coverage.hpp"
#include "findings/checks.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap::findings {

std::optional<Finding> CheckDeviceIdle(const Subject& subject) {
  constexpr double kLeastDeviceIdleShare = 0.6;
  constexpr std::size_t kInferencesSampled = 15;
  const Model& model = subject.model;
  if (!subject.Has(TimeMeaning::kDeviceWork) || subject.summary.inferences.count == 0) return {};
  // Where inferences overlap, the device may be busy with another one's work, so all of it counts.
  std::vector<Span> work;
  for (const KernelRun& run : model.kernel_runs) {
    if (!model.kernels[run.kernel].stream.empty()) work.push_back(run.span);
  }
  if (work.empty()) return {};
  std::sort(work.begin(), work.end(), [](Span a, Span b) { return a.start < b.start; });

  std::vector<double> idle_shares;
  for (const Inference* inference :
       SampleOf(model, subject.steady.empty() ? subject.network.inferences : subject.steady,
                kInferencesSampled)) {
    Coverage busy(inference->span);
    for (const Span& span : work) busy.Add(span);
    if (inference->span.duration == 0) continue;
    idle_shares.push_back(busy.Uncovered() / static_cast<double>(inference->span.duration));
  }
  const double share = MedianOf(idle_shares);
  if (share < kLeastDeviceIdleShare) return {};
  const double latency = subject.summary.inferences.median;
  const LayerSummary& on_host = *std::max_element(
      subject.summary.layers.begin(), subject.summary.layers.end(),
      [](const LayerSummary& a, const LayerSummary& b) { return a.wall.median < b.wall.median; });
  return Finding{
      .code = "device-idle",
      .message = fmt::format(
          "The accelerator is idle for {} of an inference ({} of {}), waiting for the host. Faster "
          "kernels would change little. On the host, {} takes longest ({}).",
          FormatPercent(share), FormatDuration(share * latency), FormatDuration(latency),
          DisplayName(subject.LayerOf(on_host)), FormatDuration(on_host.wall.median)),
      .advice = subject.Tip(
          "device-idle", "Use larger batches, or record the kernel launches once and replay them."),
      .layers = {on_host.layer},
      .evidence = {{"idle_ns", share * latency}, {"share", share}}};
}

}  // namespace inferlap::findings
