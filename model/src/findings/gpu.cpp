// Findings about GPU times. A layer on a GPU returns once its kernels are queued, and whichever
// layer next needs their results waits for them all.
#include <fmt/format.h>

#include <algorithm>

#include "findings/checks.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap::findings {
namespace {

constexpr double kLeastWaitShare = 0.1;
// Kernels explain a wait if they take at least this much of it.
constexpr double kLeastKernelShareOfWait = 0.75;
constexpr std::size_t kInferencesSearchedForWaits = 5;

// Sums over the layers that run on the GPU.
struct GpuWork {
  std::vector<LayerId> layers;  // The costliest first.
  double wall = 0;
  double kernels = 0;
  bool has_kernels = false;
  bool has_kernel_times = false;
  bool is_ranked_by_kernels = false;
};

GpuWork GpuWorkOf(const CheckedNetwork& checked) {
  GpuWork work;
  for (const std::size_t position : checked.summary.ranking) {
    const LayerSummary& layer = checked.summary.layers[position];
    const bool is_device_work = layer.meaning == TimeMeaning::kDeviceWork;
    if (layer.wall.count == 0 || (!is_device_work && layer.meaning != TimeMeaning::kQueueing)) {
      continue;
    }
    const double calls = layer.calls.value_or(1);
    work.layers.push_back(layer.layer);
    work.wall += layer.wall.median * calls;
    if (layer.kernels.count == 0) continue;
    work.kernels += is_device_work ? layer.per_inference.value_or(layer.kernels.median)
                                   : layer.kernels.median * calls;
    work.has_kernels = true;
    work.has_kernel_times = work.has_kernel_times || layer.kernels.max > 0;
    work.is_ranked_by_kernels = work.is_ranked_by_kernels || is_device_work;
  }
  return work;
}

// The layer with the longest wait in a few inferences.
LayerId LongestWaiter(const CheckedNetwork& checked) {
  const Model& model = checked.model;
  LayerId layer;
  Nanos longest = -1;
  for (const Inference* inference :
       SampleInferences(model, checked.network.inferences, kInferencesSearchedForWaits)) {
    for (const Overhead& wait : OverheadsOf(model, *inference)) {
      if (!wait.waits_for_gpu || !wait.execution || wait.span.duration <= longest) continue;
      longest = wait.span.duration;
      layer = model.executions[wait.execution].layer;
    }
  }
  return layer;
}

bool KernelsFallShort(const GpuWork& work, double wait) {
  return work.has_kernel_times && work.kernels < kLeastKernelShareOfWait * wait;
}

std::string CauseOfWait(const GpuWork& work, double wait) {
  if (!work.has_kernel_times) {
    return "That is probably the time of the GPU's kernels, but no kernel times confirm it.";
  }
  if (KernelsFallShort(work, wait)) {
    return fmt::format("The GPU's kernels take only {}, so they do not explain it.",
                       FormatDuration(work.kernels));
  }
  return fmt::format("That is the time of the GPU's kernels, not of copying{}.",
                     work.is_ranked_by_kernels ? ", and is not counted twice" : "");
}

}  // namespace

std::optional<Finding> CheckGpuTimes(const CheckedNetwork& checked) {
  const GpuWork work = GpuWorkOf(checked);
  if (work.layers.empty()) return {};
  const bool is_one = work.layers.size() == 1;
  const bool has_copy = std::any_of(work.layers.begin(), work.layers.end(), [&](LayerId layer) {
    return checked.facts[layer].role == LayerRole::kMovesData;
  });
  const std::string enqueue = fmt::format(
      "wall time of the {} on the GPU ({}) is only the time to enqueue {} work{}",
      is_one ? "layer" : FormatCount(work.layers.size(), "layer"), FormatDuration(work.wall),
      is_one ? "its" : "their", has_copy ? ", or to wait for it" : "");
  Finding finding{
      .code = "gpu-enqueue-time", .layers = work.layers, .evidence = {{"enqueue_ns", work.wall}}};
  if (work.has_kernels && !work.has_kernel_times) {
    finding.code = "gpu-timers-off";
    finding.message = fmt::format(
        "Every kernel time is 0, so the GPU timers were off. The {}, and does not show what "
        "{} costs.",
        enqueue, is_one ? "it" : "each");
    finding.advice = checked.Tip("gpu-timers-off", "Turn the GPU's timers on, and profile again.");
  } else if (work.is_ranked_by_kernels) {
    finding.message = fmt::format("The {}. {} kernels, whose times add up to {}.", enqueue,
                                  is_one ? "It is ranked by its" : "They are ranked by their",
                                  FormatDuration(work.kernels));
    finding.advice = "Use --by kernel to see which kernels take that time.";
    finding.evidence.push_back({"kernels_ns", work.kernels});
  } else if (!work.has_kernel_times || work.kernels != work.wall) {
    finding.message = fmt::format(
        "The {}. The work itself shows as waiting in whichever layer next reads its results.",
        enqueue);
    finding.advice = checked.Tip("gpu-enqueue-time", "Profile with the device's own timers on.");
  } else {
    return {};
  }
  return finding;
}

std::optional<Finding> CheckGpuWait(const CheckedNetwork& checked) {
  const Stats& inferences = checked.summary.inferences;
  const double wait = GpuWaitOf(checked.summary);
  if (inferences.count == 0 || wait <= kLeastWaitShare * inferences.median) return {};
  const GpuWork work = GpuWorkOf(checked);
  const LayerId waiter = LongestWaiter(checked);
  const double share = wait / std::max(wait, inferences.median);
  Finding finding{
      .code = "gpu-wait",
      .message = fmt::format(
          "The CPU spends {} of an inference ({}) waiting for the GPU to finish its queue{}. {}",
          FormatDuration(wait), FormatPercent(share),
          waiter ? ", longest in " + DisplayName(checked.model.layers[waiter]) : "",
          CauseOfWait(work, wait)),
      .advice =
          KernelsFallShort(work, wait)
              ? "Look for other work on the GPU, a GPU that sleeps between inferences, and "
                "large buffers that are slow to map."
              : checked.Tip("gpu-wait", "Only faster or fewer kernels can shorten this wait."),
      .evidence = {{"wait_ns", wait}, {"share", share}}};
  if (waiter) finding.layers.push_back(waiter);
  if (work.has_kernel_times) finding.evidence.push_back({"kernels_ns", work.kernels});
  return finding;
}

}  // namespace inferlap::findings
