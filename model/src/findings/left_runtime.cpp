// Finds the time that passes outside the runtime, where its delegate refused operators and so was
// given the model in parts.
#include <fmt/format.h>

#include <algorithm>

#include "findings/checks.hpp"
#include "inferlap/model/units.hpp"
#include "support/sorting.hpp"

namespace inferlap::findings {
namespace {

constexpr std::size_t kMostRefusalsNamed = 5;
constexpr std::size_t kMostRoundsSampled = 101;

// These are medians over rounds. In one round, every part of the model runs once.
struct TimeOutside {
  double between = 0;
  double whole = 0;  // From the first part's start to the last one's end.
};

// Returns nothing unless the networks take turns, as the parts of one model do.
std::optional<TimeOutside> TimeOutsideOf(const CheckedProcess& checked) {
  const Model& model = checked.model;
  std::vector<const Network*> parts;
  std::size_t rounds = model.inferences.size();
  for (const NetworkSummary* summary : checked.networks) {
    const Network& network = model.networks[summary->network];
    if (network.starts_are_placed) return {};
    rounds = std::min(rounds, network.inferences.size());
    parts.push_back(&network);
  }
  if (parts.size() < 2 || rounds == 0) return {};
  const auto inference_of = [&](const Network* part, std::size_t round) -> const Inference& {
    return model.inferences[part->inferences[round]];
  };
  StableSort(parts, [&](const Network* a, const Network* b) {
    return inference_of(a, 0).span.start < inference_of(b, 0).span.start;
  });

  std::vector<double> betweens;
  std::vector<double> wholes;
  for (std::size_t round = 0; round < rounds; round += 1 + rounds / kMostRoundsSampled) {
    const Inference& first = inference_of(parts.front(), round);
    Nanos reached = first.span.start;
    Nanos between = 0;
    for (const Network* part : parts) {
      const Span& span = inference_of(part, round).span;
      if (!span.Finished() || span.start < reached) return {};
      between += span.start - reached;
      reached = span.End();
    }
    if (round + 1 < rounds && inference_of(parts.front(), round + 1).span.start < reached)
      return {};
    if (first.number < checked.networks.front()->warmup) continue;
    betweens.push_back(static_cast<double>(between));
    wholes.push_back(static_cast<double>(reached - first.span.start));
  }
  const TimeOutside time{MedianOf(std::move(betweens)), MedianOf(std::move(wholes))};
  return time.whole > 0 ? std::optional(time) : std::nullopt;
}

std::string PartsInWords(const CheckedProcess& checked) {
  if (checked.networks.size() > 2) return fmt::format("the {} networks", checked.networks.size());
  return fmt::format("networks {} and {}", checked.model.networks[checked.networks[0]->network].id,
                     checked.model.networks[checked.networks[1]->network].id);
}

}  // namespace

std::optional<Finding> CheckLeftTheRuntime(const CheckedProcess& checked) {
  std::vector<std::string> named;
  std::size_t kinds = 0;
  for (const Fallback& fallback : checked.process.fallbacks) {
    if (!fallback.left_the_runtime || ++kinds > kMostRefusalsNamed) continue;
    named.push_back(fallback.op +
                    (fallback.reason.empty() ? "" : fmt::format(" ({})", fallback.reason)));
  }
  if (kinds == 0) return {};

  const Runtime& runtime = *checked.model.runtime;
  Finding finding{
      .code = "left-the-runtime",
      .message = fmt::format("The delegate refused {}, which ran outside {}.",
                             ListInWords(named, kinds), runtime.name),
      .advice = runtime.TipOn("left-the-runtime",
                              "Change those operators to ones that the delegate accepts."),
      .evidence = {{"refusals", static_cast<double>(kinds)}}};
  const std::optional<TimeOutside> time = TimeOutsideOf(checked);
  if (!time) {
    finding.message += " The profile does not show how long that takes.";
    return finding;
  }
  finding.message += fmt::format(
      " {} passes between {}: {} of the {} from the start of the first to the end of the last.",
      FormatDuration(time->between), PartsInWords(checked),
      FormatPercent(time->between / time->whole), FormatDuration(time->whole));
  finding.evidence.insert(finding.evidence.end(), {{"outside_ns", time->between},
                                                   {"whole_ns", time->whole},
                                                   {"share", time->between / time->whole}});
  return finding;
}

}  // namespace inferlap::findings
