// Reads the profiler's text form, a table of every event in turn, into the tree of the JSON form.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "armnn/report/limit_checker.hpp"
#include "armnn/report/syntax.hpp"
#include "inferlap/decoder/armnn/report.hpp"

namespace inferlap::report {

inline constexpr std::string_view kTableHeader = "Event Sequence - Name";
// The header of the table that follows it.
inline constexpr std::string_view kTableEnd = "Event Stats - Name";
// Comes before each table that repeats a part of the first.
inline constexpr std::string_view kTableRepeat = "Begin Inference:";

class EventTable {
 public:
  EventTable(ReportSink& sink, const Limits& limits, Place start)
      : sink_(sink), checker_(limits), start_(start), last_line_(start.line) {}

  // Returns whether `text` is a row.
  bool AddRow(std::string_view text, Place place);

  void NoteLoss(Place place, std::string_view what);

  // `end` is where the table was found to be over. The table is spent afterwards.
  Report Finish(Place end, bool saw_end);

 private:
  struct Row {
    std::size_t label;  // Position in `labels_`.
    Decimal duration;
    Decimal start;
    Decimal stop;
    Place place;
  };
  struct Label {
    std::string name;
    std::string device;
  };
  class RowNester;

  bool TakeRow(std::string_view text, Place place);
  [[nodiscard]] TimeUnit GuessUnit() const;
  [[nodiscard]] bool EndsInUnknownDevice() const;

  ReportSink& sink_;
  LimitChecker checker_;
  bool damaged_ = false;
  std::optional<Place> unreadable_;  // The first line that seems to be a row, and is none.
  Place start_;
  std::uint64_t last_line_;
  std::vector<Row> rows_;
  std::vector<Label> labels_;
  std::unordered_map<std::string, std::size_t> label_positions_;
  std::string key_;
};

}  // namespace inferlap::report
