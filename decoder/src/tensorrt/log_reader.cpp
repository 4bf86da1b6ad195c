// Finds the table of --dumpProfile in trtexec's log, and what the log says of the run.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "inferlap/decoder/tensorrt/profile.hpp"
#include "tables/cells.hpp"
#include "tables/readers.hpp"
#include "text/prefix.hpp"

namespace inferlap::tensorrt {

using namespace tables;

namespace {

struct Layout {
  text::LinePrefix prefix;
  bool name_is_last = false;
  bool has_median = false;
};

bool LooksLikeTableHeader(std::string_view line) {
  return Contains(line, "Layer") && Contains(line, "Avg.") &&
         (Contains(line, "Time (ms)") || Contains(line, "Time(ms)"));
}

// Only blanks separate the cells, and names contain blanks and numbers. So a table is read only if
// it has exactly the columns of some release.
std::optional<Layout> ParseTableHeader(std::string_view line) {
  // The headers of releases 7.0 to 8.2, of 8.4 and 8.5, and of 8.6 and later, without blanks.
  constexpr auto kHeaders = std::to_array<std::string_view>(
      {"LayerTime(ms)Avg.Time(ms)Time%", "LayerTime(ms)Avg.Time(ms)MedianTime(ms)Time%",
       "Time(ms)Avg.(ms)Median(ms)Time(%)Layer"});
  const std::size_t start = std::min(line.find("Layer"), line.find("Time(ms)"));
  if (start == kNowhere) return std::nullopt;
  const std::string titles = WithoutBlanks(line.substr(start));
  if (std::find(kHeaders.begin(), kHeaders.end(), titles) == kHeaders.end()) return std::nullopt;
  return Layout{text::LinePrefix(line.substr(0, start)), titles.ends_with("Layer"),
                Contains(titles, "Median")};
}

// Half of the last digit that is printed.
double RoundingOf(std::string_view cell) {
  const std::size_t point = cell.find('.');
  const double decimals = point == kNowhere ? 0 : static_cast<double>(cell.size() - point - 1);
  return kMilliseconds / 2 / std::pow(10, decimals);
}

// Names hold spaces and numbers, so the cells are counted from the other end.
std::optional<Row> ParseTableRow(std::string_view line, const Layout& layout) {
  std::array<std::string_view, 4> cells;
  const std::size_t count = layout.has_median ? 4 : 3;
  for (std::size_t i = 0; i < count; ++i) {
    if (layout.name_is_last) {
      cells.at(i) = TakeFirstWord(line);
    } else {
      cells.at(count - 1 - i) = TakeLastWord(line);
    }
  }
  const std::optional<double> total = ParseTime(cells[0], kMilliseconds);
  const std::optional<double> mean = ParseTime(cells[1], kMilliseconds);
  const auto median = layout.has_median ? ParseTime(cells[2], kMilliseconds) : std::nullopt;
  if (!total || !mean || (layout.has_median && !median) || !ParseNumber(cells.at(count - 1))) {
    return std::nullopt;
  }
  return Row{
      0, std::string(Trim(line)), *total, mean, median, RoundingOf(cells[0]), RoundingOf(cells[1])};
}

// 8501 is 8.5.1, and 101601 is 10.16.1.
std::string ReleaseOfNumber(std::uint64_t number) {
  return number < 10'000
             ? fmt::format("{}.{}.{}", number / 1000, number / 100 % 10, number % 100)
             : fmt::format("{}.{}.{}", number / 10'000, number / 100 % 100, number % 100);
}

class TrtexecLogReader final : public LineReader {
 public:
  TrtexecLogReader(Profile& profile, const Limits& limits)
      : LineReader(profile, limits,
                   {"&&&& RUN", "TensorRT version", "Selected Device", "DLACore", "Engine built",
                    "Engine deserialized", "Timing trace", "GPU Compute", "=== Profile",
                    "Time (ms)", "Time(ms)", "auxiliary streams"}),
        profile_(profile) {}

 private:
  [[nodiscard]] bool InTable() const override {
    return layout_ || awaits_header_ || old_summary_lines_ > 0;
  }

  void Read(std::string_view line) override {
    if (ReadTitle(line) || (layout_ && ReadRow(line))) return;
    if (!ReadLatency(line)) ReadSetting(line);
  }

  void End() override {
    if (layout_ || awaits_header_) {
      NoteLine(Problem::kCutOff, "is the last, but its table has no row of totals yet");
    }
    profile_.found = profile_.found || awaits_header_;
    layout_.reset();
    BeginBenchmark();
    profile_.found = profile_.found || !profile_.benchmarks.empty();
  }

  bool ReadTitle(std::string_view line) {
    if (Contains(line, "&&&& RUNNING TensorRT")) {
      BeginBenchmark();
      ReadCommand(line);
    } else if (Contains(line, "=== Profile (")) {
      BeginTable();
      current_.iterations = ParseCount(NumberAfter(line, "=== Profile ("));
      awaits_header_ = true;
    } else if (LooksLikeTableHeader(line) || (awaits_header_ && Contains(line, "(ms)"))) {
      if (!awaits_header_) BeginTable();
      awaits_header_ = false;
      layout_ = ParseTableHeader(line);
      if (!layout_) {
        NoteLine(Problem::kDamagedProfile, "has other columns than trtexec --dumpProfile prints");
        profile_.found = true;
      }
    } else {
      return false;
    }
    return true;
  }

  void ReadCommand(std::string_view line) {
    profile_.absence =
        "is a log of trtexec with no table of layers. Run it with --dumpProfile, or give the file "
        "that --exportProfile wrote.";
    if (const auto number = ParseCount(NumberAfter(line, "[TensorRT v"))) {
      current_.facts.release = ReleaseOfNumber(*number);
    }
    for (const std::string_view option : {"--loadEngine=", "--onnx=", "--deploy=", "--uff="}) {
      if (auto path = After(line, option)) current_.facts.model = FileNameOf(TakeFirstWord(*path));
    }
    current_.uses_dla = Contains(line, "--useDLACore");
  }

  void BeginTable() {
    if (layout_ || !current_.rows.empty()) BeginBenchmark();
  }

  bool ReadRow(std::string_view line) {
    if (layout_->prefix.IsMissingFrom(line)) return false;
    const std::string_view cells = layout_->prefix.Strip(line);
    std::optional<Row> row = ParseTableRow(cells, *layout_);
    // A layer may be called "Total" too, but it does not take all the time.
    const bool is_total =
        row && row->name == "Total" && (Contains(cells, "100.0") || Contains(cells, "nan"));
    if (!row || (LineMayBeCut() && !is_total)) {
      std::string_view rest = cells;
      const auto edge = layout_->name_is_last ? TakeFirstWord(rest) : TakeLastWord(rest);
      if (LineMayBeCut() || (Contains(edge, ".") && ParseNumber(edge))) NoteBadRow();
      return false;
    }
    row->offset = Offset();
    profile_.found = true;
    if (is_total) {
      EndTable(std::move(*row));
    } else {
      ChargeRow(sizeof(Row) + line.size());
      current_.rows.push_back(std::move(*row));
    }
    return true;
  }

  void EndTable(Row total) {
    layout_.reset();
    double sum = 0;
    // trtexec adds in single precision.
    double rounding = total.total_rounding + 1e-3 * total.total;
    for (const Row& row : current_.rows) {
      sum += row.total;
      rounding += row.total_rounding;
    }
    if (std::abs(sum - total.total) <= rounding) {
      current_.total = std::move(total);
      return;
    }
    NoteLine(Problem::kDamagedProfile,
             fmt::format("gives a total of {:.2f} ms, but the rows above it add up to {:.2f} ms",
                         total.total / kMilliseconds, sum / kMilliseconds));
  }

  bool ReadLatency(std::string_view line) {
    const bool is_summary = Contains(line, "GPU Compute Time: min =");
    if (Contains(line, "Timing trace has")) {
      BeginTable();
      current_.facts.latency = {.count = ParseCount(NumberAfter(line, "Timing trace has"))};
      return true;
    }
    // Up to release 7.2, each figure has a line of its own.
    if (line.ends_with("GPU Compute")) {
      old_summary_lines_ = 5;
      return true;
    }
    if (!is_summary && old_summary_lines_ == 0) return false;
    old_summary_lines_ = is_summary ? 0 : old_summary_lines_ - 1;
    const auto read = [&](std::optional<double>& figure, std::string_view name) {
      const std::string label = fmt::format("{}{}", name, is_summary ? " =" : ":");
      if (Contains(After(line, label).value_or(""), " ms")) {
        figure = ParseTime(NumberAfter(line, label), kMilliseconds);
      }
    };
    Statistics& latency = current_.facts.latency;
    read(latency.min, "min");
    read(latency.max, "max");
    read(latency.mean, "mean");
    read(latency.median, "median");
    read(latency.p90, "percentile(90%)");
    read(latency.p99, "percentile(99%)");
    if (line.ends_with("ms at 99%")) read(latency.p99, "percentile");
    return true;
  }

  void ReadSetting(std::string_view line) {
    RunFacts& facts = current_.facts;
    if (Contains(line, "auxiliary streams") && Contains(line, "[W]")) {
      current_.has_auxiliary_streams = true;
    }
    if (!current_.rows.empty()) return;
    if (const auto device = After(line, "Selected Device:")) facts.settings["device"] = *device;
    if (ParseCount(NumberAfter(line, "DLACore:"))) current_.uses_dla = true;
    if (const auto release = NumberAfter(line, "TensorRT version:"); !release.empty()) {
      facts.release = release;
    }
    for (const auto& [label, name] : {std::pair("Engine built in", "building"),
                                      std::pair("Engine deserialized in", "loading")}) {
      const std::optional<double> time = ParseTime(NumberAfter(line, label), kSeconds);
      if (time && facts.start_up.size() < 2) facts.start_up.push_back({name, *time});
    }
  }

  void BeginBenchmark() {
    if (layout_) NoteLine(Problem::kDamagedProfile, "follows a table that has no row of totals");
    if (!current_.rows.empty() || current_.facts.latency.HasTime()) {
      ChargeRow(sizeof(Benchmark) + current_.facts.model.size());
      profile_.benchmarks.push_back(std::move(current_));
    }
    current_ = {.facts = {.offset = Offset()}, .from_log = true};
    layout_.reset();
    awaits_header_ = false;
  }

  Profile& profile_;
  Benchmark current_{.from_log = true};
  std::optional<Layout> layout_;  // While in a table.
  bool awaits_header_ = false;
  int old_summary_lines_ = 0;
};

}  // namespace

std::unique_ptr<Reader> NewLogReader(Profile& profile, const Limits& limits) {
  return std::make_unique<TrtexecLogReader>(profile, limits);
}

}  // namespace inferlap::tensorrt
