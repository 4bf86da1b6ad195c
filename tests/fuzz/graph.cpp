// Reads a model file, and joins it to a profile that has a layer for each of its nodes.
#include "inferlap/decoder/graph/graph.hpp"

#include "fuzz/exercise.hpp"

namespace {

using namespace inferlap;

// Every third node is left out, as if it were fused, and the names are in each runtime's manner.
Model ProfileOf(const graph::Graph& graph, std::size_t pick) {
  Model model;
  model.runtime = InputFormats()[pick % InputFormats().size()].runtime;
  const NetworkId network = model.networks.Add({.process = model.processes.Add({})});
  for (const graph::Node& node : graph.nodes) {
    if (node.index % 3 == 2 && node.operands.form == graph::Form::kNone) continue;
    const std::string number = std::to_string(node.index);
    const std::array names{node.name, node.name + "_token_1", '[' + node.name + "]:" + number,
                           node.op + ":0:" + number, node.op};
    const std::size_t manner = pick / InputFormats().size() % names.size();
    model.networks[network].layers.push_back(model.layers.Add({.id = model.layers.size() + 1,
                                                               .network = network,
                                                               .name = names.at(manner),
                                                               .op = node.op,
                                                               .name_is_generated = manner == 4,
                                                               .average = Average{1000}}));
  }
  return model;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::array kRecorded{Load(test::FixturePath("onnxruntime/odd-channels.json.gz")),
                                    Load(test::FixturePath("armnn/cpuacc/resnet8-int8.json.gz"))};
  test::AllowingRefusal([&] {
    Input input = test::InputOf(data, size);
    const graph::Graph graph = graph::ReadGraph(input);
    // A recorded profile is much larger than a made-up one, so it is joined less often.
    const Model model =
        JoinGraph(size % 61 < 2 ? kRecorded.at(size % 61) : ProfileOf(graph, size), graph);
    const Summary summary =
        Summarize(model, {.by = size % 2 == 0 ? GroupBy::kModule : GroupBy::kLayer});
    const SummaryFormat& format = SummaryFormats()[size / 2 % SummaryFormats().size()];
    test::CheckFormat(format.name,
                      [&](std::ostream& out) { format.write(model, summary, {}, out); });
  });
  return 0;
}
