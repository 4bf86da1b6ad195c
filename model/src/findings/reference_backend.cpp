// Findings about layers on the reference back end, and the log's reasons for that.
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <string_view>

#include "findings/checks.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap::findings {
namespace {

constexpr double kLeastReferenceShare = 0.01;
constexpr std::size_t kMostReasons = 3;
constexpr std::size_t kMostOtherReasons = 10;

// Inputs, constants and the runtime's own copies do not count, because no back end refused them.
bool IsOnReference(const LayerFacts& facts) {
  return facts.backend == BackendKind::kReference && !facts.added &&
         facts.role != LayerRole::kBookkeeping;
}

bool Computes(const LayerFacts& facts) {
  return facts.role == LayerRole::kComputes || facts.role == LayerRole::kOpaque;
}

bool CostsOnReference(const CheckedNetwork& checked, const LayerGroup& group) {
  return checked.summary.latency && checked.ShareOf(group.cost) > kLeastReferenceShare;
}

// A log may name an operator differently from the profile: "Addition" may run as
// "ElementwiseBinary". So the fallbacks of the layers' own operators are preferred, but any others
// serve if there is only one network.
std::vector<const Fallback*> FallbacksOf(const CheckedNetwork& checked, const LayerGroup& group) {
  std::set<std::string_view> operators;
  for (const LayerId layer : group.layers) operators.insert(checked.model.layers[layer].op);
  std::vector<const Fallback*> own;
  std::vector<const Fallback*> others;
  for (const Fallback& fallback : checked.model.processes[checked.network.process].fallbacks) {
    const BackendKind refuser = checked.model.FactsOf({.backend = fallback.backend}).backend;
    if (fallback.left_the_runtime || refuser == BackendKind::kReference) continue;
    (operators.contains(fallback.op) ? own : others).push_back(&fallback);
  }
  return own.empty() && checked.model.networks.size() == 1 ? others : own;
}

std::string ReasonsInWords(std::span<const Fallback* const> fallbacks, std::size_t most) {
  std::string words;
  for (const Fallback* fallback : fallbacks.first(std::min(fallbacks.size(), most))) {
    words += fmt::format(" {} refused {}{}{}", fallback->backend, fallback->op,
                         fallback->reason.empty() ? "" : ": ", fallback->reason);
    if (!words.ends_with('.')) words += '.';
  }
  return words;
}

}  // namespace

std::optional<Finding> CheckAllOnReference(const CheckedNetwork& checked) {
  if (checked.network.lacks_layers) return {};
  for (const LayerSummary& layer : checked.summary.layers) {
    const LayerFacts& facts = checked.facts[layer.layer];
    if (layer.per_inference && Computes(facts) && facts.backend != BackendKind::kReference) {
      return {};
    }
  }
  const LayerGroup group = GroupLayers(checked, Computes);
  if (group.layers.empty()) return {};
  return Finding{
      .code = "all-on-reference",
      .message = fmt::format(
          "Every computing layer ran on {}, the unoptimised reference back end, which is often "
          "tens of times slower than the others.",
          ListInWords(BackendsOfKind(checked, BackendKind::kReference))),
      .advice = checked.Tip(
          "all-on-reference",
          "Choose an optimised back end, and check that your build of the runtime includes it."),
      .evidence = {{"reference_ns", group.cost},
                   {"layers", static_cast<double>(group.layers.size())}}};
}

std::optional<Finding> CheckReferenceBackend(const CheckedNetwork& checked) {
  const LayerGroup group = GroupLayers(checked, IsOnReference);
  if (!CostsOnReference(checked, group)) return {};
  std::vector<std::string> faster = BackendsOfKind(checked, BackendKind::kTuned);
  if (faster.empty()) faster = BackendsOfKind(checked, BackendKind::kDefault);
  const std::vector<const Fallback*> fallbacks = FallbacksOf(checked, group);
  if (faster.empty() && fallbacks.empty()) return {};

  const double share = checked.ShareOf(group.cost);
  return Finding{
      .code = "cpuref-fallback",
      .message = fmt::format(
          "{} of an inference ({}) is spent on {}, the unoptimised reference back end{}: {}.{}",
          FormatPercent(share), FormatDuration(group.cost),
          ListInWords(BackendsOfKind(checked, BackendKind::kReference)),
          faster.empty() ? "" : ", while the rest runs on " + ListInWords(faster), group.words,
          ReasonsInWords(fallbacks, kMostReasons)),
      .advice = checked.Tip(fallbacks.empty() ? "cpuref-fallback" : "fallback-with-reason",
                            "Change those layers' data types or parameters to ones that the "
                            "faster back end accepts."),
      .layers = group.layers,
      .evidence = {{"reference_ns", group.cost}, {"share", share}}};
}

std::vector<const Fallback*> QuotedFallbacks(const CheckedNetwork& checked) {
  if (checked.model.processes[checked.network.process].fallbacks.empty()) return {};
  const LayerGroup group = GroupLayers(checked, IsOnReference);
  if (!CostsOnReference(checked, group)) return {};
  std::vector<const Fallback*> fallbacks = FallbacksOf(checked, group);
  fallbacks.resize(std::min(fallbacks.size(), kMostReasons));
  return fallbacks;
}

std::optional<Finding> CheckOtherFallbacks(const Process& process,
                                           const std::set<const Fallback*>& quoted) {
  std::vector<const Fallback*> fallbacks;
  std::uint64_t count = 0;
  for (const Fallback& fallback : process.fallbacks) {
    if (fallback.left_the_runtime || quoted.contains(&fallback)) continue;
    fallbacks.push_back(&fallback);
    count += fallback.count;
  }
  if (fallbacks.empty()) return {};
  const std::size_t untold = fallbacks.size() - std::min(fallbacks.size(), kMostOtherReasons);
  return Finding{
      .code = "backend-fallback",
      .message = fmt::format(
          "The log shows {} to the next back end.{}{}", FormatCount(count, "fallback"),
          ReasonsInWords(fallbacks, kMostOtherReasons),
          untold > 0 ? fmt::format(" It gives {}.", FormatCount(untold, "more reason")) : ""),
      .advice =
          "Each change of back end may add a copy. To avoid it, change the layer's data type or "
          "parameters to ones that the preferred back end accepts.",
      .evidence = {{"fallbacks", static_cast<double>(count)}}};
}

}  // namespace inferlap::findings
