// A profile's events, kept until all are read, and the step from them to a model.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "import/chrome/slices.hpp"
#include "import/profile_builder.hpp"

namespace inferlap::onnxruntime {

// A node's index is unique only within one graph, so one Node may stand for several layers.
struct Node {
  std::string name;
  std::string op;
  std::string provider;
};

struct DeviceEvent {
  Span span;
  TextId name;
  TextId stream;
  TextId node_name;
  // The Slice::order of the execution that launched it, where the file's order tells.
  std::optional<std::uint32_t> launcher;
};

struct Profile {
  std::vector<Node> nodes;
  // Slice::what is the node. Slice::detail is a text: its inputs' and outputs' JSON, with
  // kShapesSeparator between them.
  LargeVector<chrome::Slice> executions;
  LargeVector<chrome::Slice> runs;
  std::vector<DeviceEvent> device_events;
};

inline constexpr char kShapesSeparator = '\0';

void BuildNetwork(Profile profile, const TextPool& texts, ProfileBuilder& builder);

// Gives each device event to its execution. The profile's executions must be the builder's, in
// order.
void AddDeviceEvents(const Profile& profile, const TextPool& texts, ProfileBuilder& builder);

}  // namespace inferlap::onnxruntime
