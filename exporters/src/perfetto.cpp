// Perfetto's protobuf trace. Each track is a packet sequence of its own, so that an event needs
// neither its track nor its full time, and each text is sent once per track.
#include <protozero/pbf_writer.hpp>

#include <limits>
#include <map>
#include <ostream>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "formats.hpp"
#include "perfetto_fields.hpp"
#include "text/escape.hpp"
#include "trace/trace.hpp"

namespace inferlap {
namespace perfetto {
namespace {

using Message = protozero::pbf_writer;

// A text, and the field of InternedData that declares it.
struct Interned {
  std::uint32_t field = 0;
  std::uint64_t id = 0;
  const std::string* text = nullptr;
};

struct EncodedKind {
  std::string fields;  // Of a TrackEvent: the category, name and arguments.
  std::vector<Interned> texts;
  std::uint32_t last_sequence = 0;  // That used it, and so knows it.
};

struct OpenSlice {
  Nanos end = 0;
  bool is_inference = false;
};

struct Sequence {
  std::uint32_t id = 0;
  Nanos clock = 0;
  std::vector<OpenSlice> open;
  std::unordered_set<std::uint32_t> knows_kind;
  std::set<std::pair<std::uint32_t, std::uint64_t>> knows_text;
};

constexpr Nanos kNever = std::numeric_limits<Nanos>::max();
constexpr std::size_t kFlushBytes = std::size_t{256} << 10;

class Writer final : public trace::Sink {
 public:
  explicit Writer(std::ostream& out) : out_(out) {}

  void OnProcess(std::uint32_t pid, std::string_view name) override {
    Message packet(trace_, kTracePacket);
    Message track(packet, packet::kTrackDescriptor);
    track.add_uint64(track::kUuid, ProcessUuid(pid));
    Message process(track, track::kProcess);
    process.add_uint32(owner::kPid, pid);
    process.add_string(owner::kProcessName, ValidUtf8(name));
  }

  void OnTrack(const trace::Track& declared) override {
    const Sequence& sequence = threads_[declared.tid] = BeginSequence();
    Message packet(trace_, kTracePacket);
    Message track(packet, packet::kTrackDescriptor);
    track.add_uint64(track::kUuid, sequence.id);
    Message thread(track, track::kThread);
    thread.add_uint32(owner::kPid, declared.pid);
    thread.add_uint32(owner::kTid, declared.tid);
    thread.add_string(owner::kThreadName, ValidUtf8(declared.Name()));
  }

  void OnKind(const trace::SliceKind& kind) override {
    EncodedKind& encoded = kinds_.emplace_back();
    const auto use = [&](std::uint32_t field, std::string_view text) {
      return encoded.texts.emplace_back(Intern(field, text)).id;
    };
    Message event(encoded.fields);
    event.add_uint64(event::kCategoryIds, use(interned::kCategories, CategoryOf(kind.role)));
    event.add_uint64(event::kNameId, use(interned::kEventNames, kind.name));
    for (const trace::Argument& argument : kind.arguments) {
      Message annotation(event, event::kAnnotations);
      annotation.add_uint64(annotation::kNameId, use(interned::kAnnotationNames, argument.key));
      annotation.add_uint64(annotation::kTextId, use(interned::kAnnotationTexts, argument.value));
    }
  }

  void OnSlice(const trace::Slice& slice) override {
    Sequence& sequence = threads_.at(slice.tid);
    while (!sequence.open.empty() && !Holds(sequence.open.back(), slice)) EndSlice(sequence);
    sequence.open.push_back(
        {.end = slice.duration == kNoTime ? kNever : slice.start + slice.duration,
         .is_inference = slice.inference_number.has_value()});
    FlushIfFull();
    Message packet(trace_, kTracePacket);
    Advance(packet, sequence, slice.start);
    Introduce(packet, sequence, slice.kind);
    Message event(packet, packet::kTrackEvent);
    Describe(event, event::kBegin, slice.kind);
    if (slice.inference_number) {
      Message annotation(event, event::kAnnotations);
      annotation.add_string(annotation::kName, "number");
      annotation.add_uint64(annotation::kUnsigned, *slice.inference_number);
    }
    for (const trace::Flow& flow : slice.flows_out) event.add_fixed64(event::kFlowsOut, flow.id);
    for (const trace::Flow& flow : slice.flows_in) event.add_fixed64(event::kFlowsIn, flow.id);
  }

  // Instants come in no order with their track's slices, so they carry their full time.
  void OnInstant(std::uint32_t tid, std::uint32_t kind, Nanos time) override {
    Sequence& sequence = threads_.at(tid);
    FlushIfFull();
    Message packet(trace_, kTracePacket);
    packet.add_uint64(packet::kTimestamp, time);
    packet.add_uint32(packet::kClockId, clock::kBootTime);
    packet.add_uint32(packet::kSequenceId, sequence.id);
    Introduce(packet, sequence, kind);
    Message event(packet, packet::kTrackEvent);
    Describe(event, event::kInstant, kind);
  }

  void OnCounter(std::uint32_t pid, const Counter& counter, Nanos origin) override {
    Sequence sequence = BeginSequence();
    DeclareCounter(sequence.id, pid, counter);
    for (const CounterSample& sample : counter.samples) {
      FlushIfFull();
      Message packet(trace_, kTracePacket);
      Advance(packet, sequence, sample.time - origin);
      Message event(packet, packet::kTrackEvent);
      event.add_enum(event::kType, event::kCounter);
      event.add_double(event::kCounterValue, counter.ValueOf(sample));
    }
  }

  void Finish() {
    for (auto& [tid, sequence] : threads_) {
      while (!sequence.open.empty() && sequence.open.back().end != kNever) EndSlice(sequence);
    }
    Flush();
  }

 private:
  // Every other track's uuid is its sequence's id.
  static std::uint64_t ProcessUuid(std::uint32_t pid) { return std::uint64_t{pid} << 32; }

  // What takes no time, at the very end of an inference, is still inside it.
  static bool Holds(const OpenSlice& open, const trace::Slice& slice) {
    return open.end > slice.start || (open.end == slice.start && slice.duration == 0 &&
                                      open.is_inference && !slice.inference_number);
  }

  static void Advance(Message& packet, Sequence& sequence, Nanos time) {
    packet.add_uint64(packet::kTimestamp, time - std::exchange(sequence.clock, time));
    packet.add_uint32(packet::kSequenceId, sequence.id);
  }

  Sequence BeginSequence() {
    Sequence sequence{.id = ++sequences_};
    Message packet(trace_, kTracePacket);
    packet.add_uint32(packet::kSequenceId, sequence.id);
    packet.add_uint32(packet::kSequenceFlags, packet::kStateCleared);
    {
      Message defaults(packet, packet::kDefaults);
      defaults.add_uint32(defaults::kClockId, clock::kOfSequence);
      Message(defaults, defaults::kTrackEvent).add_uint64(defaults::kTrackUuid, sequence.id);
    }
    Message snapshot(packet, packet::kClockSnapshot);
    for (const std::uint32_t id : {clock::kBootTime, clock::kOfSequence}) {
      Message reading(snapshot, clock::kSnapshotClocks);
      reading.add_uint32(clock::kId, id);
      reading.add_uint64(clock::kTime, 0);
      reading.add_bool(clock::kIncremental, id == clock::kOfSequence);
    }
    return sequence;
  }

  void DeclareCounter(std::uint64_t uuid, std::uint32_t pid, const Counter& counter) {
    Message packet(trace_, kTracePacket);
    Message track(packet, packet::kTrackDescriptor);
    track.add_uint64(track::kUuid, uuid);
    track.add_uint64(track::kParentUuid, ProcessUuid(pid));
    // Older releases of Perfetto ignore the unit's own field.
    const std::string unit = counter.unit.empty() ? "" : " (" + counter.unit + ")";
    track.add_string(track::kName, ValidUtf8(counter.name + unit));
    // Written even when empty: protozero leaves out a message without fields.
    Message(track, track::kCounter).add_string(track::kUnitName, ValidUtf8(counter.unit));
  }

  Interned Intern(std::uint32_t field, std::string_view text) {
    std::unordered_map<std::string, std::uint64_t>& ids = texts_[field];
    const auto entry = ids.try_emplace(ValidUtf8(text), ids.size() + 1).first;
    return {.field = field, .id = entry->second, .text = &entry->first};
  }

  // Sends those of the kind's texts that the sequence has not had.
  void Introduce(Message& packet, Sequence& sequence, std::uint32_t kind) {
    packet.add_uint32(packet::kSequenceFlags, packet::kNeedsState);
    if (std::exchange(kinds_[kind].last_sequence, sequence.id) == sequence.id ||
        !sequence.knows_kind.insert(kind).second) {
      return;
    }
    Message data(packet, packet::kInternedData);
    for (const Interned& text : kinds_[kind].texts) {
      if (!sequence.knows_text.emplace(text.field, text.id).second) continue;
      Message entry(data, text.field);
      entry.add_uint64(interned::kId, text.id);
      entry.add_string(interned::kText, *text.text);
    }
  }

  void Describe(Message& event, std::int32_t type, std::uint32_t kind) {
    event.add_enum(event::kType, type);
    // An open message is the tail of the buffer, so encoded fields can be added as they are.
    pending_ += kinds_[kind].fields;
  }

  void EndSlice(Sequence& sequence) {
    Message packet(trace_, kTracePacket);
    Advance(packet, sequence, sequence.open.back().end);
    sequence.open.pop_back();
    Message(packet, packet::kTrackEvent).add_enum(event::kType, event::kEnd);
  }

  // Only between packets.
  void FlushIfFull() {
    if (pending_.size() >= kFlushBytes) Flush();
  }

  void Flush() {
    out_.write(pending_.data(), static_cast<std::streamsize>(pending_.size()));
    pending_.clear();
  }

  std::ostream& out_;
  std::string pending_;
  Message trace_{pending_};
  std::uint32_t sequences_ = 0;
  std::map<std::uint32_t, Sequence> threads_;
  std::vector<EncodedKind> kinds_;
  std::map<std::uint32_t, std::unordered_map<std::string, std::uint64_t>> texts_;
};

}  // namespace
}  // namespace perfetto

void WritePerfetto(const Model& model, const ExportOptions& options, std::ostream& out) {
  perfetto::Writer writer(out);
  trace::LayOut(model, {.connections = options.flows}, writer);
  writer.Finish();
}

}  // namespace inferlap
