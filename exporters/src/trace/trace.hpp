// A model laid out as tracks of properly nested slices: what every trace format writes, and what
// the page's timeline shows.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "inferlap/model/model.hpp"
#include "inferlap/model/thinning.hpp"

namespace inferlap::trace {

// Numbers stand in for real process and thread ids, which viewers cut to 32 bits and which two
// streams may share. They are above 0, and the real id is in the name.
struct Track {
  std::uint32_t pid = 0;
  std::uint32_t tid = 0;  // Unique in the whole trace.
  ProcessId process;
  std::string group;       // A thread, a device's stream, or one kind of entity.
  std::uint32_t lane = 0;  // From 0. Spans that overlap in part go to further lanes of their group.

  [[nodiscard]] std::string Name() const {
    return lane == 0 ? group : group + ", lane " + std::to_string(lane + 1);
  }
};

enum class Role : std::uint8_t { kInference, kLayer, kOverhead, kKernel, kEntity, kEvent, kLoss };
// What traces call each role. Scripts and inferlap's own reader rely on these.
inline constexpr auto kCategories = std::to_array<std::string_view>(
    {"inference", "workload", "overhead", "kernel", "entity", "event", "loss"});

constexpr std::string_view CategoryOf(Role role) {
  return kCategories[static_cast<std::size_t>(role)];
}

struct Argument {
  std::string key;
  std::string value;
};

// What many slices have in common, declared once.
struct SliceKind {
  std::uint32_t index = 0;  // Counts up from 0.
  std::string name;
  Role role = Role::kInference;
  std::vector<Argument> arguments;
  // What it stands for in the model.
  NetworkId network;
  LayerId layer;
  KernelId kernel;
  TextId type;  // Of an entity.
  bool waits_for_gpu = false;
};

struct Flow {
  std::uint64_t id = 0;
  bool is_launch = false;  // From an execution to its kernel. Otherwise it follows a connection.
};

struct Slice {
  std::uint32_t tid = 0;
  std::uint32_t kind = 0;
  Nanos start = 0;                                // From the model's origin, so never negative.
  Nanos duration = kNoTime;                       // kNoTime if it never finished.
  std::optional<std::uint32_t> inference_number;  // Only on the slice of an inference.
  std::uint32_t depth = 0;                        // How many slices of its own role are around it.
  InferenceId inference;                          // That it is, or that it belongs to.
  Nanos queued_at = kNoTime;  // For a kernel, the start of the execution that launched it.
  // Arrows that leave and reach this slice. Each id, above 0, leaves one slice and reaches one.
  std::span<const Flow> flows_out;
  std::span<const Flow> flows_in;
};

// Everything is declared before it is used. On each track, slices come by start, a parent before
// its children, and never partly overlap.
class Sink {
 public:
  virtual ~Sink() = default;
  virtual void OnProcess(std::uint32_t pid, std::string_view name) = 0;
  virtual void OnTrack(const Track& track) = 0;
  virtual void OnKind(const SliceKind& kind) = 0;
  virtual void OnSlice(const Slice& slice) = 0;
  virtual void OnInstant(std::uint32_t tid, std::uint32_t kind, Nanos time) = 0;
  // Sample times are on the process's clock: subtract `origin`.
  virtual void OnCounter(std::uint32_t pid, const Counter& counter, Nanos origin) = 0;
};

struct LayoutOptions {
  bool connections = false;  // Arrows from each layer to those that it feeds.
  bool launches = true;      // Arrows from each execution to its kernels with true starts.
  // Trace viewers draw what never finished on to the end of time, so nothing may follow it.
  bool unfinished_lasts_forever = true;
  const Thinning* thinning = nullptr;  // Null keeps all.
  // A profile of averages becomes one mean inference, which says that it is one. Not with thinning.
  bool places_averages = true;
};

void LayOut(const Model& model, const LayoutOptions& options, Sink& sink);

}  // namespace inferlap::trace
