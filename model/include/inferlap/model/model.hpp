// What an input means: networks, their layers, and every time that they ran.
// Every format ends in this one model. A field that the input does not give is empty.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "inferlap/decoder/armnn/records.hpp"
#include "inferlap/decoder/problems.hpp"
#include "inferlap/model/runtime.hpp"
#include "inferlap/model/source.hpp"
#include "inferlap/model/table.hpp"
#include "inferlap/model/text_pool.hpp"

namespace inferlap {

using Nanos = std::int64_t;
inline constexpr Nanos kNoTime = std::numeric_limits<Nanos>::min();
// No time in a model is further from zero, so differences cannot overflow.
inline constexpr Nanos kMaxTime = (Nanos{1} << 62) - 1;

using ProcessId = Id<struct Process>;
using ThreadId = Id<struct Thread>;
using NetworkId = Id<struct Network>;
using LayerId = Id<struct Layer>;
using WorkloadId = Id<struct Workload>;
using InferenceId = Id<struct Inference>;
using ExecutionId = Id<struct Execution>;
using KernelId = Id<struct Kernel>;
using OtherId = Id<struct OtherEntity>;

// A stretch on its process's clock. A span that never finished has no duration; one whose start
// was lost, or whose times contradict each other, has neither.
struct Span {
  Nanos start = kNoTime;
  Nanos duration = kNoTime;

  [[nodiscard]] bool Started() const { return start != kNoTime; }
  [[nodiscard]] bool Finished() const { return duration != kNoTime; }
  [[nodiscard]] Nanos End() const { return start + duration; }
  bool operator==(const Span&) const = default;
};

// What an input says of times that it does not list one by one, in nanoseconds. Nothing here is
// worked out from the mean: what the input does not give stays empty.
struct Average {
  // The time in one inference, all executions added and inner layers included. It is the mean,
  // unless the input gives only a median.
  double per_inference = 0;
  // The other fields describe single executions.
  std::optional<std::uint64_t> count;
  std::optional<double> mean;
  std::optional<double> min;
  std::optional<double> median;
  std::optional<double> p90;
  std::optional<double> p99;
  std::optional<double> max;
  std::optional<double> stddev;

  // The time of all executions together, where the input gives both their number and their mean.
  [[nodiscard]] std::optional<double> Total() const {
    if (!count || !mean) return std::nullopt;
    return *mean * static_cast<double>(*count);
  }
};

struct Property {
  TextId key;
  TextId value;
};

// Work before the first inference, such as "optimisation" or "loading".
struct StartupPhase {
  std::string name;
  Nanos duration = 0;
};

// A layer that a back end refused, as the runtime's log told it.
struct Fallback {
  std::string op;
  std::string backend;
  std::string reason;
  std::uint64_t count = 1;
  // A delegate refused it, so it ran in the host framework, where this profile does not see it.
  bool left_the_runtime = false;
};

// The process that wrote a profile. A capture has one for each stream.
struct Process {
  std::optional<std::uint32_t> pid;
  std::string name;
  std::string runtime;  // Its name, and its release where the input tells.
  std::vector<StartupPhase> startup;
  std::vector<Fallback> fallbacks;
};

struct Thread {
  ProcessId process;
  std::optional<std::uint64_t> id;  // Reports give none.
};

// A stretch of the run whose records were lost.
struct Loss {
  Span span;
  std::uint64_t inferences = 0;  // An estimate.
};

struct Network {
  Guid id = 0;
  ProcessId process;
  std::string name;
  std::vector<LayerId> layers;          // In the order in which they run.
  std::vector<InferenceId> inferences;  // By start.
  std::vector<Property> properties;
  // The input gave only durations, so starts were laid end to end.
  bool starts_are_placed = false;
  // The average of its inferences, where the input does not list them.
  std::optional<Average> average;
  bool average_is_sum_of_layers = false;  // The input gives no latency of its own.
  std::optional<Nanos> first_inference;   // The cold one, where it is not among `inferences`.
  std::vector<Loss> losses;               // By start.
  // What was taken for one inference, where the runtime does not mark them: "each profiler step".
  std::string inferences_are;
  // Inferences ran before the first that the input holds, so that one is not cold.
  bool warmed_up = false;
  // The input is known to leave out some of its layers, so shares are of the whole inference.
  bool lacks_layers = false;
  std::optional<ModelMatch> match;  // Set if a model file was joined to it.
};

struct TensorDescription {
  std::string role;   // Such as "Input 0" or "Weights 0".
  std::string shape;  // Such as "[1,12,12,3]".
  std::string data_type;
};

struct Layer {
  Guid id = 0;
  NetworkId network;
  std::string name;     // Only text: it may repeat, and may be empty.
  std::string backend;  // Where its last workload ran.
  std::string op;       // The operator, such as "Convolution2d".
  std::vector<LayerId> inputs;
  std::vector<TensorDescription> tensors;
  std::vector<Property> properties;  // The operator's parameters, and labels of any other key.
  // The layer that it runs inside, such as a loop. A parent has the lower id.
  LayerId parent;
  // The name is only an operator and a number, so one new layer would rename all that follow.
  bool name_is_generated = false;
  std::string module;  // Its place in the model's hierarchy, with "/" between the levels.
  std::optional<Average> average;    // Where the input does not list its executions.
  bool name_is_placeholder = false;  // The runtime calls every unnamed layer so.
  bool is_endpoint = false;          // It is an input, an output or a constant of the graph.
  std::shared_ptr<const LayerSource> source;  // Null unless its network has a `match`.
};

struct Workload {
  Guid id = 0;
  LayerId layer;  // None where attribution is unknown.
  TextId backend;
  bool id_is_made_up = false;  // A report gave it no GUID.
};

struct Inference {
  Guid id = 0;
  Span span;
  NetworkId network;
  ThreadId thread;
  // Inferences are numbered from 0 in each network. The number survives a Selection, and decides
  // which are the warm-up.
  std::uint32_t number = 0;
  // Its executions are consecutive rows: see Model::ExecutionsOf.
  std::uint32_t first_execution = 0;
  std::uint32_t execution_count = 0;
  TextId input_shapes;  // Only where they differ between its network's inferences.
};

// One run of one workload. `span` is wall time, inner layers included: see Model::CostOf. Those of
// one inference may nest, and may overlap on different threads.
struct Execution {
  Guid id = 0;
  Span span;
  WorkloadId workload;
  LayerId layer;
  InferenceId inference;
  ThreadId thread;
};

struct Kernel {
  std::string name;
  std::string launch;  // OpenCL's work sizes, such as "GWS[1,2,3] LWS[1,1,1]".
  LayerId layer;
  bool on_gpu = false;
  // The device's queue, such as "GPU 0, stream 7". Only a kernel that has one has true starts.
  std::string stream;
  std::string short_name;          // For tables, where `name` is too long to read.
  std::optional<Average> average;  // Where the input does not list its runs.
  bool prepares_weights = false;   // By its name, it runs only in the first inference.
};

// The duration is measured. Without a stream the start is placed: end to end, and never before the
// execution that launched it.
struct KernelRun {
  KernelId kernel;
  ExecutionId execution;
  Span span;
};

// Time inside an inference that is no layer's work, such as allocating working memory.
struct Overhead {
  TextId name;
  InferenceId inference;
  ExecutionId execution;  // Set if it lies inside that execution.
  Span span;
  bool waits_for_gpu = false;
};

// An entity of any other type, or of none.
struct OtherEntity {
  Guid id = 0;
  ProcessId process;
  TextId name;
  TextId type;
  std::optional<Guid> parent;  // Of any kind.
  Span span;
  ThreadId thread;
  std::vector<Property> properties;
};

// An event that neither starts nor ends anything.
struct Instant {
  Guid id = 0;
  Nanos time = 0;
  ThreadId thread;
  TextId event_class;
  std::optional<Guid> entity;
};

struct CounterSample {
  Nanos time = 0;
  std::uint32_t raw = 0;
  std::optional<Guid> job;
};

struct Counter {
  ProcessId process;
  std::uint16_t uid = 0;
  std::string name;
  std::string description;
  std::string unit;
  std::string category;
  double multiplier = 1;
  bool delta = false;                  // Each sample is the change since the last, not a level.
  std::vector<CounterSample> samples;  // By time.

  [[nodiscard]] double ValueOf(const CounterSample& sample) const {
    return sample.raw * multiplier;
  }
};

// How much was read. Messages that declare something again count again.
struct Census {
  std::uint64_t packets = 0;
  std::uint64_t labels = 0;
  std::uint64_t entities = 0;
  std::uint64_t event_classes = 0;
  std::uint64_t relationships = 0;
  std::uint64_t events = 0;
  std::uint64_t reports = 0;  // Profiler reports found in a log, superseded ones included.
  std::uint64_t records = 0;  // The events or rows of any other format.
  // The name of the input format, where the runtime has two that play different parts in a join.
  // It is empty in a model that a caller filled, which may play either part.
  std::string_view format;
};

// The five record types of one stream, each record once, by GUID.
struct Timeline {
  struct KeptLabel {
    Guid guid = 0;
    TextId text;
  };
  std::vector<KeptLabel> labels;
  std::vector<Entity> entities;
  std::vector<EventClass> event_classes;
  std::vector<Event> events;
  std::vector<Relationship> relationships;
};

struct Model {
  std::string name;  // Of the input, as the user gave it.
  TextPool text;

  Table<Process> processes;
  Table<Thread> threads;
  Table<Network> networks;
  Table<Layer> layers;
  Table<Workload> workloads;
  Table<Inference> inferences;
  // Those of one inference are consecutive and by start. Some may have no inference or no layer.
  Table<Execution> executions;
  Table<Kernel> kernels;
  std::vector<KernelRun> kernel_runs;  // By execution.
  std::vector<Overhead> overheads;     // By inference, then by start.
  Table<OtherEntity> others;
  std::vector<Instant> instants;
  std::vector<Counter> counters;  // Only those that were sampled.
  // Empty while every execution costs its wall time: see CostOf.
  Table<Nanos, Execution> costs;

  Table<Timeline, Process> timelines;  // Only with BuildOptions::keep_records.
  Census census;
  std::vector<Diagnostic> diagnostics;  // One per problem, in the order of the Problem enum.
  const Runtime* runtime = &DefaultRuntime();
  // Set if the input is of use only when joined to another. A message puts the input's name first.
  std::string why_not_alone;
  std::uint32_t runs = 1;  // More if several were pooled.

  [[nodiscard]] LayerFacts FactsOf(const Layer& layer) const { return runtime->describe(layer); }

  [[nodiscard]] std::span<const Execution> ExecutionsOf(const Inference& inference) const {
    return {executions.data() + inference.first_execution, inference.execution_count};
  }

  // What a finished execution itself cost: its wall time without the layers inside it. Where a
  // device's kernels were timed it is their time, and waiting for other layers' kernels costs
  // nothing. LayerTimes adds these up.
  [[nodiscard]] Nanos CostOf(const Execution& execution) const {
    return costs.empty() ? execution.span.duration : costs[executions.IdOf(execution)];
  }

  // The earliest time in the model, or 0 if it has none. Exports count from it.
  [[nodiscard]] Nanos Origin() const;

  // Counts a problem, keeping the particulars of its first occurrence.
  void Note(const Diagnostic& diagnostic);
  // Whether no diagnostic is worse than information.
  [[nodiscard]] bool IsWhole() const;
  // Whether measurements may be missing.
  [[nodiscard]] bool LostData() const;
};

// Two of Arm NN's back ends, for callers. Code that serves every runtime reads Model::FactsOf.
inline constexpr std::string_view kGpuBackend = "GpuAcc";
inline constexpr std::string_view kReferenceBackend = "CpuRef";

// What to call a layer: its name, or "(layer 7)" if it has none.
std::string DisplayName(const Layer& layer);
// Its short name, if it has one.
const std::string& DisplayName(const Kernel& kernel);
// What to call a network: "network 82", with its name, and its stream where there are several.
std::string DisplayName(const Model& model, const Network& network);

}  // namespace inferlap
