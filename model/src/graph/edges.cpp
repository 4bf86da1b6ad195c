#include "graph/edges.hpp"

#include <algorithm>
#include <functional>
#include <tuple>

#include "graph/sizes.hpp"
#include "support/sorting.hpp"

namespace inferlap::graph {
namespace {

class EdgeFinder {
 public:
  explicit EdgeFinder(const Pairing& pairing)
      : pairing_(pairing),
        file_(pairing.file),
        inputs_(pairing.Size()),
        reads_input_(pairing.Size()),
        writes_output_(pairing.Size()) {}

  std::vector<std::vector<Step>> Find() && {
    FindSources();
    for (Step step = 0; step < pairing_.Size(); ++step) Connect(step);
    writes_output_.assign(pairing_.Size(), true);
    for (const std::vector<Step>& inputs : inputs_) {
      for (const Step input : inputs) writes_output_[input] = false;
    }
    for (const TensorIndex output : file_.graph.outputs) {
      for (const NodeIndex maker : file_.graph.tensors[output].makers) {
        if (!pairing_.IsFree(maker)) writes_output_[pairing_.RunnersOf(maker).back()] = true;
      }
    }
    for (Step step = 0; step < pairing_.Size(); ++step) {
      if (pairing_[step].origin == Origin::kAdded && pairing_[step].nodes.empty()) Insert(step);
    }
    return std::move(inputs_);
  }

 private:
  static constexpr Step kOutside = kAbsent;  // One of the model's own inputs or outputs.
  // These two bound the searches, so that a strange file cannot take quadratic time.
  static constexpr std::size_t kMostFollowed = 64;
  static constexpr Step kSearchDistance = 32;

  // Data passes through a node that the runtime removed.
  void FindSources() {
    sources_.resize(file_.graph.nodes.size());
    for (NodeIndex node = 0; node < sources_.size(); ++node) {
      std::vector<NodeIndex>& sources = sources_[node];
      for (const TensorIndex input : pairing_.NodeAt(node).inputs) {
        if (input != kAbsent && file_.graph.tensors[input].makers.empty() &&
            !file_.IsConstant(input)) {
          sources.push_back(kAbsent);
        }
      }
      for (const NodeIndex maker : file_.before[node]) {
        if (!pairing_.IsFree(maker)) {
          sources.push_back(maker);
        } else if (!file_.is_constant[maker]) {
          sources.insert(sources.end(), sources_[maker].begin(), sources_[maker].end());
        }
      }
      SortUnique(sources, std::identity());
      if (pairing_.IsFree(node) && sources.size() > kMostFollowed) sources.resize(kMostFollowed);
    }
  }

  // Several layers may run one node. This returns the last of them that comes before the reader.
  [[nodiscard]] Step RunnerBefore(NodeIndex node, Step reader) const {
    const std::vector<Step>& runners = pairing_.RunnersOf(node);
    Step best = runners.front();
    for (const Step runner : std::span(runners).first(std::min(runners.size(), kMostFollowed))) {
      if (runner < reader && (runner > best || best >= reader)) best = runner;
    }
    return best;
  }

  void Connect(Step step) {
    const Pairing::Paired& paired = pairing_[step];
    std::vector<Step>& inputs = inputs_[step];
    for (const NodeIndex node : paired.nodes) {
      if (paired.continues && node == paired.nodes.front()) {
        inputs.push_back(RunnerBefore(node, step));
        continue;
      }
      for (const NodeIndex source : sources_[node]) {
        if (source == kAbsent) {
          reads_input_[step] = true;
        } else if (pairing_.RunnersOf(source).back() != step) {
          inputs.push_back(RunnerBefore(source, step));
        }
      }
    }
    SortUnique(inputs, std::identity());
    std::erase(inputs, step);
  }

  // Whether the second layer reads what the first writes, as far as shapes tell.
  [[nodiscard]] bool Fits(Step from, Step to) const {
    if (from == kOutside || to == kOutside) return true;
    const TensorDescription* const written = FindTensor(pairing_.LayerAt(from), "Output", 0);
    const std::vector<TensorDescription>& tensors = pairing_.LayerAt(to).tensors;
    return written == nullptr || tensors.empty() ||
           std::any_of(tensors.begin(), tensors.end(), [&](const TensorDescription& read) {
             return read.role.starts_with("Input") && read.shape == written->shape &&
                    read.data_type == written->data_type;
           });
  }

  void Insert(Step added) {
    // The best edge has shapes that fit. Ties go to the edge nearest to the layer that the added
    // one serves, and then to the edge whose two ends are nearest.
    std::optional<std::tuple<int, Step, Step, Step, Step>> best;
    const auto consider = [&](Step from, Step to) {
      const Step back = from == kOutside ? kSearchDistance : added - from;
      const Step ahead = to == kOutside ? kSearchDistance : to - added;
      const Serves serves = pairing_[added].serves;
      const Step near = serves == Serves::kPrevious ? back
                        : serves == Serves::kNext   ? ahead
                                                    : std::min(back, ahead);
      const int misfits = (Fits(from, added) ? 0 : 1) + (Fits(added, to) ? 0 : 1);
      const std::tuple candidate(misfits, near, back + ahead, from, to);
      if (!best || candidate < *best) best = candidate;
    };
    for (Step to = added + 1; to < std::min(added + kSearchDistance, pairing_.Size()); ++to) {
      if (reads_input_[to]) consider(kOutside, to);
      for (const Step from : inputs_[to]) {
        if (from < added) consider(from, to);
      }
    }
    for (Step from = added - std::min(added, kSearchDistance); from < added; ++from) {
      if (writes_output_[from] && pairing_[from].origin != Origin::kUnknown)
        consider(from, kOutside);
    }
    writes_output_[added] = false;
    if (!best) return;
    const Step from = std::get<3>(*best);
    const Step to = std::get<4>(*best);
    if (from != kOutside) inputs_[added] = {from};
    if (to == kOutside) {
      writes_output_[from] = false;
      writes_output_[added] = true;
      return;
    }
    if (from == kOutside) reads_input_[to] = false;
    std::erase(inputs_[to], from);
    inputs_[to].push_back(added);
  }

  const Pairing& pairing_;
  const IndexedGraph& file_;
  // For each node, the nearest earlier nodes that some layer runs. kAbsent stands for an input of
  // the model.
  std::vector<std::vector<NodeIndex>> sources_;
  std::vector<std::vector<Step>> inputs_;
  std::vector<bool> reads_input_;
  std::vector<bool> writes_output_;
};

}  // namespace

std::vector<std::vector<Step>> FindEdges(const Pairing& pairing) {
  return EdgeFinder(pairing).Find();
}

}  // namespace inferlap::graph
