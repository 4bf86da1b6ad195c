// A model laid out as tracks of properly nested slices: what every trace format writes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "inferlap/exporters/export.hpp"
#include "inferlap/model/model.hpp"

namespace inferlap::trace {

// Numbers stand in for real process and thread ids, which viewers cut to 32 bits and which two
// streams may share. They are above 0, and the real id is in the name.
struct Track {
  std::uint32_t pid = 0;
  std::uint32_t tid = 0;  // Unique in the whole trace.
  std::string name;
};

struct Argument {
  std::string key;
  std::string value;
};

// What many slices have in common, declared once.
struct SliceKind {
  std::uint32_t index = 0;  // Counts up from 0.
  std::string name;
  std::string_view category;  // inference, workload, overhead, kernel, entity or event.
  std::vector<Argument> arguments;
};

struct Slice {
  std::uint32_t tid = 0;
  std::uint32_t kind = 0;
  Nanos start = 0;                                // From the model's origin, so never negative.
  Nanos duration = kNoTime;                       // kNoTime if it never finished.
  std::optional<std::uint32_t> inference_number;  // Only on the slice of an inference.
  // Arrows that leave and reach this slice. Each id, above 0, leaves one slice and reaches one.
  std::span<const std::uint64_t> flows_out;
  std::span<const std::uint64_t> flows_in;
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

void LayOut(const Model& model, const ExportOptions& options, Sink& sink);

}  // namespace inferlap::trace
