#include "inferlap/model/modules.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "graph/rules.hpp"

namespace inferlap {
namespace {

std::vector<std::string_view> LevelsOf(std::string_view path, std::size_t most) {
  std::vector<std::string_view> levels;
  while (!path.empty() && levels.size() < most) {
    const std::string_view level = path.substr(0, path.find('/'));
    if (!level.empty()) levels.push_back(level);
    path.remove_prefix(std::min(level.size() + 1, path.size()));
  }
  return levels;
}

// Keeps the order in which the modules first appear.
class ModuleTreeBuilder {
 public:
  void Add(std::span<const std::string_view> levels, TimeNode leaf) {
    std::size_t at = 0;
    for (const std::string_view level : levels) {
      const auto [entry, added] = branches_[at].inner.try_emplace(level, branches_.size());
      const std::size_t inner = entry->second;
      if (added) {
        branches_[at].node.parts.emplace_back();
        branches_.push_back({{std::string(level)}, at, branches_[at].node.parts.size() - 1});
      }
      at = inner;
    }
    branches_[at].node.parts.push_back(std::move(leaf));
  }

  std::vector<TimeNode> Finish() && {
    for (std::size_t i = branches_.size(); --i > 0;) {
      branches_[branches_[i].outer].node.parts[branches_[i].place] = std::move(branches_[i].node);
    }
    return std::move(branches_.front().node.parts);
  }

 private:
  struct Branch {
    TimeNode node;
    std::size_t outer = 0;
    std::size_t place = 0;  // Among the parts of the outer one.
    std::map<std::string_view, std::size_t> inner;
  };
  std::vector<Branch> branches_{1};
};

}  // namespace

std::string CutPath(std::string_view path, std::size_t depth) {
  std::string cut;
  for (const std::string_view level : LevelsOf(path, depth)) {
    cut.append(cut.empty() ? "" : "/").append(level);
  }
  return cut;
}

Table<std::string, Layer> ModulePaths(const Model& model, std::size_t depth) {
  const GraphRules& rules = graph::RulesOf(model);
  Table<std::string, Layer> paths;
  for (const Layer& layer : model.layers) {
    std::string path = layer.module;
    if (path.empty() && (!layer.source || layer.source->origin == Origin::kUnknown)) {
      path = graph::ModuleOfName(rules.node_name(layer));
    }
    paths.Add(path.empty() && layer.parent ? paths[layer.parent] : CutPath(path, depth));
  }
  return paths;
}

std::size_t FittingDepth(const Model& model, const Summary& summary) {
  const Table<std::string, Layer> paths = ModulePaths(model);
  for (std::size_t depth = 1; depth < kDeepestModule; ++depth) {
    double total = 0;
    std::unordered_map<std::string, double> divisible;
    for (const NetworkSummary& network : summary.networks) {
      for (const LayerSummary& row : network.layers) {
        const std::string& path = paths[row.layer];
        if (path.empty()) continue;
        total += row.per_inference.value_or(0);
        std::string cut = CutPath(path, depth);
        if (cut != path) divisible[std::move(cut)] += row.per_inference.value_or(0);
      }
    }
    const auto dominates = [&](const auto& module) { return module.second > total / 2; };
    if (std::none_of(divisible.begin(), divisible.end(), dominates)) return depth;
  }
  return kDeepestModule;
}

std::vector<Module> ModuleTree(const Model& model, const Summary& summary) {
  std::unordered_map<std::string_view, const Group*> groups;
  for (const Group& group : summary.groups) groups[group.name] = &group;
  const Table<std::string, Layer> paths = ModulePaths(model, summary.depth);

  std::vector<Module> found;
  std::vector<std::vector<std::size_t>> inner(1);  // Of the root, and then of each that was found.
  std::unordered_map<std::string, std::size_t> positions;
  const auto add = [&](const Group& group) {
    std::vector<std::string_view> levels = LevelsOf(group.name, summary.depth);
    if (levels.empty()) levels.emplace_back();
    std::string path;
    std::size_t outer = 0;
    for (std::size_t depth = 0; depth < levels.size(); ++depth) {
      path.append(depth > 0 ? "/" : "").append(levels[depth]);
      const auto [entry, added] = positions.try_emplace(path, found.size());
      if (added) {
        inner[outer].push_back(found.size());
        inner.emplace_back();
        found.push_back({std::string(levels[depth]), path, depth});
      }
      Module& module = found[entry->second];
      module.layers += group.layers;
      module.per_inference += group.per_inference;
      module.share += group.share;
      outer = entry->second + 1;
    }
  };
  for (const Network& network : model.networks) {
    for (const LayerId layer : network.layers) {
      if (paths[layer].empty()) continue;
      if (const auto group = groups.extract(paths[layer])) add(*group.mapped());
    }
  }
  if (const auto outside = groups.find(""); outside != groups.end()) add(*outside->second);

  std::vector<Module> tree;
  for (std::vector<std::size_t> waiting(inner[0].rbegin(), inner[0].rend()); !waiting.empty();) {
    const std::size_t next = waiting.back();
    waiting.pop_back();
    tree.push_back(std::move(found[next]));
    waiting.insert(waiting.end(), inner[next + 1].rbegin(), inner[next + 1].rend());
  }
  return tree;
}

std::vector<TimeNode> BreakDownTimeByModule(const Model& model, std::uint32_t warmup) {
  const Table<std::string, Layer> paths = ModulePaths(model);
  std::vector<TimeNode> trees = BreakDownTime(model, warmup);
  for (const Network& network : model.networks) {
    // Its outermost layers come first, in their order, and then its overheads.
    std::vector<TimeNode>& parts = trees[model.networks.IdOf(network).index].parts;
    auto part = parts.begin();
    ModuleTreeBuilder tree;
    for (const LayerId layer : network.layers) {
      if (!model.layers[layer].parent)
        tree.Add(LevelsOf(paths[layer], kDeepestModule), std::move(*part++));
    }
    for (; part != parts.end(); ++part) tree.Add({}, std::move(*part));
    parts = std::move(tree).Finish();
  }
  return trees;
}

}  // namespace inferlap
