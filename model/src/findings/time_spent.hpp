// Divides an inference's time among its layers and overheads, and says where extra time went.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "findings/checked_network.hpp"

namespace inferlap::findings {

// Nanoseconds by what they were spent on.
struct TimeSpent {
  std::vector<double> layers;  // In the order of Network::layers.
  std::map<std::string_view, double> overheads;
  double between = 0;  // In no layer and no overhead.

  void Add(const TimeSpent& other, double factor);
};

// No time is counted twice. A wait for the GPU counts either in the layer that waits or in the
// kernels that it waits for.
TimeSpent TimeSpentIn(const CheckedNetwork& checked, const Inference& inference);
// Each part's median over a few of the inferences.
TimeSpent TypicalTimeSpent(const CheckedNetwork& checked, std::span<const InferenceId> inferences);

struct ExtraTime {
  std::vector<LayerId> layers;  // The one with the most extra time first.
  std::string words;            // Such as "61% is in stem and 12% in logits".
};

// Names the largest of the parts of `extra` that are above zero.
ExtraTime LocateExtraTime(const CheckedNetwork& checked, const TimeSpent& extra);

}  // namespace inferlap::findings
