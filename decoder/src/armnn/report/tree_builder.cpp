#include "armnn/report/tree_builder.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "armnn/report/syntax.hpp"

namespace inferlap::report {
namespace {

std::optional<Guid> ParseGuid(std::string_view text) {
  Guid guid = 0;
  const char* const end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, guid);
  return result.ec == std::errc() && result.ptr == end ? std::optional(guid) : std::nullopt;
}

constexpr unsigned kHasDurations = 1;
constexpr unsigned kHasStarts = 2;
constexpr unsigned kHasStops = 4;

// Before 19.08 nothing has a type, and only its name tells a kernel from an event.
bool IsMeasurementName(std::string_view name) {
  return name == kWallTime || name == kWallStart || name == kWallStop ||
         Contains(name, "KernelTimer/");
}

}  // namespace

TreeBuilder::TreeBuilder(ReportSink& sink, const Limits& limits, Place start, Beginning beginning)
    : sink_(sink), checker_(limits), place_(start), headless_(beginning != Beginning::kRoot) {
  ReturnToRoot();
  report_.offset = start.offset;
  report_.line = start.line;
  if (headless_) Damaged("the beginning of the report is missing");
  if (beginning != Beginning::kWorkload) return;
  report_.is_piece = true;
  for (const std::string_view name : {kInferenceSection, kExecuteEvent}) {
    OpenNode(name);
    nodes_.back().is_stand_in = true;
  }
}

void TreeBuilder::Damaged(std::string_view what) {
  report_.damaged = true;
  sink_.OnProblem(DamageAt(place_, what));
}

// The brace around the root counts too: a lost closing brace shows only in that none is left for
// it.
void TreeBuilder::ReturnToRoot() {
  frames_.assign(headless_ ? 0 : 1, {Kind::kOtherObject});
  frames_.push_back({Kind::kRoot});
}

void TreeBuilder::Push(Kind kind) {
  checker_.CheckNesting(frames_.size() - (headless_ ? 0 : 1), place_);
  const std::size_t tabs = std::exchange(line_tabs_, 0);
  if (nodes_.empty()) tabbed_ = kind == Kind::kNode && tabs == kSectionTabs;
  if (kind == Kind::kNode && tabbed_ && tabs > 0) frames_.back().child_tabs = tabs;
  frames_.push_back({kind, tabbed_ ? tabs : 0});
}

void TreeBuilder::Pop() {
  const Kind kind = frames_.back().kind;
  frames_.pop_back();
  line_tabs_ = 0;
  if (kind == Kind::kNode) CloseNode();
}

void TreeBuilder::OpenObject(std::optional<std::string_view> key) {
  if (!key) {
    return Inside(Kind::kRoot) || Inside(Kind::kDetailsList) ? OpenDetails()
                                                             : Push(Kind::kOtherObject);
  }
  const std::string_view name = WithoutSerial(*key);
  if (nodes_.empty() && name.ends_with(kSectionEnding)) {
    // Details are printed with little care for their brackets, so a section ends them.
    ReturnToRoot();
  }
  if (InValues() || (Inside(Kind::kNode) && nodes_.back().is_measurement)) {
    Damaged("a measurement is not closed");
    const std::size_t tabs = line_tabs_;
    if (InValues()) Pop();
    Pop();
    line_tabs_ = tabs;
  }
  if (Inside(Kind::kRoot) || Inside(Kind::kNode)) {
    EventSerial serial;
    if (!TakeSerial(*key, serial)) return;
    OpenNode(name);
    nodes_.back().serial = serial;
    return;
  }
  if (!Inside(Kind::kDetails)) return Push(Kind::kOtherObject);
  checker_.CountMemory(sizeof(ReportDetails::Tensor) + name.size(), place_);
  report_.details.back().tensors.push_back({std::string(name), {}, {}});
  Push(Kind::kTensor);
}

void TreeBuilder::OpenNode(std::string_view key) {
  // Before 19.08 an event holds its own values, which come before its children.
  if (!nodes_.empty()) ConvertValues(nodes_.back());
  checker_.CountMemory(sizeof(ReportEvent) + key.size(), place_);
  Push(Kind::kNode);
  Node& node = nodes_.emplace_back();
  node.event.name = key == "layer_measurements" ? kExecuteEvent : key;
  node.event.offset = place_.offset;
  node.is_measurement = IsMeasurementName(key);
}

void TreeBuilder::OpenDetails() {
  checker_.CountMemory(sizeof(ReportDetails), place_);
  Push(Kind::kDetails);
  report_.details.push_back({.name = std::exchange(details_name_, {}), .offset = place_.offset});
}

void TreeBuilder::CloseObject() {
  if (InValues()) Damaged("a list of values is not closed");
  while (InValues() || Inside(Kind::kDetailsList) || Inside(Kind::kOtherArray)) Pop();
  if (IsPiece() && Inside(Kind::kNode) && nodes_.size() <= kNodesAroundPiece) return;
  Pop();
  if (headless_ && frames_.size() == 1) frames_.clear();
}

void TreeBuilder::OpenArray(std::string_view key) {
  if (Inside(Kind::kRoot)) return Push(Kind::kDetailsList);
  if (!Inside(Kind::kNode) || key != "raw") return Push(Kind::kOtherArray);
  Node& node = nodes_.back();
  if (node.has_values || node.nanos || (node.has_type && !node.is_measurement)) {
    Interrupt("a list of values has lost its name");
    if (!lost_) Push(Kind::kOtherArray);
    return;
  }
  node.has_values = true;
  values_.clear();
  Push(Kind::kValues);
}

void TreeBuilder::CloseArray() {
  if (InValues() || Inside(Kind::kDetailsList) || Inside(Kind::kOtherArray)) {
    Pop();
  } else if (Inside(Kind::kNode)) {
    Damaged("a list of values has no beginning");
  }
}

void TreeBuilder::Field(std::string_view key, std::string_view value) {
  if (InValues()) {
    Damaged("a list of values is not closed");
    Pop();
  }
  if (Inside(Kind::kNode)) return NodeField(key, value);
  checker_.CountMemory(sizeof(ReportDetails::Parameter) + key.size() + value.size(), place_);
  if (Inside(Kind::kDetails)) return DetailsField(key, value);
  if (Inside(Kind::kTensor)) {
    ReportDetails::Tensor& tensor = report_.details.back().tensors.back();
    if (key == "Shape") tensor.shape = value == "[" ? "[]" : value;  // A scalar's is left open.
    if (key == "DataType") tensor.data_type = value;
  } else if (key == "Name") {
    details_name_ = value;
  }
}

void TreeBuilder::NodeField(std::string_view key, std::string_view value) {
  Node& node = nodes_.back();
  if (key == "type") {
    if (std::exchange(node.has_type, true)) {
      return Interrupt("a line that names an event is missing");
    }
    node.is_measurement = value == "Measurement" && node.event.children.empty();
  } else if (key == "unit") {
    node.unit = TimeUnit::Named(value);
  } else if (key == "GUID") {
    node.event.guid = ParseGuid(value);
  }
}

void TreeBuilder::DetailsField(std::string_view key, std::string_view value) {
  ReportDetails& details = report_.details.back();
  if (key == "Name") {
    details.name = value;
  } else if (key == "GUID") {
    details.guid = ParseGuid(value);
  } else {
    details.parameters.push_back({std::string(key), std::string(value)});
  }
}

void TreeBuilder::ConvertValues(Node& node) {
  if (!std::exchange(node.has_values, false)) return;
  if (!node.unit) {
    if (report_.whole) Damaged("a measurement has no unit, or one that is not ns, us or ms");
    return;
  }
  const TimeUnit unit = *node.unit;
  std::vector<std::int64_t>& nanos = node.nanos.emplace(values_.size());
  std::transform(values_.begin(), values_.end(), nanos.begin(),
                 [&](const Decimal& value) { return unit.ToNanos(value); });
}

void TreeBuilder::AddMeasurement(Node& parent, ReportMeasurement measurement) {
  if (parent.is_stand_in) return;
  const unsigned bit = measurement.name == kWallTime    ? kHasDurations
                       : measurement.name == kWallStart ? kHasStarts
                       : measurement.name == kWallStop  ? kHasStops
                                                        : 0U;
  if ((parent.wall_measurements & bit) != 0) return Damaged("a measurement has lost its event");
  parent.wall_measurements |= bit;
  if (parent.event.measurements.empty()) parent.event.measurements.reserve(3);
  parent.event.measurements.push_back(std::move(measurement));
}

void TreeBuilder::CloseNode() {
  Node node = std::move(nodes_.back());
  nodes_.pop_back();
  ConvertValues(node);
  ReportEvent& event = node.event;
  if (nodes_.empty() && node.has_type && !event.name.ends_with(kSectionEnding) &&
      (node.is_measurement || node.wall_measurements != 0)) {
    Damaged("an event is outside any section");
  }
  if (node.is_measurement) {
    if (!node.nanos && node.unit && report_.whole && !lost_) Damaged("a measurement has no values");
    if (node.nanos && !nodes_.empty()) {
      AddMeasurement(nodes_.back(), {std::move(event.name), event.offset, std::move(*node.nanos)});
    }
    return;
  }
  if (node.nanos) {
    event.measurements.insert(event.measurements.begin(),
                              {std::string(kWallTime), event.offset, std::move(*node.nanos)});
  }
  const bool may_repeat = node.serial.order == EventSerial::Order::kGoesBack ||
                          (report_.damaged && node.serial.value != 0);
  if (may_repeat && RepeatsASibling(node)) return Damaged("an event is repeated");
  if (!node.nanos && node.wall_measurements == (kHasStarts | kHasStops)) DeriveWallTime(event);
  (nodes_.empty() ? report_.sections : nodes_.back().event.children).push_back(std::move(event));
}

Report TreeBuilder::Finish() {
  report_.whole = Done() || (IsPiece() && nodes_.size() <= kNodesAroundPiece);
  while (!Done()) {
    if (InValues()) nodes_.back().has_values = false;
    if (Inside(Kind::kDetails)) report_.details.pop_back();
    Pop();
  }
  if (const std::optional<Place> loss = gaps_.Loss(); loss && !report_.damaged) {
    MoveTo(*loss);
    Damaged("by its number, events are missing before this one");
  }
  report_.bytes = checker_.MemoryUsed();
  return std::move(report_);
}

}  // namespace inferlap::report
