#include "encoder.hpp"

#include <algorithm>
#include <string>

#include "inferlap/decoder/error.hpp"

namespace inferlap::writer {
namespace {

// The message id, the GUID and the text's length.
constexpr std::size_t kLabelHeadBytes = 16;
static_assert(kLabelHeadBytes + kMaxTextBytes + 1 == kMaxPayloadBytes);

// FNV-1a, which unlike std::hash has 64 bits and the same value everywhere.
Guid StaticGuid(std::string_view text) {
  Guid hash = 0xcbf29ce484222325;
  for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
  return hash | wire::kFirstStaticGuid;
}

Guid LabelGuid(std::string_view text) {
  for (const wire::WellKnownLabel& label : wire::kWellKnownLabels) {
    if (label.text == text) return label.guid;
  }
  return StaticGuid(text);
}

Guid EventClassGuid(std::string_view name) {
  if (name == wire::LabelOf(wire::Word::kStartOfLife).text) return wire::kStartClassGuid;
  if (name == wire::LabelOf(wire::Word::kEndOfLife).text) return wire::kEndClassGuid;
  // No label holds a NUL, so this is no label's GUID.
  return StaticGuid(std::string(name) + '\0');
}

}  // namespace

void CheckText(std::string_view text, std::string_view what) {
  if (text.size() > kMaxTextBytes) {
    throw Error(std::string(what) + " has " + std::to_string(text.size()) +
                " bytes, and a timeline's limit is " + std::to_string(kMaxTextBytes));
  }
  if (text.find('\0') != std::string_view::npos) {
    throw Error(std::string(what) + " holds a NUL character, which a timeline cannot");
  }
}

Guid Encoder::Label(std::string_view text) {
  const Guid guid = LabelGuid(text);
  const std::size_t padded = (text.size() + 4) / 4 * 4;
  std::byte* at = packets_.AddMessage(kLabelHeadBytes + padded);
  Store(at, wire::MessageId::kLabel, guid, static_cast<std::uint32_t>(text.size() + 1));
  const auto bytes = std::as_bytes(std::span(text));
  at = std::copy(bytes.begin(), bytes.end(), at + kLabelHeadBytes);
  std::fill_n(at, padded - text.size(), std::byte{0});
  return guid;
}

Guid Encoder::EventClass(std::string_view name) {
  const Guid guid = EventClassGuid(name);
  Message(wire::MessageId::kEventClass, guid, Label(name));
  return guid;
}

}  // namespace inferlap::writer
