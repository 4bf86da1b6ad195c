#include "import/armnn/report/names.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

namespace inferlap::report {
namespace {

constexpr std::size_t kAbsent = std::string_view::npos;

constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kBackendPrefixes = {{
    {"Ref", kReferenceBackend},
    {"Neon", "CpuAcc"},
    {"Cl", kGpuBackend},
    {"EthosN", "EthosNAcc"},
    {"GpuFsa", "GpuFsa"},
    {"TosaRef", "TosaRef"},
    {"Npu", "VsiNpu"},
    {"SampleDynamic", "SampleDynamic"},
}};

// Some workloads come in one class for each data type, such as RefPermuteFloat32Workload.
constexpr std::array<std::string_view, 11> kTypeSuffixes = {
    "BFloat16", "Float16",  "Float32", "Float",    "Uint8",   "QAsymm8",
    "QAsymmU8", "QAsymmS8", "QSymm16", "QSymmS16", "Signed32"};

// Operators by which a vendor's own prefix is recognised. Of two that end alike, the longer is
// first.
constexpr std::array<std::string_view, 21> kCommonOperators = {"PreCompiled",
                                                               "DepthwiseConvolution2d",
                                                               "TransposeConvolution2d",
                                                               "Convolution2d",
                                                               "FullyConnected",
                                                               "BatchNormalization",
                                                               "Activation",
                                                               "Addition",
                                                               "Subtraction",
                                                               "Multiplication",
                                                               "ElementwiseBinary",
                                                               "Pooling2d",
                                                               "LogSoftmax",
                                                               "Softmax",
                                                               "Reshape",
                                                               "Concat",
                                                               "Constant",
                                                               "Permute",
                                                               "Transpose",
                                                               "Resize",
                                                               "Mean"};

bool RemoveSuffix(std::string_view& text, std::string_view suffix) {
  if (text.size() <= suffix.size() || !text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

void SplitBackend(WorkloadName& name) {
  for (const auto& [prefix, backend] : kBackendPrefixes) {
    const std::string_view rest = name.op.substr(std::min(prefix.size(), name.op.size()));
    if (name.op.starts_with(prefix) && !rest.empty() && rest[0] >= 'A' && rest[0] <= 'Z') {
      name.backend = backend;
      name.op = rest;
      return;
    }
  }
  for (const std::string_view op : kCommonOperators) {
    if (!name.op.ends_with(op)) continue;
    name.backend = name.op.substr(0, name.op.size() - op.size());
    name.op = op;
    return;
  }
}

}  // namespace

WorkloadName ParseWorkloadName(std::string_view name) {
  WorkloadName parsed{.op = name};
  const bool is_usual = RemoveSuffix(parsed.op, "_Execute") ||
                        RemoveSuffix(parsed.op, "_Construct") || name.ends_with("Workload");
  // The layer's name may hold underscores. The workload's holds none.
  if (const std::size_t split = parsed.op.rfind('_');
      is_usual && split != kAbsent && split + 1 < parsed.op.size()) {
    parsed.layer = parsed.op.substr(0, split);
    parsed.op.remove_prefix(split + 1);
  }
  RemoveSuffix(parsed.op, "Workload");
  for (const std::string_view suffix : kTypeSuffixes) {
    if (RemoveSuffix(parsed.op, suffix)) break;
  }
  SplitBackend(parsed);
  return parsed;
}

std::string NumberedName(std::string_view op, std::size_t ordinal) {
  return std::string(op) + '_' + std::to_string(ordinal);
}

bool HasOwnName(const Layer& layer) { return !layer.name.empty() && !layer.name_is_generated; }

bool MapsTensors(std::string_view op) { return op == "CopyMemGeneric" || op == "SyncMemGeneric"; }

KernelName ParseKernelName(std::string_view name) {
  KernelName parsed{.name = name, .on_gpu = name.starts_with("OpenClKernelTimer")};
  const std::size_t slash = name.find('/');
  const std::size_t colon = name.find(':');
  if (colon == kAbsent || slash > colon) return parsed;
  std::from_chars(name.data() + slash + 1, name.data() + colon, parsed.slot);
  parsed.name.remove_prefix(colon + 1);
  if (parsed.name.starts_with(' ')) parsed.name.remove_prefix(1);
  const std::size_t launch = std::min(parsed.name.find(" GWS["), parsed.name.find(" LWS["));
  if (launch != kAbsent) {
    parsed.launch = parsed.name.substr(launch + 1);
    parsed.name = parsed.name.substr(0, launch);
  }
  return parsed;
}

}  // namespace inferlap::report
