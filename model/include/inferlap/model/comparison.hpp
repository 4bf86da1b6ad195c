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
  // Runs gave only averages. Those stand for their medians, and there is no p99 or spread.
  bool of_averages = false;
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
  // The estimate that the verdict rests on. It is the MeasuredChange unless a flag says otherwise.
  std::optional<double> change;
  // At 95%, for this figure alone. One run a side gives none.
  std::optional<ChangeInterval> interval;
  // The machine's speed was taken out of `change`, so it is not the ratio of the two medians.
  bool corrected = false;
  // `change` is that of each run's fastest inference, because only those confirmed it.
  bool of_fastest = false;
  double threshold = 0;
  // The smallest slowdown that these runs would have confirmed four times in five.
  std::optional<double> detectable;
  bool suspect = false;  // It looks slower, but that could not be confirmed.
  bool fails = false;    // It fails the gate: it is slower, added work, or on the wrong back end.
  // `change` is that of each run's slow times, because the slowdown comes and goes.
  bool of_slow_times = false;
};

// Something other than its time in which a layer differs between the builds.
struct LayerChange {
  std::string what;  // "name", "operator", "back end", "shapes", "type" or "kernels".
  std::string before;
  std::string after;
};

struct LayerComparison {
  std::string name;  // Never empty, but it may repeat.
  // From 1 among the network's layers of this name; 0 if there is no other.
  std::uint32_t occurrence = 0;
  std::string op;
  std::string backend_before;  // Each is empty if unknown, or if the layer is not on that side.
  std::string backend_after;
  std::vector<std::size_t> inputs;  // Positions in NetworkComparison::layers.
  Difference time;                  // Of its LayerTimes.
  // What it adds to one inference, as measured; negative if it saves time.
  std::optional<double> delta;
  // `delta` as a part of all layers' deltas together, each taken without its sign.
  std::optional<double> share;
  bool moved = false;      // To another back end.
  bool fell_back = false;  // From a faster kind of back end, to the reference or default one.
  bool ignored = false;    // By the settings: it cannot fail the gate.
  std::vector<LayerChange> changes;
  bool on_wrong_backend = false;  // Not on one of GateSettings::required_backends.
  bool queue_time = false;        // As in LayerSample, so it is not judged.
  // It may do the work of removed layers next to it, so its threshold is raised by their time.
  bool takes_over = false;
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
  // These compare one time of each run, which stands for its median: its `tail_percentile`, and
  // its first inference. Each is absent if the runs do not hold it.
  std::optional<Difference> tail;
  int tail_percentile = 0;
  std::optional<Difference> first_inference;
  // What added layers add to the work of an inference, less what other layers save.
  std::optional<double> added_work;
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
  // The inputs' names. With no base, no times are compared and every verdict is kUnclear.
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
// With its sign: 0.2 is "+20.0%". From ten times on it is a factor: 11.5 is "×12.5".
std::string FormatChange(double fraction);

// The new median over the base's, less 1. None if a side is missing, or the base took no time.
std::optional<double> MeasuredChange(const Difference& time);
// "503 µs to 930 µs, +84.9%; corrected for the machine, +72.7% (+64.5% to +81.4%)".
std::string DescribeChange(const Difference& time);
// "shapes: [1,3,3,32] → [1,5,5,32]".
std::string Describe(const LayerChange& change);

}  // namespace inferlap
