#include "import/armnn/dump/capture_printer.hpp"

#include <fmt/format.h>

#include <vector>

namespace inferlap {

const std::string* CapturePrinter::MeaningOf(Guid guid) const {
  const auto found = meanings_.find(guid);
  return found == meanings_.end() ? nullptr : &found->second;
}

void CapturePrinter::OnLabel(const Label& label) {
  meanings_.emplace(label.guid, label.text);
  Begin("label").Id("guid", label.guid).Field("text", label.text).End();
}

void CapturePrinter::OnEntity(const Entity& entity) {
  Begin("entity").Id("guid", entity.guid).End();
}

void CapturePrinter::OnEventClass(const EventClass& event_class) {
  Begin("event_class").Id("guid", event_class.guid);
  if (event_class.name != 0) {
    const std::string* name = MeaningOf(event_class.name);
    lines_.Id("name", event_class.name, name);
    if (name != nullptr) meanings_.emplace(event_class.guid, *name);
  }
  lines_.End();
}

void CapturePrinter::OnEvent(const Event& event) {
  Begin("event").Id("guid", event.guid).Id("time_ns", event.time).Id("thread", event.thread).End();
}

void CapturePrinter::OnRelationship(const Relationship& link) {
  Begin("relationship").Id("guid", link.guid).Field("kind", NameOf(link.kind));
  lines_.Id("head", link.head).Id("tail", link.tail, MeaningOf(link.tail));
  if (link.attribute != 0) lines_.Id("attribute", link.attribute, MeaningOf(link.attribute));
  lines_.End();
}

void CapturePrinter::OnPacket(const Packet& packet) {
  const auto word = static_cast<std::uint32_t>(packet.type);
  lines_.Begin(packet.offset, 0, "packet")
      .Field("type", NameOf(packet.type))
      .Field("family", wire::FamilyOf(word))
      .Field("id", wire::IdOf(word))
      .Field("bytes", packet.payload_bytes)
      .End();
}

void CapturePrinter::OnMetadata(const Metadata& metadata) {
  Begin("metadata")
      .Field("byte_order", metadata.big_endian ? "big" : "little")
      .Field("version", fmt::format("{}.{}.{}", metadata.version >> 22,
                                    metadata.version >> 12 & 0x3FF, metadata.version & 0xFFF))
      .Field("max_packet_bytes", metadata.max_packet_bytes)
      .Field("pid", metadata.pid)
      .Field("info", metadata.info)
      .Field("hardware", metadata.hardware)
      .Field("software", metadata.software)
      .Field("process", metadata.process)
      .End();
}

void CapturePrinter::OnMessageDirectory(const MessageDirectory& directory) {
  Begin("message_directory")
      .Field("stream_version", unsigned{directory.stream_version})
      .Field("guid_bytes", unsigned{directory.guid_bytes})
      .Field("thread_id_bytes", unsigned{directory.thread_id_bytes})
      .End();
  for (const MessageDeclaration& message : directory.messages) {
    Begin("message_declaration")
        .Field("id", message.id)
        .Field("name", message.name)
        .Field("types", message.argument_types)
        .Field("arguments", message.argument_names)
        .End();
  }
}

void CapturePrinter::OnUnknownMessage(const UnknownMessage& message) {
  Begin("unknown_message")
      .Field("id", message.declaration.id)
      .Field("name", message.declaration.name)
      .End();
}

void CapturePrinter::OnCounterDirectory(const CounterDirectory& directory) {
  for (const CounterDeclaration& counter : directory.counters) {
    Begin("counter")
        .Field("uid", counter.uid)
        .Field("last_uid", counter.last_uid)
        .Field("name", counter.name)
        .Field("unit", counter.unit)
        .Field("multiplier", counter.multiplier)
        .Field("class", counter.delta ? "delta" : "absolute")
        .Field("category", counter.category)
        .Field("device", counter.device)
        .Field("set", counter.set)
        .Field("description", counter.description)
        .End();
  }
}

void CapturePrinter::OnCounterSelection(const CounterSelection& selection) {
  Begin("counter_selection");
  selection.job ? lines_.Id("job", *selection.job) : lines_.Field("period_us", selection.period_us);
  lines_.List("uids", std::vector<std::int64_t>(selection.uids.begin(), selection.uids.end()))
      .End();
}

void CapturePrinter::OnCounterValues(const CounterValues& values) {
  std::vector<std::int64_t> uids;
  std::vector<std::int64_t> raw;
  for (const CounterValues::Value& value : values.values) {
    uids.push_back(value.uid);
    raw.push_back(value.value);
  }
  Begin("counter_sample").Id("time_ns", values.time);
  if (values.job) lines_.Id("job", *values.job);
  lines_.List("uids", uids).List("values", raw).End();
}

}  // namespace inferlap
