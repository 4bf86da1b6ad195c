// Finds benchmark_model's tables and timings in a log or a CSV file.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "inferlap/decoder/litert/profile.hpp"
#include "litert/lines.hpp"
#include "litert/message.hpp"
#include "tables/cells.hpp"
#include "tables/readers.hpp"

namespace inferlap::litert {

using namespace tables;

namespace {

class BenchmarkLogReader final : public LineReader {
 public:
  BenchmarkLogReader(Profile& profile, const Limits& limits)
      : LineReader(profile, limits,
                   {"STARTING!",       "Graph: [",          "Num threads",   "#threads used",
                    " delegate",       "count=0",           "count=1 ",      " first=",
                    "(all same)",      "Running benchmark", "timings in us", "Initialized session",
                    "Profiling Info",  "Primary graph",     "Subgraph (",    "Delegate internal",
                    "Op Name",         "Run Order",         "Top by ",       "node type",
                    "nodes executed",  "Timings (",         "init_profile",  "runtime_profile",
                    "Dropping Profile"}),
        profile_(profile) {}

 private:
  enum class Table : std::uint8_t { kNone, kRunOrder, kDelegateStatistics };

  [[nodiscard]] bool InTable() const override {
    return table_ != Table::kNone || message_.IsOpen() || refusal_lines_ > 0;
  }

  void Read(std::string_view line) override {
    if (message_.IsOpen() || MessageText::Begins(line)) return ReadMessage(line);
    if (refusal_lines_ > 0 && ReadRefusal(line)) return;
    if (ReadRow(line) || ReadTitle(line) || ReadEndOfBlock(line) || ReadTimes(line) ||
        ReadSetting(line)) {
      return;
    }
    if (table_ != Table::kRunOrder || !(header_.LooksLikeRow(line) || LineMayBeCut())) return;
    header_.IsAmbiguous(line) ? NoteLine(Problem::kDamagedProfile, kAmbiguousRow) : NoteBadRow();
  }

  void End() override {
    if (open_ != nullptr || message_.IsOpen() || expects_tables_) {
      NoteLine(Problem::kCutOff, "is the last, but the profile has not ended");
    }
    open_ = nullptr;
    expects_tables_ = false;
    BeginBenchmark();
    profile_.found = !profile_.benchmarks.empty();
  }

  void ReadMessage(std::string_view line) {
    CloseBlock();
    if (!message_.IsOpen() && !current_.runs.empty()) BeginBenchmark();
    current_.has_runs_title = true;
    expects_tables_ = false;
    Charge(line.size());
    const MessageText::Outcome outcome = message_.Read(line, Offset(), current_);
    if (outcome == MessageText::Outcome::kRow) ChargeRow(sizeof(Row) + sizeof(Block));
    if (outcome == MessageText::Outcome::kBadRow) NoteBadRow();
  }

  bool ReadRow(std::string_view line) {
    if (table_ == Table::kNone) return false;
    const bool of_kernels = table_ == Table::kDelegateStatistics;
    std::optional<Row> row = of_kernels ? ParseDelegateStatistic(statistics_prefix_.Strip(line))
                                        : header_.ParseRow(line);
    if (of_kernels && (!row || !Contains(line, "Delegate/"))) {
      if (!Contains(line, "Delegate/")) return false;
      NoteBadRow();
      return true;
    }
    if (!row) return false;
    // A whole file may end in the delegate's statistics. Such a last row is kept if its total
    // agrees with its mean, which it would not if digits were cut off.
    const double calls = static_cast<double>(row->times_called);
    if (LineMayBeCut() && (!of_kernels || *row->total < calls * *row->call.mean / 2)) {
      NoteBadRow();
      return true;
    }
    ChargeRow(sizeof(Row) + line.size());
    row->offset = Offset();
    (of_kernels ? current_.delegate_statistics : open_->rows).push_back(std::move(*row));
    return true;
  }

  bool ReadTitle(std::string_view line) {
    if (std::optional<TableHeader> header = TableHeader::Parse(line)) {
      if (std::exchange(repeats_rows_, false)) return true;
      header_ = std::move(*header);
      OpenBlock();
      if (const std::optional<std::string> fault = header_.Fault()) {
        NoteLine(Problem::kDamagedProfile, *fault);
        table_ = Table::kNone;
      }
      return true;
    }
    if (Contains(line, "Op Name") && Contains(line, "(us)")) {
      BeginDelegateStatistics(line);
      return true;
    }
    if (Contains(line, "Profiling Info for ")) {
      if (!current_.runs.empty()) BeginBenchmark();
      CloseBlock();
      in_initialisation_ = Contains(line, "Initialization");
      current_.has_runs_title = !in_initialisation_;
      expects_tables_ = true;
    } else if (Contains(line, "= Top by ") || Contains(line, "= Summary by ")) {
      repeats_rows_ = Contains(line, "Top by");
      if (open_ == nullptr) profile_.absence = kOnlyPartOfTables;
    } else if (Contains(line, "= Run Order =")) {
      repeats_rows_ = false;
    } else if (!ReadGraphTitle(line)) {
      return false;
    }
    table_ = Table::kNone;
    return true;
  }

  void BeginDelegateStatistics(std::string_view header) {
    const std::size_t start = header.find("Op Name");
    if (!current_.delegate_statistics.empty()) BeginBenchmark();
    statistics_prefix_ = text::LinePrefix(header.substr(0, start));
    table_ = Table::kDelegateStatistics;
    if (WithoutBlanks(header.substr(start)) != "OpNameCountAvg(us)Min(us)Max(us)Total(us)") {
      NoteLine(Problem::kDamagedProfile, "has other columns than benchmark_model prints");
      table_ = Table::kNone;
    }
  }

  bool ReadGraphTitle(std::string_view line) {
    if (Contains(line, "Timings (")) return false;
    Block block;
    if (Contains(line, "Delegate internal:")) {
      block.kind = BlockKind::kDelegateInternal;
    } else if (Contains(line, "Subgraph (index") && Contains(line, "profile:")) {
      block.kind = BlockKind::kSubgraph;
      block.index = ParseCount(NumberAfter(line, "index:")).value_or(0);
    } else if (!Contains(line, "Primary graph") || !Contains(line, "profile:")) {
      return false;
    }
    const std::string_view name = After(line, "name:").value_or("");
    block.name = name.substr(0, name.rfind(") profile:"));
    next_ = std::move(block);
    return true;
  }

  void OpenBlock() {
    CloseBlock();
    Block block = std::exchange(next_, {});
    // Programs that embed the profiler print no titles, so only a second primary graph shows that a
    // new section has begun.
    if (block.kind == BlockKind::kPrimaryGraph) {
      if (in_initialisation_ && !current_.initialisation.empty()) in_initialisation_ = false;
      if (!current_.runs.empty()) BeginBenchmark();
    }
    ChargeRow(sizeof(Block) + block.name.size());
    block.offset = Offset();
    open_ = &(in_initialisation_ ? current_.initialisation : current_.runs)
                 .emplace_back(std::move(block));
    table_ = Table::kRunOrder;
    expects_tables_ = in_initialisation_;
    counted_rows_ = false;
    profile_.found = true;
  }

  // For a block that something other than its line of timings ends.
  void CloseBlock() {
    if (open_ != nullptr && !counted_rows_) {
      NoteLine(Problem::kDamagedProfile, "follows a table whose end is missing");
    }
    open_ = nullptr;
    table_ = Table::kNone;
  }

  bool ReadEndOfBlock(std::string_view line) {
    if (Contains(line, "Number of nodes executed:")) {
      const auto stated = ParseCount(NumberAfter(line, "executed:"));
      if (open_ != nullptr && stated && *stated != open_->rows.size() && !LineMayBeCut()) {
        NoteLine(Problem::kDamagedProfile,
                 fmt::format("counts {} rows, but the table above it has {}", *stated,
                             open_->rows.size()));
      }
      counted_rows_ = true;
    } else if (Contains(line, "Timings (microseconds):")) {
      if (open_ != nullptr) ReadTimings(line, *open_);
    } else {
      return false;
    }
    table_ = Table::kNone;
    return true;
  }

  void ReadTimings(std::string_view line, Block& block) {
    const Statistics timings = ParseStatistics(line, LineMayBeCut());
    if (LineMayBeCut() && !timings.mean) return;
    // From 2.1.2 on, `count` is the number of rows and `curr` is their total. A table of one row
    // looks the same in both forms, so its number of calls decides.
    const bool is_total = timings.count == 1U && block.rows.size() == 1
                              ? block.rows[0].times_called > 1 && !in_initialisation_
                              : !timings.mean && !Contains(line, "first=");
    if (is_total) {
      block.total = ParseTime(NumberAfter(line, "curr="), kMicroseconds);
    } else {
      block.timings = timings;
    }
    open_ = nullptr;
  }

  bool ReadTimes(std::string_view line) {
    RunFacts& facts = current_.facts;
    if (Contains(line, "Running benchmark for")) {
      if (!current_.runs.empty() || facts.latency.count) BeginBenchmark();
      awaits_counts_ = true;
    } else if (awaits_counts_ && Contains(line, "count=") &&
               (Contains(line, " curr=") || line.ends_with("count=0"))) {
      awaits_counts_ = false;
      const Statistics series = ParseStatistics(line, LineMayBeCut());
      if (current_.warmup_runs) {
        facts.latency = series;
      } else {
        current_.warmup_runs = series.count.value_or(0);
        facts.first_inference = series.mean && series.count == 1U
                                    ? series.mean
                                    : ParseTime(NumberAfter(line, "first="), kMicroseconds);
      }
    } else if (Contains(line, "nference timings in us:") && !LineMayBeCut()) {
      ReadInferenceTimings(line);
    } else if (const auto time =
                   ParseTime(NumberAfter(line, "Initialized session in"), kMilliseconds)) {
      if (!current_.runs.empty() || facts.latency.count) BeginBenchmark();
      facts.start_up = {{"initialisation", *time}};
    } else {
      return false;
    }
    return true;
  }

  void ReadInferenceTimings(std::string_view line) {
    // Only the old form, which begins with "Average", follows its tables.
    if (has_timings_ || (!current_.runs.empty() && !Contains(line, "Average"))) BeginBenchmark();
    has_timings_ = true;
    const auto time = [&](std::string_view label) {
      return ParseTime(NumberAfter(line, label), kMicroseconds);
    };
    RunFacts& facts = current_.facts;
    if (const auto init = time("Init:")) facts.start_up = {{"initialisation", *init}};
    if (const auto first = time("First inference:")) facts.first_inference = first;
    for (const std::string_view label : {"Inference (avg):", "Inference:", "no stats:"}) {
      if (const auto mean = time(label)) facts.latency.mean = mean;
    }
  }

  bool ReadSetting(std::string_view line) {
    const auto bracketed = [&] {
      const std::string_view value = After(line, ": [").value_or("");
      return value.substr(0, value.rfind(']'));
    };
    if (line.ends_with("STARTING!")) {
      BeginBenchmark();
    } else if (const auto path = After(line, "Graph: [")) {
      if (!current_.runs.empty() || current_.facts.latency.HasTime()) BeginBenchmark();
      current_.facts.model = FileNameOf(path->substr(0, path->rfind(']')));
    } else if (Contains(line, "Num threads: [") || Contains(line, "#threads used for CPU")) {
      line = line.substr(line.find("threads"));
      if (ParseCount(bracketed())) current_.facts.settings["threads"] = bracketed();
    } else if (Contains(line, "Dropping ProfileBuffer event")) {
      NoteLine(Problem::kRecordingStopped,
               "says that events were dropped; raise --max_profiling_buffer_entries to keep them");
    } else if (Contains(line, " delegate")) {
      ReadDelegate(line);
    } else {
      return false;
    }
    return true;
  }

  void ReadDelegate(std::string_view line) {
    if (!current_.runs.empty()) return;
    constexpr int kMostRefusalLines = 50;
    if (auto rest = After(line, "operations are not supported by ")) {
      refusing_ = TakeFirstWord(*rest);
      refusal_lines_ = kMostRefusalLines;
    }
    if (auto rest = After(line, "Though "); rest && Contains(line, "will not be executed by")) {
      AddRefusal({Offset(), std::string(TakeFirstWord(*rest))});
    }
    for (const std::string_view label :
         {"Created TensorFlow Lite delegate for ", "Created TensorFlow Lite ", "pplied "}) {
      std::string_view rest = After(line, label).value_or("");
      const std::string_view name = TakeFirstWord(rest, ".,");
      if (name.empty() || name == "select" || name == "delegate") continue;
      // With several delegates, the log does not tell whose kernels a row shows.
      if (name != "EXTERNAL" && !Contains(current_.delegate, name) &&
          current_.delegate.size() < 64) {
        current_.delegate.append(current_.delegate.empty() ? "" : " or ").append(name);
      }
      return;
    }
  }

  // Such as "SQUEEZE: Operation is not supported.", perhaps after a logger's prefix.
  bool ReadRefusal(std::string_view line) {
    --refusal_lines_;
    if (Contains(line, "operations will run on") || Contains(line, "Initialized"))
      refusal_lines_ = 0;
    if (refusal_lines_ == 0) return false;
    const auto is_of_type = [](char c) { return (c >= 'A' && c <= 'Z') || IsDigit(c) || c == '_'; };
    for (std::string_view rest = line; !rest.empty();) {
      std::string_view type = TakeFirstWord(rest);
      const bool is_custom = type == "CUSTOM";
      if (is_custom) type = TakeFirstWord(rest);
      if (type.size() < 3 || !type.ends_with(':') || IsDigit(type.front())) continue;
      type.remove_suffix(1);
      const bool is_level = type == "ERROR" || type == "INFO" || type.starts_with("WARN");
      if (is_level || !(is_custom || std::all_of(type.begin(), type.end(), is_of_type))) continue;
      AddRefusal({Offset(), refusing_, std::string(type), std::string(Trim(rest))});
      return true;
    }
    return false;
  }

  void AddRefusal(Refused refusal) {
    constexpr std::size_t kMostRefusals = 100;
    if (current_.refusals.size() == kMostRefusals) return;
    Charge(sizeof(Refused) + refusal.delegate.size() + refusal.type.size() + refusal.reason.size());
    current_.refusals.push_back(std::move(refusal));
  }

  void BeginBenchmark() {
    CloseBlock();
    if (!current_.runs.empty() || !current_.initialisation.empty() ||
        !current_.delegate_statistics.empty() || current_.facts.latency.HasTime()) {
      ChargeRow(sizeof(Benchmark) + current_.facts.model.size());
      profile_.benchmarks.push_back(std::move(current_));
    }
    current_ = {.facts = {.offset = Offset()}};
    in_initialisation_ = has_timings_ = awaits_counts_ = expects_tables_ = false;
  }

  static constexpr std::string_view kOnlyPartOfTables =
      "holds part of a LiteRT profile, but not its \"Run Order\" table, which is the only one that "
      "lists every layer. Save everything that benchmark_model prints.";

  Profile& profile_;
  Benchmark current_;
  Block next_;             // What the titles have told of the block to come.
  Block* open_ = nullptr;  // The last block, until its line of timings.
  Table table_ = Table::kNone;
  TableHeader header_;
  text::LinePrefix statistics_prefix_;
  MessageText message_;
  std::string refusing_;  // The delegate whose refusals are being listed.
  int refusal_lines_ = 0;
  bool in_initialisation_ = false;
  bool repeats_rows_ = false;  // The next header is that of a "Top by" table.
  bool counted_rows_ = false;
  bool expects_tables_ = false;
  bool awaits_counts_ = false;
  bool has_timings_ = false;
};

}  // namespace

std::unique_ptr<Reader> NewLogReader(Profile& profile, const Limits& limits) {
  return std::make_unique<BenchmarkLogReader>(profile, limits);
}

}  // namespace inferlap::litert
