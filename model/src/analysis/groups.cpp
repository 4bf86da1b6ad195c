// Costs by operator, back end, kernel or module, over all networks.
#include <algorithm>
#include <unordered_map>

#include "analysis/buckets.hpp"
#include "analysis/counted.hpp"
#include "inferlap/model/modules.hpp"
#include "inferlap/model/summary.hpp"
#include "support/sorting.hpp"

namespace inferlap {
namespace {

// Puts each row of one table, that of kernels, workloads or layers, into the group of its name.
class Grouping {
 public:
  Grouping(const Model& model, const Summary& summary, GroupBy by, bool by_network)
      : model_(model),
        summary_(summary),
        by_(by),
        by_network_(by_network),
        counted_(model, summary),
        numbers_(std::max<std::size_t>(model.networks.size(), 1)) {
    if (by == GroupBy::kKernel) {
      for (const Kernel& row : model.kernels) AddRow(row.name, row.layer, row.short_name);
    } else if (by == GroupBy::kBackend) {
      for (const Workload& row : model.workloads) AddRow(model.text[row.backend], row.layer);
    } else if (by == GroupBy::kModule) {
      paths_ = ModulePaths(model, summary.depth);
      for (const std::string& path : paths_) AddRow(path, paths_.IdOf(path));
    } else {
      for (const Layer& row : model.layers) AddRow(row.op, model.layers.IdOf(row));
    }
  }

  // One list for each network, or all in the first.
  Table<std::vector<Group>, Network> Finish() && {
    AddExecutions();
    AddAverages();
    std::vector<std::pair<std::uint32_t, LayerId>> members;
    std::vector<double> totals(numbers_.size());
    for (const Row& row : rows_) {
      if (!row.is_timed) continue;
      members.emplace_back(row.group, row.layer);
      groups_[row.group].share += row.weight;
      totals[lists_[row.group]] += row.weight;
    }
    for (const NetworkSummary& network : summary_.networks) {
      if (by_ != GroupBy::kKernel) totals[ListOf(network.network)] += TimeOfAbsentLayers(network);
    }
    std::sort(members.begin(), members.end());
    members.erase(std::unique(members.begin(), members.end()), members.end());
    for (const auto& member : members) ++groups_[member.first].layers;

    Table<std::vector<Group>, Network> lists(numbers_.size());
    for (std::size_t i = 0; i < groups_.size(); ++i) {
      const double total = totals[lists_[i]];
      groups_[i].share = total > 0 ? groups_[i].share / total : 0;
      if (groups_[i].layers > 0) lists[lists_[i]].push_back(std::move(groups_[i]));
    }
    for (auto& list : lists) {
      StableSort(list, [](const Group& a, const Group& b) { return a.share > b.share; });
    }
    return lists;
  }

 private:
  struct Row {
    std::uint32_t group = 0;
    LayerId layer;
    bool is_timed = false;
    double weight = 0;  // Its time over the whole run, from which shares come.
  };

  // The total time of the layers that the input leaves out. With it, shares are of the inference.
  [[nodiscard]] double TimeOfAbsentLayers(const NetworkSummary& network) const {
    if (!model_.networks[network.network].lacks_layers) return 0;
    auto time = static_cast<double>(network.inferences.total);
    for (const LayerSummary& row : network.layers) time -= static_cast<double>(row.time.total);
    return std::max(time, 0.0);
  }

  [[nodiscard]] std::size_t ListOf(NetworkId network) const {
    return by_network_ && network ? network.index : 0;
  }

  void AddRow(std::string_view name, LayerId layer, const std::string& short_name = {}) {
    const std::size_t list = layer ? ListOf(model_.layers[layer].network) : 0;
    const auto [at, added] = numbers_[list].emplace(name, groups_.size());
    if (added) {
      groups_.push_back({.name = std::string(name), .short_name = short_name});
      lists_.push_back(list);
    }
    rows_.push_back({at->second, layer});
  }

  // Calls `visit(row, execution, cost)` for each counted cost.
  template <typename Visit>
  void ForEachCost(Visit visit) {
    if (by_ == GroupBy::kKernel) {
      for (const KernelRun& run : model_.kernel_runs) {
        const Execution& execution = model_.executions[run.execution];
        if (counted_(execution)) visit(rows_[run.kernel.index], execution, run.span.duration);
      }
      return;
    }
    for (const Execution& execution : model_.executions) {
      if (!counted_(execution)) continue;
      const std::uint32_t row =
          by_ == GroupBy::kBackend ? execution.workload.index : execution.layer.index;
      visit(rows_[row], execution, model_.CostOf(execution));
    }
  }

  void AddExecutions() {
    const std::vector<Stats> stats = StatsByBucket(groups_.size(), [&](auto add) {
      ForEachCost([&](Row& row, const Execution& /*of*/, Nanos cost) { add(row.group, cost); });
    });
    for (std::size_t i = 0; i < stats.size(); ++i) groups_[i].cost = stats[i];

    // A layer that gave its device nothing to do has no time to add to its operator.
    Table<std::uint64_t, Layer> calls(model_.layers.size());
    for (const NetworkSummary& network : summary_.networks) {
      for (const LayerSummary& row : network.layers) {
        const bool queued_nothing = row.meaning == TimeMeaning::kDeviceWork &&
                                    row.kernels.count == 0 && row.cost.total == 0;
        calls[row.layer] = queued_nothing && by_ != GroupBy::kBackend ? 0 : row.cost.count;
      }
    }
    const bool lost_data = model_.LostData();
    // How many inferences an execution's cost is spread over; 0 if it is in none that counts.
    const auto inferences_for = [&](const Execution& execution) -> std::uint64_t {
      const NetworkSummary& network = summary_.networks[model_.layers[execution.layer].network];
      if (network.inferences.count == 0) return calls[execution.layer];
      if (!execution.inference) return lost_data ? 0 : network.finished;
      return model_.inferences[execution.inference].span.Finished() ? network.inferences.count : 0;
    };
    ForEachCost([&](Row& row, const Execution& execution, Nanos cost) {
      if (calls[execution.layer] == 0) return;
      row.is_timed = true;
      if (const std::uint64_t inferences = inferences_for(execution)) {
        groups_[row.group].per_inference +=
            static_cast<double>(cost) / static_cast<double>(inferences);
        row.weight += static_cast<double>(cost);
      }
    });
  }

  void AddAverages() {
    const Table<double, Layer> own = AverageLayerTimes(model_);
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      Row& row = rows_[i];
      if (!row.layer) continue;
      const Layer& layer = model_.layers[row.layer];
      const std::optional<Average>& average =
          by_ == GroupBy::kKernel ? model_.kernels[i].average : layer.average;
      if (!average) continue;
      row.is_timed = true;
      row.weight = by_ == GroupBy::kKernel ? average->per_inference : own[row.layer];
      Group& group = groups_[row.group];
      group.per_inference += row.weight;
      group.is_of_averages = true;
      if (const std::optional<double> runs = RunsOf(layer)) {
        group.total_of_averages = group.total_of_averages.value_or(0) + row.weight * *runs;
      }
    }
  }

  [[nodiscard]] std::optional<double> RunsOf(const Layer& layer) const {
    const std::optional<Average>& average = model_.networks[layer.network].average;
    if (!average || !average->count) return {};
    return static_cast<double>(*average->count);
  }

  const Model& model_;
  const Summary& summary_;
  GroupBy by_;
  bool by_network_;
  Counted counted_;
  std::vector<std::unordered_map<std::string_view, std::uint32_t>> numbers_;  // By list.
  Table<std::string, Layer> paths_;
  std::vector<Row> rows_;
  std::vector<Group> groups_;
  std::vector<std::size_t> lists_;  // For each group, the list that it is in.
};

}  // namespace

std::vector<Group> GroupCosts(const Model& model, const Summary& summary, GroupBy by) {
  if (by == GroupBy::kLayer) return {};
  return std::move(Grouping(model, summary, by, /*by_network=*/false).Finish().front());
}

Table<std::vector<Group>, Network> GroupCostsByNetwork(const Model& model, const Summary& summary,
                                                       GroupBy by) {
  return Grouping(model, summary, by, /*by_network=*/true).Finish();
}

}  // namespace inferlap
