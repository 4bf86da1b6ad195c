// Prints every packet of a capture, and every record in it, with its offset.
#pragma once

#include <string>
#include <unordered_map>

#include "inferlap/decoder/armnn/capture_reader.hpp"
#include "inferlap/decoder/record_writer.hpp"

namespace inferlap {

class CapturePrinter final : public RecordSink {
 public:
  CapturePrinter(RecordWriter& lines, const Limits& limits)
      : lines_(lines), reader_(*this, limits) {}

  CaptureReader& Reader() { return reader_; }

  void OnLabel(const Label& label) override;
  void OnEntity(const Entity& entity) override;
  void OnEventClass(const EventClass& event_class) override;
  void OnEvent(const Event& event) override;
  void OnRelationship(const Relationship& link) override;
  void OnStream() override { meanings_.clear(); }
  void OnPacket(const Packet& packet) override;
  void OnMetadata(const Metadata& metadata) override;
  void OnMessageDirectory(const MessageDirectory& directory) override;
  void OnUnknownMessage(const UnknownMessage& message) override;
  void OnCounterDirectory(const CounterDirectory& directory) override;
  void OnCounterSelection(const CounterSelection& selection) override;
  void OnCounterValues(const CounterValues& values) override;
  void OnProblem(const Diagnostic& diagnostic) override { lines_.AddProblem(diagnostic); }

 private:
  RecordWriter& Begin(std::string_view record) {
    return lines_.Begin(reader_.RecordOffset(), 1, record);
  }
  [[nodiscard]] const std::string* MeaningOf(Guid guid) const;

  RecordWriter& lines_;
  CaptureReader reader_;
  std::unordered_map<Guid, std::string> meanings_;  // Of the labels and event classes so far.
};

}  // namespace inferlap
