// Finds the place in a report's tree again after text was lost, repeated or broken into.
//
// Brackets alone would hang all that follows under the wrong event. But Arm NN indents by one tab
// for each level, so a line that is out of place shows itself, and a later one tells its own depth.
// Where the tabs did not survive, only the brackets' own faults are seen.
#include <algorithm>
#include <span>

#include "armnn/report/syntax.hpp"
#include "armnn/report/tree_builder.hpp"

namespace inferlap::report {
namespace {

bool IsClosing(std::string_view text) { return text.front() == '}' || text.front() == ']'; }
bool IsToken(std::string_view text) {
  return IsClosing(text) || IsDigit(text.front()) || (text.front() == '"' && Contains(text, "\":"));
}
bool OpensObject(std::string_view text) { return text.front() == '"' && text.back() == '{'; }

// Null if it has none.
const std::vector<std::int64_t>* ValuesNamed(const ReportEvent& event, std::string_view name) {
  for (const ReportMeasurement& measurement : event.measurements) {
    if (measurement.name == name) return &measurement.values;
  }
  return nullptr;
}

}  // namespace

bool TreeBuilder::BeginLine(std::string_view indent, std::string_view text) {
  const std::size_t tabs = std::count(indent.begin(), indent.end(), '\t');
  const bool became_spaces = tabs < kSectionTabs && indent.size() >= frames_.back().tabs;
  if (!lost_ && frames_.back().tabs > 0 && !became_spaces) {
    // Other output is not indented so far, and may be a lone brace or number.
    if (tabs < kSectionTabs && (IsClosing(text) || InValues())) return false;
    if (IsToken(text) && !FitsIndentation(tabs, text)) {
      Interrupt("by its indentation, lines are lost or repeated");
    }
  }
  if (lost_ && !Resumes(tabs, text)) return false;
  lost_ = false;
  line_tabs_ = tabs < kSectionTabs ? 0 : tabs;
  line_is_deep_ = line_tabs_ > frames_.back().tabs;
  return true;
}

// A message that comes between two tokens takes nothing. One inside a key shows by what follows it.
bool TreeBuilder::IsBrokenBy(std::string_view rest) const {
  return !nodes_.empty() && (Inside(Kind::kOtherArray) || (line_is_deep_ && IsDigit(rest.front())));
}

// Says whether the object that the key opens belongs here.
bool TreeBuilder::TakeSerial(std::string_view key, EventSerial& serial) {
  const std::string_view name = WithoutSerial(key);
  const std::uint64_t value = SerialOf(key);
  if (name != kWallTime && name != kWallStart && name != kWallStop) {
    const bool is_kernel =
        !nodes_.empty() && (value == nodes_.back().serial.value ||
                            (Contains(name, "KernelTimer/") && !name.ends_with("_Execute")));
    if (is_kernel) return true;
    last_serial_ = serial = nodes_.empty() ? EventSerial{value} : last_serial_.Next(value);
    // Arm's own sample leaves out an event's first children.
    const bool is_first_child = !nodes_.empty() && nodes_.back().event.children.empty();
    if (is_first_child && serial.order == EventSerial::Order::kAfterGap) serial.order = {};
    return true;
  }
  if (nodes_.empty()) return true;
  EventSerial& event = nodes_.back().serial;
  const bool was_borne_out = event.is_borne_out;
  const bool fits = event.Admit(value);
  if (tabbed_ && event.is_borne_out && !was_borne_out) gaps_.Count(event.order, place_);
  if (event.value == last_serial_.value) last_serial_ = event;
  if (fits || !tabbed_) return true;
  // The break is somewhere before this, so the last values may be another event's.
  Node& open = nodes_.back();
  if (!open.event.measurements.empty()) open.event.measurements.pop_back();
  open.wall_measurements = 0;
  Interrupt("by its number, lines are lost or repeated");
  return false;
}

// Keys may repeat, but not with the same starts to the nanosecond. Where damage has taken those,
// the same durations are enough.
bool TreeBuilder::RepeatsASibling(const Node& node) {
  const auto is_same = [&](const ReportEvent& other) {
    if (other.name != node.event.name) return false;
    for (const std::string_view name : {kWallStart, kWallTime}) {
      const auto* const ours = ValuesNamed(node.event, name);
      const auto* const theirs = ValuesNamed(other, name);
      if (ours != nullptr && theirs != nullptr) return *ours == *theirs;
      if (!report_.damaged) break;
    }
    return false;
  };
  if (nodes_.empty()) return false;
  const auto is_among_last = [&](std::span<const ReportEvent> events) {
    constexpr std::size_t kMostCompared = 64;
    events = events.last(std::min(events.size(), kMostCompared));
    return std::any_of(events.begin(), events.end(), is_same);
  };
  // A stand-in goes on with the children of the event before it.
  const std::vector<ReportEvent>& in_section = nodes_.front().event.children;
  return is_among_last(nodes_.back().event.children) ||
         (nodes_.back().is_stand_in && !in_section.empty() &&
          is_among_last(in_section.back().children));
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
  if (nodes_.empty()) return false;
  if (!OpensObject(text)) return text.front() == '}' && tabs == kSectionTabs;
  if (tabs == kSectionTabs + 2) {
    line_tabs_ = kSectionTabs + 1;
    OpenNode(kExecuteEvent);
    nodes_.back().is_stand_in = true;
    return true;
  }
  return tabs == kSectionTabs + 1;
}

// Makes up for durations that are lost, where their starts and stops are not.
void TreeBuilder::DeriveWallTime(ReportEvent& event) {
  if (!report_.damaged) Damaged("an event has no durations");
  const auto* const starts = ValuesNamed(event, kWallStart);
  const auto* const stops = ValuesNamed(event, kWallStop);
  if (starts == nullptr || stops == nullptr || starts->size() != stops->size()) return;
  ReportMeasurement durations{std::string(kWallTime), event.offset, *stops};
  for (std::size_t i = 0; i < starts->size(); ++i) {
    std::int64_t& value = durations.values[i];
    const bool known = value != kUnreadableValue && (*starts)[i] != kUnreadableValue;
    value = known ? std::clamp(value - (*starts)[i], -kMaxReportValue, kMaxReportValue)
                  : kUnreadableValue;
  }
  event.measurements.push_back(std::move(durations));
}

}  // namespace inferlap::report
