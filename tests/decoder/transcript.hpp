// Reads a capture into one line of text per record, which makes expectations easy to state.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <vector>

#include "inferlap/decoder/capture_reader.hpp"
#include "support/fixtures.hpp"

namespace inferlap::test {

class Transcript final : public RecordSink {
 public:
  explicit Transcript(std::string_view capture, std::size_t chunk_bytes = SIZE_MAX) {
    CaptureReader reader(*this);
    while (!capture.empty()) {
      // A copy of its own, so that a sanitizer sees any read past the chunk.
      const std::vector<char> chunk(capture.begin(),
                                    capture.begin() + std::min(chunk_bytes, capture.size()));
      reader.Feed(std::as_bytes(std::span(chunk)));
      capture.remove_prefix(chunk.size());
    }
    reader.Finish();
  }

  void OnLabel(const Label& r) override { Add("label {} {}", r.guid, r.text); }
  void OnEntity(const Entity& r) override { Add("entity {}", r.guid); }
  void OnEventClass(const EventClass& r) override { Add("class {} {}", r.guid, r.name); }
  void OnEvent(const Event& r) override { Add("event {} {} {}", r.guid, r.time, r.thread); }
  void OnRelationship(const Relationship& r) override {
    Add("{} {} {} {} {}", NameOf(r.kind), r.guid, r.head, r.tail, r.attribute);
  }
  void OnUnknownMessage(const UnknownMessage& r) override {
    Add("unknown {} {}", r.declaration.name, fmt::join(r.guids, ","));
  }
  void OnCounterSelection(const CounterSelection& r) override {
    Add("select {} {} {}", r.period_us, r.job.value_or(0), fmt::join(r.uids, ","));
  }
  void OnCounterValues(const CounterValues& r) override {
    for (const auto& value : r.values) {
      Add("sample {} {} {} {}={}", r.time, r.job.value_or(0), r.after_job, value.uid, value.value);
    }
  }
  void OnStream() override { ++streams; }
  void OnPacket(const Packet& packet) override { packet_offsets.push_back(packet.offset); }
  void OnMetadata(const Metadata& r) override { metadata = r; }
  void OnCounterDirectory(const CounterDirectory& r) override { counters = r; }
  void OnProblem(const Diagnostic& d) override {
    problems.push_back(fmt::format("{} at {}", InfoOf(d.problem).code, d.offset.value_or(0)));
    details.push_back(d.detail);
  }

  std::vector<std::string> records;
  std::vector<std::string> problems;
  std::vector<std::string> details;
  std::vector<std::uint64_t> packet_offsets;
  int streams = 0;
  Metadata metadata;
  CounterDirectory counters;

 private:
  template <typename... Arguments>
  void Add(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    records.push_back(fmt::format(format, std::forward<Arguments>(arguments)...));
  }
};

}  // namespace inferlap::test
