// Runs a graph many times on seeded inputs, to record its timeline.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "inferlap/runtime/graph.hpp"
#include "inferlap/runtime/interpreter.hpp"
#include "inferlap/writer/timeline_writer.hpp"

namespace inferlap::runtime {

struct ProfileOptions {
  std::uint32_t runs = 10;  // On each thread.
  // As in Arm NN, each has its own copy of the network.
  std::uint32_t threads = 1;
  std::uint64_t seed = 1;                                   // Of the inputs, which lie in [-1, 1].
  std::uint64_t max_tensor_bytes = kDefaultMaxTensorBytes;  // For all threads together.
  // Is told the fraction done, on the calling thread, between inferences.
  std::function<void(double)> on_progress;
};

struct OutputRange {
  std::string layer;
  TensorInfo info;
  double lowest = 0;
  double highest = 0;
};

struct ProfileResult {
  std::uint64_t inferences = 0;
  std::vector<OutputRange> outputs;  // Every inference computes the same.
};

// Ends with the timeline flushed. If its sink fails, stops early and throws what the sink threw.
ProfileResult Profile(const Graph& graph, const ProfileOptions& options,
                      writer::TimelineWriter& timeline);

}  // namespace inferlap::runtime
