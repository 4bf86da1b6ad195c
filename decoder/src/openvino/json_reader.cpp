// Reads the files that benchmark_app writes with -json_stats.
#include <fmt/format.h>

#include <utility>

#include "inferlap/decoder/openvino/profile.hpp"
#include "openvino/parts.hpp"
#include "tables/cells.hpp"
#include "tables/json_objects.hpp"
#include "tables/readers.hpp"

namespace inferlap::openvino {

using namespace tables;

namespace {

class CountersJsonReader final : public WholeReader {
 public:
  CountersJsonReader(Profile& profile, const Limits& limits)
      : WholeReader(profile, limits), benchmark_(profile.benchmarks.emplace_back()) {}

 private:
  void Read(std::string content) override {
    const auto take = [&](const JsonObject& object) { Take(object); };
    if (const auto problem = ReadJsonObjects(content, GetLimits(), take)) {
      Note(problem->problem, *problem->offset, problem->detail);
    }
    if (!table_.rows.empty()) benchmark_.tables.push_back(std::move(table_));
  }

  void Take(const JsonObject& object) {
    if (object.parent == "nodes") {
      TakeRow(object);
    } else if (object.parent == "avg_performance" || object.parent == "detailed_performance") {
      TakeTable(object);
    } else if (object.parent == "configuration_setup" || object.parent == "execution_results") {
      for (const auto& [key, value] : object.members) ReadReportEntry(key, value, benchmark_.facts);
    }
  }

  void TakeRow(const JsonObject& object) {
    const std::optional<double> time = ParseTime(object["real_time"], kMilliseconds);
    if (!time || !object.Has("name")) {
      return Note(
          Problem::kDamagedProfile, object.offset,
          fmt::format("line {} has a layer with a missing or impossible time", object.line));
    }
    std::string_view status = object["status"];
    ChargeRow(sizeof(Row) + object["name"].size());
    table_.rows.push_back({object.offset, std::string(object["name"]),
                           TakeStatus(status).value_or(""), std::string(object["node_type"]),
                           std::string(object["exec_type"]), *time,
                           ParseTime(object["cpu_time"], kMilliseconds)});
    benchmark_.is_sorted = object.Has("%");
  }

  void TakeTable(const JsonObject& object) {
    table_.offset = object.offset;
    table_.total = ParseTime(object["total_real_time"], kMilliseconds);
    if (const auto fault = CheckTotal(table_)) {
      Note(Problem::kDamagedProfile, object.offset,
           fmt::format("the table at line {} {}", object.line, *fault));
    }
    if (object.parent == "avg_performance" && table_.rows.size() == 1) {
      table_.is_whole = false;
      Note(Problem::kDamagedProfile, object.offset,
           "it has only one layer. Some releases of the Python benchmark_app write only the first "
           "layer to the JSON file of averages. Their CSV file has every layer");
    }
    ChargeRow(sizeof(Counters));
    benchmark_.tables.push_back(std::exchange(table_, {}));
  }

  Benchmark& benchmark_;
  Counters table_;
};

}  // namespace

std::unique_ptr<Reader> NewJsonReader(Profile& profile, const Limits& limits) {
  return std::make_unique<CountersJsonReader>(profile, limits);
}

bool BeginsLikeJson(Bytes head) {
  const std::string_view key = FirstJsonKey(AsText(head), "{");
  if (key == "report_type") return Contains(AsText(head).substr(0, 256), "_performance\"");
  return key == "avg_performance" || key == "detailed_performance" || key == "cmd_options" ||
         key == "configuration_setup" || key == "execution_results";
}

}  // namespace inferlap::openvino
