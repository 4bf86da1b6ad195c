// Made-up runs for the tests of the gate.
#pragma once

#include <gmock/gmock.h>

#include <random>
#include <string>
#include <vector>

#include "inferlap/model/gate.hpp"

namespace inferlap::gate_test {

struct Part {
  std::string name;
  double microseconds = 500;
  std::string backend = "CpuAcc";
  std::string op;
  double kernel_microseconds = 0;
  bool name_is_generated = false;
  std::string shape;
  // In every `period`-th inference, from the first on, it takes `spike` times as long.
  std::uint32_t period = 1;
  double spike = 1;
};
using Parts = std::vector<Part>;

// Adds a chain of layers. Each execution is up to 1% off, and `speed` scales them all.
inline void AddNetwork(Model& model, const Parts& parts, unsigned seed, double speed = 1,
                       std::uint32_t inferences = 21) {
  std::mt19937 random(seed);
  if (model.processes.empty()) model.processes.Add({});
  const NetworkId id = model.networks.Add({.id = seed, .process = ProcessId(0)});
  Network& network = model.networks[id];
  for (const Part& part : parts) {
    Layer layer{.id = model.layers.size(),
                .network = id,
                .name = part.name,
                .backend = part.backend,
                .op = part.op,
                .tensors = {{.shape = part.shape}},
                .name_is_generated = part.name_is_generated};
    if (!network.layers.empty()) layer.inputs = {network.layers.back()};
    network.layers.push_back(model.layers.Add(layer));
  }
  for (std::uint32_t number = 0; number < inferences; ++number) {
    Inference inference{.span = {0, 0},
                        .network = id,
                        .number = number,
                        .first_execution = static_cast<std::uint32_t>(model.executions.size()),
                        .execution_count = static_cast<std::uint32_t>(parts.size())};
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const double spike = number % parts[i].period == 0 ? parts[i].spike : 1;
      const double scale = spike * speed * static_cast<double>(990 + random() % 21);
      const auto wall = static_cast<Nanos>(parts[i].microseconds * scale);
      const auto kernel = static_cast<Nanos>(parts[i].kernel_microseconds * scale);
      const ExecutionId execution =
          model.executions.Add({.span = {0, wall}, .layer = network.layers[i]});
      if (kernel > 0) {
        model.kernel_runs.push_back(
            {model.kernels.Add({.layer = network.layers[i], .on_gpu = true}),
             execution,
             {0, kernel}});
      }
      model.costs.Add(kernel > 0 ? kernel : wall);
      inference.span.duration += model.costs.back();
    }
    network.inferences.push_back(model.inferences.Add(inference));
  }
}

using Speeds = std::vector<double>;

inline std::vector<RunSample> Runs(const Parts& parts, unsigned seed,
                                   const Speeds& speeds = Speeds(5, 1),
                                   std::uint32_t inferences = 21) {
  std::vector<RunSample> runs;
  for (const double speed : speeds) {
    Model model;
    AddNetwork(model, parts, seed++, speed, inferences);
    runs.push_back(SampleRun(model));
  }
  return runs;
}

inline Comparison Gate(const Parts& before, const Parts& after, const GateSettings& settings = {}) {
  return Compare(Runs(before, 100), Runs(after, 200), settings);
}

// Layers "l0", "l1" and so on.
inline Parts Chain(std::size_t length = 12) {
  Parts parts;
  for (std::size_t i = 0; i < length; ++i) parts.push_back({"l" + std::to_string(i)});
  return parts;
}

inline Parts Scaled(Parts parts, std::size_t first, std::size_t end, double factor) {
  for (std::size_t i = first; i < end; ++i) parts[i].microseconds *= factor;
  return parts;
}

inline std::vector<std::string> Named(const Comparison& comparison, ChangeVerdict verdict) {
  std::vector<std::string> names;
  for (const NetworkComparison& network : comparison.networks) {
    for (const LayerComparison& layer : network.layers) {
      if (layer.time.verdict == verdict) names.push_back(DisplayName(layer));
    }
  }
  return names;
}

inline auto HasCode(const char* code) {
  return ::testing::Contains(::testing::Field(&GateMessage::code, code));
}

}  // namespace inferlap::gate_test
