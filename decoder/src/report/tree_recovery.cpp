// Finds the place in a report's tree again after text was lost, repeated or broken into.
//
// Brackets alone would hang all that follows under the wrong event. But Arm NN indents by one tab
// for each level, so a line that is out of place shows itself, and a later one tells its own depth.
// Where the tabs did not survive, only the brackets' own faults are seen.
#include <algorithm>

#include "report/text.hpp"
#include "report/tree_builder.hpp"

namespace inferlap::report {
namespace {

bool IsClosing(std::string_view text) { return text.front() == '}' || text.front() == ']'; }
bool OpensObject(std::string_view text) { return text.front() == '"' && text.back() == '{'; }

}  // namespace

bool TreeBuilder::BeginLine(std::size_t tabs, std::string_view text) {
  if (!lost_ && frames_.back().tabs > 0) {
    // Other output is not indented so far, and may be a lone brace or number.
    if (tabs < kSectionTabs && (IsClosing(text) ? tabs == 0 : InValues())) return false;
    if (!FitsIndentation(tabs, text)) Interrupt("by its indentation, lines are lost or repeated");
  }
  if (lost_ && !Resumes(tabs, text)) return false;
  line_tabs_ = tabs < kSectionTabs ? 0 : tabs;
  line_serial_ = 0;
  const bool is_numbered = OpensObject(text) && (nodes_.empty() ? tabs == kSectionTabs : tabbed_);
  if (is_numbered && !TakeSerial(text)) return false;
  lost_ = false;
  return true;
}

bool TreeBuilder::TakeSerial(std::string_view text) {
  if (nodes_.empty()) serials_ = {};
  line_serial_ = Serials::Of(text);
  const Serials::Verdict verdict = serials_.Judge(text, line_serial_, frames_.back().serial);
  if (verdict == Serials::Verdict::kAfterGap && !lost_) Damaged("events are missing");
  if (verdict != Serials::Verdict::kOutOfPlace) return true;
  // The break is somewhere before this, so the last values may be another event's.
  if (!lost_ && !nodes_.back().event.measurements.empty()) {
    nodes_.back().event.measurements.pop_back();
    nodes_.back().wall_measurements = 0;
  }
  Interrupt("by its number, lines are lost or repeated");
  return false;
}

bool TreeBuilder::FitsIndentation(std::size_t tabs, std::string_view text) const {
  const Frame& open = frames_.back();
  if (IsClosing(text)) return tabs == open.tabs;
  if (tabs < kSectionTabs) return true;
  return OpensObject(text) && open.child_tabs > 0 ? tabs == open.child_tabs : tabs > open.tabs;
}

void TreeBuilder::Interrupt(std::string_view what) {
  if (!lost_) Damaged(what);
  if (!nodes_.empty()) {
    Node& open = nodes_.back();
    if (open.is_measurement || !open.unit) open.has_values = false;
    if (!tabbed_) return;
  }
  lost_ = true;
  // What comes next may be of another event at the same depth, so only the section stays open.
  while (nodes_.size() > 1 || (!nodes_.empty() && !Inside(Kind::kNode))) Pop();
  if (!nodes_.empty()) return;
  const auto is_details = [](const Frame& frame) { return frame.kind == Kind::kDetails; };
  if (std::any_of(frames_.begin(), frames_.end(), is_details)) report_.details.pop_back();
  ReturnToRoot();
}

// Whether the line has a sure place: it opens or ends a section, or opens something down to a
// workload. If so, this opens or closes what the line takes for granted.
bool TreeBuilder::Resumes(std::size_t tabs, std::string_view text) {
  if (OpensObject(text) && Contains(text, kSectionEnding) &&
      (nodes_.empty() || tabs == kSectionTabs)) {
    if (!nodes_.empty()) Pop();
    return true;
  }
  if (text.front() == '}' && tabs == kSectionTabs - 1) {
    if (!nodes_.empty()) Pop();
    return true;
  }
  if (nodes_.empty()) return false;
  if (!OpensObject(text)) return text.front() == '}' && tabs == kSectionTabs;
  if (tabs == kSectionTabs + 2) {
    line_tabs_ = kSectionTabs + 1;
    line_serial_ = 0;
    OpenNode(kExecuteEvent);
    nodes_.back().is_stand_in = true;
    return true;
  }
  return tabs == kSectionTabs + 1;
}

// Makes up for durations that are lost, where their starts and stops are not.
void TreeBuilder::DeriveWallTime(ReportEvent& event) {
  const auto find = [&](std::string_view name) {
    return std::find_if(event.measurements.begin(), event.measurements.end(),
                        [&](const ReportMeasurement& m) { return m.name == name; });
  };
  const auto starts = find(kWallStart);
  const auto stops = find(kWallStop);
  if (!report_.damaged) Damaged("an event has no durations");
  if (starts->values.size() != stops->values.size()) return;
  ReportMeasurement durations{std::string(kWallTime), starts->offset, stops->values};
  for (std::size_t i = 0; i < durations.values.size(); ++i) {
    std::int64_t& value = durations.values[i];
    const bool known = value != kUnreadableValue && starts->values[i] != kUnreadableValue;
    value = known ? std::clamp(value - starts->values[i], -kMaxReportValue, kMaxReportValue)
                  : kUnreadableValue;
  }
  event.measurements.insert(starts, std::move(durations));
}

}  // namespace inferlap::report
