// Random graphs survive being run, written, decoded and modelled.
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <set>
#include <sstream>

#include "inferlap/model/load.hpp"
#include "inferlap/runtime/profile.hpp"
#include "support/fixtures.hpp"

namespace inferlap::runtime {
namespace {

std::size_t Below(std::size_t limit) {
  return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, limit));
}

// Names repeat, are empty, or are words of the protocol. Layers are stored in any order.
Graph RandomGraph() {
  const std::vector<std::string> names{"", "relu", "type", "layer", "operator", "CpuRef", "größe"};
  std::vector<std::size_t> places(2 + Below(30));
  std::iota(places.begin(), places.end(), 0);
  std::shuffle(places.begin(), places.end(), std::mt19937_64(Below(1'000'000)));
  Graph graph;
  graph.layers.resize(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    const auto earlier = [&] { return places[Below(i)]; };
    const std::string name =
        Below(2) == 0 ? names[Below(names.size())] : std::string(Below(600), 'n');
    Layer& layer = graph.layers[places[i]];
    switch (i == 0 ? 0 : Below(6)) {
      case 0:
        layer = {name, Input{{{2, 3}}}};
        break;
      case 1:
        layer = {name, Output{}, {earlier()}};
        break;
      case 2:
        layer = {name, Softmax{}, {earlier()}};
        break;
      case 3:
        layer = {name, Mean{{0}, true}, {earlier()}};
        break;
      default:
        layer = {name, Addition{}, {earlier(), earlier()}};
    }
  }
  return graph;
}

void RequireSameNetwork(const Graph& graph, std::uint32_t runs, const Model& model,
                        const Network& network) {
  const std::vector<std::size_t> order = TopologicalOrder(graph);
  RC_ASSERT(network.layers.size() == order.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    const Layer& written = graph.layers[order[i]];
    const inferlap::Layer& read = model.layers[network.layers[i]];
    RC_ASSERT(read.name == written.name);
    RC_ASSERT(read.op == std::string(NameOf(written.op)));
    RC_ASSERT(read.backend == "CpuRef");
    std::set<std::size_t> inputs;
    for (const LayerId input : read.inputs) {
      inputs.insert(order.at(std::find(network.layers.begin(), network.layers.end(), input) -
                             network.layers.begin()));
    }
    RC_ASSERT(inputs == std::set(written.inputs.begin(), written.inputs.end()));
  }
  RC_ASSERT(network.inferences.size() == runs);
  for (const InferenceId id : network.inferences) {
    const Inference& inference = model.inferences[id];
    RC_ASSERT(inference.execution_count == order.size());
    Nanos time = inference.span.start;
    std::size_t step = 0;
    for (const Execution& execution : model.ExecutionsOf(inference)) {
      RC_ASSERT(execution.layer == network.layers[step++]);
      RC_ASSERT(execution.span.Finished() && execution.span.start >= time);
      time = execution.span.End();
    }
    RC_ASSERT(time <= inference.span.End());
  }
}

TEST(RoundTrip, RandomGraphsSurviveWriteDecodeAndModel) {
  EXPECT_TRUE(rc::check([] {
    const Graph graph = RandomGraph();
    const ProfileOptions options{.runs = static_cast<std::uint32_t>(1 + Below(4)),
                                 .threads = static_cast<std::uint32_t>(1 + Below(3))};
    std::ostringstream out;
    writer::TimelineWriter timeline(writer::StreamSink(out), {.buffer_bytes = Below(20'000)});
    Profile(graph, options, timeline);

    const std::string capture = out.str();
    auto input = inferlap::Input::FromMemory(test::BytesOf(capture), "capture");
    const Model model = Load(input);
    RC_ASSERT(model.diagnostics.empty());
    RC_ASSERT(model.networks.size() == options.threads);
    for (const Network& network : model.networks) {
      RequireSameNetwork(graph, options.runs, model, network);
    }
  }));
}

}  // namespace
}  // namespace inferlap::runtime
