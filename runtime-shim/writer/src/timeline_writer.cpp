#include "inferlap/writer/timeline_writer.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <chrono>
#include <utility>

#include "channel.hpp"
#include "encoder.hpp"
#include "inferlap/decoder/error.hpp"

namespace inferlap::writer {
namespace {

using wire::Word;

std::uint64_t ClockNanos() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::nanoseconds>(now).count();
}

std::uint32_t ThisThread() {
  thread_local const auto id = static_cast<std::uint32_t>(syscall(SYS_gettid));
  return id;
}

Moment Now() { return {ClockNanos(), ThisThread()}; }

void CheckPosition(std::size_t position, std::size_t count, const char* what) {
  if (position < count) return;
  throw Error(std::string("there is no ") + what + " " + std::to_string(position) + ": " +
              std::to_string(count) + " were declared");
}

void CheckProperties(const std::vector<Property>& properties) {
  for (const Property& property : properties) {
    CheckText(property.key, "a property's key");
    CheckText(property.value, "a property's value");
  }
}

void CheckNetwork(const NetworkDescription& network) {
  CheckText(network.name, "the network's name");
  for (const LayerDescription& layer : network.layers) {
    CheckText(layer.name, "a layer's name");
    CheckText(layer.op, "a layer's operator");
    CheckText(layer.backend, "a layer's back end");
    CheckProperties(layer.properties);
    for (const std::size_t input : layer.inputs) {
      CheckPosition(input, network.layers.size(), "layer");
    }
  }
}

void WriteProperties(Encoder& encoder, Guid entity, const std::vector<Property>& properties) {
  for (const Property& property : properties) {
    encoder.Property(entity, property.key, property.value);
  }
}

Guid WriteLayer(Encoder& encoder, Guid network, const LayerDescription& layer) {
  const Guid id = encoder.Entity(Word::kLayer);
  encoder.Property(id, Word::kName, layer.name);
  if (!layer.op.empty()) encoder.Property(id, "operator", layer.op);
  WriteProperties(encoder, id, layer.properties);
  encoder.Retain(network, id, Word::kChild);
  return id;
}

// The clock is read before any wait for the sink, which is no part of what ended.
void RecordEnd(Channel& channel, Guid entity) {
  const Moment end = Now();
  channel.Record([&](Encoder& encoder) { encoder.Event(entity, wire::kEndClassGuid, end); });
}

}  // namespace

TimelineWriter::TimelineWriter(Sink sink, const Options& options)
    : counters_(options.counters.size()),
      channel_(std::make_unique<Channel>(std::move(sink), options)) {}

TimelineWriter::~TimelineWriter() = default;

Network TimelineWriter::DeclareNetwork(const NetworkDescription& description) {
  CheckNetwork(description);
  Network network;
  network.channel_ = channel_.get();
  channel_->Record([&](Encoder& encoder) {
    network.id_ = encoder.Entity(Word::kNetwork);
    encoder.Event(network.id_, wire::kStartClassGuid, Now());
    encoder.Property(network.id_, Word::kProcessId, std::to_string(getpid()));
    if (!description.name.empty()) encoder.Property(network.id_, Word::kName, description.name);

    std::vector<Guid> ids;
    for (const LayerDescription& layer : description.layers) {
      ids.push_back(WriteLayer(encoder, network.id_, layer));
      if (layer.workload_per_inference) {
        network.workloads_.push_back(
            {true, network.per_inference_.size() * Encoder::kGuidsPerWorkload});
        network.per_inference_.push_back({ids.back(), layer.backend});
      } else {
        network.workloads_.push_back({false, encoder.Workload(ids.back(), layer.backend)});
      }
    }
    for (std::size_t i = 0; i < ids.size(); ++i) {
      for (const std::size_t input : description.layers[i].inputs) {
        encoder.Retain(ids[input], ids[i], Word::kConnection);
      }
    }
  });
  return network;
}

Guid TimelineWriter::DeclareEntity(const EntityDescription& description) {
  CheckText(description.name, "an entity's name");
  CheckText(description.type, "an entity's type");
  CheckProperties(description.properties);
  Guid id = 0;
  channel_->Record([&](Encoder& encoder) {
    id = encoder.Entity();
    encoder.Property(id, Word::kName, description.name);
    if (!description.type.empty()) encoder.Property(id, Word::kType, description.type);
    WriteProperties(encoder, id, description.properties);
    if (description.parent) encoder.Retain(*description.parent, id, Word::kChild);
  });
  return id;
}

void TimelineWriter::Mark(Guid entity, std::string_view event_class) {
  const Moment now = Now();
  CheckText(event_class, "an event class's name");
  channel_->Record(
      [&](Encoder& encoder) { encoder.Event(entity, encoder.EventClass(event_class), now); });
}

void TimelineWriter::Sample(std::size_t counter, std::uint32_t value) {
  const std::uint64_t time = ClockNanos();
  CheckPosition(counter, counters_, "counter");
  const auto uid = static_cast<std::uint16_t>(counter);
  channel_->Record([&](Encoder& encoder) {
    constexpr std::size_t kBytes = sizeof time + sizeof uid + sizeof value;
    Store(encoder.Packets().AddPacket(wire::PacketType::kCounterSample, kBytes), time, uid, value);
  });
}

void TimelineWriter::Flush() { channel_->Flush(); }

bool TimelineWriter::Failed() const { return channel_->Failed(); }

Inference::Inference(const Network& network) : network_(network) {
  network.channel_->Record([&](Encoder& encoder) {
    first_workload_ = encoder.NextGuid();
    for (const auto& layer : network.per_inference_) encoder.Workload(layer.id, layer.backend);
    id_ = encoder.Entity(Word::kInference);
    encoder.Retain(network.id_, id_, Word::kExecutionOf);
    encoder.Event(id_, wire::kStartClassGuid, Now());
  });
}

Inference::~Inference() { RecordEnd(*network_.channel_, id_); }

Execution::Execution(const Inference& inference, std::size_t layer)
    : channel_(*inference.network_.channel_), inference_(inference.id_), thread_(ThisThread()) {
  const auto& workloads = inference.network_.workloads_;
  CheckPosition(layer, workloads.size(), "layer");
  const Network::LayerWorkload& workload = workloads[layer];
  workload_ = workload.id + (workload.per_inference ? inference.first_workload_ : 0);
  start_ = ClockNanos();
}

Execution::~Execution() {
  const Moment end = Now();
  channel_.Record([&](Encoder& encoder) {
    encoder.Execution(inference_, workload_, {start_, thread_}, end);
  });
}

Lifetime::Lifetime(TimelineWriter& timeline, Guid entity)
    : channel_(*timeline.channel_), entity_(entity) {
  channel_.Record([&](Encoder& encoder) { encoder.Event(entity, wire::kStartClassGuid, Now()); });
}

Lifetime::~Lifetime() { RecordEnd(channel_, entity_); }

}  // namespace inferlap::writer
