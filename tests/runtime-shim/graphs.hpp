// Small graphs and matchers that the runtime's tests share.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "inferlap/decoder/error.hpp"
#include "inferlap/runtime/graph.hpp"

namespace inferlap::runtime {

inline TensorInfo Nhwc(const Shape& shape) { return {shape, DataType::kFloat32, Layout::kNhwc}; }
inline TensorInfo Nchw(const Shape& shape) { return {shape, DataType::kFloat32, Layout::kNchw}; }

// A layer named "subject", between an Input for each of its inputs and an Output, unless it is one.
inline Graph OneLayer(Operator op, const std::vector<TensorInfo>& inputs,
                      const DeclaredOutput& output = {}) {
  Graph graph;
  std::vector<std::size_t> positions;
  positions.reserve(inputs.size());
  for (const TensorInfo& info : inputs) positions.push_back(graph.Add("in", Input{info}));
  const bool is_output = std::holds_alternative<Output>(op);
  const std::size_t subject = graph.Add("subject", std::move(op), positions, output);
  if (!is_output) graph.Add("out", Output{}, {subject});
  return graph;
}

template <typename Exception = Error>
auto RefusesWith(const std::string& reason) {
  return ::testing::ThrowsMessage<Exception>(::testing::HasSubstr(reason));
}

}  // namespace inferlap::runtime
