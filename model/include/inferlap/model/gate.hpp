// The regression gate. SampleRun reduces each run to a few figures as it is loaded, and Compare
// then compares the runs of two builds. docs/methods/gate.md gives the method and its error rates.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "inferlap/model/comparison.hpp"
#include "inferlap/model/gate_settings.hpp"
#include "inferlap/model/model.hpp"

namespace inferlap {

// One time over the inferences of one run, in nanoseconds. If the count is 0, the other members
// have no meaning.
struct TimeSample {
  std::uint64_t count = 0;
  double fastest = 0;
  double median = 0;
  double p90 = 0;
  double p99 = 0;
  std::vector<double> sorted;  // Every time, or evenly spaced ones where there are hundreds.
  // The input holds only an average, and every figure here is that one.
  bool is_average = false;
};

struct LayerSample {
  std::string name;    // Never empty.
  bool named = false;  // The name came with the network, so it means the same in another run.
  std::string op;
  std::string backend;
  std::vector<std::size_t> inputs;  // Positions in NetworkSample::layers.
  TimeSample time;
  // `steady` is the logarithm of its usual time, with the changes of the machine's speed during the
  // run taken out. `steady_error` is the standard error of that.
  double steady = 0;
  double steady_error = 0;
  // Its time is that of queueing work for a device, or of waiting for other layers' work there.
  bool queue_time = false;
  double slow_excess = 0;           // How far the logarithm of its slow times is above `steady`.
  std::string stable_name;          // As Runtime::stable_name gives it. By default, `name`.
  std::optional<LayerFacts> facts;  // By default, what DefaultRuntime says of it.
  // Each of these three is a list written as text, and is empty if unknown.
  std::string shapes;
  std::string data_types;
  std::string kernels;
  std::string short_backend;  // The back end as tables show it, such as "CUDA". It may be empty.
};

struct NetworkSample {
  std::string name;
  bool ran = false;  // It counts even if it ran only in the warm-up, or never finished.
  TimeSample inference;
  std::vector<LayerSample> layers;  // In the order in which they run.
  TimeSample first_inference;       // The run's first inference alone.
};

// All that the gate needs of one input. Its size does not grow with the number of inferences.
struct RunSample {
  std::string name;
  std::vector<NetworkSample> networks;
  std::vector<Fallback> fallbacks;
  std::vector<Diagnostic> losses;  // The diagnostics that mean that measurements may be missing.
};

// `warmup` is as in SummaryOptions.
RunSample SampleRun(const Model& model, std::optional<std::uint32_t> warmup = {});

enum class RunOrder : std::uint8_t {
  kUnrelated,
  kPaired,  // The n-th runs of the two sides were made one after the other.
};

// With no base runs, only budgets and required back ends are judged.
// Throws Error if paired sides differ in length.
Comparison Compare(std::span<const RunSample> base_runs, std::span<const RunSample> new_runs,
                   const GateSettings& settings = {}, RunOrder order = RunOrder::kUnrelated);

}  // namespace inferlap
