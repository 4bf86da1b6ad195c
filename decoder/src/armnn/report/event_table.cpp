#include "armnn/report/event_table.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "armnn/report/syntax.hpp"

namespace inferlap::report {
namespace {

std::string_view LastWord(std::string_view text) {
  std::size_t start = text.size();
  while (start > 0 && !IsBlank(text[start - 1]) && text[start - 1] != '\xA0') --start;
  return text.substr(start);
}

void DropLast(std::string_view& text, std::size_t size) {
  text = TrimRight(text.substr(0, text.size() - size));
  while (text.ends_with("\xC2\xA0")) text = TrimRight(text.substr(0, text.size() - 2));
}

// A number too wide for its column touches the one before, which has six decimals.
std::optional<Decimal> TakeLastNumber(std::string_view& text) {
  constexpr std::size_t kPointAndDecimals = 7;
  std::string_view word = LastWord(text);
  const std::size_t point = word.rfind('.');
  if (point == kNowhere || point == 0) return std::nullopt;
  if (const std::size_t earlier = word.rfind('.', point - 1); earlier != kNowhere) {
    word.remove_prefix(std::min(earlier + kPointAndDecimals, point));
  }
  DropLast(text, word.size());
  return ParseDecimal(word);
}

// The section that an event of this name begins, if any.
std::string_view SectionBegunBy(std::string_view name) {
  if (name == "EnqueueWorkload") return kInferenceSection;
  if (name == "Optimizer") return kOptimizeSection;
  return name == "LoadedNetwork" ? kLoadSection : std::string_view();
}

}  // namespace

// Nests rows by their times, and files each with the same event of earlier inferences: the one
// that has the same parent, the same name, and as many namesakes before it.
class EventTable::RowNester {
 public:
  explicit RowNester(EventTable& table) : table_(table), unit_(table.GuessUnit()), nodes_(1) {}

  void Add(const Row& row) {
    const Label& label = table_.labels_[row.label];
    const std::string_view section = SectionBegunBy(label.name);
    const Open event{0, ++visits_, unit_.ToNanos(row.start), unit_.ToNanos(row.duration)};
    if (!section.empty()) open_.clear();
    while (!open_.empty() && !BelongsTo(open_.back(), event, label.name)) open_.pop_back();
    if (open_.empty() && section.empty()) {
      if (label.name.ends_with(kExecuteEvent))
        table_.NoteLoss(row.place, "a row is in no inference");
      return;
    }
    table_.checker_.CheckNesting(open_.size() + 1, row.place);

    const std::size_t node = NodeFor(row, section);
    std::vector<ReportMeasurement>& measurements = nodes_[node].event.measurements;
    measurements[0].values.push_back(event.duration);
    measurements[1].values.push_back(event.start);
    measurements[2].values.push_back(unit_.ToNanos(row.stop));
    open_.push_back(event);
    open_.back().node = node;
  }

  std::vector<ReportEvent> Sections() { return Assemble(0).children; }

 private:
  static constexpr std::int64_t kSlack = 1000;

  struct Node {
    ReportEvent event;
    std::vector<std::size_t> children;
  };
  struct Open {
    std::size_t node;
    std::size_t visit;
    std::int64_t start;
    std::int64_t duration;
  };
  struct Namesakes {
    std::vector<std::size_t> nodes;
    std::size_t visit = 0;  // Of the parent, in which `used` of them have come.
    std::size_t used = 0;
  };

  [[nodiscard]] bool BelongsTo(const Open& parent, const Open& event, std::string_view name) const {
    // Names decide where the clock may have wrapped, or has too few digits.
    const bool far_after = std::min(parent.start, event.start) > kReportClockPeriod &&
                           parent.duration >= 0 &&
                           event.start - parent.start > parent.duration + kSlack;
    if (far_after) return false;
    if (name == kExecuteEvent) return open_.size() == 1;
    if (nodes_[parent.node].event.name == kExecuteEvent && name.ends_with("_Execute")) return true;
    if (parent.start == kUnreadableValue || event.start == kUnreadableValue) return false;
    std::int64_t delay = event.start - parent.start;
    if (delay < 0) delay += kReportClockPeriod;
    return delay >= 0 && delay < parent.duration;
  }

  std::size_t NodeFor(const Row& row, std::string_view section) {
    const std::size_t parent = open_.empty() ? 0 : open_.back().node;
    const std::size_t visit = open_.empty() ? visits_ : open_.back().visit;
    Namesakes& namesakes = namesakes_[{parent, row.label}];
    if (std::exchange(namesakes.visit, visit) != visit) namesakes.used = 0;
    if (namesakes.used == namesakes.nodes.size()) {
      const Label& label = table_.labels_[row.label];
      table_.checker_.CountMemory(3 * sizeof(ReportEvent) + label.name.size(), row.place);
      ReportEvent event{.name = section.empty() ? label.name : std::string(section),
                        .offset = row.place.offset,
                        .device = label.device};
      for (const std::string_view name : {kWallTime, kWallStart, kWallStop}) {
        event.measurements.push_back({std::string(name), row.place.offset, {}});
      }
      namesakes.nodes.push_back(nodes_.size());
      nodes_[parent].children.push_back(nodes_.size());
      nodes_.push_back({std::move(event), {}});
    }
    return namesakes.nodes[namesakes.used++];
  }

  ReportEvent Assemble(std::size_t node) {
    ReportEvent event = std::move(nodes_[node].event);
    for (const std::size_t child : nodes_[node].children) event.children.push_back(Assemble(child));
    return event;
  }

  EventTable& table_;
  TimeUnit unit_;
  std::vector<Node> nodes_;  // The first holds the sections.
  std::vector<Open> open_;
  std::map<std::pair<std::size_t, std::size_t>, Namesakes> namesakes_;  // By parent and label.
  std::size_t visits_ = 0;
};

bool EventTable::AddRow(std::string_view text, Place place) {
  if (TakeRow(text, place)) return true;
  const bool is_of_a_row = Contains(text, "_Execute ") || Contains(text, "EnqueueWorkload ");
  if (is_of_a_row && !unreadable_) unreadable_ = place;
  return false;
}

bool EventTable::TakeRow(std::string_view text, Place place) {
  text = Trim(text);
  std::string_view device = LastWord(text);
  const auto is_in_name = [](char c) { return IsLetter(c) || IsDigit(c) || c == '_'; };
  if (device.empty() || !IsLetter(device[0]) ||
      !std::all_of(device.begin(), device.end(), is_in_name)) {
    return false;
  }
  DropLast(text, device.size());
  const std::optional<Decimal> stop = TakeLastNumber(text);
  const std::optional<Decimal> start = TakeLastNumber(text);
  const std::optional<Decimal> duration = TakeLastNumber(text);
  if (!stop || !start || !duration || text.empty()) return false;

  // All inferences must be one event, whatever has become of this word.
  if (!SectionBegunBy(text).empty()) device = "Unknown";

  checker_.CheckText(std::max(text.size(), device.size()), place);
  checker_.CountMemory(sizeof(Row), place);
  key_.assign(text).append(" ").append(device);
  const auto [entry, is_new] = label_positions_.try_emplace(key_, labels_.size());
  if (is_new) {
    checker_.CountMemory(2 * (sizeof(Label) + key_.size()), place);
    const bool known = device != "Unknown" && device != "Undefined";
    labels_.push_back({std::string(text), std::string(known ? device : "")});
  }
  rows_.push_back({entry->second, *duration, *start, *stop, place});
  last_line_ = place.line;
  return true;
}

// The header always says milliseconds, which was true until 18.11. Such a table shows itself: read
// as microseconds, it would have fractions of a nanosecond, and a workload faster than any is.
TimeUnit EventTable::GuessUnit() const {
  constexpr std::uint32_t kBillionthsPerNanosecond = 1'000'000;
  bool too_fine = false;
  bool too_fast = false;
  for (const Row& row : rows_) {
    const std::string& name = labels_[row.label].name;
    if (name == "PrepareInputs" || name == kAllocationEvent) {
      return TimeUnit::Microseconds();
    }
    too_fine = too_fine || row.duration.billionths % kBillionthsPerNanosecond != 0;
    too_fast = too_fast || (row.duration.whole == 0 && name.ends_with("_Execute"));
  }
  return too_fine && too_fast ? TimeUnit::Milliseconds() : TimeUnit::Microseconds();
}

void EventTable::NoteLoss(Place place, std::string_view what) {
  damaged_ = true;
  sink_.OnProblem(DamageAt(place, what));
}

bool EventTable::EndsInUnknownDevice() const {
  const std::string& device = labels_[rows_.back().label].device;
  const auto has_it = [&](const Row& row) { return labels_[row.label].device == device; };
  return !device.empty() && std::none_of(rows_.begin(), rows_.end() - 1, has_it);
}

Report EventTable::Finish(Place end, bool saw_end) {
  // Without its line end, the last row may have lost some of its last word.
  if (!rows_.empty() && end.line == last_line_ && EndsInUnknownDevice()) rows_.pop_back();
  // At the very end, such a row is only where the text was cut off.
  if (unreadable_ && (saw_end || unreadable_->line + 1 < end.line)) {
    NoteLoss(*unreadable_, "a row of the table is not a name, three times and a device");
  }
  RowNester nester(*this);
  for (const Row& row : rows_) nester.Add(row);
  // An empty line follows the last row.
  const bool whole = saw_end || end.line > last_line_ + 1;
  return {ReportForm::kTable, start_.offset, start_.line, whole, checker_.MemoryUsed(), {},
          nester.Sections(),  damaged_};
}

}  // namespace inferlap::report
