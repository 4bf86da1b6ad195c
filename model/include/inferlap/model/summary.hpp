// Where the time goes: the statistics of a model, by network, layer and group.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "inferlap/model/layer_time.hpp"
#include "inferlap/model/model.hpp"
#include "inferlap/model/stats.hpp"

namespace inferlap {

enum class GroupBy : std::uint8_t { kLayer, kOperator, kBackend, kKernel, kModule };

inline constexpr std::size_t kDeepestModule = 32;

struct SummaryOptions {
  // Leaves out each network's inferences numbered below this. By default that is 1 where more
  // than one finished, else 0.
  std::optional<std::uint32_t> warmup;
  GroupBy by = GroupBy::kLayer;
  // How many levels of modules to tell apart. By default, those that FittingDepth gives.
  std::optional<std::size_t> depth;
};

// In a profile of averages every Stats is empty, and Layer::average has what the input gives.
struct LayerSummary {
  LayerId layer;
  // These three are over single executions, those of unfinished inferences too.
  Stats wall;
  Stats cost;     // Of Model::CostOf.
  Stats kernels;  // Of each execution's kernels together.
  // Its `per_inference` as a part of the sum over the network's layers. Where the network
  // `lacks_layers`, it is a part of the whole inference instead.
  double share = 0;
  std::optional<Nanos> first;  // Its time in inference 0.
  // The figure to show and to rank by: the median of its time, as LayerTimes defines that. It is
  // unknown if the layer was never timed, or if no inference finished after the warm-up.
  std::optional<double> per_inference;
  // `per_inference` is a mean: the input gives no more, or the layer runs in only some inferences.
  bool is_mean = false;
  Stats time;                    // Over the finished inferences in which it ran.
  std::uint64_t executions = 0;  // In those inferences.
  std::optional<double> calls;   // Executions in one inference.
  std::optional<Nanos> self;     // Its total wall time, without the layers inside it.
  TimeMeaning meaning = TimeMeaning::kWork;
  // As WorkOf gives them, for one execution.
  std::optional<std::uint64_t> macs;
  std::optional<std::uint64_t> bytes;
  // These are set only if its time measures its work, and not queueing or waiting.
  std::optional<double> macs_per_second;
  std::optional<double> bytes_per_second;
};

struct OverheadSummary {
  std::string name;
  bool waits_for_gpu = false;
  Stats time;  // Of its sum in each inference.
};

struct NetworkSummary {
  NetworkId network;
  std::uint32_t warmup = 0;
  std::uint64_t finished = 0;  // Inferences, the warm-up included.
  Stats inferences;
  std::optional<Nanos> first;        // Inference 0, where it finished.
  Stats kernels;                     // Of each inference's kernels together.
  std::vector<LayerSummary> layers;  // As Network::layers.
  std::vector<std::size_t> ranking;  // Positions in `layers`, the costliest first.
  std::vector<OverheadSummary> overheads;
  std::optional<double> latency;  // The median inference, or else Network::average.
  double macs = 0;                // In one inference, of the layers whose size is known.
  std::size_t layers_of_unknown_macs = 0;
  double layers_time = 0;      // The sum of its layers' `per_inference`.
  double basis_of_shares = 0;  // The time that each layer's `share` is a part of.
};

struct Group {
  std::string name;  // Empty where the input does not tell.
  Stats cost;        // Over all the executions, or kernel runs, in the group.
  std::size_t layers = 0;
  double per_inference = 0;  // Its mean cost in one inference of every network.
  double share = 0;
  std::string short_name;                   // As Kernel::short_name.
  bool is_of_averages = false;              // Then `cost` is empty.
  std::optional<double> total_of_averages;  // Over all runs, where their number is known.
};

// Its figures mean the same as a Group's, but include the modules inside it.
struct Module {
  std::string name;
  std::string path;       // Empty for the layers that are in no module.
  std::size_t depth = 0;  // The number of modules around it.
  std::size_t layers = 0;
  double per_inference = 0;
  double share = 0;
};

// Values have the counter's multiplier applied.
struct CounterSummary {
  std::size_t counter = 0;  // Position in Model::counters.
  double min = 0;
  double max = 0;
  double mean = 0;
  double last = 0;
  std::optional<double> total;  // Only deltas add up.
};

// Something in the timings that deserves attention.
struct Finding {
  struct Figure {
    std::string name;  // Ends in its unit where it has one, such as "first_ns".
    double value = 0;
  };
  std::string code;     // Stable, for scripts.
  std::string message;  // What was measured.
  std::string advice;   // The next step.
  NetworkId network;
  std::vector<LayerId> layers;  // The layers that cause it, the main one first.
  std::vector<Figure> evidence;
};

struct Summary {
  GroupBy by = GroupBy::kLayer;
  Table<NetworkSummary, Network> networks;
  std::vector<Group> groups;  // The costliest first; empty when by layer.
  std::vector<CounterSummary> counters;
  std::vector<Finding> findings;
  // When by module, a group is named by a path of at most this many levels.
  std::size_t depth = kDeepestModule;
  std::vector<Module> modules;  // In the order in which they run, each before those inside it.
};

Summary Summarize(const Model& model, const SummaryOptions& options = {});

// The groups alone, with the warm-up that `summary` used.
std::vector<Group> GroupCosts(const Model& model, const Summary& summary, GroupBy by);
// The same for each network on its own. `by` is not kLayer.
Table<std::vector<Group>, Network> GroupCostsByNetwork(const Model& model, const Summary& summary,
                                                       GroupBy by);

// Each kernel's time in one inference, by the rule of LayerSummary::per_inference.
Table<std::optional<double>, Kernel> KernelTimes(const Model& model, const Summary& summary);

// How many inferences of the network the options leave out.
std::uint32_t WarmupOf(const Model& model, const Network& network,
                       std::optional<std::uint32_t> requested);

}  // namespace inferlap
