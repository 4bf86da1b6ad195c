// The readers of each kind of model file, and what they share.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "inferlap/decoder/bytes.hpp"
#include "inferlap/decoder/graph/graph.hpp"

namespace inferlap::graph {

inline constexpr std::size_t kMostDimensions = 64;

// The next bytes of a file, valid until the next call. Empty at the end.
using NextChunk = std::function<Bytes()>;

// Each throws Error with a text that follows the file's name and a colon.
bool BeginsLikeOnnx(std::string_view head);
Graph ReadOnnx(const NextChunk& next, const Limits& limits);
bool BeginsLikeTflite(std::string_view head);
Graph ReadTflite(Bytes file, const Limits& limits);
bool BeginsLikeLayerInformation(std::string_view head);
Graph ReadLayerInformation(const NextChunk& next, const Limits& limits);

// Fills a graph, and throws LimitError once it has too many nodes or takes too much memory.
class GraphBuilder {
 public:
  GraphBuilder(Format format, const Limits& limits) : graph{.format = format}, limits_(limits) {}

  void Charge(std::uint64_t bytes);
  TensorIndex Add(Tensor tensor);
  // Also makes it a maker of its outputs.
  NodeIndex Add(Node node);

  Graph graph;

 private:
  Limits limits_;
  std::uint64_t charged_ = 0;
};

Attribute NumbersAttribute(std::string name, std::vector<std::int64_t> numbers);

}  // namespace inferlap::graph
