// The regression gate's result: how a new build differs from a base, and how sure that is.
// It refers to no model. Times are nanoseconds, and changes are fractions: 0.2 is 20% slower.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace inferlap {

enum class GateVerdict : std::uint8_t { kPass, kRegression, kInconclusive };

enum class ChangeVerdict : std::uint8_t {
  kSame,     // Within its threshold, or too small a part of an inference to matter.
  kSlower,   // Confirmed.
  kFaster,   // Confirmed.
  kAdded,    // Only in the new build.
  kRemoved,  // Only in the base.
  kUnclear,  // It cannot be judged, or it is a suspect that could not be confirmed.
};

enum class BudgetStatistic : std::uint8_t { kMedian, kP99 };

// The times of one side as they were measured, without the warm-up.
struct Distribution {
  std::uint64_t count = 0;  // Of inferences. With 0, nothing else has meaning.
  double median = 0;        // Of `run_medians`.
  double p99 = 0;           // The median of each run's p99.
  // Of all runs together, evenly spaced from the minimum to the maximum: 0%, 5% ... 100%.
  std::vector<double> quantiles;
  std::vector<double> run_medians;  // In the order of the inputs.
};

struct ChangeInterval {
  double low = 0;
  double high = 0;
};

// What became of one layer, or of the whole inference.
struct Difference {
  ChangeVerdict verdict = ChangeVerdict::kUnclear;
  Distribution before;
  Distribution after;
  std::optional<double> change;
  std::optional<ChangeInterval> interval;  // At 95%, for this figure alone.
  // The machine's speed was taken out of `change`, so it is not the ratio of the two medians.
  bool corrected = false;
  // `change` is that of each run's fastest inference, because only those confirmed it.
  bool of_fastest = false;
  double threshold = 0;
  // The smallest slowdown that these runs would have confirmed four times in five.
  std::optional<double> detectable;
  bool suspect = false;  // It looks slower, but that could not be confirmed.
  bool fails = false;    // It fails the gate: it is slower, or it fell back to CpuRef.
};

struct LayerComparison {
  std::string name;  // Never empty, but it may repeat.
  // From 1 among the network's layers of this name; 0 if there is no other.
  std::uint32_t occurrence = 0;
  std::string op;
  std::string backend_before;  // Each is empty if unknown, or if the layer is not on that side.
  std::string backend_after;
  std::vector<std::size_t> inputs;  // Positions in NetworkComparison::layers.
  Difference time;                  // Of Model::CostOf.
  // What it adds to one inference; negative if it saves time.
  std::optional<double> delta;
  // `delta` as a part of all layers' deltas together, each taken without its sign.
  std::optional<double> share;
  bool moved = false;      // To another back end.
  bool fell_back = false;  // To CpuRef, from an accelerated back end.
  bool ignored = false;    // By the settings: it cannot fail the gate.
};

// What the smallest detectable slowdown would be with more runs.
struct PowerStep {
  std::size_t runs = 0;  // On each side.
  std::optional<double> layer;
  std::optional<double> inference;
};

struct NetworkComparison {
  std::string name;
  Difference inference;
  // In the order in which they run, a removed layer after the one that ran before it.
  std::vector<LayerComparison> layers;
  // Positions in `layers`: those that fail the gate first, then by the size of `delta`.
  std::vector<std::size_t> ranking;
  // Difference::detectable of a typical layer, weighing each by its time.
  std::optional<double> layer_detectable;
  std::vector<PowerStep> more_runs;
};

// One absolute limit, held against one layer or one network's inference in the new build.
struct BudgetCheck {
  std::size_t network = 0;           // Position in Comparison::networks.
  std::optional<std::size_t> layer;  // Position in its layers; none for the inference.
  BudgetStatistic statistic = BudgetStatistic::kMedian;
  double limit = 0;
  std::optional<double> measured;
  GateVerdict verdict = GateVerdict::kInconclusive;
};

struct GateMessage {
  std::string code;  // Stable, for scripts.
  std::string message;
};

struct Comparison {
  GateVerdict verdict = GateVerdict::kInconclusive;
  // The inputs' names. With no base, only budgets are judged and every verdict is kUnclear.
  std::vector<std::string> base_runs;
  std::vector<std::string> new_runs;
  bool paired = false;   // The n-th runs of the two sides were made one after the other.
  double threshold = 0;  // Where no setting overrides it.
  std::vector<NetworkComparison> networks;
  std::vector<BudgetCheck> budgets;
  std::vector<GateMessage> failures;   // Any makes a kRegression, unless data was lost.
  std::vector<GateMessage> obstacles;  // What could not be judged, and so forbids kPass.
  std::vector<GateMessage> notes;      // What else to know; it does not bear on the verdict.
};

// As in the JSON: "pass", "slower", "p99".
std::string_view NameOf(GateVerdict verdict);
std::string_view NameOf(ChangeVerdict verdict);
std::string_view NameOf(BudgetStatistic statistic);

// The layer's name, with its occurrence where that repeats: "relu #2".
std::string DisplayName(const LayerComparison& layer);
// With its sign: 0.2 is "+20.0%".
std::string FormatChange(double fraction);

}  // namespace inferlap
