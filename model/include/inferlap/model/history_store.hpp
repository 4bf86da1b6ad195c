// One SQLite file that keeps a few figures of every run of every build. docs/history-store.md
// describes its tables. Every function throws Error, and one that fails has changed nothing.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "inferlap/model/gate.hpp"
#include "inferlap/model/model.hpp"

namespace inferlap {

namespace history {
class Database;
}

struct Build {
  std::string id;
  std::string time;  // As ParseBuildTime gives it. This and the link may be empty.
  std::string link;
  std::map<std::string, std::string> labels;
  std::size_t runs = 0;  // HistoryStore::Add does not read it.
};

// Turns an ISO 8601 date or time, or seconds since 1970, into "2026-03-01T09:30:00Z".
std::string ParseBuildTime(std::string_view text);
// Whether it is an http or https address. No other link is stored, or shown as a link.
bool IsWebLink(std::string_view link);

// A hash of the model's measurements. It does not depend on the file's name or compression.
std::string DigestOf(const Model& model);

// An inference's time less that of its layers, over a run. It is negative where they overlap, and
// NaN if unknown.
struct TimeBetweenLayers {
  double least = NAN;
  double median = NAN;
};

// All that a store keeps of one input.
struct RunRecord {
  RunSample sample;
  std::string runtime;
  std::string digest;
  std::vector<TimeBetweenLayers> between;  // For each network.
};

// `warmup` is as in SummaryOptions. Throws Error if the model has no time to keep.
RunRecord RecordOf(const Model& model, std::optional<std::uint32_t> warmup = {});

struct AddedRun {
  bool is_new = false;      // If not, the build had it already.
  std::string other_build;  // Another build of the series that has the same run, if any.
};

// The times of one network in one run, in nanoseconds. NaN stands for what was not measured.
struct NetworkTimes {
  std::size_t graph = 0;  // Position in SeriesTimes::graphs.
  std::string name;
  double median = 0;  // Of its inferences. In a profile of averages, each median is the average.
  double fastest = 0;
  TimeBetweenLayers between;
  std::vector<double> usual_times;  // One for each layer of the graph.
  std::vector<double> medians;
};

struct RunTimes {
  std::size_t build = 0;  // Position in SeriesTimes::builds.
  std::string name;
  std::vector<NetworkTimes> networks;
};

// What FollowBuilds needs of a series. The layers are described once, not in every run.
struct SeriesTimes {
  std::string name;
  std::vector<Build> builds;          // In the order in which they were added.
  std::vector<NetworkSample> graphs;  // Each has the medians of the first run that has it.
  std::vector<RunTimes> runs;         // Sorted by build.
};

class HistoryStore {
 public:
  enum class Access : std::uint8_t {
    kRead,    // It sees one state of the store, and writers wait until it is destroyed.
    kChange,  // Each change is one transaction.
    kCreate,  // The same, and the first Add makes the store if there is none.
  };

  // Refuses a file that is not a store, or is from a newer release, without touching it.
  HistoryStore(const std::string& path, Access access);
  HistoryStore(const HistoryStore&) = delete;
  HistoryStore& operator=(const HistoryStore&) = delete;
  ~HistoryStore();

  // A build that exists keeps its place, and gains the runs, time, link and labels that are given.
  std::vector<AddedRun> Add(const std::string& series, const Build& build,
                            std::span<const RunRecord> runs);
  // Throws Error if the series lacks any of them. Returns how many it removed.
  std::size_t Remove(const std::string& series, std::span<const std::string> builds);
  // Removes all but the newest `keep` builds, and those whose time is before `before`. Without a
  // series it does that to each. Returns how many it removed.
  std::size_t Prune(const std::optional<std::string>& series, std::optional<std::size_t> keep,
                    const std::optional<std::string>& before);

  [[nodiscard]] std::vector<std::string> SeriesNames() const;
  // The series of that name. Without a name it is "default", or else the only one.
  [[nodiscard]] std::string ChooseSeries(const std::optional<std::string>& name) const;
  // Each of these reads the newest `last` builds, or all.
  [[nodiscard]] std::vector<Build> Builds(const std::string& series,
                                          std::optional<std::size_t> last = {}) const;
  [[nodiscard]] SeriesTimes Times(const std::string& series,
                                  std::optional<std::size_t> last = {}) const;
  // The newest build of the series that has a run with this digest; empty if none has.
  [[nodiscard]] std::string BuildWithRun(const std::string& series,
                                         const std::string& digest) const;
  // The runs of one build, for the gate. Each is named "BUILD/FILE".
  [[nodiscard]] std::vector<RunSample> Samples(const std::string& series,
                                               const std::string& build) const;

 private:
  std::string path_;
  std::unique_ptr<history::Database> database_;  // Null while there is no file, or an empty one.
};

inline constexpr std::string_view kDefaultSeries = "default";

}  // namespace inferlap
