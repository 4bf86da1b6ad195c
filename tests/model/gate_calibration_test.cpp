// The quick form of tests/bench/gate.py: known changes put into real runs of a shared machine.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <random>

#include "inferlap/model/gate.hpp"
#include "inferlap/model/load.hpp"
#include "support/fixtures.hpp"

namespace inferlap::gate_calibration_test {
namespace {

using Runs = std::vector<RunSample>;

// Scales the layers that `picks` takes by name, in every `every`-th inference.
template <typename Picks>
Runs Scaled(std::vector<Model> models, Picks picks, double factor, std::uint32_t every = 1) {
  Runs runs;
  for (Model& model : models) {
    for (Execution& execution : model.executions) {
      Inference& inference = model.inferences[execution.inference];
      if (inference.number % every != 0 || !picks(model.layers[execution.layer].name)) continue;
      const Nanos extra = std::llround(static_cast<double>(execution.span.duration) * (factor - 1));
      execution.span.duration += extra;
      inference.span.duration += extra;
    }
    runs.push_back(SampleRun(model));
  }
  return runs;
}

// Of 50 draws, which are the same on every platform. No run is on both sides of one.
int Failures(const Runs& base, const Runs& changed, std::size_t a_side = 5) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  std::vector<std::size_t> deck(base.size());
  std::iota(deck.begin(), deck.end(), std::size_t{0});
  int failures = 0;
  for (int draw = 0; draw < 50; ++draw) {
    // std::shuffle differs between standard libraries.
    for (std::size_t i = deck.size(); i > 1; --i) std::swap(deck[i - 1], deck[random() % i]);
    Runs before;
    Runs after;
    for (std::size_t i = 0; i < a_side; ++i) {
      before.push_back(base[deck[i]]);
      after.push_back(changed[deck[a_side + i]]);
    }
    const GateVerdict verdict = Compare(before, after).verdict;
    EXPECT_NE(verdict, GateVerdict::kInconclusive);
    failures += verdict == GateVerdict::kRegression ? 1 : 0;
  }
  return failures;
}

TEST(GateCalibration, MeetsItsTargetsOnANoisyMachine) {
  std::vector<Model> models;
  for (int run = 1; run <= 20; ++run) {
    models.push_back(Load(test::FixturePath(fmt::format("noise/run-{:02}.bin.gz", run))));
  }
  const auto all = [](const std::string& /*name*/) { return true; };
  const auto one = [](const std::string& name) { return name == "block3/expand"; };
  const auto most_of_the_time = [](const std::string& name) {
    return name.ends_with("/expand") || name.ends_with("/depthwise") ||
           (name.ends_with("/project") && name < "block3");
  };
  const Runs same = Scaled(models, all, 1);
  EXPECT_LE(Failures(same, same), 1);
  EXPECT_LE(Failures(same, same, 1), 1);
  EXPECT_LE(Failures(same, Scaled(models, most_of_the_time, 0.7)), 1);
  EXPECT_GE(Failures(same, Scaled(models, one, 1.1)), 45);
  EXPECT_GE(Failures(same, Scaled(models, one, 5, 3)), 45);
  EXPECT_GE(Failures(same, Scaled(models, all, 2)), 40);
}

}  // namespace
}  // namespace inferlap::gate_calibration_test
