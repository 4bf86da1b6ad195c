// Costs by operator, back end or kernel, over all networks.
#include <algorithm>
#include <unordered_map>

#include "analysis/buckets.hpp"
#include "analysis/counted.hpp"
#include "inferlap/model/summary.hpp"

namespace inferlap {
namespace {

// Numbers the distinct names among a table's rows.
class GroupNames {
 public:
  template <typename Rows, typename NameOfRow>
  GroupNames(const Rows& rows, NameOfRow name_of) {
    std::unordered_map<std::string_view, std::uint32_t> numbers;
    for (const auto& row : rows) {
      const auto [at, added] = numbers.emplace(name_of(row), names.size());
      if (added) names.push_back(at->first);
      group_of_row.push_back(at->second);
    }
  }

  std::vector<std::string_view> names;
  std::vector<std::uint32_t> group_of_row;
};

GroupNames NamesFor(const Model& model, GroupBy by) {
  if (by == GroupBy::kKernel) {
    return {model.kernels, [](const Kernel& kernel) -> std::string_view { return kernel.name; }};
  }
  if (by == GroupBy::kBackend) {
    return {model.workloads, [&](const Workload& w) { return model.text[w.backend]; }};
  }
  return {model.layers, [](const Layer& layer) -> std::string_view { return layer.op; }};
}

// Calls `visit(row, layer, cost)` for each counted cost. `row` is in the table of NamesFor.
template <typename Visit>
void ForEachCost(const Model& model, const Counted& counted, GroupBy by, Visit visit) {
  if (by == GroupBy::kKernel) {
    for (const KernelRun& run : model.kernel_runs) {
      const Execution& execution = model.executions[run.execution];
      if (counted(execution)) visit(run.kernel.index, execution.layer, run.span.duration);
    }
    return;
  }
  for (const Execution& execution : model.executions) {
    if (!counted(execution)) continue;
    const std::uint32_t row =
        by == GroupBy::kBackend ? execution.workload.index : execution.layer.index;
    visit(row, execution.layer, model.CostOf(execution));
  }
}

}  // namespace

std::vector<Group> GroupCosts(const Model& model, const Summary& summary, GroupBy by) {
  if (by == GroupBy::kLayer) return {};
  const Counted counted(model, summary);
  const GroupNames names = NamesFor(model, by);
  const std::vector<Stats> stats = StatsByBucket(names.names.size(), [&](auto add) {
    ForEachCost(model, counted, by, [&](std::uint32_t row, LayerId /*layer*/, Nanos cost) {
      add(names.group_of_row[row], cost);
    });
  });
  std::vector<Group> groups;
  for (std::size_t i = 0; i < stats.size(); ++i) {
    groups.push_back({std::string(names.names[i]), stats[i]});
  }

  // Each row belongs to one layer, so totals by row tell the layers and networks of a group.
  std::vector<std::pair<LayerId, double>> rows(names.group_of_row.size());
  ForEachCost(model, counted, by, [&](std::uint32_t row, LayerId layer, Nanos cost) {
    rows[row] = {layer, rows[row].second + static_cast<double>(cost)};
  });
  // A layer may also have run in inferences that never finished.
  Table<std::uint64_t, Layer> calls(model.layers.size());
  for (const NetworkSummary& network : summary.networks) {
    for (const LayerSummary& row : network.layers) calls[row.layer] = row.cost.count;
  }
  std::vector<std::pair<std::uint32_t, LayerId>> members;
  double total = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const auto [layer, cost] = rows[row];
    if (!layer) continue;
    const std::uint64_t runs =
        std::max(summary.networks[model.layers[layer].network].inferences.count, calls[layer]);
    groups[names.group_of_row[row]].per_inference +=
        cost / static_cast<double>(std::max<std::uint64_t>(runs, 1));
    members.emplace_back(names.group_of_row[row], layer);
    total += cost;
  }
  std::sort(members.begin(), members.end());
  members.erase(std::unique(members.begin(), members.end()), members.end());
  for (const auto& member : members) ++groups[member.first].layers;

  std::erase_if(groups, [](const Group& group) { return group.cost.count == 0; });
  for (Group& group : groups) {
    group.share = total > 0 ? static_cast<double>(group.cost.total) / total : 0;
  }
  std::stable_sort(groups.begin(), groups.end(),
                   [](const Group& a, const Group& b) { return a.cost.total > b.cost.total; });
  return groups;
}

}  // namespace inferlap
