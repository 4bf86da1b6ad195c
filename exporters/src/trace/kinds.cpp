#include "trace/kinds.hpp"

namespace inferlap::trace {

Kinds::Kinds(const Model& model, Sink& sink)
    : model_(model),
      sink_(sink),
      layers_(model.layers.size(), kUndeclared),
      kernels_(model.kernels.size(), kUndeclared) {}

std::uint32_t Kinds::Declare(std::string name, std::string_view category,
                             std::vector<Argument> arguments) {
  std::erase_if(arguments, [](const Argument& argument) { return argument.value.empty(); });
  sink_.OnKind({count_, std::move(name), category, std::move(arguments)});
  return count_++;
}

std::uint32_t Kinds::DeclareExecution(LayerId id) {
  if (!id) return Declare("(unknown layer)", "workload", {});
  const Layer& layer = model_.layers[id];
  std::vector<Argument> arguments{
      {"layer", std::to_string(layer.id)},
      {"backend", layer.backend},
      {"operator", layer.op},
      {"time", layer.backend == kGpuBackend ? "to enqueue, not to run" : ""},
      {"start", model_.networks[layer.network].starts_are_placed ? "placed, not measured" : ""}};
  for (const TensorDescription& tensor : layer.tensors) {
    arguments.push_back({tensor.role, tensor.shape + ' ' + tensor.data_type});
  }
  return Declare(DisplayName(layer), "workload", std::move(arguments));
}

std::uint32_t Kinds::OfInference(NetworkId network) {
  const auto [at, added] = inferences_.try_emplace(network);
  if (added) {
    const std::string id = network ? std::to_string(model_.networks[network].id) : "";
    at->second = Declare("inference", "inference", {{"network", id}});
  }
  return at->second;
}

std::uint32_t Kinds::OfKernel(KernelId id) {
  const Kernel& kernel = model_.kernels[id];
  if (kernels_[id] == kUndeclared) {
    kernels_[id] = Declare(kernel.name, "kernel",
                           {{"layer", DisplayName(model_.layers[kernel.layer])},
                            {"launch", kernel.launch},
                            {"start", "placed, not measured"}});
  }
  return kernels_[id];
}

std::uint32_t Kinds::OfOverhead(const Overhead& overhead) {
  const auto [at, added] = overheads_.try_emplace({overhead.name, overhead.waits_for_gpu});
  if (added) {
    at->second = Declare(std::string(model_.text[overhead.name]), "overhead",
                         {{"time", overhead.waits_for_gpu ? "waiting for the GPU" : ""}});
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
  return Declare(NameOf(model_, other), "entity", std::move(arguments));
}

std::uint32_t Kinds::OfInstant(const Instant& instant) {
  const auto [at, added] = instants_.try_emplace(instant.event_class);
  if (added) {
    const std::string_view name = instant.event_class ? model_.text[instant.event_class] : "event";
    at->second = Declare(std::string(name), "event", {});
  }
  return at->second;
}

std::string NameOf(const Model& model, const OtherEntity& other) {
  const std::string_view name = model.text[other.name ? other.name : other.type];
  return name.empty() ? "entity " + std::to_string(other.id) : std::string(name);
}

}  // namespace inferlap::trace
