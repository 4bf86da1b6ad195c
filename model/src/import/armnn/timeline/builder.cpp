#include "inferlap/model/builder.hpp"

#include <fmt/format.h>

#include <tuple>

#include "import/armnn/armnn.hpp"
#include "import/armnn/timeline/counters.hpp"
#include "import/armnn/timeline/resolve.hpp"
#include "inferlap/decoder/error.hpp"
#include "inferlap/model/units.hpp"
#include "support/sorting.hpp"

namespace inferlap {
namespace {

void KeepEachRecordOnce(Timeline& records) {
  SortUnique(records.labels, [](const Timeline::KeptLabel& label) { return label.guid; });
  SortUnique(records.entities, [](const Entity& entity) { return entity.guid; });
  SortUnique(records.event_classes, [](const EventClass& c) { return c.guid; });
  SortUnique(records.events, [](const Event& e) { return std::tie(e.guid, e.time, e.thread); });
  SortUnique(records.relationships, [](const Relationship& link) {
    return std::tie(link.guid, link.kind, link.head, link.tail, link.attribute);
  });
}

template <typename... Tables>
std::size_t BytesOfRows(const Tables&... tables) {
  return (... + (tables.size() * sizeof(tables[0])));
}

}  // namespace

struct ModelBuilder::State {
  explicit State(const BuildOptions& given) : options(given) {
    model.text = timeline::NewTextPool();
    model.census.format = armnn::kCaptureFormat;
    BeginStream();
  }

  void BeginStream() {
    stream.emplace(model, ProcessId(model.processes.size()));
    const std::uint64_t most = options.limits.memory_bytes / sizeof(Execution);
    if (options.expected_bytes > 0) {
      stream->executions.Expect(std::min(most, options.expected_bytes / RecordRun::kWireBytes));
    } else if (AddressSpaceIsFree()) {
      stream->executions.Expect(most);
    }
    count_at_stream = CountOf(model.census);
  }

  [[nodiscard]] bool StreamIsEmpty() const { return CountOf(model.census) == count_at_stream; }

  static std::uint64_t CountOf(const Census& c) {
    return c.packets + c.labels + c.entities + c.event_classes + c.relationships + c.events;
  }

  void EndStream() {
    if (StreamIsEmpty()) return;
    const ProcessId id = model.processes.Add(std::exchange(process, {}));
    timeline::Resolve(*stream, options.limits, model.census.packets > 0);
    std::exchange(counters, {}).MoveTo(model, id);
    if (options.keep_records) {
      KeepEachRecordOnce(records);
      model.timelines.Add(std::exchange(records, {}));
    }
    BeginStream();
  }

  void CheckMemory(std::uint64_t offset) {
    // Adding up the tables costs as much as a small packet does.
    constexpr std::uint64_t kMostBytesUnchecked = 64 << 10;
    if (offset - checked_offset < std::min(kMostBytesUnchecked, offset / 16)) return;
    checked_offset = offset;
    const std::size_t bytes =
        stream->Bytes() + counters.Bytes() +
        BytesOfRows(model.processes, model.layers, model.workloads, model.inferences,
                    model.executions, model.others, model.instants, records.entities,
                    records.events, records.relationships);
    if (bytes <= options.limits.memory_bytes) return;
    throw LimitError(fmt::format(
        "at offset {} it needs more than the memory limit of {}. Raise --max-memory to read it",
        offset, FormatBytes(options.limits.memory_bytes)));
  }

  BuildOptions options;
  Model model;
  std::uint64_t count_at_stream = 0;
  std::uint64_t packet_offset = 0;
  std::uint64_t checked_offset = 0;

  // Of the stream that is being read.
  std::optional<timeline::Stream> stream;
  Process process;
  timeline::Counters counters;
  Timeline records;
};

ModelBuilder::ModelBuilder(const BuildOptions& options)
    : state_(std::make_unique<State>(options)) {}

ModelBuilder::~ModelBuilder() = default;

void ModelBuilder::OnLabel(const Label& label) {
  State& s = *state_;
  if (label.text.size() > s.options.limits.label_bytes) {
    throw LimitError(fmt::format(
        "the packet at offset {} has a label of {} bytes, past the label length limit of {}",
        s.packet_offset, label.text.size(), s.options.limits.label_bytes));
  }
  ++s.model.census.labels;
  if (s.options.keep_records)
    s.records.labels.push_back({label.guid, s.model.text.Intern(label.text)});
  s.stream->Add(label);
}

void ModelBuilder::OnEntity(const Entity& entity) {
  State& s = *state_;
  ++s.model.census.entities;
  if (s.options.keep_records) [[unlikely]] {
    s.records.entities.push_back(entity);
  }
  s.stream->Add(entity);
}

void ModelBuilder::OnEventClass(const EventClass& event_class) {
  State& s = *state_;
  ++s.model.census.event_classes;
  if (s.options.keep_records) s.records.event_classes.push_back(event_class);
  s.stream->Add(event_class);
}

void ModelBuilder::OnEvent(const Event& event) {
  State& s = *state_;
  ++s.model.census.events;
  if (s.options.keep_records) [[unlikely]] {
    s.records.events.push_back(event);
  }
  s.stream->Add(event);
}

void ModelBuilder::OnRelationship(const Relationship& relationship) {
  State& s = *state_;
  ++s.model.census.relationships;
  if (s.options.keep_records) [[unlikely]] {
    s.records.relationships.push_back(relationship);
  }
  s.stream->Add(relationship);
}

bool ModelBuilder::OnRecordRun(const RecordRun& run) {
  State& s = *state_;
  if (s.options.keep_records || !s.stream->Add(run)) return false;
  Census& census = s.model.census;
  census.entities += 1;
  census.events += run.marks.size();
  census.relationships += 1 + run.owners.size() + run.marks.size();
  return true;
}

void ModelBuilder::OnStream() { state_->EndStream(); }

void ModelBuilder::OnPacket(const Packet& packet) {
  State& s = *state_;
  ++s.model.census.packets;
  s.packet_offset = packet.offset;
  s.stream->BeginPacket(packet.offset);
  s.CheckMemory(packet.offset);
}

void ModelBuilder::OnMetadata(const Metadata& metadata) {
  state_->process = {metadata.pid, metadata.process, ReleaseOf(metadata.software)};
}

void ModelBuilder::OnMessageDirectory(const MessageDirectory& /*directory*/) {
  state_->stream->BeginDirectory();
}

void ModelBuilder::OnCounterDirectory(const CounterDirectory& directory) {
  state_->counters.Add(directory);
}

void ModelBuilder::OnCounterValues(const CounterValues& values) {
  if (state_->counters.Add(values)) return;
  state_->model.Note({Problem::kImplausibleTimes, 1, state_->packet_offset, "a counter sample"});
}

void ModelBuilder::OnUnknownMessage(const UnknownMessage& message) {
  state_->model.Note(
      {Problem::kUnknownMessage, 1, state_->packet_offset, message.declaration.name});
  for (const Guid guid : message.guids) state_->stream->MarkUsed(guid);
}

void ModelBuilder::OnProblem(const Diagnostic& diagnostic) {
  if (diagnostic.problem == Problem::kDamagedBytes || diagnostic.problem == Problem::kCutOff) {
    state_->stream->DistrustLastRecord();
  }
  state_->model.Note(diagnostic);
}

Model ModelBuilder::Finish() {
  const std::unique_ptr<State> state =
      std::exchange(state_, std::make_unique<State>(state_->options));
  state->EndStream();
  Model& model = state->model;
  const Census& census = model.census;
  // After damage, a missing timeline is no reason to blame an option.
  if (census.packets > 0 && census.entities + census.events == 0 && model.IsWhole()) {
    model.Note({Problem::kNoTimeline});
  }
  for (Diagnostic& diagnostic : model.diagnostics) {
    if (diagnostic.problem != Problem::kUnknownAttribution) continue;
    diagnostic.detail +=
        ". Arm NN cuts the late declaration of a large network short, so have the timeline on "
        "while the network loads, and record without --delay";
  }
  return std::move(model);
}

}  // namespace inferlap
