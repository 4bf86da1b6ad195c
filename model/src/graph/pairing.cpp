#include "graph/pairing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "graph/rules.hpp"

namespace inferlap::graph {
namespace {

// A search stops after this many nodes, so that a strange file cannot take quadratic time.
constexpr std::size_t kMostTries = 256;

}  // namespace

Pairing::Pairing(const Model& profile, const Network& network, const IndexedGraph& model_file)
    : model(profile),
      file(model_file),
      layers_(network.layers),
      paired_(layers_.size()),
      runners_(file.graph.nodes.size()) {
  for (Step step = 0; step < Size(); ++step) steps_[layers_[step]] = step;
}

NodeIndex Pairing::ParentNodeOf(Step step) const {
  const auto parent = steps_.find(LayerAt(step).parent);
  if (parent == steps_.end() || paired_[parent->second].nodes.empty()) return kAbsent;
  return paired_[parent->second].nodes.front();
}

NodeIndex Pairing::NodeNamed(std::string_view name, Step step) const {
  const auto named = file.by_name.find(name);
  if (named == file.by_name.end()) return kAbsent;
  const std::vector<NodeIndex>& nodes = named->second;
  const NodeIndex parent = ParentNodeOf(step);
  for (std::size_t i = 0; i < std::min(nodes.size(), kMostTries); ++i) {
    if (IsFree(nodes[i]) && NodeAt(nodes[i]).parent == parent) return nodes[i];
  }
  return nodes.front();
}

NodeIndex Pairing::MakerOf(std::string_view tensor) const {
  const auto found = file.by_output.find(tensor);
  return found == file.by_output.end() ? kAbsent : found->second;
}

NodeIndex Pairing::NodeNumbered(std::uint64_t subgraph, std::uint64_t index) const {
  if (subgraph >= kAbsent || index >= kAbsent) return kAbsent;
  const auto found =
      file.by_place.find({static_cast<std::uint32_t>(subgraph), static_cast<std::uint32_t>(index)});
  return found == file.by_place.end() ? kAbsent : found->second;
}

bool Pairing::Claim(Step step, NodeIndex node, Origin origin) {
  if (node == kAbsent) return false;
  if (!IsFree(node) && runners_[node].back() == step) return true;
  if (paired_[step].nodes.empty()) paired_[step].origin = origin;
  paired_[step].nodes.push_back(node);
  runners_[node].push_back(step);
  return true;
}

void Pairing::Continue(Step step, NodeIndex node, Origin origin) {
  paired_[step].continues = Claim(step, node, origin);
}

void Pairing::MarkAdded(Step step, Serves serves) {
  paired_[step].origin = Origin::kAdded;
  paired_[step].serves = serves;
}

void Pairing::Contradict(Step step, std::string_view how) {
  if (contradiction_.empty()) {
    contradiction_ = fmt::format("its layer \"{}\" {}", DisplayName(LayerAt(step)), how);
  }
}

void Pairing::FindWindows() {
  const auto count = static_cast<NodeIndex>(runners_.size());
  windows_.assign(count, {});
  for (NodeIndex node = 0; node < count; ++node) {
    for (const NodeIndex maker : file.before[node]) {
      const std::int64_t made = IsFree(maker) ? windows_[maker].ready : runners_[maker].front();
      windows_[node].ready = std::max(windows_[node].ready, made);
    }
  }
  free_by_need_.clear();
  for (NodeIndex node = count; node-- > 0;) {
    for (const NodeIndex reader : file.after[node]) {
      const std::int64_t read = IsFree(reader) ? windows_[reader].needed : runners_[reader].front();
      windows_[node].needed = std::min(windows_[node].needed, read);
    }
  }
  for (NodeIndex node = 0; node < count; ++node) {
    if (IsFree(node) && !file.is_constant[node]) {
      free_by_need_[NodeAt(node).op].emplace(windows_[node].needed, node);
    }
  }
}

void Pairing::Grow(Step step, const Accept& backwards, const Accept& forwards) {
  const auto take = [&](const std::vector<NodeIndex>& nodes, const Accept& accept) {
    for (const NodeIndex node : nodes) {
      if (IsFree(node) && windows_[node].ready <= step && windows_[node].needed >= step &&
          accept(NodeAt(node))) {
        Claim(step, node);
      }
    }
  };
  // The list grows while it is walked.
  for (std::size_t next = 0; next < paired_[step].nodes.size();) {
    const NodeIndex node = paired_[step].nodes[next++];
    if (backwards) take(file.before[node], backwards);
    if (forwards && !file.is_constant[node]) take(file.after[node], forwards);
  }
}

bool Pairing::ClaimByOrder(Step step, std::string_view op, Branches branches,
                           const Accept& accept) {
  const auto of_operator = free_by_need_.find(op);
  if (of_operator == free_by_need_.end()) return false;
  std::multimap<std::int64_t, NodeIndex>& nodes = of_operator->second;
  const auto read_by = [&](NodeIndex node) {
    return NodeAt(node).inputs.empty() ? kAbsent : NodeAt(node).inputs.front();
  };
  NodeIndex chosen = kAbsent;
  auto candidate = nodes.upper_bound(step);
  for (std::size_t tries = 0; candidate != nodes.end() && tries < kMostTries; ++tries) {
    const auto [needed, node] = *candidate;
    if (chosen != kAbsent && needed != windows_[chosen].needed) break;
    candidate = IsFree(node) ? std::next(candidate) : nodes.erase(candidate);
    if (!IsFree(node) || windows_[node].ready >= step || (accept && !accept(NodeAt(node))))
      continue;
    if (chosen == kAbsent) {
      chosen = node;
    } else if (read_by(node) == read_by(chosen)) {
      paired_[step].is_doubtful = true;
      if (branches == Branches::kLastToFirst) chosen = node;
    }
  }
  return Claim(step, chosen, Origin::kByOrder);
}

void Pairing::ShareOut(const std::vector<Step>& steps) {
  for (NodeIndex node = 0; node < runners_.size(); ++node) {
    if (!IsFree(node) || file.is_constant[node]) continue;
    const auto first = std::lower_bound(steps.begin(), steps.end(), windows_[node].ready);
    const auto last = std::upper_bound(first, steps.end(), windows_[node].needed);
    if (last - first == 1) Claim(*first, node, Origin::kByOrder);
  }
}

void PairByName(Pairing& pairing) {
  for (Step step = 0; step < pairing.Size(); ++step) {
    const Layer& layer = pairing.LayerAt(step);
    // A runtime may put a remark after the name, such as "/WithoutBiases".
    const std::string_view stem = std::string_view(layer.name).substr(0, layer.name.rfind('/'));
    if (pairing.Claim(step, pairing.NodeNamed(layer.name, step))) continue;
    if (pairing.model.FactsOf(layer).added) {
      pairing.MarkAdded(step);
    } else if (!pairing.Claim(step, pairing.MakerOf(layer.name)) &&
               !pairing.Claim(step, pairing.NodeNamed(stem, step)) &&
               !pairing.Claim(step, pairing.MakerOf(stem)) &&
               pairing.model.FactsOf(layer).role != LayerRole::kComputes) {
      pairing.MarkNameless(step);
    }
  }
  pairing.FindWindows();
  for (Step step = 0; step < pairing.Size(); ++step) {
    const std::vector<NodeIndex>& nodes = pairing[step].nodes;
    if (nodes.empty() || pairing.NodeAt(nodes.front()).operands.form == Form::kNone) continue;
    pairing.Grow(step, {}, [](const Node& node) {
      return HasWord("Add BatchNormalization Clip HardSwish LeakyRelu Relu Sigmoid Tanh", node.op);
    });
  }
}

}  // namespace inferlap::graph
