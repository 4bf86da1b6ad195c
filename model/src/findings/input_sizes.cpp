// Finds that inferences had inputs of different sizes, which makes one latency a mix of several.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "findings/checks.hpp"
#include "inferlap/model/units.hpp"
#include "support/sorting.hpp"

namespace inferlap::findings {

std::optional<Finding> CheckInputSizes(const CheckedNetwork& checked) {
  constexpr std::size_t kMostListed = 6;
  std::map<TextId, std::vector<double>> durations;
  for (const InferenceId id : checked.network.inferences) {
    const Inference& inference = checked.model.inferences[id];
    if (!inference.input_shapes || !inference.span.Finished()) continue;
    std::vector<double>& times = durations[inference.input_shapes];
    times.push_back(static_cast<double>(inference.span.duration));
  }
  if (durations.size() < 2) return {};
  // The warm-up is left out, unless it is all that there is of its size.
  for (const InferenceId id : checked.network.inferences) {
    const Inference& inference = checked.model.inferences[id];
    if (inference.number >= checked.summary.warmup) break;
    if (!inference.input_shapes || !inference.span.Finished()) continue;
    std::vector<double>& times = durations[inference.input_shapes];
    if (times.size() > 1) times.erase(times.begin());
  }

  struct Size {
    double median;
    std::size_t count;
    TextId shapes;
  };
  std::vector<Size> sizes;
  sizes.reserve(durations.size());
  for (const auto& [shapes, times] : durations) {
    sizes.push_back({MedianOf(times), times.size(), shapes});
  }
  StableSort(sizes, [](const Size& a, const Size& b) { return a.median < b.median; });
  const std::size_t listed = std::min(sizes.size(), kMostListed);
  std::vector<std::string> words;
  for (std::size_t i = 0; i < listed; ++i) {
    const Size& size = sizes[i * (sizes.size() - 1) / (listed - 1)];
    words.push_back(fmt::format("{} for {} ({})", FormatDuration(size.median),
                                checked.model.text[size.shapes],
                                FormatCount(size.count, "inference")));
  }
  return Finding{
      .code = "input-sizes-vary",
      .message = fmt::format(
          "Inferences had inputs of {} sizes, so the figures above mix them. The median is {}{}.",
          sizes.size(), ListInWords(words), listed < sizes.size() ? ", among others" : ""),
      .advice = checked.Tip("input-sizes-vary",
                            "Profile one size at a time, above all to compare two builds."),
      .evidence = {{"sizes", static_cast<double>(sizes.size())},
                   {"fastest_ns", sizes.front().median},
                   {"slowest_ns", sizes.back().median}}};
}

}  // namespace inferlap::findings
