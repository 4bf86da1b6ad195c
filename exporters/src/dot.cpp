// The network's graph for Graphviz, each layer coloured by its median time.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <string>

#include "formats.hpp"
#include "inferlap/exporters/terminal.hpp"
#include "inferlap/model/summary.hpp"
#include "inferlap/model/units.hpp"
#include "text/buffer.hpp"

namespace inferlap {
namespace dot {
namespace {

// From cream through orange to brown. It darkens throughout, so it reads without colour vision.
constexpr std::array<std::string_view, 7> kFills{"#fffbe6", "#fdeab0", "#fbd077", "#f5ab45",
                                                 "#e2822a", "#a84a12", "#6b2a0a"};
constexpr std::size_t kFirstDarkFill = 5;
constexpr std::string_view kChangeStyle =
    R"(color="#0060b0", fontcolor="#0060b0", style=dashed, penwidth=2.5)";

// For use inside quotes, where Graphviz obeys backslashes and HTML entities. It refuses very long
// strings, so those are cut.
std::string Escaped(std::string_view raw) {
  constexpr std::size_t kMostBytes = 300;
  std::string text;
  for (const char c : Printable(raw)) {
    const bool begins_character = (static_cast<unsigned char>(c) & 0xC0) != 0x80;
    if (begins_character && text.size() >= kMostBytes) return text + "…";
    if (c == '"' || c == '\\') text += '\\';
    text += c;
    if (c == '&') text += "amp;";
  }
  return text;
}

class NetworkGraph {
 public:
  NetworkGraph(const Model& model, const NetworkSummary& summary, Buffer& out)
      : model_(model), network_(model.networks[summary.network]), summary_(summary), out_(out) {
    for (const LayerSummary& row : summary.layers) {
      slowest_ = std::max(slowest_, row.per_inference.value_or(0));
      connected_ = connected_ || !model.layers[row.layer].inputs.empty();
    }
  }

  void Write() {
    out_ << "  subgraph cluster_" << summary_.network.index << " {\n";
    out_ << "    label=\"" << Caption() << "\";\n";
    for (const LayerSummary& row : summary_.layers) WriteNode(row);
    LayerId previous;
    for (const LayerId layer : network_.layers) {
      for (const LayerId input : model_.layers[layer].inputs) WriteEdge(input, layer);
      if (!connected_ && previous) WriteEdge(previous, layer);
      previous = layer;
    }
    out_ << "  }\n";
  }

 private:
  [[nodiscard]] std::string Caption() const {
    std::string text = Escaped(DisplayName(model_, network_));
    if (summary_.inferences.count > 0) {
      text += fmt::format(": median {} over {}", FormatDuration(summary_.inferences.median),
                          FormatCount(summary_.inferences.count, "inference"));
    } else if (summary_.latency) {
      text += fmt::format(": {} on average", FormatDuration(*summary_.latency));
    }
    text += R"(\nDarker layers take longer. A dashed blue line is a change of back end.)";
    if (std::ranges::any_of(summary_.layers,
                            [&](const LayerSummary& row) { return IsOnlyQueued(row); })) {
      text += R"(\nTimes marked \"to enqueue\" leave out the GPU's own work.)";
    }
    if (network_.match && network_.match->added > 0) {
      text += R"(\nDashed layers are in no model file: the runtime added them.)";
    }
    if (!connected_ && network_.layers.size() > 1) {
      text += R"(\nThis profile has no connections.)"
              R"(\nThe lines show only the order in which the layers ran.)";
    }
    return text;
  }

  static bool IsOnlyQueued(const LayerSummary& row) {
    return row.meaning == TimeMeaning::kQueueing;
  }

  void WriteNode(const LayerSummary& row) {
    const Layer& layer = model_.layers[row.layer];
    const bool is_added = layer.source && layer.source->origin == Origin::kAdded;
    out_ << "    layer" << row.layer.index
         << (is_added ? R"( [style="rounded,filled,dashed", )" : " [");
    out_ << "label=\"" << Escaped(DisplayName(layer));
    if (!layer.op.empty() || !layer.backend.empty()) {
      const std::string_view between = layer.op.empty() || layer.backend.empty() ? "" : " on ";
      out_ << "\\n" << Escaped(layer.op) << between << Escaped(layer.backend);
    }
    if (layer.parent) out_ << "\\nin " << Escaped(DisplayName(model_.layers[layer.parent]));
    if (!row.per_inference) {
      out_ << "\\nnot timed\"];\n";
      return;
    }
    const double fraction = slowest_ > 0 ? *row.per_inference / slowest_ : 0;
    const auto shade = static_cast<std::size_t>(std::lround(fraction * (kFills.size() - 1)));
    out_ << fmt::format(R"dot(\n{}{} ({})", fillcolor="{}"{}];)dot",
                        FormatDuration(*row.per_inference), IsOnlyQueued(row) ? " to enqueue" : "",
                        FormatPercent(row.share), kFills.at(shade),
                        shade >= kFirstDarkFill ? ", fontcolor=white" : "")
         << '\n';
  }

  void WriteEdge(LayerId from, LayerId to) {
    // A report gives no back end for the copy that stands between two back ends.
    const auto handed_on = backends_.find(from);
    const std::string_view before =
        handed_on == backends_.end() ? model_.layers[from].backend : handed_on->second;
    const std::string& after = model_.layers[to].backend;
    if (after.empty()) backends_.try_emplace(to, before);
    out_ << "    layer" << from.index << " -> layer" << to.index;
    if (!before.empty() && !after.empty() && before != after) {
      out_ << fmt::format(R"( [label=" {} → {}", {}{}])", Escaped(before), Escaped(after),
                          kChangeStyle, connected_ ? "" : ", dir=none");
    } else if (!connected_) {
      out_ << " [style=dotted, dir=none]";
    }
    out_ << ";\n";
  }

  const Model& model_;
  const Network& network_;
  const NetworkSummary& summary_;
  Buffer& out_;
  std::map<LayerId, std::string> backends_;  // Of layers that have none: that of their input.
  double slowest_ = 0;
  bool connected_ = false;
};

}  // namespace
}  // namespace dot

void WriteDot(const Model& model, const ExportOptions& options, std::ostream& out) {
  const Summary summary = Summarize(model, {.warmup = options.warmup});
  Buffer buffer(out);
  buffer << R"(digraph inferlap {
  graph [fontname=Helvetica, fontsize=12, labelloc=t, color="#bbbbbb", ranksep=0.3];
  node [fontname=Helvetica, fontsize=11, shape=box, style="rounded,filled", fillcolor=white];
  edge [fontname=Helvetica, fontsize=10, color="#555555"];
)";
  if (summary.networks.empty()) buffer << "  label=\"This profile has no network.\";\n";
  for (const NetworkSummary& network : summary.networks) {
    dot::NetworkGraph(model, network, buffer).Write();
  }
  buffer << "}\n";
  buffer.Flush();
}

}  // namespace inferlap
