#include "preamble.hpp"

#include <unistd.h>

#include <array>
#include <string>

#include "inferlap/decoder/error.hpp"

namespace inferlap::writer {
namespace {

using wire::PacketType;

// A payload whose offsets are filled in as what they point at is added.
class Payload {
 public:
  [[nodiscard]] std::size_t Size() const { return bytes_.size(); }

  template <typename... Values>
  void Add(Values... values) {
    Store(&bytes_[Skip((sizeof values + ...))], values...);
  }

  // Adds zeros, and returns where they begin.
  std::size_t Skip(std::size_t count) {
    bytes_.resize(Size() + count);
    return Size() - count;
  }

  // Makes the word at `word` the offset, counted from `base`, of what is added next.
  void PointHere(std::size_t word, std::size_t base = 0) {
    Store(&bytes_[word], static_cast<std::uint32_t>(Size() - base));
  }

  void AddTerminated(std::string_view text) {
    const auto bytes = std::as_bytes(std::span(text));
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
    Skip(1);
  }

  void AddString(std::string_view text) {
    Add(static_cast<std::uint32_t>(text.size() + 1));
    AddTerminated(text);
    Skip(3 - text.size() % 4);
  }

  void Send(PacketType type, std::string_view what, PacketBuffer& packets) const {
    if (Size() > kMaxPayloadBytes) {
      throw Error(std::string(what) + " needs " + std::to_string(Size()) +
                  " bytes, and a packet holds " + std::to_string(kMaxPayloadBytes));
    }
    std::memcpy(packets.AddPacket(type, Size()), bytes_.data(), Size());
  }

 private:
  std::vector<std::byte> bytes_;
};

constexpr std::uint32_t Halves(std::size_t high, std::size_t low) {
  return static_cast<std::uint32_t>(high << 16 | low);
}

Payload MetadataPayload(std::string_view process_name) {
  constexpr std::uint32_t kProtocolVersion = 1U << 22;  // 1.0.0
  constexpr std::array kTypesSent{PacketType::kMetadata, PacketType::kCounterDirectory,
                                  PacketType::kCounterSample, PacketType::kMessageDirectory,
                                  PacketType::kTimeline};
  CheckText(process_name, "the process's name");
  Payload payload;
  payload.Add(wire::kMagic, kProtocolVersion, static_cast<std::uint32_t>(wire::kArmnnPacketBytes),
              static_cast<std::uint32_t>(getpid()));
  std::size_t offset = payload.Skip(6 * sizeof(std::uint32_t));
  // Information, hardware, software and process.
  const std::array<std::string_view, 4> texts{"inferlap", "", "inferlap " INFERLAP_VERSION,
                                              process_name};
  for (const std::string_view text : texts) {
    payload.PointHere(offset);
    payload.AddTerminated(text);
    offset += sizeof(std::uint32_t);
  }
  payload.PointHere(offset);
  payload.Add(Halves(kTypesSent.size(), 0));
  for (const PacketType type : kTypesSent) payload.Add(type, kProtocolVersion);
  return payload;
}

void AddCounterRecord(const CounterDescription& counter, std::size_t uid, Payload& payload) {
  const std::size_t record = payload.Size();
  payload.Add(Halves(uid, uid), Halves(0, 0), Halves(counter.delta ? 0 : 1, 0), counter.multiplier);
  std::size_t offset = payload.Skip(3 * sizeof(std::uint32_t));
  for (const std::string* text : {&counter.name, &counter.description, &counter.unit}) {
    CheckText(*text, "the text of a counter");
    if (text == &counter.unit && text->empty()) break;
    payload.PointHere(offset, record);
    payload.AddString(*text);
    offset += sizeof(std::uint32_t);
  }
}

// No devices and no counter sets; one category holds every counter.
Payload CounterDirectoryPayload(const std::vector<CounterDescription>& counters) {
  constexpr std::uint32_t kTables = 24;
  Payload payload;
  payload.Add(Halves(0, 0), kTables, Halves(0, 0), kTables, Halves(counters.empty() ? 0 : 1, 0),
              kTables);
  if (counters.empty()) return payload;

  payload.PointHere(payload.Skip(sizeof(std::uint32_t)), kTables);
  const std::size_t category = payload.Size();
  payload.Add(Halves(counters.size(), 0));
  const std::size_t table_offset = payload.Skip(sizeof(std::uint32_t));
  const std::size_t name_offset = payload.Skip(sizeof(std::uint32_t));
  payload.PointHere(table_offset, category);
  const std::size_t table = payload.Skip(counters.size() * sizeof(std::uint32_t));
  payload.PointHere(name_offset, category);
  payload.AddString("Runtime");
  for (std::size_t uid = 0; uid < counters.size(); ++uid) {
    payload.PointHere(table + uid * sizeof(std::uint32_t), table);
    AddCounterRecord(counters[uid], uid, payload);
  }
  return payload;
}

Payload MessageDirectoryPayload() {
  // By MessageId: name, display name, argument types and argument names.
  constexpr std::array<std::array<std::string_view, 4>, 5> kMessages{{
      {"declareLabel", "declare label", "ps", "guid,value"},
      {"declareEntity", "declare entity", "p", "guid"},
      {"declareEventClass", "declare event class", "pp", "guid,nameGuid"},
      {"declareRelationship", "declare relationship", "Ipppp",
       "relationshipType,relationshipGuid,headGuid,tailGuid,attributeGuid"},
      {"declareEvent", "declare event", "@tp", "timestamp,threadId,eventGuid"},
  }};
  constexpr std::uint8_t kStreamVersion = 4;
  Payload payload;
  payload.Add(kStreamVersion, std::uint8_t{sizeof(Guid)}, std::uint8_t{sizeof(Moment::thread)},
              static_cast<std::uint32_t>(kMessages.size()));
  for (std::uint32_t id = 0; id < kMessages.size(); ++id) {
    payload.Add(id);
    for (const std::string_view text : kMessages[id]) payload.AddString(text);
  }
  return payload;
}

}  // namespace

void WritePreamble(const Options& options, Encoder& encoder) {
  PacketBuffer& packets = encoder.Packets();
  MetadataPayload(options.process_name).Send(PacketType::kMetadata, "the metadata", packets);
  CounterDirectoryPayload(options.counters)
      .Send(PacketType::kCounterDirectory, "the directory of counters", packets);
  MessageDirectoryPayload().Send(PacketType::kMessageDirectory, "the directory of messages",
                                 packets);
  for (std::size_t i = 0; i < wire::kWellKnownLabels.size(); ++i) {
    const std::string_view text = wire::kWellKnownLabels[i].text;
    if (static_cast<wire::Word>(i) < wire::Word::kStartOfLife) {
      encoder.Label(text);
    } else {
      encoder.EventClass(text);
    }
  }
}

}  // namespace inferlap::writer
