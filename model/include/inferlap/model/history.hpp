// Follows every layer through a series of builds, and finds where its time changed.
// docs/history.md gives the method and its measured error rates. Times are nanoseconds, changes are
// fractions, and builds, runs, networks and layers are positions in the lists of the History.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "inferlap/model/gate_settings.hpp"
#include "inferlap/model/history_store.hpp"

namespace inferlap {

// The usual time is with the machine's speed taken out: it is as on the newest builds' machine.
struct RunPoint {
  std::size_t run = 0;
  double usual = 0;
  double measured = 0;  // Its median, or its average in a profile that has only that.
};

struct BuildPoint {
  std::size_t build = 0;
  double usual = 0;
  double measured = 0;  // The median of its runs'.
  double fitted = 0;    // The level or the slope that the usual times scatter around.
};

// Each list is in order, and has only the runs or builds in which there is a time.
struct TimeCourse {
  std::vector<RunPoint> runs;
  std::vector<BuildPoint> builds;
};

// It is described as in the last build that has it.
struct LayerHistory {
  std::string name;
  std::uint32_t occurrence = 0;  // As in LayerComparison.
  std::string op;
  std::string backend;
  bool removed = false;     // The network's last build lacks it.
  bool queue_time = false;  // As in LayerSample. No change is reported in such a time.
  TimeCourse time;
};

struct NetworkHistory {
  std::string name;
  TimeCourse inference;
  // How long the machine took for the same work, where 1 is as in the newest builds. It is empty if
  // there are too few layers to tell. Then no time is corrected.
  TimeCourse machine;
  std::vector<LayerHistory> layers;  // In the order in which they run.
};

enum class HistoryChangeKind : std::uint8_t {
  kStep,   // From one build to the next.
  kCreep,  // Over several builds.
};

struct HistoryChange {
  HistoryChangeKind kind = HistoryChangeKind::kStep;
  std::size_t build = 0;       // The first that has any of it.
  std::size_t last_build = 0;  // The first that has all of it.
  std::size_t network = 0;
  std::optional<std::size_t> layer;  // None for the whole inference.
  double before = 0;
  double after = 0;
  // Its part of all that changed in the layers at that time, each change taken without its sign.
  std::optional<double> share;
  std::optional<double> of_inference;    // What it adds, as a part of an inference before it.
  std::vector<LayerChange> differences;  // What else is different about the layer after it.

  [[nodiscard]] double Change() const { return after / before - 1; }
};

// Most layers changed alike. Times cannot tell another machine from a build that did this.
struct MachineChange {
  HistoryChangeKind kind = HistoryChangeKind::kStep;
  std::size_t build = 0;
  std::size_t last_build = 0;
  std::size_t network = 0;
  double change = 0;
  std::size_t layers_behind = 0;  // How many surely followed it less than halfway.
};

enum class HistoryEventKind : std::uint8_t { kAdded, kRemoved, kRenamed, kMoved };

// A change to what the network is made of.
struct HistoryEvent {
  HistoryEventKind kind = HistoryEventKind::kAdded;
  std::size_t build = 0;
  std::size_t network = 0;
  std::optional<std::size_t> layer;  // None if the whole network was added or removed.
  std::string from;                  // The names, or the back ends.
  std::string to;
  std::optional<double> time;  // The usual time of what was added or removed.
};

struct HistoryRun {
  std::size_t build = 0;
  std::string name;
};

struct History {
  std::string series;
  double threshold = 0;
  std::vector<Build> builds;
  std::vector<HistoryRun> runs;
  std::vector<NetworkHistory> networks;
  // Each list is by build. Within one, the whole inference comes first, then the largest change.
  std::vector<HistoryChange> changes;
  std::vector<MachineChange> machine_changes;
  std::vector<HistoryEvent> events;
  std::vector<GateMessage> notes;  // Of slips in the settings.
};

// Of the settings it reads the thresholds, the least impact and the layers to ignore.
History FollowBuilds(const SeriesTimes& series, const GateSettings& settings = {});

// The base for `diff --history`: the recent builds since the last change.
struct HistoryBase {
  std::vector<RunSample> runs;
  std::string description;  // A sentence that says which builds those are, and why.
};

HistoryBase RecentBase(const HistoryStore& store, const std::string& series,
                       const GateSettings& settings = {});

// As in the JSON: "step", "renamed".
std::string_view NameOf(HistoryChangeKind kind);
std::string_view NameOf(HistoryEventKind kind);
// The layer's name, with its occurrence where that repeats: "relu #2".
std::string DisplayName(const LayerHistory& layer);

}  // namespace inferlap
