// Where packets were lost, and about how many inferences went with them.
#include <fmt/format.h>

#include <cmath>
#include <map>

#include "import/armnn/timeline/steps.hpp"
#include "inferlap/model/stats.hpp"

namespace inferlap::timeline {
namespace {

// An asynchronous run draws GUIDs for its executions, but sends them only when a packet fills up.
bool FollowsUntimedInference(Stream& stream, Relations& relations, const Gap& gap) {
  const LargeVector<NodeId>& inferences = relations.NodesOf(Kind::kInference);
  const NodeId* const after = std::partition_point(
      inferences.begin(), inferences.end(), [&](NodeId id) { return stream[id].guid < gap.first; });
  return after != inferences.begin() &&
         relations.untimed_networks.contains(stream[after[-1]].subject);
}

// Each inference draws about as many GUIDs, so those that never appear tell how many were lost.
void AddLosses(const Model& model, Network& network, std::span<const Gap> gaps) {
  const std::vector<InferenceId>& ids = network.inferences;
  std::map<std::size_t, double> missing;  // GUIDs, by the position of the inference before them.
  std::vector<double> strides;
  for (std::size_t i = 0; i + 1 < ids.size(); ++i) {
    const Guid from = model.inferences[ids[i]].id;
    const Guid to = model.inferences[ids[i + 1]].id;
    if (to <= from) continue;
    auto gap = std::partition_point(gaps.begin(), gaps.end(),
                                    [&](const Gap& other) { return other.first < from; });
    if (gap == gaps.end() || gap->first > to) strides.push_back(static_cast<double>(to - from));
    for (; gap != gaps.end() && gap->first < to; ++gap) {
      missing[i] += static_cast<double>(gap->size);
    }
    gaps = {gap, gaps.end()};
  }
  const double stride = strides.empty()
                            ? static_cast<double>(RecordRun::kRecords * (network.layers.size() + 1))
                            : Quantile(strides, 0.5);
  for (const auto& [position, guids] : missing) {
    const Inference& before = model.inferences[ids[position]];
    const Inference& after = model.inferences[ids[position + 1]];
    if (!before.span.Started() || !after.span.Started()) continue;
    const double between = static_cast<double>(after.id - before.id) / stride - 1;
    const auto count = std::llround(std::clamp(between, 0.0, guids / stride));
    // If no whole inference is missing, the loss lies inside one of these two.
    const Nanos start = count > 0 && before.span.Finished() ? before.span.End() : before.span.start;
    if (start > after.span.start) continue;
    network.losses.push_back(
        {{start, after.span.start - start}, static_cast<std::uint64_t>(count)});
  }
}

}  // namespace

void NoteLosses(Stream& stream, Relations& relations) {
  std::vector<NetworkGuids> networks;
  networks.reserve(relations.networks.size());
  for (const auto& entry : relations.networks) networks.push_back(entry.second);
  std::vector<Gap> gaps = stream.guids.Losses(networks);
  std::erase_if(gaps,
                [&](const Gap& gap) { return FollowsUntimedInference(stream, relations, gap); });
  if (gaps.empty()) return;
  for (const Gap& gap : gaps) {
    stream.Note(Problem::kLostPackets, gap.packet,
                fmt::format("GUIDs {} to {} never appear", gap.first, gap.first + gap.size - 1));
  }
  for (const NodeId id : relations.NodesOf(Kind::kNetwork)) {
    AddLosses(stream.model, stream.model.networks[stream[id].row], gaps);
  }
}

}  // namespace inferlap::timeline
