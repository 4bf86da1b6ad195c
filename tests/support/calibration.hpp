// Measures the gate's error rates: draws both sides from real runs of one build, and puts known
// regressions into one side. The seed and the draws are the same on every platform.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "inferlap/model/gate.hpp"
#include "inferlap/model/load.hpp"

namespace inferlap::test {

// Does to a model's durations what tests/tools/slow_layer.py does to a capture's. It slows every
// layer whose name ends in `suffix`.
inline Model Slowed(Model model, std::string_view suffix, double percent) {
  for (Execution& execution : model.executions) {
    if (!model.layers[execution.layer].name.ends_with(suffix)) continue;
    const Nanos extra = std::llround(static_cast<double>(execution.span.duration) * percent / 100);
    execution.span.duration += extra;
    model.inferences[execution.inference].span.duration += extra;
  }
  return model;
}

class Calibration {
 public:
  Calibration(const std::vector<std::string>& paths, std::size_t draws) : draws_(draws) {
    for (const std::string& path : paths) models_.push_back(Load(path));
    // A large layer is one with at least 3% of the time: 18 of the 41 in fixtures/noise.
    const NetworkSample& network = Run(0, "", 0).networks.at(0);
    double total = 0;
    for (const LayerSample& layer : network.layers) total += layer.time.median;
    for (const LayerSample& layer : network.layers) {
      if (layer.time.median >= 0.03 * total) large_.push_back(layer.name);
    }
  }

  // Each of these is a fraction of the draws, with `runs` a side.

  double NotPassed(std::size_t runs, RunOrder order = RunOrder::kUnrelated) {
    return Rate(
        [&](std::size_t) { return Draw(runs, "", 0, order).verdict != GateVerdict::kPass; });
  }

  // Found means that the gate fails, and that it calls this layer slower and no other.
  double LayerFound(std::size_t runs, double percent) {
    return Rate([&](std::size_t draw) {
      const std::string& name = large_.at(draw % large_.size());
      const Comparison comparison = Draw(runs, name, percent);
      const auto& layers = comparison.networks.at(0).layers;
      return comparison.verdict == GateVerdict::kRegression &&
             std::all_of(layers.begin(), layers.end(), [&](const LayerComparison& layer) {
               return (layer.time.verdict == ChangeVerdict::kSlower) == (layer.name == name);
             });
    });
  }

  // With an empty suffix, every layer is slowed.
  double Failed(std::size_t runs, const std::string& suffix, double percent) {
    return Rate([&](std::size_t) {
      return Draw(runs, suffix, percent).verdict == GateVerdict::kRegression;
    });
  }

  // How often a layer's 95% interval holds the change that was put in.
  double Covered(std::size_t runs, double percent) {
    return Rate([&](std::size_t draw) {
      const std::string& name = large_.at(draw % large_.size());
      const Comparison comparison = Draw(runs, name, percent);
      const auto& layers = comparison.networks.at(0).layers;
      const auto layer = std::find_if(layers.begin(), layers.end(),
                                      [&](const auto& each) { return each.name == name; });
      const ChangeInterval interval = layer->time.interval.value_or(ChangeInterval{});
      return interval.low <= percent / 100 && percent / 100 <= interval.high;
    });
  }

 private:
  template <typename Trial>
  double Rate(const Trial& trial) {
    random_.seed(1);
    std::size_t hits = 0;
    for (std::size_t draw = 0; draw < draws_; ++draw) hits += trial(draw) ? 1 : 0;
    return static_cast<double>(hits) / static_cast<double>(draws_);
  }

  const RunSample& Run(std::size_t run, const std::string& suffix, double percent) {
    const auto [found, is_new] = runs_.try_emplace({run, suffix, percent});
    if (is_new) found->second = SampleRun(Slowed(models_.at(run), suffix, percent));
    return found->second;
  }

  Comparison Draw(std::size_t runs, const std::string& suffix, double percent,
                  RunOrder order = RunOrder::kUnrelated) {
    std::vector<std::size_t> deck(models_.size());
    std::iota(deck.begin(), deck.end(), std::size_t{0});
    // std::shuffle differs between standard libraries.
    for (std::size_t i = deck.size(); i > 1; --i) std::swap(deck[i - 1], deck[random_() % i]);
    std::vector<RunSample> base_runs;
    std::vector<RunSample> new_runs;
    for (std::size_t i = 0; i < runs; ++i) {
      base_runs.push_back(Run(deck.at(i), "", 0));
      new_runs.push_back(Run(deck.at(runs + i), suffix, percent));
    }
    return Compare(base_runs, new_runs, {}, order);
  }

  std::size_t draws_;
  std::vector<Model> models_;
  std::vector<std::string> large_;
  std::map<std::tuple<std::size_t, std::string, double>, RunSample> runs_;
  std::mt19937 random_;
};

}  // namespace inferlap::test
