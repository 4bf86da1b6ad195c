// What the slices of a trace are called, and what they say of themselves.
#pragma once

#include <map>

#include "inferlap/model/layer_time.hpp"
#include "trace/trace.hpp"

namespace inferlap::trace {

// Declares each kind to the sink when it is first asked for.
class Kinds {
 public:
  Kinds(const Model& model, bool of_averages, Sink& sink);

  std::uint32_t OfExecution(LayerId layer) {
    std::uint32_t& kind = layer ? layers_[layer] : unknown_layer_;
    if (kind == kUndeclared) kind = DeclareExecution(layer);
    return kind;
  }
  std::uint32_t OfInference(NetworkId network);
  std::uint32_t OfKernel(KernelId id);
  std::uint32_t OfOverhead(const Overhead& overhead);
  std::uint32_t OfOther(const OtherEntity& other);
  std::uint32_t OfInstant(const Instant& instant);
  std::uint32_t OfLoss(const Network& network, const Loss& loss);

 private:
  static constexpr std::uint32_t kUndeclared = LayerId::kNone;

  std::uint32_t Declare(SliceKind kind);
  std::uint32_t DeclareExecution(LayerId id);

  const Model& model_;
  Sink& sink_;
  bool of_averages_;
  Table<TimeMeaning, Layer> meanings_;
  std::uint32_t count_ = 0;
  Table<std::uint32_t, Layer> layers_;
  std::uint32_t unknown_layer_ = kUndeclared;
  std::map<NetworkId, std::uint32_t> inferences_;
  Table<std::uint32_t, Kernel> kernels_;
  std::map<std::pair<TextId, bool>, std::uint32_t> overheads_;
  std::map<TextId, std::uint32_t> instants_;
};

// Its name, else its type, else its GUID.
std::string NameOf(const Model& model, const OtherEntity& other);

}  // namespace inferlap::trace
