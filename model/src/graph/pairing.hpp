// Records which nodes of a model file each layer of one network stands for. Each runtime's
// GraphRules fill it in.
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

#include "graph/has_word.hpp"
#include "graph/indexed_graph.hpp"
#include "inferlap/model/model.hpp"
#include "inferlap/model/source.hpp"

namespace inferlap::graph {

// A layer's position in Network::layers, which is the order in which they run.
using Step = std::uint32_t;

// Says which of its neighbours needs a layer that the runtime added.
enum class Serves : std::uint8_t { kEither, kPrevious, kNext };

// The order in which a runtime runs branches that start from the same tensor.
enum class Branches : std::uint8_t { kFirstToLast, kLastToFirst };

class Pairing {
 public:
  struct Paired {
    Origin origin = Origin::kUnknown;
    std::vector<NodeIndex> nodes;  // The layer was recognised by the first of them.
    Serves serves = Serves::kEither;
    // Its name is not that of a node, so it does not count against the file if none is found.
    bool is_nameless = false;
    bool is_doubtful = false;  // Another node would have fitted it as well.
    bool continues = false;    // It finishes the node that an earlier layer began.
  };
  using Accept = std::function<bool(const Node&)>;

  Pairing(const Model& profile, const Network& network, const IndexedGraph& model_file);

  [[nodiscard]] Step Size() const { return static_cast<Step>(paired_.size()); }
  [[nodiscard]] const Layer& LayerAt(Step step) const { return model.layers[layers_[step]]; }
  [[nodiscard]] const Node& NodeAt(NodeIndex node) const { return file.graph.nodes[node]; }
  [[nodiscard]] const Paired& operator[](Step step) const { return paired_[step]; }
  // The layers that run a node. The node's work is counted for the first of them.
  [[nodiscard]] const std::vector<Step>& RunnersOf(NodeIndex node) const { return runners_[node]; }
  [[nodiscard]] bool IsFree(NodeIndex node) const { return runners_[node].empty(); }
  [[nodiscard]] const std::string& Contradiction() const { return contradiction_; }

  // These four return kAbsent if there is no such node. Where several nodes have one name,
  // NodeNamed takes the first free one in the same loop or branch as the layer.
  [[nodiscard]] NodeIndex NodeNamed(std::string_view name, Step step) const;
  [[nodiscard]] NodeIndex MakerOf(std::string_view tensor) const;
  [[nodiscard]] NodeIndex NodeNumbered(std::uint64_t subgraph, std::uint64_t index) const;
  // The node of the loop or branch that the layer runs inside.
  [[nodiscard]] NodeIndex ParentNodeOf(Step step) const;

  // Gives the node to the layer, and returns false if `node` is kAbsent. A node that another layer
  // has claimed is taken to run a second time.
  bool Claim(Step step, NodeIndex node, Origin origin = Origin::kByName);
  // Claims a node for a layer that does only the end of the node's work, such as its activation.
  void Continue(Step step, NodeIndex node, Origin origin = Origin::kByName);
  void MarkAdded(Step step, Serves serves = Serves::kEither);
  void MarkNameless(Step step) { paired_[step].is_nameless = true; }
  // Records that this layer shows the file to be of another model. In the message, `how` follows
  // the layer's name.
  void Contradict(Step step, std::string_view how);

  // Works out between which layers each free node must have run. Call it after the nodes have been
  // claimed by name, and before any of the next three functions.
  void FindWindows();
  // Follows the edges backwards and forwards from the layer's own nodes, and gives it the free
  // nodes that are accepted.
  void Grow(Step step, const Accept& backwards, const Accept& forwards);
  // Claims the free node of that operator that can have run at this step and is needed soonest. If
  // several such nodes read the same tensor, `branches` says which of them runs first.
  bool ClaimByOrder(Step step, std::string_view op, Branches branches = Branches::kFirstToLast,
                    const Accept& accept = {});
  // Gives each free node to the one of these layers that can have run it, if only one can.
  void ShareOut(const std::vector<Step>& steps);

  const Model& model;
  const IndexedGraph& file;

 private:
  // A free node must have run after the step `ready`, which makes the last of its inputs, and
  // before the step `needed`, which is the first to read its output.
  struct Window {
    std::int64_t ready = -1;
    std::int64_t needed = std::numeric_limits<std::int64_t>::max();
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
