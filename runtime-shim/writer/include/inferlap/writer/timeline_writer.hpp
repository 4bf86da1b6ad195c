// Records what a runtime does as a capture, in the dialect of Arm NN 20.08 and later.
//
//   TimelineWriter timeline(FileSink("capture.bin"));
//   const Network network = timeline.DeclareNetwork({.layers = {{.name = "conv"}}});
//   {
//     const Inference inference(network);
//     const Execution execution(inference, 0);
//     RunConvolution();
//   }
//   timeline.Flush();
//
// Any thread may call anything here. A writer must outlive its networks, a network its inferences,
// and an inference its executions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "inferlap/writer/sink.hpp"

namespace inferlap::writer {

using Guid = std::uint64_t;

// The longest text that fits a packet. A declaration with a longer one, or with a NUL in one,
// throws Error and writes nothing.
inline constexpr std::size_t kMaxTextBytes = 4071;

struct Property {
  std::string key;
  std::string value;
};

struct LayerDescription {
  std::string name;
  std::string op;  // Such as "Convolution2d"; may be empty.
  std::string backend = "CpuRef";
  std::vector<std::size_t> inputs;  // Positions among the network's layers.
  // Arm NN gives its input and output layers a new workload for every inference.
  bool workload_per_inference = false;
  std::vector<Property> properties;
};

struct NetworkDescription {
  std::string name;  // May be empty.
  std::vector<LayerDescription> layers;
};

// Anything else worth a place in the timeline, such as a DMA transfer.
struct EntityDescription {
  std::string name;
  std::string type;  // May be empty.
  std::optional<Guid> parent;
  std::vector<Property> properties;
};

struct CounterDescription {
  std::string name;
  std::string description;
  std::string unit;
  double multiplier = 1;  // Turns a sample into the unit.
  bool delta = false;     // Each sample is the change since the last, not a level.
};

struct Options {
  std::string process_name;
  // Their directory must fit one packet, which holds about 40.
  std::vector<CounterDescription> counters;
  // Recording waits while this much is queued for the sink. The writer allocates twice as much.
  std::size_t buffer_bytes = std::size_t{1} << 20;
};

class Channel;
class Network;

class TimelineWriter {
 public:
  explicit TimelineWriter(Sink sink, const Options& options = {});
  TimelineWriter(const TimelineWriter&) = delete;
  TimelineWriter& operator=(const TimelineWriter&) = delete;
  // Sends what is left, but cannot report a failure: call Flush first.
  ~TimelineWriter();

  [[nodiscard]] Network DeclareNetwork(const NetworkDescription& description);
  // A Lifetime gives the entity a start and an end.
  [[nodiscard]] Guid DeclareEntity(const EntityDescription& description);
  // Records that something happened to an entity now.
  void Mark(Guid entity, std::string_view event_class);
  // `counter` is a position in Options::counters.
  void Sample(std::size_t counter, std::uint32_t value);

  // Waits until the sink has all that was recorded. Throws what the sink threw, if it ever did.
  void Flush();
  // Whether the sink has failed. Recording never throws for that; the records go nowhere.
  [[nodiscard]] bool Failed() const;

 private:
  friend class Lifetime;
  std::size_t counters_;
  std::unique_ptr<Channel> channel_;
};

// A declared network, for which inferences can be recorded.
class Network {
 public:
  [[nodiscard]] Guid Id() const { return id_; }

 private:
  friend class TimelineWriter;
  friend class Inference;
  friend class Execution;

  struct LayerWorkload {
    bool per_inference = false;
    Guid id = 0;  // If per inference, its distance from that inference's first workload.
  };
  struct PerInferenceLayer {
    Guid id = 0;
    std::string backend;
  };

  Network() = default;

  Channel* channel_ = nullptr;
  Guid id_ = 0;
  std::vector<LayerWorkload> workloads_;
  std::vector<PerInferenceLayer> per_inference_;
};

// One run of a network, from construction to destruction.
class Inference {
 public:
  explicit Inference(const Network& network);
  explicit Inference(Network&&) = delete;
  Inference(const Inference&) = delete;
  Inference& operator=(const Inference&) = delete;
  ~Inference();

  [[nodiscard]] Guid Id() const { return id_; }

 private:
  friend class Execution;
  const Network& network_;
  Guid first_workload_ = 0;
  Guid id_ = 0;
};

// One run of a layer's workload, from construction to destruction. Nothing is written, and nothing
// waited for, until it has ended.
class Execution {
 public:
  // `layer` is a position among the network's layers.
  Execution(const Inference& inference, std::size_t layer);
  Execution(const Execution&) = delete;
  Execution& operator=(const Execution&) = delete;
  ~Execution();

 private:
  Channel& channel_;
  Guid inference_;
  Guid workload_ = 0;
  std::uint32_t thread_;
  std::uint64_t start_ = 0;
};

// The life of an entity from DeclareEntity, from construction to destruction. Each has only one.
class Lifetime {
 public:
  Lifetime(TimelineWriter& timeline, Guid entity);
  Lifetime(const Lifetime&) = delete;
  Lifetime& operator=(const Lifetime&) = delete;
  ~Lifetime();

 private:
  Channel& channel_;
  Guid entity_;
};

}  // namespace inferlap::writer
