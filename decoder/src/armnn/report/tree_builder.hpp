// Builds one report from the brackets, fields and numbers of its JSON, in any generation's shape.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "armnn/report/limit_checker.hpp"
#include "armnn/report/serials.hpp"
#include "armnn/report/syntax.hpp"
#include "inferlap/decoder/armnn/report.hpp"

namespace inferlap::report {

enum class Beginning : std::uint8_t {
  kRoot,
  kInferences,  // Its head is lost. It is done when its inference section closes.
  kWorkload,    // It is a piece, which goes on until another report begins.
};

// It begins inside the object named "ArmNN", and is done when the one around that closes.
class TreeBuilder {
 public:
  TreeBuilder(ReportSink& sink, const Limits& limits, Place start, Beginning beginning);

  // Where the tokens that follow are.
  void MoveTo(Place place) { place_ = place; }

  // Says whether a line with that before it is to be read. See tree_recovery.cpp.
  bool BeginLine(std::string_view indent, std::string_view text);
  // A quick test that a line with so much before it can be a value of the open list.
  [[nodiscard]] bool FitsValue(std::size_t indent) const {
    return indent > frames_.back().tabs || frames_.back().tabs == 0;
  }
  [[nodiscard]] bool FitsIndentation(std::size_t tabs, std::string_view text) const;
  // The line goes on with `rest`, which is no token. Says whether that took a part of the report.
  [[nodiscard]] bool IsBrokenBy(std::string_view rest) const;
  // Text is missing or broken here, so an unfinished measurement is dropped. Where tabs can tell
  // the place of a later line, the builder is lost until that comes, and takes no tokens.
  void Interrupt(std::string_view what);
  [[nodiscard]] bool IsLost() const { return lost_; }

  void OpenObject(std::optional<std::string_view> key);
  void CloseObject();
  void OpenArray(std::string_view key);
  void CloseArray();
  void Field(std::string_view key, std::string_view value);
  // Only while InValues.
  void Value(const Decimal& value) {
    checker_.CountMemory(sizeof(std::int64_t), place_);
    // Field by field, because a copy of the whole waits for its parts to be stored.
    Decimal& kept = values_.emplace_back();
    kept.whole = value.whole;
    kept.billionths = value.billionths;
    kept.negative = value.negative;
    kept.readable = value.readable;
  }

  void CheckText(std::size_t bytes) const { checker_.CheckText(bytes, place_); }

  [[nodiscard]] bool IsPiece() const { return report_.is_piece; }
  [[nodiscard]] bool Done() const { return frames_.empty(); }
  [[nodiscard]] bool InValues() const { return Inside(Kind::kValues); }

  // What is whole of the report. The builder is spent afterwards.
  Report Finish();

 private:
  static constexpr std::string_view kSectionEnding = "_measurements";
  static constexpr std::size_t kSectionTabs = 2;
  static constexpr std::size_t kNodesAroundPiece = 2;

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
    unsigned wall_measurements = 0;  // A bit for each of the three that it has.
    EventSerial serial;
    bool is_stand_in = false;  // For an event whose beginning is lost. It takes no measurement.
    bool has_values = false;   // In `values_`, until the unit is known.
    std::optional<TimeUnit> unit;
    std::optional<std::vector<std::int64_t>> nanos;
  };

  struct Frame {
    Kind kind;
    std::size_t tabs = 0;        // Of the line that opened it; 0 where that tells nothing.
    std::size_t child_tabs = 0;  // Of those that opened the objects inside it.
  };

  [[nodiscard]] bool Inside(Kind kind) const {
    return !frames_.empty() && frames_.back().kind == kind;
  }
  void Damaged(std::string_view what);
  bool TakeSerial(std::string_view key, EventSerial& serial);
  bool RepeatsASibling(const Node& node);
  bool Resumes(std::size_t tabs, std::string_view text);
  void DeriveWallTime(ReportEvent& event);
  void ReturnToRoot();
  void Push(Kind kind);
  void Pop();
  void OpenNode(std::string_view key);
  void OpenDetails();
  void CloseNode();
  void NodeField(std::string_view key, std::string_view value);
  void DetailsField(std::string_view key, std::string_view value);
  void ConvertValues(Node& node);
  void AddMeasurement(Node& parent, ReportMeasurement measurement);

  ReportSink& sink_;
  LimitChecker checker_;
  Place place_;
  bool headless_;
  Report report_;
  std::vector<Frame> frames_;
  std::vector<Node> nodes_;
  std::vector<Decimal> values_;
  std::size_t line_tabs_ = 0;  // Until something on the line opens or closes.
  bool line_is_deep_ = false;  // As far in as the report's own lines are here.
  EventSerial last_serial_;
  SerialGaps gaps_;
  bool tabbed_ = false;       // The open section is indented as Arm NN does it.
  bool lost_ = false;         // Lines are passed over until one has a sure place.
  std::string details_name_;  // 21.08 prints it before the details' opening brace.
};

}  // namespace inferlap::report
