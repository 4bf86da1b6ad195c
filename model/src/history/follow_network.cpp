#include "history/follow_network.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "gate/numbers.hpp"
#include "history/blame.hpp"
#include "history/events.hpp"
#include "history/inference.hpp"
#include "history/machine.hpp"
#include "history/movements.hpp"

namespace inferlap::history {
namespace {

// The risks of a false change in a series, were the noise normal. Real noise has longer tails.
constexpr double kLayersRisk = 0.005;
constexpr double kInferenceRisk = 0.001;
constexpr double kMachineRisk = 0.01;
constexpr double kMachineMargin = 0.1;

class NetworkFollower {
 public:
  NetworkFollower(NetworkTrack track, const NetworkComparison& rules, double min_impact,
                  double risk_share, History& history)
      : track_(std::move(track)),
        rules_(rules),
        min_impact_(min_impact),
        risk_share_(risk_share),
        history_(history),
        index_(history.networks.size()),
        network_(history.networks.emplace_back()),
        first_change_(history.changes.size()) {}

  void Run() && {
    network_.name = track_.runs.back().times->name;
    std::vector<HistoryEvent> events = EventsOf(track_, history_.builds.size());
    for (const HistoryEvent& event : events) suspects_.insert(event.build);

    FollowMachine();
    const std::vector<Reading> inferences = InferenceReadings(track_);
    Levels inference = LevelsOf(inferences);
    SetVariances({&inference, 1});
    network_.inference = CourseOf(inferences, inference, {});
    levels_.load = LoadOf(inferences);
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

  // When most of the work changes, the correction takes that for the machine. If the machine is
  // steady and the other layers' measured times stood still, it was the build after all.
  bool GiveBackToLayers(const Movement& movement, const Levels& machine) {
    constexpr double kSteadiness = 4;
    const double unrest = std::max(std::sqrt(machine.run_variance), Swing(track_, 0.9) / 2);
    if (movement.kind != HistoryChangeKind::kStep) return false;
    if (std::abs(movement.Size()) < kSteadiness * unrest) return false;
    const std::optional<double> shift = StragglersOf(movement, levels_.layers).shift;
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
    Course course = find_movements();
    bool changed = false;
    for (const Movement& movement : course.movements) changed |= GiveBackToLayers(movement, levels);
    if (changed) course = find_movements();
    if (machine_.empty()) {
      extra_margin_ = Swing(track_, 0.5) / 2;
      return;
    }

    offset_ = -course.fitted.back();
    for (Reading& run : machine_) run.median = static_cast<float>(TimeOf(run.usual));
    network_.machine = CourseOf(machine_, levels, course.fitted);
    offset_ = course.fitted.back();
    for (const Movement& movement : course.movements) {
      history_.machine_changes.push_back({movement.kind, movement.builds.first,
                                          movement.builds.last, index_, std::expm1(movement.Size()),
                                          StragglersOf(movement, levels_.layers).count});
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

  void FollowLayer(std::size_t index) {
    const LayerTrack& track = track_.layers[index];
    const LayerSample& latest = *track.appearances.back().layer;
    const LayerComparison& rules = rules_.layers[index];
    const double margin = std::log1p(rules.time.threshold) + extra_margin_;
    const double risk = kLayersRisk * risk_share_ / static_cast<double>(levels_.layers.size());
    const Course course = FindMovements(levels_.layers[index], {margin, risk, &suspects_});
    network_.layers.push_back(
        {.name = latest.name,
         .occurrence = rules.occurrence,
         .op = latest.op,
         .backend = latest.backend,
         .removed = track.appearances.back().build != track_.runs.back().build,
         .queue_time = latest.queue_time,
         .time = CourseOf(track.readings, levels_.layers[index], course.fitted)});
    if (rules.ignored || latest.queue_time) return;
    for (const Movement& movement : course.movements) {
      HistoryChange change = ChangeOf(movement, index);
      if (!network_.inference.builds.empty()) {
        const double whole = LastUpTo(network_.inference.builds, change.build - 1).usual;
        if (std::abs(change.after - change.before) < min_impact_ * whole) continue;
      }
      change.differences = DifferencesOf(track, change.build - 1, change.last_build);
      const Suspect suspect{index, margin, MeanOtherWork(change.differences)};
      if (MachineMayExplain(movement, suspect, levels_)) continue;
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
      if (change.kind == HistoryChangeKind::kStep) suspects_.insert(change.build);
    }
    const double threshold = rules_.inference.threshold;
    const Course course = FindMovements(
        levels, {std::log1p(threshold) + extra_margin_, kInferenceRisk * risk_share_, &suspects_});
    network_.inference = CourseOf(readings, levels, course.fitted);
    for (const Movement& movement : course.movements) {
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
  const NetworkComparison& rules_;
  double min_impact_;
  double risk_share_;
  History& history_;
  std::size_t index_;
  NetworkHistory& network_;
  std::size_t first_change_;

  std::vector<Reading> machine_;
  Surroundings levels_;
  double offset_ = 0;        // Brings a corrected time to the newest builds' machine.
  double extra_margin_ = 0;  // For the machine, where it cannot be taken out.
  std::set<std::size_t> suspects_;
  std::map<std::size_t, double> layer_deltas_;  // What the layers' changes add at each build.
};

}  // namespace

void FollowNetwork(NetworkTrack track, const NetworkComparison& rules, double min_impact,
                   double risk_share, History& history) {
  NetworkFollower(std::move(track), rules, min_impact, risk_share, history).Run();
}

}  // namespace inferlap::history
