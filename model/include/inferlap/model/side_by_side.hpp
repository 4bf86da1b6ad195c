// Several profiles side by side: measured times and their ratios, and no verdict.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "inferlap/model/summary.hpp"

namespace inferlap {

// All that is needed of one input. Its size does not grow with the number of inferences.
struct ProfileOutline {
  struct Layer {
    std::string name;
    std::string stable_name;  // Empty if the name is only generated.
    std::string op;           // Its CommonOperator.
    std::string backend;
    std::string module;
    std::vector<SourceNode> nodes;
    std::optional<ProductKind> product;
    std::optional<double> time;  // As LayerSummary::per_inference.
    bool is_added = false;       // It is no part of the model.
  };
  struct Network {
    std::string name;
    std::vector<Layer> layers;
  };

  std::string name;
  std::string runtime;
  std::optional<double> latency;  // Unknown where there are several networks.
  bool has_only_means = false;
  bool has_queue_times = false;
  bool has_model_file = false;
  std::size_t depth = 1;  // The one that fits its modules.
  std::vector<Network> networks;
};

ProfileOutline OutlineProfile(const Model& model, std::optional<std::uint32_t> warmup = {});

struct SideBySide {
  enum class Presence : std::uint8_t {
    kAbsent,
    kPresent,
    kFused,          // A model file or a name says that another layer does its work.
    kProbablyFused,  // It is missing, and is of a kind that runtimes fuse into the layer before.
  };
  struct Cell {
    Presence presence = Presence::kAbsent;
    std::optional<double> time;   // In one inference.
    std::optional<double> ratio;  // To the first input's.
    // By layer only. The name is the layer's in this input, or that of the one it was fused into.
    std::string name;
    std::string backend;
    bool is_matched_by_order = false;
  };
  struct Row {
    std::string name;  // Empty for the layers whose operator, module or back end is unknown.
    std::string op;
    std::string network;      // Only where there are several.
    std::vector<Cell> cells;  // One for each input.

    [[nodiscard]] double Longest() const;
  };
  struct Input {
    std::string name;
    std::string runtime;
    std::size_t layers = 0;
    Cell inference;
    bool has_only_means = false;
    bool has_queue_times = false;
  };

  GroupBy by = GroupBy::kLayer;
  std::vector<Input> inputs;
  std::vector<Row> rows;  // Layers and modules in the order in which they run; else by time.
};

// A group's time is the sum of its layers'. `by` is not kKernel. By default the depth of modules is
// the one that fits the first input that has any.
SideBySide LaySideBySide(std::vector<ProfileOutline> profiles, GroupBy by = GroupBy::kLayer,
                         std::optional<std::size_t> depth = {});

// How the layers of one input stand to those of the first. Each list is of positions in `rows`.
struct LayerChanges {
  std::size_t matched = 0;
  std::size_t matched_by_order = 0;  // Of those.
  std::vector<std::size_t> fused;    // It has no such layer, because another does the work.
  std::vector<std::size_t> unfused;  // The other way round.
  std::vector<std::size_t> added;
  std::vector<std::size_t> removed;
};

LayerChanges ChangesOf(const SideBySide& table, std::size_t input);

}  // namespace inferlap
