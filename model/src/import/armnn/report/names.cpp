#include "import/armnn/report/names.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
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

bool IsCapital(char c) { return c >= 'A' && c <= 'Z'; }

// Moves `prefix` out of the operator, if a new word follows it there.
bool RemovePrefix(std::string_view& op, std::string_view prefix) {
  if (op.size() <= prefix.size() || !op.starts_with(prefix) || !IsCapital(op[prefix.size()])) {
    return false;
  }
  op.remove_prefix(prefix.size());
  return true;
}

bool SplitKnownBackend(WorkloadName& name) {
  for (const auto& [prefix, backend] : kBackendPrefixes) {
    if (!RemovePrefix(name.op, prefix)) continue;
    name.backend = backend;
    return true;
  }
  return false;
}

void SplitVendor(WorkloadName& name) {
  for (const std::string_view op : kCommonOperators) {
    if (!name.op.ends_with(op)) continue;
    name.backend = name.op.substr(0, name.op.size() - op.size());
    name.op = op;
    return;
  }
}

// "Zeta" of "ZetaBigCore", and "ZT" of "ZTBigCore". Empty if it is one word.
std::string_view FirstWordOf(std::string_view name) {
  for (std::size_t at = 2; at + 1 < name.size(); ++at) {
    if (IsCapital(name[at]) && (!IsCapital(name[at - 1]) || !IsCapital(name[at + 1]))) {
      return name.substr(0, at);
    }
  }
  return {};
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
  const bool is_class = RemoveSuffix(parsed.op, "Workload");
  const bool is_known = SplitKnownBackend(parsed);
  // Some releases misspell the event of Floor.
  if (parsed.backend == kReferenceBackend && parsed.op == "Float") parsed.op = "Floor";
  for (const std::string_view suffix : kTypeSuffixes) {
    if (RemoveSuffix(parsed.op, suffix)) break;
  }
  if (is_known) return parsed;
  SplitVendor(parsed);
  parsed.has_vendor_prefix = is_class || !parsed.backend.empty();
  return parsed;
}

// A prefix shows where a common operator follows it, or else where two classes begin alike.
void ShareVendorPrefixes(std::span<WorkloadName> names) {
  // The prefix, where one was split off, still stands before the operator.
  const auto class_of = [](const WorkloadName& name) {
    if (name.backend.empty()) return name.op;
    return std::string_view(name.backend.data(), name.backend.size() + name.op.size());
  };
  std::map<std::string_view, std::string_view> prefixes;  // The shortest, by their first word.
  std::map<std::string_view, std::string_view> classes;   // One for each first word.
  for (const WorkloadName& name : names) {
    if (!name.has_vendor_prefix || name.backend.empty()) continue;
    const std::string_view word = FirstWordOf(class_of(name));
    std::string_view& prefix = prefixes.try_emplace(word, name.backend).first->second;
    if (name.backend.size() < prefix.size()) prefix = name.backend;
  }
  for (const WorkloadName& name : names) {
    const std::string_view word = name.has_vendor_prefix ? FirstWordOf(class_of(name)) : "";
    if (!word.empty() && classes.try_emplace(word, name.op).first->second != name.op) {
      prefixes.try_emplace(word, word);
    }
  }
  for (WorkloadName& name : names) {
    if (!name.has_vendor_prefix) continue;
    std::string_view op = class_of(name);
    const auto prefix = prefixes.find(FirstWordOf(op));
    if (prefix == prefixes.end() || !RemovePrefix(op, prefix->second)) continue;
    name.backend = prefix->second;
    name.op = op;
  }
}

std::string NumberedName(std::string_view op, std::size_t ordinal) {
  return std::string(op) + '_' + std::to_string(ordinal);
}

bool MapsTensors(std::string_view op) { return op == "CopyMemGeneric" || op == "SyncMemGeneric"; }

bool PreparesWeights(std::string_view kernel, std::string_view op) {
  const auto has = [&](std::string_view part) { return kernel.find(part) != kAbsent; };
  // Both sides of a matrix product may change from one inference to the next.
  if (op.ends_with("MatMul")) return false;
  if (has("ranspose")) return op == "FullyConnected" || has("pretranspose") || has("Transpose1xW");
  return has("eights") || has("MatrixBReduction") || has("matrix_b_reduction") ||
         has("reshape_rhs_matrix") || has("reshape_to_columns") || has("filter_transform");
}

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
