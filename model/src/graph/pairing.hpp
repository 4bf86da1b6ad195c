// Which nodes of a model file the layers of one network stand for. A runtime's rules fill it in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "graph/outline.hpp"
#include "inferlap/model/model.hpp"
#include "inferlap/model/source.hpp"

namespace inferlap::graph {

// A layer's position in Network::layers, which is the order in which they run.
using Step = std::uint32_t;

// The neighbour for whose sake the runtime added a layer.
enum class Serves : std::uint8_t { kEither, kPrevious, kNext };

enum class Branches : std::uint8_t { kFirstToLast, kLastToFirst };

// Whether a list of words, with spaces between them, has that one.
bool Lists(std::string_view words, std::string_view word);

class Pairing {
 public:
  struct Paired {
    Origin origin = Origin::kUnknown;
    std::vector<NodeIndex> nodes;  // The first is the one that it was recognised by.
    Serves serves = Serves::kEither;
    bool is_nameless = false;  // Its name is known to tell nothing, so no match is no bad sign.
    bool is_doubtful = false;  // Another node would have fitted it as well.
    bool continues = false;    // It finishes the node that an earlier layer began.
  };
  using Accept = std::function<bool(const Node&)>;

  Pairing(const Model& profile, const Network& network, const Outline& of_model);

  [[nodiscard]] Step Size() const { return static_cast<Step>(paired_.size()); }
  [[nodiscard]] const Layer& LayerAt(Step step) const { return model.layers[layers_[step]]; }
  [[nodiscard]] const Node& NodeAt(NodeIndex node) const { return outline.graph.nodes[node]; }
  [[nodiscard]] const Paired& operator[](Step step) const { return paired_[step]; }
  // The layers that run a node. The first does its work.
  [[nodiscard]] const std::vector<Step>& RunnersOf(NodeIndex node) const { return runners_[node]; }
  [[nodiscard]] bool IsFree(NodeIndex node) const { return runners_[node].empty(); }
  [[nodiscard]] const std::string& Contradiction() const { return contradiction_; }

  // Each gives kAbsent if there is none. Of nodes with one name, the first free one is taken that
  // lies in the same loop or branch as the layer.
  [[nodiscard]] NodeIndex NodeNamed(std::string_view name, Step step) const;
  [[nodiscard]] NodeIndex MakerOf(std::string_view tensor) const;
  [[nodiscard]] NodeIndex NodeNumbered(std::uint64_t subgraph, std::uint64_t index) const;
  // The node of the loop or branch that the layer runs inside.
  [[nodiscard]] NodeIndex ParentNodeOf(Step step) const;

  // Says whether there was a node to claim. One that is taken already is run a second time.
  bool Claim(Step step, NodeIndex node, Origin origin = Origin::kByName);
  // For a layer that does only the end of a node's work, such as its activation.
  void Continue(Step step, NodeIndex node, Origin origin = Origin::kByName);
  void MarkAdded(Step step, Serves serves = Serves::kEither);
  void MarkNameless(Step step) { paired_[step].is_nameless = true; }
  // The layer shows that the file is of another model. The words follow the layer's name.
  void Contradict(Step step, std::string_view how);

  // Works out between which layers each free node must have run. Call it once names are claimed,
  // before any of the three below.
  void FindWindows();
  // Gives the layer the free nodes that are accepted, from its own nodes backwards and forwards.
  void Grow(Step step, const Accept& backwards, const Accept& forwards);
  // Claims the free node of that operator that can have run at this step and is needed soonest. Of
  // several that also read the same tensor, it takes the one that `branches` says runs first.
  bool ClaimByOrder(Step step, std::string_view op, Branches branches = Branches::kFirstToLast,
                    const Accept& accept = {});
  // Gives each free node to the one of these layers that can have run it, if only one can.
  void ShareOut(const std::vector<Step>& steps);

  const Model& model;
  const Outline& outline;

 private:
  struct Window {
    std::int64_t ready = -1;  // The last step that it reads from.
    std::int64_t needed =
        std::numeric_limits<std::int64_t>::max();  // The first that reads from it.
  };

  const std::vector<LayerId>& layers_;
  std::map<LayerId, Step> steps_;
  std::vector<Paired> paired_;
  std::vector<std::vector<Step>> runners_;
  std::vector<Window> windows_;
  std::map<std::string_view, std::multimap<std::int64_t, NodeIndex>> free_by_need_;
  std::string contradiction_;
};

}  // namespace inferlap::graph
