#include "history/follow_network.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "gate/layer_differences.hpp"
#include "gate/naming.hpp"
#include "gate/numbers.hpp"
#include "history/events.hpp"
#include "history/machine_or_build.hpp"
#include "history/machine_slowness.hpp"
#include "history/movements.hpp"
#include "history/whole_inference.hpp"

namespace inferlap::history {
namespace {

// The risks of a false change in a whole series if the noise were normal. They are low because real
// noise has longer tails.
constexpr double kLayersRisk = 0.005;
constexpr double kInferenceRisk = 0.001;
constexpr double kMachineRisk = 0.01;
// A smaller change of the machine's speed is not reported.
constexpr double kMachineMargin = 0.1;

class NetworkFollower {
 public:
  NetworkFollower(NetworkTrack track, const GateSettings& settings, gate::LayerRules& rules,
                  double risk_share, History& history)
      : track_(std::move(track)),
        settings_(settings),
        rules_(rules),
        risk_share_(risk_share),
        history_(history),
        index_(history.networks.size()),
        network_(history.networks.emplace_back()),
        first_change_(history.changes.size()) {}

  void Run() && {
    network_.name = track_.runs.back().times->name;
    std::vector<HistoryEvent> events = EventsOf(track_, history_.builds.size());
    for (const HistoryEvent& event : events) changed_builds_.insert(event.build);

    FollowMachine();
    const std::vector<Reading> inferences = InferenceReadings(track_);
    Levels inference = LevelsOf(inferences);
    SetVariances({&inference, 1});
    network_.inference = CourseOf(inferences, inference, {});
    levels_.load = LoadOf(inferences);
    DescribeLayers();
    for (std::size_t i = 0; i < track_.layers.size(); ++i) FollowLayer(i);
    for (HistoryEvent& event : events) AddEvent(event);
    FollowInference(inferences, inference);
  }

 private:
  void LevelLayers() {
    levels_.layers.clear();
    for (const LayerTrack& layer : track_.layers)
      levels_.layers.push_back(LevelsOf(layer.readings));
    SetVariances(levels_.layers);
  }

  // When most of the work changes, the correction takes that for a change of the machine. If the
  // machine is steady and the other layers' measured times stood still, the build caused it after
  // all. Returns whether it undid the correction.
  bool UndoFalseCorrection(const Movement& movement, const Levels& machine) {
    constexpr double kSteadiness = 4;
    const double machine_noise =
        std::max(std::sqrt(machine.run_variance), VariationWithinRuns(track_, 0.9) / 2);
    if (movement.kind != HistoryChangeKind::kStep) return false;
    if (std::abs(movement.Size()) < kSteadiness * machine_noise) return false;
    const std::optional<double> shift = FindLayersLeftBehind(movement, levels_.layers).shift;
    if (!shift) return false;
    const auto add = [&](std::vector<Reading>& readings, float Reading::*field) {
      for (Reading& reading : readings) {
        if (reading.build >= movement.builds.first) reading.*field += static_cast<float>(*shift);
      }
    };
    for (LayerTrack& layer : track_.layers) add(layer.readings, &Reading::machine);
    add(machine_, &Reading::usual);
    return true;
  }

  void FollowMachine() {
    machine_ = ReadMachine(track_);
    Levels& levels = levels_.machine;
    const auto find_movements = [&] {
      LevelLayers();
      levels = LevelsOf(machine_);
      SetVariances({&levels, 1});
      return FindMovements(levels, {kMachineMargin, kMachineRisk});
    };
    FittedMovements found = find_movements();
    bool changed = false;
    for (const Movement& movement : found.movements)
      changed |= UndoFalseCorrection(movement, levels);
    if (changed) found = find_movements();
    if (machine_.empty()) {
      extra_margin_ = VariationWithinRuns(track_, 0.5) / 2;
      return;
    }

    offset_ = -found.fitted.back();
    for (Reading& run : machine_) run.median = static_cast<float>(TimeOf(run.usual));
    network_.machine = CourseOf(machine_, levels, found.fitted);
    offset_ = found.fitted.back();
    for (const Movement& movement : found.movements) {
      history_.machine_changes.push_back({movement.kind, movement.builds.first,
                                          movement.builds.last, index_, std::expm1(movement.Size()),
                                          FindLayersLeftBehind(movement, levels_.layers).count});
    }
  }

  [[nodiscard]] double TimeOf(double corrected) const { return std::exp(corrected + offset_); }

  [[nodiscard]] TimeCourse CourseOf(std::span<const Reading> readings, const Levels& levels,
                                    const std::vector<double>& fitted) const {
    TimeCourse course;
    course.runs.reserve(readings.size());
    ForEachBuild(readings, [&](std::span<const Reading> runs) {
      std::vector<double> medians;
      medians.reserve(runs.size());
      for (const Reading& run : runs) {
        course.runs.push_back({run.run, TimeOf(run.Corrected()), run.median});
        medians.push_back(run.median);
      }
      const std::size_t i = course.builds.size();
      const double value = levels.builds[i].value;
      course.builds.push_back({runs.front().build, TimeOf(value), gate::Median(std::move(medians)),
                               TimeOf(fitted.empty() ? value : fitted[i])});
    });
    return course;
  }

  [[nodiscard]] HistoryChange ChangeOf(const Movement& movement,
                                       std::optional<std::size_t> layer) const {
    return {movement.kind, movement.builds.first, movement.builds.last, index_,
            layer,         TimeOf(movement.from), TimeOf(movement.to)};
  }

  // A layer is described, and the settings find it, as the latest build that has it names it.
  void DescribeLayers() {
    for (const LayerTrack& track : track_.layers) {
      const Appearance& latest = track.appearances.back();
      network_.layers.push_back({.name = latest.layer->name,
                                 .op = latest.layer->op,
                                 .backend = latest.layer->backend,
                                 .removed = latest.build != track_.runs.back().build,
                                 .queue_time = latest.layer->queue_time});
    }
    gate::NumberRepeatedNames(network_.layers);
  }

  void FollowLayer(std::size_t index) {
    const LayerTrack& track = track_.layers[index];
    LayerHistory& layer = network_.layers[index];
    const gate::LayerSettings own = rules_.For(layer.name, layer.occurrence);
    const double margin = std::log1p(own.threshold) + extra_margin_;
    const double risk = kLayersRisk * risk_share_ / static_cast<double>(levels_.layers.size());
    const FittedMovements found =
        FindMovements(levels_.layers[index], {margin, risk, &changed_builds_});
    layer.time = CourseOf(track.readings, levels_.layers[index], found.fitted);
    if (own.ignored || layer.queue_time) return;
    for (const Movement& movement : found.movements) {
      HistoryChange change = ChangeOf(movement, index);
      if (!network_.inference.builds.empty()) {
        const double whole = LastUpTo(network_.inference.builds, change.build - 1).usual;
        if (std::abs(change.after - change.before) < settings_.min_impact * whole) continue;
      }
      change.differences = DifferencesBetween(track, change.build - 1, change.last_build);
      const MovedLayer moved{index, margin, gate::DoesOtherWork(change.differences)};
      if (MachineMayExplain(movement, moved, levels_)) continue;
      history_.changes.push_back(std::move(change));
    }
  }

  void AddEvent(HistoryEvent event) {
    event.network = index_;
    const bool added = event.kind == HistoryEventKind::kAdded;
    const TimeCourse& time = event.layer ? network_.layers[*event.layer].time : network_.inference;
    if ((added || event.kind == HistoryEventKind::kRemoved) && !time.builds.empty()) {
      event.time = LastUpTo(time.builds, event.build).fitted;
      if (event.layer) layer_deltas_[event.build] += added ? *event.time : -*event.time;
    }
    history_.events.push_back(std::move(event));
  }

  // Whether the layers' changes in those builds make up at least half of it.
  [[nodiscard]] bool LayersAccountFor(const HistoryChange& change) const {
    double sum = 0;
    const auto end = layer_deltas_.upper_bound(change.last_build);
    for (auto at = layer_deltas_.lower_bound(change.build); at != end; ++at) sum += at->second;
    return sum / (change.after - change.before) > 0.5;
  }

  void FollowInference(std::span<const Reading> readings, const Levels& levels) {
    for (const HistoryChange& change : std::span(history_.changes).subspan(first_change_)) {
      const auto builds = static_cast<double>(change.last_build - change.build + 1);
      for (std::size_t build = change.build; build <= change.last_build; ++build) {
        layer_deltas_[build] += (change.after - change.before) / builds;
      }
      if (change.kind == HistoryChangeKind::kStep) changed_builds_.insert(change.build);
    }
    const double threshold = settings_.inference_threshold.value_or(settings_.threshold);
    const FittedMovements found = FindMovements(
        levels,
        {std::log1p(threshold) + extra_margin_, kInferenceRisk * risk_share_, &changed_builds_});
    network_.inference = CourseOf(readings, levels, found.fitted);
    for (const Movement& movement : found.movements) {
      const HistoryChange change = ChangeOf(movement, {});
      if (LayersAccountFor(change) || !MachineMayExplain(movement, levels)) {
        history_.changes.push_back(change);
      }
    }
    if (network_.inference.builds.empty()) return;
    for (HistoryChange& change : std::span(history_.changes).subspan(first_change_)) {
      change.of_inference = (change.after - change.before) /
                            LastUpTo(network_.inference.builds, change.build - 1).fitted;
    }
  }

  NetworkTrack track_;
  const GateSettings& settings_;
  gate::LayerRules& rules_;
  double risk_share_;
  History& history_;
  std::size_t index_;
  NetworkHistory& network_;
  std::size_t first_change_;

  std::vector<Reading> machine_;
  NetworkLevels levels_;
  double offset_ = 0;        // Brings a corrected time to the newest builds' machine.
  double extra_margin_ = 0;  // Allows for the machine where its speed cannot be taken out.
  std::set<std::size_t> changed_builds_;
  std::map<std::size_t, double> layer_deltas_;  // What the layers' changes add at each build.
};

}  // namespace

void FollowNetwork(NetworkTrack track, const GateSettings& settings, gate::LayerRules& rules,
                   double risk_share, History& history) {
  NetworkFollower(std::move(track), settings, rules, risk_share, history).Run();
}

}  // namespace inferlap::history
