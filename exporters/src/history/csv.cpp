// A history as one rectangular table: a row for each layer, and for the inference, in each build.
#include <fmt/format.h>

#include <cmath>
#include <map>
#include <tuple>

#include "history/writers.hpp"
#include "text/escape.hpp"

namespace inferlap::history {
namespace {

class CsvWriter {
 public:
  CsvWriter(const History& history, std::ostream& out) : history_(history), csv_(out) {
    for (const HistoryChange& change : history.changes) {
      changes_[{change.network, change.layer, change.build}] = &change;
    }
    for (const HistoryEvent& event : history.events) {
      std::string& cell = events_[{event.network, event.layer, event.build}];
      cell.append(cell.empty() ? "" : " ").append(NameOf(event.kind));
    }
    for (const Build& build : history.builds) {
      builds_.push_back(
          fmt::format("{},{},{}", CsvField(build.id), CsvField(build.time), build.runs));
    }
  }

  void Run() && {
    csv_ << "build,time,runs,network,position,layer,usual_ns,measured_ns,kind,change,share,event\n";
    for (std::size_t n = 0; n < history_.networks.size(); ++n) {
      const NetworkHistory& network = history_.networks[n];
      WriteCourse(n, {}, "", network.inference);
      for (std::size_t i = 0; i < network.layers.size(); ++i) {
        WriteCourse(n, i, DisplayName(network.layers[i]), network.layers[i].time);
      }
    }
    csv_.Flush();
  }

 private:
  using Place = std::tuple<std::size_t, std::optional<std::size_t>, std::size_t>;

  // A build at which it was removed has a row with no times.
  void WriteCourse(std::size_t network, std::optional<std::size_t> layer, const std::string& name,
                   const TimeCourse& course) {
    const std::string subject = fmt::format(",{},{},{},", CsvField(history_.networks[network].name),
                                            layer ? fmt::to_string(*layer) : "", CsvField(name));
    auto point = course.builds.begin();
    auto event = events_.lower_bound({network, layer, 0});
    for (std::size_t build = 0; build < builds_.size(); ++build) {
      const Place place{network, layer, build};
      const bool has_time = point != course.builds.end() && point->build == build;
      const bool has_event = event != events_.end() && event->first == place;
      if (!has_time && !has_event) continue;
      csv_ << builds_[build] << subject;
      if (has_time) {
        csv_ << std::llround(point->usual) << ',' << std::llround(point->measured) << ',';
        ++point;
      } else {
        csv_ << ",,";
      }
      WriteChange(place);
      csv_ << (has_event ? (event++)->second : "") << '\n';
    }
  }

  void WriteChange(const Place& place) {
    const auto found = changes_.find(place);
    if (found == changes_.end()) {
      csv_ << ",,,";
      return;
    }
    const HistoryChange& change = *found->second;
    csv_ << fmt::format("{},{},{},", NameOf(change.kind), change.Change(),
                        change.share ? fmt::to_string(*change.share) : "");
  }

  const History& history_;
  Buffer csv_;
  std::vector<std::string> builds_;  // The first fields of a row.
  std::map<Place, const HistoryChange*> changes_;
  std::map<Place, std::string> events_;
};

}  // namespace

void WriteCsv(const History& history, const HistoryStyle& /*style*/, std::ostream& out) {
  CsvWriter(history, out).Run();
}

}  // namespace inferlap::history
