// Builds one report from the brackets, fields and numbers of its JSON, in any generation's shape.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "inferlap/decoder/report.hpp"
#include "report/budget.hpp"
#include "report/decimal.hpp"
#include "report/lines.hpp"

namespace inferlap::report {

// It begins inside the object named "ArmNN", and is done when the one around that closes.
class TreeBuilder {
 public:
  // A `headless` report begins at its inference section, and is done when that closes.
  TreeBuilder(ReportSink& sink, const Limits& limits, Place start, bool headless);

  // Where the tokens that follow are.
  void MoveTo(Place place) { place_ = place; }

  void OpenObject(std::optional<std::string_view> key);
  void CloseObject();
  void OpenArray(std::string_view key);
  void CloseArray();
  void Field(std::string_view key, std::string_view value);
  // Only while InValues.
  void Value(const Decimal& value) {
    budget_.Spend(sizeof(std::int64_t), place_);
    // Field by field, because a copy of the whole waits for its parts to be stored.
    Decimal& kept = values_.emplace_back();
    kept.whole = value.whole;
    kept.billionths = value.billionths;
    kept.negative = value.negative;
    kept.readable = value.readable;
  }

  void CheckText(std::size_t bytes) const { budget_.CheckText(bytes, place_); }
  void Damaged(std::string_view what) const;

  [[nodiscard]] bool Done() const { return frames_.empty(); }
  [[nodiscard]] bool InValues() const { return Inside(Kind::kValues); }

  // What is whole of the report. The builder is spent afterwards.
  Report Finish();

 private:
  enum class Kind : std::uint8_t {
    kRoot,
    kNode,  // An event or a measurement: which, shows only when it closes.
    kValues,
    kDetailsList,
    kDetails,
    kTensor,
    kOtherObject,
    kOtherArray,
  };
  struct Node {
    ReportEvent event;
    bool is_measurement = false;
    bool has_type = false;
    bool has_wall_time = false;
    bool has_values = false;  // In `values_`, until the unit is known.
    std::optional<TimeUnit> unit;
    std::optional<std::vector<std::int64_t>> nanos;
  };

  [[nodiscard]] bool Inside(Kind kind) const { return !frames_.empty() && frames_.back() == kind; }
  void ReturnToRoot();
  void Push(Kind kind);
  void Pop();
  void OpenNode(std::string_view key);
  void OpenDetails();
  void CloseNode();
  void NodeField(std::string_view key, std::string_view value);
  void DetailsField(std::string_view key, std::string_view value);
  void ConvertValues(Node& node);
  void AddMeasurement(Node& parent, ReportMeasurement measurement) const;

  ReportSink& sink_;
  Budget budget_;
  Place place_;
  bool headless_;
  Report report_;
  std::vector<Kind> frames_;
  std::vector<Node> nodes_;
  std::vector<Decimal> values_;
  std::string details_name_;  // 21.08 prints it before the details' opening brace.
};

}  // namespace inferlap::report
