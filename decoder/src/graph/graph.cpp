#include "inferlap/decoder/graph/graph.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "graph/mapped_file.hpp"
#include "graph/readers.hpp"
#include "inferlap/decoder/error.hpp"
#include "inferlap/decoder/problems.hpp"

namespace inferlap::graph {
namespace {

[[noreturn]] void RefuseAsModel(const Input& input) {
  const std::string_view head = AsText(input.Head());
  std::string_view what = "not a model file";
  if (head.empty()) what = "empty";
  if (head.starts_with("version https://git-lfs")) what = "a Git LFS pointer, not the model itself";
  if (head.starts_with("PK\3\4")) what = "a zip archive, such as a PyTorch or Keras model";
  if (head.size() > 8 && head.substr(4, 4) == "ORTM") what = "in the .ort format";
  throw Error(
      fmt::format("{} is {}. A model file is an .onnx, a .tflite, or the JSON of trtexec "
                  "--exportLayerInfo",
                  input.Name(), what));
}

// `plain` is the file mapped into memory. It is given only if the file is not compressed.
Graph ReadContent(Input& input, const std::optional<MappedFile>& plain) {
  const std::string_view head = AsText(input.Head());
  Bytes unread = plain ? plain->Content() : Bytes();
  const NextChunk next = [&] { return plain ? std::exchange(unread, {}) : input.Next(); };
  if (BeginsLikeTflite(head)) {
    if (plain) return ReadTflite(plain->Content(), input.GetLimits());
    // The format points back and forth, so it cannot be read as it streams by.
    return ReadTflite(MappedFile::Spool(next).Content(), input.GetLimits());
  }
  if (BeginsLikeOnnx(head)) return ReadOnnx(next, input.GetLimits());
  return ReadLayerInformation([&] { return input.Next(); }, input.GetLimits());
}

Graph ReadNamed(Input& input, const std::optional<MappedFile>& plain) {
  const std::string_view head = AsText(input.Head());
  if (!BeginsLikeTflite(head) && !BeginsLikeOnnx(head) && !BeginsLikeLayerInformation(head)) {
    RefuseAsModel(input);
  }
  const auto named = [&](std::string_view text) {
    return text.starts_with(input.Name()) ? std::string(text)
                                          : fmt::format("{}: {}", input.Name(), text);
  };
  try {
    Graph graph = ReadContent(input, plain);
    if (!plain && !input.Diagnostics().empty()) throw Error(Describe(input.Diagnostics().front()));
    if (graph.nodes.empty()) throw Error("the model has no nodes");
    graph.name = input.Name();
    return graph;
  } catch (const LimitError& error) {
    throw LimitError(named(error.what()));
  } catch (const Error& error) {
    throw Error(named(error.what()));
  }
}

}  // namespace

const Attribute* Node::Find(std::string_view attribute) const {
  const auto found = std::find_if(attributes.begin(), attributes.end(),
                                  [&](const Attribute& each) { return each.name == attribute; });
  return found == attributes.end() ? nullptr : &*found;
}

Attribute NumbersAttribute(std::string name, std::vector<std::int64_t> numbers) {
  std::string text = fmt::format("{}", fmt::join(numbers, ","));
  return {std::move(name), numbers.size() == 1 ? text : '[' + text + ']', std::move(numbers)};
}

void GraphBuilder::Charge(std::uint64_t bytes) {
  charged_ += bytes;
  if (charged_ > limits_.memory_bytes) {
    throw LimitError(fmt::format("its graph needs more memory than the limit of {} bytes",
                                 limits_.memory_bytes));
  }
}

TensorIndex GraphBuilder::Add(Tensor tensor) {
  Charge(2 * sizeof(Tensor) + tensor.makers.size() * sizeof(NodeIndex));
  graph.tensors.push_back(std::move(tensor));
  return static_cast<TensorIndex>(graph.tensors.size() - 1);
}

NodeIndex GraphBuilder::Add(Node node) {
  if (graph.nodes.size() >= limits_.layers) {
    throw LimitError(fmt::format("it has more nodes than the limit of {}", limits_.layers));
  }
  Charge(2 * sizeof(Node));
  const auto index = static_cast<NodeIndex>(graph.nodes.size());
  for (const TensorIndex output : node.outputs) {
    if (output != kAbsent) graph.tensors[output].makers = {index};
  }
  graph.nodes.push_back(std::move(node));
  return index;
}

Graph ReadGraph(Input& input) { return ReadNamed(input, std::nullopt); }

Graph ReadGraph(const std::string& path, const Limits& limits) {
  Input input = Input::Open(path, limits, Input::Accept::kAnything);
  if (path == "-" || !input.Size() || input.Head().empty()) return ReadGraph(input);
  return ReadNamed(input, MappedFile::Open(path));
}

}  // namespace inferlap::graph
