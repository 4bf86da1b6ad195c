// Builds a model from timeline records, which may come in any order and in either dialect.
#pragma once

#include <memory>

#include "inferlap/decoder/armnn/records.hpp"
#include "inferlap/decoder/limits.hpp"
#include "inferlap/model/model.hpp"

namespace inferlap {

struct BuildOptions {
  // Also list every record in Model::timelines. That takes about seven times the memory.
  bool keep_records = true;
  Limits limits;
  // The size of the capture, if known. It only saves time.
  std::uint64_t expected_bytes = 0;
};

// Give it to a CaptureReader, or call its sink functions yourself. They throw only LimitError.
class ModelBuilder final : public RecordSink {
 public:
  explicit ModelBuilder(const BuildOptions& options = {});
  ~ModelBuilder() override;

  void OnLabel(const Label& label) override;
  void OnEntity(const Entity& entity) override;
  void OnEventClass(const EventClass& event_class) override;
  void OnEvent(const Event& event) override;
  void OnRelationship(const Relationship& relationship) override;
  bool OnRecordRun(const RecordRun& run) override;

  void OnStream() override;
  void OnPacket(const Packet& packet) override;
  void OnMetadata(const Metadata& metadata) override;
  void OnMessageDirectory(const MessageDirectory& directory) override;
  void OnUnknownMessage(const UnknownMessage& message) override;
  void OnCounterDirectory(const CounterDirectory& directory) override;
  void OnCounterValues(const CounterValues& values) override;
  void OnProblem(const Diagnostic& diagnostic) override;

  // Resolves all that was fed. The builder is empty afterwards.
  Model Finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace inferlap
