// What a runtime's importer says about that runtime. The rest of inferlap reads these facts, and
// never asks which runtime it has.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace inferlap {

struct GraphRules;
struct Layer;
struct Model;

enum class BackendKind : std::uint8_t {
  kUnknown,
  kReference,  // Unoptimised code that takes what nothing else can run.
  kDefault,    // The runtime's own CPU code, which takes what an accelerator or delegate refuses.
  kTuned,      // Chosen for speed: an accelerator, a delegate or a tuned library.
};

enum class LayerRole : std::uint8_t {
  kComputes,
  kMovesData,    // It only copies, reorders or converts.
  kBookkeeping,  // An input, an output, a constant, control flow, or arithmetic on shapes.
  kOpaque,       // It stands for many layers, which a delegate or a compiler took as one.
};

struct LayerFacts {
  BackendKind backend = BackendKind::kUnknown;
  LayerRole role = LayerRole::kComputes;
  bool queues = false;     // It returns once its work is queued on a device: see TimeMeanings.
  bool added = false;      // The runtime inserted it, so it is in no model file.
  bool transfers = false;  // It copies between the host and a device.
};

// What to tell this runtime's users. The topic is a finding's code, or one of those that
// docs/architecture.md lists.
struct Tip {
  std::string_view topic;
  std::string_view text;
};

struct Runtime {
  std::string_view name;
  std::string_view how_to_profile;  // One line: what is read, and the switch that writes it.
  LayerFacts (*describe)(const Layer& layer);
  // The layer's name without the counters and hashes that change from one build to the next.
  std::string (*stable_name)(const Layer& layer);
  std::span<const Tip> tips;
  // Adds a second profile of the same process to the first. Null if the runtime writes only one.
  Model (*join)(Model profile, const Model& second) = nullptr;
  std::string_view backend_suffix;  // What all its back ends' names end in.
  // How it fuses and names the nodes of a model, and gives shapes. Null if it only keeps names.
  const GraphRules* graph_rules = nullptr;

  // The back end's name without that suffix, for tables and messages.
  [[nodiscard]] std::string_view ShortBackend(std::string_view backend) const {
    if (backend.ends_with(backend_suffix)) backend.remove_suffix(backend_suffix.size());
    return backend;
  }
  // The tip on that topic, or else `general`.
  [[nodiscard]] std::string TipOn(std::string_view topic, std::string_view general = {}) const;
};

// The runtime of the first input format. A model that a caller fills by hand has this runtime.
const Runtime& DefaultRuntime();

}  // namespace inferlap
