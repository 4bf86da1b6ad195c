// Follows every layer through a series of builds, and finds where its time changed.
// docs/methods/history.md gives the method and its error rates. Times are nanoseconds and changes
// are fractions. Builds, runs, networks and layers are given as positions in the History's lists.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "inferlap/model/gate_settings.hpp"
#include "inferlap/model/history_store.hpp"

namespace inferlap {

// A usual time has the machine's speed taken out. It is scaled so that its newest level equals the
// newest build's measured time.
struct RunPoint {
  std::size_t run = 0;
  double usual = 0;
  double measured = 0;  // Its median, or its average in a profile that has only that.
};

struct BuildPoint {
  std::size_t build = 0;
  double usual = 0;
  double measured = 0;  // The median of its runs' measured times.
  double fitted = 0;    // The level or the slope that the usual times scatter around.
};

// Each list is in order, and has only the runs or builds in which there is a time.
struct TimeCourse {
  std::vector<RunPoint> runs;
  std::vector<BuildPoint> builds;
};

// A layer is described as the last build that has it describes it.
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
  std::size_t build = 0;       // The first build that has any of the change.
  std::size_t last_build = 0;  // The first build that has all of it.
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

// Most layers changed alike. The times cannot show whether the machine or the build caused that.
struct MachineChange {
  HistoryChangeKind kind = HistoryChangeKind::kStep;
  std::size_t build = 0;
  std::size_t last_build = 0;
  std::size_t network = 0;
  double change = 0;
  std::size_t layers_behind = 0;  // How many layers surely moved less than half as far.
};

enum class HistoryEventKind : std::uint8_t { kAdded, kRemoved, kRenamed, kMoved };

// A change to what the network is made of.
struct HistoryEvent {
  HistoryEventKind kind = HistoryEventKind::kAdded;
  std::size_t build = 0;
  std::size_t network = 0;
  std::optional<std::size_t> layer;  // None if the whole network was added or removed.
  std::string from;                  // The old and the new name, or the old and the new back end.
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
  // Each list is sorted by build. Within a build, the whole inference comes first, and then the
  // largest change.
  std::vector<HistoryChange> changes;
  std::vector<MachineChange> machine_changes;
  std::vector<HistoryEvent> events;
  std::vector<GateMessage> notes;  // These tell of mistakes in the settings.
};

// From the settings, it uses only the thresholds, `min_impact` and the layers to ignore.
History FollowBuilds(const SeriesTimes& series, const GateSettings& settings = {});

// What all the changes of one layer, or of the whole inference, come to.
struct ChangeTotal {
  std::size_t changes = 0;
  double factor = 1;  // The time after all of them, over the time before.
  double amount = 0;  // The sum of the changes, each taken without its sign.
};

struct ChangeTotals {
  ChangeTotal inference;
  std::vector<ChangeTotal> layers;
  // Positions in `layers`. Those that changed most come first, and then the longest.
  std::vector<std::size_t> ranking;
};

ChangeTotals ChangeTotalsOf(const History& history, std::size_t network);

// The base for `diff --history`: the recent builds since the last change.
struct HistoryBase {
  std::vector<RunSample> runs;
  std::string description;  // A sentence that says which builds those are, and why.
};

HistoryBase RecentBase(const HistoryStore& store, const std::string& series,
                       const GateSettings& settings = {});

// Compares new runs with the RecentBase. It notes which builds that is, and whether the store has
// one of the new runs already. `digests` has the DigestOf each new run.
Comparison CompareWithHistory(const HistoryStore& store, const std::string& series,
                              std::span<const RunSample> new_runs,
                              std::span<const std::string> digests,
                              const GateSettings& settings = {});

// The names that the JSON uses, such as "step" and "renamed".
std::string_view NameOf(HistoryChangeKind kind);
std::string_view NameOf(HistoryEventKind kind);
// The layer's name, with its occurrence where that repeats: "relu #2".
std::string DisplayName(const LayerHistory& layer);

}  // namespace inferlap
