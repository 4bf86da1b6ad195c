// Turns each benchmark's blocks into a network: sub-graphs go inside the operators that run them,
// and a delegate's internal rows become its kernels.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "import/litert/litert.hpp"
#include "import/litert/times.hpp"
#include "import/name_parts.hpp"
#include "inferlap/model/units.hpp"
#include "support/sorting.hpp"

namespace inferlap::litert {

using namespace tables;

namespace {

std::string NameOfGraph(const Block& block) {
  return block.name.empty() ? fmt::format("sub-graph {}", block.index) : block.name;
}

std::string WithoutKernelPrefix(const std::string& text) {
  return text.starts_with(kKernelPrefix) ? text.substr(kKernelPrefix.size()) : text;
}

class BenchmarkFiller {
 public:
  BenchmarkFiller(const Benchmark& benchmark, TableBuilder& builder)
      : benchmark_(benchmark), builder_(builder) {}

  void Fill() {
    std::vector<const Block*> graphs;
    for (const Block& block : benchmark_.runs) {
      if (block.kind != BlockKind::kDelegateInternal) graphs.push_back(&block);
    }
    static const Block kNoGraph;
    const Block& first = graphs.empty() ? kNoGraph : *graphs.front();
    runs_ = CountRuns(benchmark_, first);
    // A graph takes longer than those inside it. There is no primary one if a signature was run.
    std::vector<std::pair<double, const Block*>> inner;
    inner.reserve(graphs.size());
    for (const Block* graph : graphs) inner.emplace_back(TimeOfBlock(*graph, runs_), graph);
    StableSort(inner, [](const auto& a, const auto& b) {
      return std::pair(a.second->kind, -a.first) < std::pair(b.second->kind, -b.first);
    });
    const Block& outermost = inner.empty() ? kNoGraph : *inner.front().second;
    runs_ = CountRuns(benchmark_, outermost);

    RunFacts facts = FactsWithStartUp();
    if (!facts.latency.count && !runs_.calls_are_totals) facts.latency.count = runs_.count;
    const NetworkId network = builder_.AddBenchmark(facts);
    for (const Refused& refusal : benchmark_.refusals) {
      builder_.Unfinished().processes.back().fallbacks.push_back(
          {refusal.type.empty() ? "the whole model" : refusal.type, refusal.delegate,
           refusal.reason});
    }
    AddGraph(outermost, network, {}, runs_);
    for (const auto& [time, graph] : inner) {
      if (graph != &outermost) AddSubgraph(*graph, TimeOfBlock(*graph, runs_));
    }
    AddKernels(network);
    Statistics sum = outermost.timings;
    sum.count = runs_.count;
    builder_.SumLayers(network, sum);
    if (!benchmark_.has_runs_title && benchmark_.warmup_runs && !graphs.empty() &&
        runs_.count > benchmark_.facts.latency.count) {
      builder_.NoteLimitation("the layers' times include the warm-up runs");
    }
  }

 private:
  // An operator that runs sub-graphs.
  struct Caller {
    LayerId layer;
    std::size_t vacancies;
  };

  // A CSV file and a proto have no wall-clock times, but they do have the initialisation's rows.
  [[nodiscard]] RunFacts FactsWithStartUp() const {
    RunFacts facts = benchmark_.facts;
    if (!facts.start_up.empty() || benchmark_.initialisation.empty()) return facts;
    const Block& block = benchmark_.initialisation.front();
    for (const Row& row : block.rows) {
      if (!IsEventType(row.type)) continue;
      facts.start_up.push_back(
          {row.type, std::min(AverageOfRow(row, block, {}).per_inference, 1e15)});
    }
    return facts;
  }

  Layer LayerOfRow(const Row& row) const {
    Layer layer{.name = row.name, .op = WithoutKernelPrefix(row.type)};
    const std::string named = benchmark_.delegate.empty() ? "delegate" : benchmark_.delegate;
    const std::string delegate = IsKernelOfXnnpack(row.type) ? "XNNPACK" : named;
    layer.backend =
        IsKernelRow(row) ? delegate : DelegateOfType(row.type).value_or(std::string(kOwnKernels));
    // LiteRT 2.2 gives only these two names.
    const bool is_bare = row.name.starts_with("[Builtin]:") || row.name.starts_with("[Delegate]:");
    if (is_bare) layer.name = row.type + ' ' + row.name;
    layer.name_is_generated =
        is_bare || row.name.starts_with("[Unknown]") || (IsKernelRow(row) && IndexOfRow(row));
    return layer;
  }

  void AddGraph(const Block& graph, NetworkId network, LayerId parent, const Runs& runs) {
    const auto repeats = [](const Row& row) { return row.times_called > 1; };
    if (!KnowsRunOrder(graph) && !runs.calls_are_totals &&
        (benchmark_.runs.size() > 1 ||
         std::any_of(graph.rows.begin(), graph.rows.end(), repeats))) {
      builder_.NoteLimitation(
          "its layers are not in the order in which they ran (the proto output keeps that order)");
    }
    double outside = 0;
    for (const Row* row : InRunOrder(graph)) {
      const Average average = AverageOfRow(*row, graph, runs);
      if (row->type.starts_with("LiteRT::")) {
        outside += average.per_inference;
        continue;
      }
      Layer layer = LayerOfRow(*row);
      layer.average = average;
      layer.parent = parent;
      if (parent) layer.module = NameOfGraph(graph);
      const LayerId id = builder_.AddLayer(network, std::move(layer));
      if (const std::size_t most = SubgraphsOfType(row->type); most > 0) {
        callers_.emplace(average.per_inference, Caller{id, most});
        ++caller_count_;
      }
      if (!IsKernelRow(*row) && DelegateOfType(row->type)) {
        partitions_.emplace(average.per_inference, id);
      }
      has_kernel_rows_ = has_kernel_rows_ || IsKernelRow(*row);
      if (IsKernelRow(*row) && !parent && !runs.calls_are_totals && row->times_called > 1) {
        builder_.NoteLimitation(
            "kernels of different partitions that have the same type and index share one row");
      }
    }
    if (outside > 0) {
      builder_.NoteLimitation(fmt::format(
          "the LiteRT::Run rows, which take {} in each inference, are not layers and were left out",
          FormatDuration(outside)));
    }
  }

  // The tables do not say who calls a sub-graph. It goes to the caller that it fills best.
  void AddSubgraph(const Block& graph, double time) {
    constexpr double kRounding = 0.99;
    auto caller = callers_.lower_bound(kRounding * time);
    if (caller == callers_.end() && !callers_.empty() && time < 2 * callers_.rbegin()->first)
      --caller;
    if (caller == callers_.end()) {
      // No operator here can have run it, so it is another signature of the model.
      const NetworkId network = builder_.AddNetworkToBenchmark(NameOfGraph(graph));
      const Runs runs = CountRuns(benchmark_, graph);
      AddGraph(graph, network, {}, runs);
      builder_.SumLayers(network, {runs.count});
      return;
    }
    if (caller_count_ > 1) {
      builder_.NoteLimitation("sub-graphs were matched to their WHILE or IF by their times");
    }
    builder_.NoteLimitation(
        "LiteRT may give a sub-graph's layers the names of layers in the primary graph");
    auto [room, chosen] = *caller;
    callers_.erase(caller);
    if (--chosen.vacancies > 0) callers_.emplace(std::max(room - time, 0.0), chosen);
    AddGraph(graph, builder_.Unfinished().layers[chosen.layer].network, chosen.layer, runs_);
  }

  void AddKernels(NetworkId network) {
    std::vector<std::pair<const Row*, Average>> kernels;
    for (const Block& block : benchmark_.runs) {
      if (block.kind != BlockKind::kDelegateInternal) continue;
      for (const Row& row : block.rows) kernels.emplace_back(&row, AverageOfRow(row, block, runs_));
    }
    // From 2.2 on, the statistics only repeat rows of the table.
    if (kernels.empty() && !has_kernel_rows_) {
      for (const Row& row : benchmark_.delegate_statistics) {
        kernels.emplace_back(&row, AverageOfRow(row, {}, runs_));
      }
    }
    if (!partitions_.empty()) return AddToPartitions(std::move(kernels));
    if (has_kernel_rows_) return;
    for (const auto& [row, average] : kernels) {
      Layer layer = LayerOfRow(*row);
      layer.average = average;
      builder_.AddLayer(network, std::move(layer));
    }
    if (!kernels.empty() && !benchmark_.delegate_statistics.empty()) {
      builder_.NoteLimitation(
          "the delegate's kernels are summed by type, so their order is unknown");
    }
  }

  // Each partition counts its kernels from 0. So of the kernels with one index, the slowest goes to
  // the slowest partition, the next to the next, and so on.
  void AddToPartitions(std::vector<std::pair<const Row*, Average>> kernels) {
    StableSort(kernels, [](const auto& a, const auto& b) {
      return std::pair(IndexOfRow(*a.first), -a.second.per_inference) <
             std::pair(IndexOfRow(*b.first), -b.second.per_inference);
    });
    std::optional<std::uint64_t> last_index;
    auto partition = partitions_.rbegin();
    for (const auto& [row, average] : kernels) {
      const std::optional<std::uint64_t> index = IndexOfRow(*row);
      if (!index || index != last_index || ++partition == partitions_.rend()) {
        partition = partitions_.rbegin();
      }
      last_index = index;
      builder_.AddKernel({.name = row->name,
                          .layer = partition->second,
                          .short_name = WithoutKernelPrefix(row->name),
                          .average = average});
    }
    if (!kernels.empty() && partitions_.size() > 1) {
      builder_.NoteLimitation("kernels were matched to the delegate's partitions by their times");
    }
  }

  const Benchmark& benchmark_;
  TableBuilder& builder_;
  Runs runs_;
  std::multimap<double, Caller> callers_;  // By the time that no sub-graph has taken yet.
  std::size_t caller_count_ = 0;
  std::multimap<double, LayerId> partitions_;  // By time.
  bool has_kernel_rows_ = false;
};

// A log that lacks its beginning may have the initialisation's table without its title.
bool TimesLayers(const Benchmark& benchmark) {
  const auto has_operator = [](const Block& block) {
    return std::any_of(block.rows.begin(), block.rows.end(),
                       [](const Row& row) { return !IsEventType(row.type); });
  };
  return !benchmark.delegate_statistics.empty() ||
         std::any_of(benchmark.runs.begin(), benchmark.runs.end(), has_operator);
}

}  // namespace

void Fill(const Profile& profile, const LoadOptions& /*options*/, TableBuilder& builder) {
  const std::vector<Benchmark>& benchmarks = profile.benchmarks;
  const bool has_layers = std::any_of(benchmarks.begin(), benchmarks.end(), TimesLayers);
  Model& model = builder.Unfinished();
  for (const Benchmark& benchmark : benchmarks) {
    for (const Block& block : benchmark.initialisation) model.census.records += block.rows.size();
    for (const Block& block : benchmark.runs) model.census.records += block.rows.size();
    model.census.records += benchmark.delegate_statistics.size();
    if (TimesLayers(benchmark)) {
      BenchmarkFiller(benchmark, builder).Fill();
    } else if (benchmark.facts.latency.HasTime()) {
      builder.AddBenchmark(benchmark.facts);
    }
  }
  if (has_layers) return;
  model.why_not_alone =
      "is a log of benchmark_model with no table of operators. Run it with "
      "--enable_op_profiling=true (in LiteRT 2, --use_profiler=true). If the table went to a file, "
      "give that file as the input and add this log with --report.";
}

}  // namespace inferlap::litert
