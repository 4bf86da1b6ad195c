// Finds the tables of -pc and -pcsort in benchmark_app's log, and what the log says of the run.
#include <algorithm>
#include <array>
#include <utility>

#include "inferlap/decoder/openvino/profile.hpp"
#include "openvino/parts.hpp"
#include "tables/cells.hpp"
#include "tables/readers.hpp"
#include "text/prefix.hpp"

namespace inferlap::openvino {

using namespace tables;

namespace {

constexpr std::string_view kInfo = "[ INFO ]";

// Cells may touch or be empty, and their order differs by release. Each ends at the next label.
std::optional<std::string_view> LabelledCell(std::string_view cells, std::string_view label) {
  std::optional<std::string_view> cell = After(cells, label);
  for (const std::string_view next : {"execType:", "realTime", "cpuTime", "cpu:", "proportion:"}) {
    if (cell) cell = Trim(cell->substr(0, cell->find(next)));
  }
  return cell;
}

// A number of `unit`, or of the unit that follows it, or Python's "0:00:00.000226".
std::optional<double> ParseDuration(std::string_view cell, double unit) {
  const std::string_view number = TakeFirstWord(cell);
  if (Contains(number, ":")) {
    const std::vector<std::string> parts = SplitCells(number, ':');
    double seconds = 0;
    for (const std::string& part : parts) seconds = 60 * seconds + ParseNumber(part).value_or(-1e9);
    return parts.size() == 3 ? TimeFrom(seconds, kSeconds) : std::nullopt;
  }
  const std::string_view name = TakeFirstWord(cell);
  if (name == "ms" || name == "milliseconds") unit = kMilliseconds;
  if (name == "microseconds") unit = kMicroseconds;
  if (name == "seconds") unit = kSeconds;
  return ParseTime(number, unit);
}

std::optional<Row> ParseLogRow(std::string_view line) {
  const std::size_t at = line.rfind("layerType:");
  std::string_view name = Trim(line.substr(0, at));
  const std::string_view cells = line.substr(at);
  const auto time = [&](std::string_view in_milliseconds, std::string_view old) {
    const auto cell = LabelledCell(cells, in_milliseconds);
    return cell ? ParseDuration(*cell, kMilliseconds)
                : ParseDuration(LabelledCell(cells, old).value_or(""), kMicroseconds);
  };
  const std::optional<std::string> status = TakeStatus(name);
  const std::optional<double> real_time = time("realTime (ms):", "realTime:");
  if (!status || !real_time || !Contains(cells, "cpu")) return std::nullopt;
  Skip(name, kInfo);
  return Row{0,
             std::string(Trim(name)),
             *status,
             std::string(LabelledCell(cells, "layerType:").value_or("")),
             std::string(LabelledCell(cells, "execType:").value_or("")),
             *real_time,
             time("cpuTime (ms):", "cpu:")};
}

// What the log says, and the key under which benchmark_report has the same.
constexpr auto kLoggedEntries = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"Read model took", "read_model_time"},
    {"Read network took", "read_model_time"},
    {"Compile model took", "compile_model_time"},
    {"Load network took", "compile_model_time"},
    {"Import model took", "import_model_time"},
    {"Import network took", "import_model_time"},
    {"First inference took", "first_inference_time"},
    {" batch size:", "batch_size"},
    {"synchronously,", "nireq"},
});
constexpr auto kLoggedLatencies = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"Latency:", "latency_median"},
    {"Median:", "latency_median"},
    {"90 percentile:", "latency (90 percentile) (ms)"},
    {"99 percentile:", "latency (99 percentile) (ms)"},
    {"Average:", "latency_avg"},
    {"AVG:", "latency_avg"},
    {"Avg:", "latency_avg"},
    {"Min:", "latency_min"},
    {"MIN:", "latency_min"},
    {"Max:", "latency_max"},
    {"MAX:", "latency_max"},
});

class CountersLogReader final : public LineReader {
 public:
  CountersLogReader(Profile& profile, const Limits& limits)
      : LineReader(
            profile, limits,
            {"[Step 1/", "Build ..", "l took ", "k took ", "inference took",
             " batch size:", "synchronously,", "NETWORK_NAME", "erformance counts",
             "layerType:", "Full device name", "Execution Devices", " iterations", "Latency:"}),
        profile_(profile) {}

 private:
  [[nodiscard]] bool InTable() const override { return in_table_ || latency_lines_ > 0; }

  void Read(std::string_view line) override {
    if (Contains(line, "layerType:")) {
      ReadRow(line);
    } else if (Contains(line, "erformance counts") && Contains(line, "infer request")) {
      ReadTitle(line);
    } else if (in_table_ && Contains(line, "Total time:")) {
      if (!LineMayBeCut() || line.ends_with("seconds")) ReadTotal(line);
    } else if (Contains(line, "[Step 1/")) {
      BeginBenchmark();
      is_ours_ = true;
      profile_.absence =
          "is a log of benchmark_app with no table of layers. Run it with -pc, or give the file "
          "that -report_type average_counters wrote.";
    } else if (is_ours_ && !ReadLatency(line)) {
      ReadSetting(line);
    }
  }

  void End() override {
    if (in_table_) NoteLine(Problem::kCutOff, "is the last, but its table has no total yet");
    in_table_ = false;
    BeginBenchmark();
    profile_.found = !profile_.benchmarks.empty();
  }

  void ReadTitle(std::string_view line) {
    const bool is_first = Contains(line, " 0-th");
    if (is_first && !current_.tables.empty()) BeginBenchmark();
    BeginTable();
    // The rows have what a logger put before this line, but not benchmark_app's own prefix.
    const std::size_t own =
        std::min({line.find(kInfo), line.find("Performance"), line.find("Sort")});
    prefix_ = text::LinePrefix(line.substr(0, own));
  }

  void BeginTable() {
    LeaveTable();
    ChargeRow(sizeof(Counters));
    current_.tables.push_back({Offset()});
    in_table_ = is_ours_ = true;
  }

  void LeaveTable() {
    if (in_table_) NoteLine(Problem::kDamagedProfile, "follows a table that has no total");
    in_table_ = false;
  }

  void ReadRow(std::string_view line) {
    const std::string_view cells = prefix_.Strip(line);
    std::optional<Row> row = Contains(cells, "layerType:") ? ParseLogRow(cells) : std::nullopt;
    if (!row) {
      if (in_table_) NoteBadRow();
      return;
    }
    if (!in_table_) BeginTable();
    ChargeRow(sizeof(Row) + line.size());
    row->offset = Offset();
    current_.tables.back().rows.push_back(std::move(*row));
    current_.is_sorted = Contains(line, "proportion:");
    profile_.found = true;
  }

  void ReadTotal(std::string_view line) {
    in_table_ = false;
    Counters& table = current_.tables.back();
    table.total = ParseDuration(After(line, "Total time:").value_or(""), kMicroseconds);
    if (const auto fault = CheckTotal(table)) {
      NoteLine(Problem::kDamagedProfile, "ends a table that " + *fault);
    }
  }

  bool ReadLatency(std::string_view line) {
    constexpr int kLinesOfLatency = 5;
    RunFacts& facts = current_.facts;
    if (Contains(line, "Count:") && line.ends_with(" iterations")) {
      facts.latency.count = ParseCount(NumberAfter(line, "Count:"));
      return true;
    }
    // With several shapes of input, the overall figures come first, and those of each shape follow.
    if (Contains(line, "Latency:") && !facts.latency.HasTime()) latency_lines_ = kLinesOfLatency;
    if (latency_lines_ == 0) return false;
    --latency_lines_;
    for (const auto& [label, key] : kLoggedLatencies) {
      if (line.ends_with(" ms")) ReadReportEntry(key, NumberAfter(line, label), facts);
    }
    return true;
  }

  void ReadSetting(std::string_view line) {
    RunFacts& facts = current_.facts;
    for (const auto& [label, key] : kLoggedEntries) {
      const std::string_view number = NumberAfter(line, label);
      if (!number.empty() && !LineMayBeCut()) ReadReportEntry(key, number, facts);
    }
    if (const auto name = After(line, "NETWORK_NAME:")) facts.model = *name;
    for (const std::string_view label : {"Full device name:", "Execution Devices:"}) {
      std::string_view device = After(line, label).value_or("");
      device = device.substr(0, device.find_last_not_of("]' ") + 1);
      TakeWhile(device, [](char c) { return c == '[' || c == '\'' || c == ' '; });
      if (!device.empty()) facts.settings.emplace(kDeviceSetting, device);
    }
    if (auto build = After(line, "Build .."); build && facts.release.empty()) {
      TakeWhile(*build, [](char c) { return c == '.'; });
      facts.release = TakeFirstWord(*build, "-");
    }
  }

  void BeginBenchmark() {
    LeaveTable();
    const auto has_rows = [](const Counters& table) { return !table.rows.empty(); };
    if (std::any_of(current_.tables.begin(), current_.tables.end(), has_rows) ||
        current_.facts.latency.HasTime()) {
      ChargeRow(sizeof(Benchmark) + current_.facts.model.size());
      profile_.benchmarks.push_back(std::move(current_));
    }
    current_ = {.facts = {.offset = Offset()}, .from_log = true};
    latency_lines_ = 0;
  }

  Profile& profile_;
  Benchmark current_{.from_log = true};
  text::LinePrefix prefix_;
  bool is_ours_ = false;  // Other programs print "Latency:" too.
  bool in_table_ = false;
  int latency_lines_ = 0;
};

}  // namespace

std::unique_ptr<Reader> NewLogReader(Profile& profile, const Limits& limits) {
  return std::make_unique<CountersLogReader>(profile, limits);
}

}  // namespace inferlap::openvino
