// Cuts a trace into batches where events seem to end, and parses those side by side. A batch that
// does not parse, because it is damaged or was cut in the wrong place, is read event by event.
#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <future>
#include <string>
#include <utility>

#include "chrome/event_parser.hpp"
#include "chrome/syntax.hpp"
#include "inferlap/decoder/chrome/events.hpp"
#include "inferlap/decoder/error.hpp"

namespace inferlap::chrome {
namespace {

constexpr std::size_t kBatchBytes = std::size_t{384} << 10;
constexpr std::size_t kMostBatches = 4;
constexpr std::string_view kEventsKey = "\"traceEvents\"";

struct Batch {
  explicit Batch(std::span<const std::string_view> keys) : parser(keys) {}

  // The events' text after one added "[". While it is parsed, its last comma is a "]".
  std::string text = "[";
  std::uint64_t offset = 0;  // Where the text after the added "[" is in the input.
  EventParser parser;
  std::future<bool> parsed;  // Last, so that it is waited for before the rest is destroyed.
};

}  // namespace

class EventReader::Framer {
 public:
  Framer(EventSink& sink, std::span<const std::string_view> keys, const Limits& limits)
      : sink_(sink), keys_(keys), limits_(limits), single_(keys) {}

  void Feed(std::string_view text) {
    if (part_ == Part::kBefore) return FindEvents(text);
    if (part_ == Part::kAfter) return CheckTrailer(text);
    filling_->text += text;
    if (filling_->text.size() >= kBatchBytes) CutBatch();
  }

  void Finish(bool needs_end) {
    if (part_ == Part::kBefore) return Note(Problem::kCutOff, 0, "it ends before its first event");
    while (!parsing_.empty()) DeliverOldest();
    const std::uint64_t end = filling_->offset + filling_->text.size() - 1;
    ReadEventByEvent(*filling_, true);
    if (part_ == Part::kEvents && (needs_end || !is_bare_ || !unread_.empty())) {
      Note(Problem::kCutOff, end - unread_.size(),
           unread_.empty() ? "its list of events has no end" : "its last event is incomplete");
    }
  }

 private:
  enum class Part : std::uint8_t { kBefore, kEvents, kAfter };

  void Note(Problem problem, std::uint64_t offset, std::string detail) {
    sink_.OnProblem({problem, 1, offset, std::move(detail)});
  }

  void FindEvents(std::string_view text) {
    const std::size_t searched = unread_.size() - std::min(unread_.size(), std::size_t{1024});
    unread_ += text;
    const std::size_t first = unread_.find_first_not_of(kJsonSpace);
    is_bare_ = first != std::string::npos && unread_[first] == '[';
    const std::size_t bracket =
        is_bare_ ? first : unread_.find('[', unread_.find(kEventsKey, searched));
    if (bracket == std::string::npos) {
      if (unread_.size() <= limits_.packet_bytes) return;
      throw LimitError(
          fmt::format("no event comes within the limit of {} bytes", limits_.packet_bytes));
    }
    part_ = Part::kEvents;
    filling_->offset = bracket + 1;
    Feed(std::string_view(std::exchange(unread_, {})).substr(bracket + 1));
  }

  void CheckTrailer(std::string_view text) {
    const bool has_more = is_bare_ ? text.find_first_not_of(kJsonSpace) != std::string_view::npos
                                   : text.find(kEventsKey) != std::string_view::npos;
    if (has_more && !std::exchange(noted_trailer_, true)) {
      Note(Problem::kDamagedProfile, events_end_,
           "text follows the end of its events, as if two files had been joined, and that text was "
           "not read");
    }
  }

  void CutBatch() {
    if (parsing_.size() == kMostBatches) DeliverOldest();
    std::unique_ptr<Batch> next = spare_ ? std::move(spare_) : std::make_unique<Batch>(keys_);
    Batch& batch = *parsing_.emplace_back(std::exchange(filling_, std::move(next)));
    const std::size_t comma = LastSeparator(batch.text);
    const std::size_t size = comma == std::string::npos ? batch.text.size() : comma + 1;
    filling_->text.assign("[").append(batch.text, size);
    filling_->offset = batch.offset + size - 1;
    batch.text.resize(size);
    if (comma == std::string::npos) return;
    batch.parsed = std::async(std::launch::async | std::launch::deferred, [&batch] {
      const std::size_t first = batch.text.find_first_not_of(kJsonSpace, 1);
      const bool is_unescaped =
          std::string_view(batch.text).substr(first).starts_with(kUnescapedEventStart);
      if (is_unescaped && batch.text.find('\\') != std::string::npos) return false;
      batch.text.back() = ']';
      const bool is_sound = batch.parser.Parse(batch.text, is_unescaped);
      batch.text.back() = ',';
      return is_sound;
    });
  }

  void DeliverOldest() {
    spare_ = std::move(parsing_.front());
    parsing_.pop_front();
    const bool is_parsed = spare_->parsed.valid() && spare_->parsed.get();
    if (!is_parsed || !unread_.empty() || part_ == Part::kAfter) {
      return ReadEventByEvent(*spare_, false);
    }
    for (Event& event : spare_->parser.Events()) Deliver(event, spare_->offset + event.offset - 1);
  }

  void Deliver(Event& event, std::uint64_t offset) {
    event.offset = offset;
    if (event.name.size() > limits_.label_bytes) {
      throw LimitError(fmt::format("the name at offset {} is longer than the limit of {} bytes",
                                   offset, limits_.label_bytes));
    }
    sink_.OnEvent(event);
  }

  // Leaves an event whose end has not come in `unread_`.
  void ReadEventByEvent(const Batch& batch, bool is_last) {
    if (part_ == Part::kAfter) return CheckTrailer(std::string_view(batch.text).substr(1));
    const std::uint64_t start = batch.offset - unread_.size();
    unread_.append(batch.text, 1);
    std::string_view rest = unread_;
    while (true) {
      rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n,"), rest.size()));
      const std::uint64_t offset = start + (unread_.size() - rest.size());
      if (rest.starts_with(']')) {
        part_ = Part::kAfter;
        events_end_ = offset + 1;
        return CheckTrailer(rest.substr(1));
      }
      if (rest.empty()) break;
      const Extent extent = ReadOneEvent(rest, offset);
      if (extent.kind == Extent::Kind::kWhole) {
        rest.remove_prefix(extent.size);
        continue;
      }
      const std::size_t next = FirstSeparator(rest);
      if (extent.kind == Extent::Kind::kIncomplete && (!is_last || next == std::string::npos)) {
        if (rest.size() <= limits_.packet_bytes) break;
        throw LimitError(fmt::format("the event at offset {} is larger than the limit of {} bytes",
                                     offset, limits_.packet_bytes));
      }
      Note(Problem::kDamagedProfile, offset, "an event cannot be read");
      rest.remove_prefix(std::min(next, rest.size()));
    }
    unread_.erase(0, unread_.size() - rest.size());
  }

  Extent ReadOneEvent(std::string_view text, std::uint64_t offset) {
    if (!text.starts_with('{')) return {Extent::Kind::kBroken};
    if (!text.starts_with(kUnescapedEventStart)) {
      const Extent extent = MeasureValue(text, limits_.nesting);
      json_.assign("[").append(text.substr(0, extent.size));
      if (extent.kind == Extent::Kind::kIncomplete || DeliverIfSound(offset)) return extent;
    }
    json_ = "[";
    const std::size_t added = AppendEscaped(text, json_);
    const bool is_followed = json_.size() - 1 - added < text.size();
    const Extent extent = MeasureValue(std::string_view(json_).substr(1), limits_.nesting);
    if (extent.kind == Extent::Kind::kIncomplete && !is_followed) return extent;
    json_.resize(1 + extent.size);
    if (extent.size <= added || !DeliverIfSound(offset)) return {Extent::Kind::kBroken};
    return {Extent::Kind::kWhole, extent.size - added};
  }

  // `json_` holds a "[" and one event, or nothing more if the event was not whole.
  bool DeliverIfSound(std::uint64_t offset) {
    // Names are bytes to a runtime, and may be in any code page.
    if (!IsUtf8(json_)) {
      std::replace_if(
          json_.begin(), json_.end(), [](char c) { return (c & 0x80) != 0; }, '?');
    }
    if (json_.size() == 1 || !single_.Parse(json_ += ']', false)) return false;
    Deliver(single_.Events().front(), offset);
    return true;
  }

  EventSink& sink_;
  std::span<const std::string_view> keys_;
  Limits limits_;
  Part part_ = Part::kBefore;
  bool is_bare_ = false;  // The array is the whole document.
  bool noted_trailer_ = false;
  std::uint64_t events_end_ = 0;
  std::unique_ptr<Batch> filling_ = std::make_unique<Batch>(keys_);
  std::deque<std::unique_ptr<Batch>> parsing_;
  std::unique_ptr<Batch> spare_;
  std::string unread_;
  std::string json_;
  EventParser single_;
};

EventReader::EventReader(EventSink& sink, std::span<const std::string_view> argument_keys,
                         const Limits& limits)
    : framer_(std::make_unique<Framer>(
          sink, argument_keys.first(std::min(argument_keys.size(), kMostArguments)), limits)) {}

EventReader::~EventReader() = default;

void EventReader::Feed(Bytes chunk) { framer_->Feed(AsText(chunk)); }

void EventReader::Finish(bool needs_end) { framer_->Finish(needs_end); }

}  // namespace inferlap::chrome
