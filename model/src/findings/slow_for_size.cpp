// Finds convolutions and matrix products that are much slower than their peers, which are the
// layers of the same kind and of about the same size in the same run.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "findings/checks.hpp"
#include "inferlap/model/units.hpp"
#include "inferlap/model/work.hpp"
#include "support/sorting.hpp"

namespace inferlap::findings {
namespace slow_for_size {
namespace {

constexpr double kLeastRatio = 3;
// Even its fastest call must be this slow. A layer that was merely interrupted is quick now and
// then.
constexpr double kLeastRatioAtBest = 2;
// This share is of the layers' sum, which a busy machine inflates far less than the whole
// inference.
constexpr double kLeastShare = 0.02;
constexpr double kLeastTime = 20 * kMicrosecond;
constexpr double kWidestSizes = 4;  // A layer and its peers differ in size by at most this factor.
constexpr std::uint64_t kFewestSureCalls = 8;
constexpr std::size_t kFewestPeers = 2;
constexpr std::size_t kPeersEachWay = 8;

struct SizedLayer {
  const LayerSummary* row;
  Work work;
  double macs;
  double bytes;
  double time;  // Of one call.

  // The multiplications for one output value. A network's first layer has few, and that always
  // makes it slower.
  [[nodiscard]] double Depth() const {
    return static_cast<double>(work.product->inputs * work.product->window);
  }
};

struct SlowLayer {
  const SizedLayer* layer;
  const SizedLayer* peer;  // The peer whose speed is the median.
  std::size_t peers;
  double expected;  // Of one call.

  [[nodiscard]] double PossibleSaving() const {
    return (layer->time - expected) * layer->row->calls.value_or(1);
  }
};

// What the layer would take at the peer's speed, whether arithmetic or memory is the limit. Part of
// any time is fixed, so a smaller layer is not expected to be quicker in full proportion.
double ExpectedTime(const SizedLayer& layer, const SizedLayer& peer) {
  const double ratio = std::max(layer.macs / peer.macs, layer.bytes / peer.bytes);
  // If the peer has only a few calls, all of the layer's may have been interrupted too. So the
  // peer's slowest call is used then.
  const Stats& calls = peer.row->cost;
  const bool are_few = calls.count > 0 && calls.count < kFewestSureCalls;
  return (are_few ? static_cast<double>(calls.max) : peer.time) * std::max(ratio, std::sqrt(ratio));
}

// `kind` has the layers of one kind, sorted by their multiply-accumulates.
std::optional<SlowLayer> CompareWithPeers(std::span<const SizedLayer> kind, std::size_t position) {
  const SizedLayer& layer = kind[position];
  const auto is_near = [](double a, double b) {
    return std::max(a, b) <= kWidestSizes * std::min(a, b);
  };
  std::vector<std::pair<double, const SizedLayer*>> expected;
  for (std::size_t i = position - std::min(position, kPeersEachWay);
       i < std::min(kind.size(), position + kPeersEachWay + 1); ++i) {
    if (i != position && is_near(layer.macs, kind[i].macs) && is_near(layer.bytes, kind[i].bytes) &&
        is_near(layer.Depth(), kind[i].Depth())) {
      expected.emplace_back(ExpectedTime(layer, kind[i]), &kind[i]);
    }
  }
  if (expected.size() < kFewestPeers) return {};
  StableSort(expected);
  const auto [time, peer] = expected[expected.size() / 2];
  const Stats& calls = layer.row->cost;
  if (layer.time < kLeastRatio * time ||
      (calls.count > 0 && static_cast<double>(calls.min) < kLeastRatioAtBest * time)) {
    return {};
  }
  return SlowLayer{&layer, peer, expected.size(), time};
}

std::vector<std::vector<SizedLayer>> LayersByKind(const CheckedNetwork& checked) {
  std::map<std::pair<std::string_view, ProductKind>, std::vector<SizedLayer>> kinds;
  for (const LayerSummary& row : checked.summary.layers) {
    if (row.macs_per_second.value_or(0) <= 0) continue;
    const Layer& layer = checked.LayerOf(row);
    const Work work = WorkOf(checked.model, layer);
    if (!work.product) continue;
    const auto macs = static_cast<double>(*row.macs);
    kinds[{layer.backend, work.product->kind}].push_back(
        {&row, work, macs, std::max(static_cast<double>(row.bytes.value_or(1)), 1.0),
         macs / *row.macs_per_second * 1e9});
  }
  std::vector<std::vector<SizedLayer>> sorted;
  for (auto& [kind, layers] : kinds) {
    StableSort(layers, [](const SizedLayer& a, const SizedLayer& b) { return a.macs < b.macs; });
    sorted.push_back(std::move(layers));
  }
  return sorted;
}

// The kernel that takes most of the layer's time.
std::string MainKernelOf(const Model& model, const SizedLayer& layer) {
  std::map<std::string_view, double> times;
  for (const Kernel& kernel : model.kernels) {
    if (kernel.layer == layer.row->layer && kernel.average)
      times[DisplayName(kernel)] += kernel.average->per_inference;
  }
  for (const KernelRun& run : model.kernel_runs) {
    const Kernel& kernel = model.kernels[run.kernel];
    if (kernel.layer == layer.row->layer && !kernel.prepares_weights && run.span.Finished()) {
      times[DisplayName(kernel)] += static_cast<double>(run.span.duration);
    }
  }
  const auto main =
      std::ranges::max_element(times, {}, [](const auto& entry) { return entry.second; });
  return main == times.end() ? layer.work.kernel : std::string(main->first);
}

std::string SizeOf(const Product& product) {
  if (product.kind == ProductKind::kMatrix || product.kind == ProductKind::kAttention) {
    return fmt::format("{}×{} by {}×{}", product.positions, product.inputs, product.inputs,
                       product.outputs);
  }
  return product.kind == ProductKind::kDepthwise
             ? FormatCount(product.outputs, "channel")
             : fmt::format("{} to {} channels", product.inputs, product.outputs);
}

bool IsStrideOrDilation(std::string_view parameter) {
  return parameter.starts_with("stride") || parameter.starts_with("Stride") ||
         parameter.starts_with("dilation") || parameter.starts_with("Dilation");
}

std::vector<std::string> Differences(const CheckedNetwork& checked, const SlowLayer& slow) {
  std::vector<std::string> differences;
  const auto compare = [&](std::string_view what, const auto& describe) {
    const std::string own = describe(*slow.layer);
    const std::string other = describe(*slow.peer);
    if (own != other && !own.empty() && !other.empty()) {
      differences.push_back(fmt::format("{} ({} against {})", what, own, other));
    }
  };
  compare("kernel", [&](const SizedLayer& layer) { return MainKernelOf(checked.model, layer); });
  compare("layout", [](const SizedLayer& layer) { return layer.work.layout; });
  compare("type", [](const SizedLayer& layer) { return layer.work.data_type; });
  const Product& own = *slow.layer->work.product;
  const Product& other = *slow.peer->work.product;
  compare("shape", [&](const SizedLayer& layer) {
    const Product& product = *layer.work.product;
    std::string size = SizeOf(product);
    if (own.window != other.window) size += fmt::format(", a window of {}", product.window);
    if (own.positions != other.positions && own.kind < ProductKind::kMatrix) {
      size += ", " + FormatCount(product.positions, "position");
    }
    return size;
  });
  for (const Property& property : checked.LayerOf(*slow.layer->row).properties) {
    const std::string_view key = checked.model.text[property.key];
    if (!IsStrideOrDilation(key)) continue;
    compare(key, [&](const SizedLayer& layer) {
      for (const Property& each : checked.LayerOf(*layer.row).properties) {
        if (each.key == property.key) return std::string(checked.model.text[each.value]);
      }
      return std::string();
    });
  }
  return differences;
}

std::string AdviceOn(const SlowLayer& slow, bool differs) {
  constexpr std::uint64_t kVector = 8;
  const auto is_round = [](const Product& product) {
    return product.outputs % kVector == 0 && (product.inputs == 1 || product.inputs % kVector == 0);
  };
  if (slow.layer->work.data_type != slow.peer->work.data_type) {
    return "Give this layer the data type of the faster ones, if accuracy allows.";
  }
  if (!is_round(*slow.layer->work.product) && is_round(*slow.peer->work.product)) {
    return "Fast kernels often need sizes that are a multiple of 8 or 16. Try rounding this "
           "layer's sizes up.";
  }
  return differs ? "Try it with the shape and parameters of the faster layer, to see which "
                   "difference matters."
                 : "Look for values so near zero that they are denormal, and for weights that do "
                   "not fit in the cache.";
}

std::string MessageOn(const CheckedNetwork& checked, const SlowLayer& slow,
                      const std::vector<std::string>& differences) {
  const SizedLayer& layer = *slow.layer;
  const std::string peer = DisplayName(checked.LayerOf(*slow.peer->row));
  return fmt::format(
      "{} does {} GMAC/s, where {} of about its size do {}. At their speed it would take {}, not "
      "{}, which would save {} of an inference. {}",
      DisplayName(checked.LayerOf(*layer.row)), FormatRate(*layer.row->macs_per_second),
      FormatCount(slow.peers, NameOf(layer.work.product->kind)),
      FormatRate(*slow.peer->row->macs_per_second), FormatDuration(slow.expected),
      FormatDuration(layer.time), FormatPercent(checked.ShareOf(slow.PossibleSaving())),
      differences.empty()
          ? fmt::format("The profile shows no difference between it and {}.", peer)
          : fmt::format("It differs from {} in {}.", peer, ListInWords(differences)));
}

}  // namespace
}  // namespace slow_for_size

std::optional<Finding> CheckSlowForSize(const CheckedNetwork& checked) {
  using namespace slow_for_size;
  constexpr std::size_t kMostOthers = 3;
  // In a first inference each layer also prepares its weights.
  if (checked.steady.empty() && !checked.network.average && !checked.network.warmed_up) return {};
  const std::vector<std::vector<SizedLayer>> kinds = LayersByKind(checked);
  std::vector<SlowLayer> found;
  for (const std::vector<SizedLayer>& kind : kinds) {
    for (std::size_t i = 0; i < kind.size(); ++i) {
      const std::optional<SlowLayer> slow = CompareWithPeers(kind, i);
      if (slow && slow->PossibleSaving() >= kLeastTime &&
          kind[i].row->share * (1 - slow->expected / kind[i].time) >= kLeastShare) {
        found.push_back(*slow);
      }
    }
  }
  if (found.empty()) return {};
  StableSort(found, [](const SlowLayer& a, const SlowLayer& b) {
    return a.PossibleSaving() > b.PossibleSaving();
  });

  const SlowLayer& worst = found.front();
  const std::vector<std::string> differences = Differences(checked, worst);
  Finding finding{.code = "slow-for-its-size",
                  .message = MessageOn(checked, worst, differences),
                  .advice = AdviceOn(worst, !differences.empty())};
  double saving = 0;
  std::vector<std::string> others;
  for (const SlowLayer& slow : found) {
    finding.layers.push_back(slow.layer->row->layer);
    saving += slow.PossibleSaving();
    if (&slow != &worst && others.size() < kMostOthers)
      others.push_back(DisplayName(checked.LayerOf(*slow.layer->row)));
  }
  if (!others.empty()) {
    finding.message +=
        fmt::format(" {} {} size. Speeding up all of these layers would save {}.",
                    ListInWords(others, found.size() - 1),
                    others.size() == 1 ? "is also slow for its" : "are also slow for their",
                    FormatDuration(saving));
  }
  finding.evidence = {{"at_stake_ns", saving},
                      {"share", checked.ShareOf(saving)},
                      {"ratio", worst.layer->time / worst.expected},
                      {"macs_per_second", *worst.layer->row->macs_per_second},
                      {"like_macs_per_second", *worst.peer->row->macs_per_second}};
  return finding;
}

}  // namespace inferlap::findings
