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
  // The number of inferences. If it is 0, the other members have no meaning.
  std::uint64_t count = 0;
  double median = 0;  // Of `run_medians`.
  double p99 = 0;     // The median of each run's p99.
  // The quantiles of all runs together, at 0%, 5% and so on up to 100%.
  std::vector<double> quantiles;
  std::vector<double> run_medians;  // In the order of the inputs.
  // Runs gave only averages. Those stand for their medians, and there is no p99 or spread.
  bool of_averages = false;
};

struct ChangeInterval {
  double low = 0;
  double high = 0;
};

// How the time of one layer, or of the whole inference, changed.
struct Difference {
  ChangeVerdict verdict = ChangeVerdict::kUnclear;
  Distribution before;
  Distribution after;
  // The estimate that the verdict rests on. It is the MeasuredChange unless a flag says otherwise.
  std::optional<double> change;
  // The 95% interval of `change`. There is none with one run a side.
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
  // Counts the network's layers of this name from 1. It is 0 if no other layer has the name.
  std::uint32_t occurrence = 0;
  std::string op;
  std::string backend_before;  // Each is empty if unknown, or if the layer is not on that side.
  std::string backend_after;
  std::vector<std::size_t> inputs;  // Positions in NetworkComparison::layers.
  Difference time;                  // Its own cost in one inference.
  // What it adds to one inference, as measured; negative if it saves time.
  std::optional<double> delta;
  // `delta` as a part of all layers' deltas together, each taken without its sign.
  std::optional<double> share;
  bool moved = false;  // It runs on another back end than before.
  // It moved from a faster kind of back end to the reference or default one.
  bool fell_back = false;
  bool ignored = false;  // The settings ignore it, so it cannot fail the gate.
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
  // The Difference::detectable of a typical layer. Layers are weighted by their time.
  std::optional<double> layer_detectable;
  std::vector<PowerStep> more_runs;
  // `tail` compares each run's `tail_percentile`, and `first_inference` compares each run's first
  // inference. That time takes the place of the run's median. Each is absent if the runs do not
  // hold it.
  std::optional<Difference> tail;
  int tail_percentile = 0;
  std::optional<Difference> first_inference;
  // What added layers add to the work of an inference, less what other layers save.
  std::optional<double> added_work;
};

// The result of checking one budget against one layer or one network's inference in the new build.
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
  // Any of these makes the verdict kRegression, unless data was lost.
  std::vector<GateMessage> failures;
  std::vector<GateMessage> obstacles;  // What could not be judged. Any of these rules out kPass.
  std::vector<GateMessage> notes;      // These do not affect the verdict.
};

// The names that the JSON uses, such as "pass", "slower" and "p99".
std::string_view NameOf(GateVerdict verdict);
std::string_view NameOf(ChangeVerdict verdict);
std::string_view NameOf(BudgetStatistic statistic);

// The layer's name, with its occurrence where that repeats: "relu #2".
std::string DisplayName(const LayerComparison& layer);
// Writes 0.2 as "+20.0%". From ten times on it writes a factor, so 11.5 is "×12.5".
std::string FormatChange(double fraction);

// The new median divided by the base's, less 1. There is none if a side is missing or the base took
// no time.
std::optional<double> MeasuredChange(const Difference& time);
// Returns, for example, "503 µs to 930 µs, +84.9%; corrected for the machine, +72.7% (+64.5% to
// +81.4%)".
std::string DescribeChange(const Difference& time);
// Returns, for example, "shapes: [1,3,3,32] → [1,5,5,32]".
std::string Describe(const LayerChange& change);

}  // namespace inferlap
