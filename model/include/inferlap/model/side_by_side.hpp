// Puts several profiles side by side. It gives measured times and their ratios, but no verdict.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "inferlap/model/summary.hpp"

namespace inferlap {

// All that LaySideBySide needs of one input. Its size does not grow with the number of inferences.
struct ComparedProfile {
  struct Layer {
    std::string name;
    std::string stable_name;  // Empty if the name is only generated.
    std::string op;           // Its CommonOperator.
    std::string backend;
    std::string module;
    std::vector<SourceNode> nodes;
    std::optional<ProductKind> product;
    std::optional<double> time;  // As LayerSummary::per_inference.
    bool is_added = false;       // The runtime added it, so it is not in the model.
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
  std::size_t depth = 1;  // The depth at which its modules are best shown.
  std::vector<Network> networks;
};

ComparedProfile ProfileToCompare(const Model& model, std::optional<std::uint32_t> warmup = {});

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
    std::optional<double> ratio;  // The time divided by the first input's.
    // These are set only in rows of layers. The name is the layer's in this input, or that of the
    // layer that it was fused into.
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
  // Layers and modules are in the order in which they run. Other rows are sorted by time.
  std::vector<Row> rows;
};

// A group's time is the sum of its layers' times. `by` must not be kKernel. By default, modules are
// shown at the depth of the first input that has any.
SideBySide LaySideBySide(std::vector<ComparedProfile> profiles, GroupBy by = GroupBy::kLayer,
                         std::optional<std::size_t> depth = {});

// How the layers of one input differ from those of the first. Each list holds positions in `rows`.
struct InputChanges {
  std::size_t matched = 0;
  std::size_t matched_by_order = 0;  // How many of `matched` were matched by order.
  std::vector<std::size_t> fused;    // This input fused these into other layers.
  std::vector<std::size_t> unfused;  // The first input fused these, and this one did not.
  std::vector<std::size_t> added;
  std::vector<std::size_t> removed;
};

InputChanges ChangesOf(const SideBySide& table, std::size_t input);

// These are the earlier names, which programs may still use.
using ProfileOutline = ComparedProfile;
using LayerChanges = InputChanges;
inline ComparedProfile OutlineProfile(const Model& model,
                                      std::optional<std::uint32_t> warmup = {}) {
  return ProfileToCompare(model, warmup);
}

}  // namespace inferlap
