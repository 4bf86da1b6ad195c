#include "trace/kinds.hpp"

#include "inferlap/model/units.hpp"

namespace inferlap::trace {
namespace {

constexpr const char* kPlaced = "placed, not measured";

}  // namespace

Kinds::Kinds(const Model& model, bool of_averages, Sink& sink)
    : model_(model),
      sink_(sink),
      of_averages_(of_averages),
      meanings_(TimeMeanings(model)),
      layers_(model.layers.size(), kUndeclared),
      kernels_(model.kernels.size(), kUndeclared) {}

std::uint32_t Kinds::Declare(SliceKind kind) {
  if (of_averages_) kind.arguments.push_back({"duration", "an average, not one measurement"});
  std::erase_if(kind.arguments, [](const Argument& argument) { return argument.value.empty(); });
  kind.index = count_;
  if (kind.layer) kind.network = model_.layers[kind.layer].network;
  sink_.OnKind(kind);
  return count_++;
}

std::uint32_t Kinds::DeclareExecution(LayerId id) {
  if (!id) return Declare({.name = "(unknown layer)", .role = Role::kLayer});
  const Layer& layer = model_.layers[id];
  const bool queues =
      meanings_[id] == TimeMeaning::kDeviceWork || meanings_[id] == TimeMeaning::kQueueing;
  std::vector<Argument> arguments{
      {"layer", std::to_string(layer.id)},
      {"backend", layer.backend},
      {"operator", layer.op},
      {"time", queues ? "to enqueue, not to run" : ""},
      {"start", model_.networks[layer.network].starts_are_placed ? kPlaced : ""}};
  for (const TensorDescription& tensor : layer.tensors) {
    arguments.push_back({tensor.role, tensor.shape + ' ' + tensor.data_type});
  }
  // Queries find a slice by the name that was recorded, even if that is only a placeholder.
  return Declare({.name = layer.name_is_placeholder ? layer.name : DisplayName(layer),
                  .role = Role::kLayer,
                  .arguments = std::move(arguments),
                  .layer = id});
}

std::uint32_t Kinds::OfInference(NetworkId network) {
  const auto [at, added] = inferences_.try_emplace(network);
  if (added) {
    SliceKind kind{.name = "inference", .role = Role::kInference, .network = network};
    if (network) {
      kind.arguments = {{"network", std::to_string(model_.networks[network].id)},
                        {"taken as", model_.networks[network].inferences_are}};
    }
    at->second = Declare(std::move(kind));
  }
  return at->second;
}

std::uint32_t Kinds::OfKernel(KernelId id) {
  const Kernel& kernel = model_.kernels[id];
  if (kernels_[id] == kUndeclared) {
    kernels_[id] =
        Declare({.name = kernel.name,
                 .role = Role::kKernel,
                 .arguments = {{"layer", DisplayName(model_.layers[kernel.layer])},
                               {"layer_id", std::to_string(model_.layers[kernel.layer].id)},
                               {"device", kernel.on_gpu ? "gpu" : ""},
                               {"launch", kernel.launch},
                               {"stream", kernel.stream},
                               {"start", kernel.stream.empty() ? kPlaced : ""}},
                 .layer = kernel.layer,
                 .kernel = id});
  }
  return kernels_[id];
}

std::uint32_t Kinds::OfOverhead(const Overhead& overhead) {
  const auto [at, added] = overheads_.try_emplace({overhead.name, overhead.waits_for_gpu});
  if (added) {
    at->second =
        Declare({.name = std::string(model_.text[overhead.name]),
                 .role = Role::kOverhead,
                 .arguments = {{"time", overhead.waits_for_gpu ? "waiting for the GPU" : ""}},
                 .waits_for_gpu = overhead.waits_for_gpu});
  }
  return at->second;
}

std::uint32_t Kinds::OfOther(const OtherEntity& other) {
  std::vector<Argument> arguments{{"id", std::to_string(other.id)},
                                  {"type", std::string(model_.text[other.type])}};
  for (const Property& property : other.properties) {
    arguments.push_back(
        {std::string(model_.text[property.key]), std::string(model_.text[property.value])});
  }
  return Declare({.name = NameOf(model_, other),
                  .role = Role::kEntity,
                  .arguments = std::move(arguments),
                  .type = other.type});
}

std::uint32_t Kinds::OfInstant(const Instant& instant) {
  const auto [at, added] = instants_.try_emplace(instant.event_class);
  if (added) {
    const std::string_view name = instant.event_class ? model_.text[instant.event_class] : "event";
    at->second = Declare({.name = std::string(name), .role = Role::kEvent});
  }
  return at->second;
}

std::uint32_t Kinds::OfLoss(const Network& network, const Loss& loss) {
  return Declare({.name = "about " + FormatCount(loss.inferences, "inference") + " lost",
                  .role = Role::kLoss,
                  .arguments = {{"network", std::to_string(network.id)}},
                  .network = model_.networks.IdOf(network)});
}

std::string NameOf(const Model& model, const OtherEntity& other) {
  const std::string_view name = model.text[other.name ? other.name : other.type];
  return name.empty() ? "entity " + std::to_string(other.id) : std::string(name);
}

}  // namespace inferlap::trace
