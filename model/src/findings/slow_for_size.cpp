// Finds convolutions and matrix products that are much slower than their like in the same run.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "findings/checks.hpp"
#include "inferlap/model/units.hpp"
#include "inferlap/model/work.hpp"

namespace inferlap::findings {
namespace slow_for_size {
namespace {

constexpr double kLeastRatio = 3;
// A layer that the machine only disturbs is quick now and then.
constexpr double kLeastRatioAtBest = 2;
// Of the layers' sum, which a busy machine inflates far less than it does the inference.
constexpr double kLeastShare = 0.02;
constexpr double kLeastTime = 20 * kMicrosecond;
constexpr double kWidestSizes = 4;  // Of a layer and its like, by any measure.
constexpr std::uint64_t kFewestSureCalls = 8;
constexpr std::size_t kFewestPeers = 2;
constexpr std::size_t kPeersEachWay = 8;

struct Measured {
  const LayerSummary* row;
  Work work;
  double macs;
  double bytes;
  double time;  // Of one call.

  // The products in one output. A first layer has few, and is always slower for it.
  [[nodiscard]] double Depth() const {
    return static_cast<double>(work.product->inputs * work.product->window);
  }
};

struct Slow {
  const Measured* layer;
  const Measured* like;  // The peer whose speed is the median.
  std::size_t peers;
  double expected;  // Of one call.

  [[nodiscard]] double AtStake() const {
    return (layer->time - expected) * layer->row->calls.value_or(1);
  }
};

// What the layer would take at the peer's speed, whether arithmetic or memory is the limit. Part of
// any time is fixed, so a smaller layer is not expected to be quicker in full proportion.
double ExpectedTime(const Measured& layer, const Measured& peer) {
  const double ratio = std::max(layer.macs / peer.macs, layer.bytes / peer.bytes);
  // All of a few calls can be disturbed, so then the peer's slowest is the measure.
  const Stats& calls = peer.row->cost;
  const bool are_few = calls.count > 0 && calls.count < kFewestSureCalls;
  return (are_few ? static_cast<double>(calls.max) : peer.time) * std::max(ratio, std::sqrt(ratio));
}

// `kind` is in the order of work.
std::optional<Slow> Judge(std::span<const Measured> kind, std::size_t position) {
  const Measured& layer = kind[position];
  const auto is_near = [](double a, double b) {
    return std::max(a, b) <= kWidestSizes * std::min(a, b);
  };
  std::vector<std::pair<double, const Measured*>> expected;
  for (std::size_t i = position - std::min(position, kPeersEachWay);
       i < std::min(kind.size(), position + kPeersEachWay + 1); ++i) {
    if (i != position && is_near(layer.macs, kind[i].macs) && is_near(layer.bytes, kind[i].bytes) &&
        is_near(layer.Depth(), kind[i].Depth())) {
      expected.emplace_back(ExpectedTime(layer, kind[i]), &kind[i]);
    }
  }
  if (expected.size() < kFewestPeers) return {};
  std::sort(expected.begin(), expected.end());
  const auto [time, like] = expected[expected.size() / 2];
  const Stats& calls = layer.row->cost;
  if (layer.time < kLeastRatio * time ||
      (calls.count > 0 && static_cast<double>(calls.min) < kLeastRatioAtBest * time)) {
    return {};
  }
  return Slow{&layer, like, expected.size(), time};
}

std::vector<std::vector<Measured>> LayersByKind(const Subject& subject) {
  std::map<std::pair<std::string_view, ProductKind>, std::vector<Measured>> kinds;
  for (const LayerSummary& row : subject.summary.layers) {
    if (row.macs_per_second.value_or(0) <= 0) continue;
    const Layer& layer = subject.LayerOf(row);
    const Work work = WorkOf(subject.model, layer);
    if (!work.product) continue;
    const auto macs = static_cast<double>(*row.macs);
    kinds[{layer.backend, work.product->kind}].push_back(
        {&row, work, macs, std::max(static_cast<double>(row.bytes.value_or(1)), 1.0),
         macs / *row.macs_per_second * 1e9});
  }
  std::vector<std::vector<Measured>> sorted;
  for (auto& [kind, layers] : kinds) {
    std::stable_sort(layers.begin(), layers.end(),
                     [](const Measured& a, const Measured& b) { return a.macs < b.macs; });
    sorted.push_back(std::move(layers));
  }
  return sorted;
}

// The one that takes most of its time.
std::string MainKernelOf(const Model& model, const Measured& layer) {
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

std::vector<std::string> Differences(const Subject& subject, const Slow& slow) {
  std::vector<std::string> differences;
  const auto compare = [&](std::string_view what, const auto& describe) {
    const std::string own = describe(*slow.layer);
    const std::string other = describe(*slow.like);
    if (own != other && !own.empty() && !other.empty()) {
      differences.push_back(fmt::format("{} ({} against {})", what, own, other));
    }
  };
  compare("kernel", [&](const Measured& layer) { return MainKernelOf(subject.model, layer); });
  compare("layout", [](const Measured& layer) { return layer.work.layout; });
  compare("type", [](const Measured& layer) { return layer.work.data_type; });
  const Product& own = *slow.layer->work.product;
  const Product& other = *slow.like->work.product;
  compare("shape", [&](const Measured& layer) {
    const Product& product = *layer.work.product;
    std::string size = SizeOf(product);
    if (own.window != other.window) size += fmt::format(", a window of {}", product.window);
    if (own.positions != other.positions && own.kind < ProductKind::kMatrix) {
      size += ", " + FormatCount(product.positions, "position");
    }
    return size;
  });
  for (const Property& property : subject.LayerOf(*slow.layer->row).properties) {
    const std::string_view key = subject.model.text[property.key];
    const std::string_view stem = key.substr(std::min<std::size_t>(key.size(), 1));
    if (!stem.starts_with("tride") && !stem.starts_with("ilation")) continue;
    compare(key, [&](const Measured& layer) {
      for (const Property& each : subject.LayerOf(*layer.row).properties) {
        if (each.key == property.key) return std::string(subject.model.text[each.value]);
      }
      return std::string();
    });
  }
  return differences;
}

std::string AdviceOn(const Slow& slow, bool differs) {
  constexpr std::uint64_t kVector = 8;
  const auto is_round = [](const Product& product) {
    return product.outputs % kVector == 0 && (product.inputs == 1 || product.inputs % kVector == 0);
  };
  if (slow.layer->work.data_type != slow.like->work.data_type) {
    return "Give this layer the data type of the faster ones, if accuracy allows.";
  }
  if (!is_round(*slow.layer->work.product) && is_round(*slow.like->work.product)) {
    return "Fast kernels often need sizes that are a multiple of 8 or 16. Try rounding this "
           "layer's sizes up.";
  }
  return differs ? "Try it with the shape and parameters of the faster layer, to see which "
                   "difference matters."
                 : "Look for values so near zero that they are denormal, and for weights that do "
                   "not fit in the cache.";
}

std::string MessageOn(const Subject& subject, const Slow& slow,
                      const std::vector<std::string>& differences) {
  const Measured& layer = *slow.layer;
  const std::string like = DisplayName(subject.LayerOf(*slow.like->row));
  return fmt::format(
      "{} does {} GMAC/s, where {} of about its size do {}. At their speed it would take {}, not "
      "{}, which would save {} of an inference. {}",
      DisplayName(subject.LayerOf(*layer.row)), FormatRate(*layer.row->macs_per_second),
      FormatCount(slow.peers, NameOf(layer.work.product->kind)),
      FormatRate(*slow.like->row->macs_per_second), FormatDuration(slow.expected),
      FormatDuration(layer.time), FormatPercent(subject.ShareOf(slow.AtStake())),
      differences.empty()
          ? fmt::format("The profile shows no difference between it and {}.", like)
          : fmt::format("It differs from {} in {}.", like, ListInWords(differences)));
}

}  // namespace
}  // namespace slow_for_size

std::optional<Finding> CheckSlowForSize(const Subject& subject) {
  using namespace slow_for_size;
  constexpr std::size_t kMostOthers = 3;
  // In a first inference each layer also prepares its weights.
  if (subject.steady.empty() && !subject.network.average && !subject.network.warmed_up) return {};
  const std::vector<std::vector<Measured>> kinds = LayersByKind(subject);
  std::vector<Slow> found;
  for (const std::vector<Measured>& kind : kinds) {
    for (std::size_t i = 0; i < kind.size(); ++i) {
      const std::optional<Slow> slow = Judge(kind, i);
      if (slow && slow->AtStake() >= kLeastTime &&
          kind[i].row->share * (1 - slow->expected / kind[i].time) >= kLeastShare) {
        found.push_back(*slow);
      }
    }
  }
  if (found.empty()) return {};
  std::stable_sort(found.begin(), found.end(),
                   [](const Slow& a, const Slow& b) { return a.AtStake() > b.AtStake(); });

  const Slow& worst = found.front();
  const std::vector<std::string> differences = Differences(subject, worst);
  Finding finding{.code = "slow-for-its-size",
                  .message = MessageOn(subject, worst, differences),
                  .advice = AdviceOn(worst, !differences.empty())};
  double at_stake = 0;
  std::vector<std::string> others;
  for (const Slow& slow : found) {
    finding.layers.push_back(slow.layer->row->layer);
    at_stake += slow.AtStake();
    if (&slow != &worst && others.size() < kMostOthers)
      others.push_back(DisplayName(subject.LayerOf(*slow.layer->row)));
  }
  if (found.size() > kMostOthers + 1)
    others.push_back(fmt::format("{} more", found.size() - kMostOthers - 1));
  if (!others.empty()) {
    finding.message += fmt::format(
        " {} {} size. Speeding up all of these layers would save {}.", ListInWords(others),
        others.size() == 1 ? "is also slow for its" : "are also slow for their",
        FormatDuration(at_stake));
  }
  finding.evidence = {{"at_stake_ns", at_stake},
                      {"share", subject.ShareOf(at_stake)},
                      {"ratio", worst.layer->time / worst.expected},
                      {"macs_per_second", *worst.layer->row->macs_per_second},
                      {"like_macs_per_second", *worst.like->row->macs_per_second}};
  return finding;
}

}  // namespace inferlap::findings
