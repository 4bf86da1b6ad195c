// A trace's events, kept until all are read, and the steps from them to a model.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "import/chrome/slices.hpp"
#include "import/profile_builder.hpp"

namespace inferlap::pytorch {

using chrome::Slice;

enum class SliceKind : char {
  kOperator = 'o',
  kCall = 'c',  // Into the device's driver.
  kModule = 'm',
  kStep = 's',
  kLabel = 'l',
  kChosen = 'i',  // By --inference.
};

struct DeviceWork {
  Span span;
  TextId name;
  TextId stream;
  std::uint32_t correlation = 0;
};

// Slice::what is a text: the kind's letter, then the name. Slice::detail is a call's correlation,
// or a text of an operator's inputs: their shapes, types and values, each ended by a NUL.
struct Trace {
  const TextPool& texts;
  LargeVector<Slice> slices;
  LargeVector<DeviceWork> device_work;
  bool uses_device = false;  // It launches kernels, whether or not they were recorded.
  bool ignores_modules = false;

  [[nodiscard]] SliceKind KindOf(const Slice& slice) const {
    return static_cast<SliceKind>(texts[TextId(slice.what)].front());
  }
  [[nodiscard]] std::string_view NameOf(const Slice& slice) const {
    return texts[TextId(slice.what)].substr(1);
  }
};

// The trace as layers see it.
struct Operators {
  // An operator at any depth, with its time outside the operators that it called.
  struct Part {
    std::uint32_t outermost;
    std::uint32_t what;
    Nanos own_time;
  };

  // These are sorted by start. A call that queues work outside any operator, as a graph's replay
  // does, counts as an operator.
  std::vector<Slice> outermost;
  // For each outermost operator, the path in `module_paths` of the module around it.
  std::vector<TextId> modules;
  // For each outermost operator, whether it called the driver at all.
  std::vector<bool> call_device;
  TextPool module_paths;
  LargeVector<Part> parts;  // It is empty if the trace has work on a device.
  // For each correlation, the position in `outermost` of the operator that queued the work.
  std::unordered_map<std::uint32_t, std::uint32_t> launchers;
  std::vector<Slice> markers;  // Steps, labels, chosen slices and outermost modules, by start.
};

// The slices must be sorted.
Operators FindOperators(const Trace& trace);

struct Inferences {
  std::vector<Slice> slices;   // By start.
  std::string are;             // For Network::inferences_are.
  bool are_warmed_up = false;  // A schedule's warm-up ran before them.
};

// Throws Error if `chosen`, the name given to --inference, is not empty and finds nothing.
Inferences FindInferences(const Trace& trace, const Operators& operators, std::string_view chosen);

void BuildNetwork(const Trace& trace, const Operators& operators, Inferences inferences,
                  ProfileBuilder& builder);

// From an operator's Slice::detail.
std::vector<TensorDescription> TensorsOf(std::string_view inputs);
void AddParameters(std::string_view inputs, Layer& layer, TextPool& texts);

}  // namespace inferlap::pytorch
