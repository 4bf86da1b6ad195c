// The performance counters and the report of OpenVINO's benchmark_app, from the C++ or the Python
// program. Times are in nanoseconds.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "inferlap/decoder/limits.hpp"
#include "inferlap/decoder/table_reader.hpp"

namespace inferlap::openvino {

struct Row {
  std::uint64_t offset = 0;
  std::string name;
  std::string status;  // EXECUTED, NOT_RUN or OPTIMIZED_OUT.
  std::string type;
  std::string kernel;
  double real_time = 0;
  std::optional<double> cpu_time;
};

// A table of mean times, either for one infer request or for all of them.
struct Counters {
  std::uint64_t offset = 0;
  std::vector<Row> rows;
  std::optional<double> total;
  bool is_whole = false;  // Its rows add up to its total.
};

struct Benchmark {
  tables::RunFacts facts;
  bool from_log = false;   // The log cuts long names.
  bool is_sorted = false;  // The rows are ordered by their time.
  std::vector<Counters> tables;
};

struct Profile : tables::Records {
  std::vector<Benchmark> benchmarks;
};

// Keys of RunFacts::settings.
inline constexpr const char* kDeviceSetting = "device";
inline constexpr const char* kRequestsSetting = "parallel requests";
inline constexpr const char* kBatchSetting = "batch size";

std::unique_ptr<tables::Reader> NewLogReader(Profile& profile, const Limits& limits);
// These two read the counters, and also benchmark_report.
std::unique_ptr<tables::Reader> NewCsvReader(Profile& profile, const Limits& limits);
std::unique_ptr<tables::Reader> NewJsonReader(Profile& profile, const Limits& limits);
bool BeginsLikeCsv(Bytes head);
bool BeginsLikeJson(Bytes head);

}  // namespace inferlap::openvino
