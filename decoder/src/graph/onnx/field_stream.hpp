// Walks the fields of a protobuf message as its bytes stream by. protozero needs a whole message in
// memory, so it reads only the small ones that this hands over.
#pragma once

#include <fmt/format.h>
#include <protozero/types.hpp>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>

#include "graph/readers.hpp"
#include "inferlap/decoder/error.hpp"

namespace inferlap::graph {

struct Field {
  std::uint32_t number = 0;
  protozero::pbf_wire_type type{};
  std::uint64_t value = 0;  // The value of a number, or the length of anything else.
  std::uint64_t end = 0;    // The offset at which the field ends.

  [[nodiscard]] bool HasLength() const {
    return type == protozero::pbf_wire_type::length_delimited;
  }
};

class FieldStream {
 public:
  static constexpr std::uint64_t kEndOfFile = std::numeric_limits<std::uint64_t>::max();

  explicit FieldStream(const NextChunk& next) : next_(next) {}

  // Calls `visit` with each field up to the offset `end`, and skips what that leaves unread.
  template <typename Visit>
  void ForEachField(std::uint64_t end, Visit visit) {
    while (end == kEndOfFile ? Refill() : offset_ < end) {
      const Field field = ReadField(end);
      visit(field);
      Pass(field.end - offset_, nullptr);
    }
  }

  // The content of the field that is being visited.
  std::string Content(const Field& field) {
    std::string content;
    Pass(field.end - offset_, &content);
    return content;
  }

  [[noreturn]] void Fail(std::string_view cause) const {
    throw Error(fmt::format("the ONNX model is damaged at offset {}: {}", offset_, cause));
  }

 private:
  bool Refill() {
    if (chunk_.empty()) chunk_ = AsText(next_());
    return !chunk_.empty();
  }

  void RequireMore() {
    if (!Refill()) throw Error(fmt::format("the ONNX model is cut off at offset {}", offset_));
  }

  void Pass(std::uint64_t count, std::string* kept) {
    while (count > 0) {
      RequireMore();
      const std::size_t part = std::min<std::uint64_t>(count, chunk_.size());
      if (kept != nullptr) *kept += chunk_.substr(0, part);
      chunk_.remove_prefix(part);
      offset_ += part;
      count -= part;
    }
  }

  std::uint8_t ReadByte() {
    RequireMore();
    const auto byte = static_cast<std::uint8_t>(chunk_.front());
    chunk_.remove_prefix(1);
    ++offset_;
    return byte;
  }

  std::uint64_t ReadVarint() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const std::uint8_t byte = ReadByte();
      value |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return value;
    }
    Fail("a number has no end");
  }

  std::uint64_t ReadFixed(unsigned bits) {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < bits; shift += 8) value |= std::uint64_t{ReadByte()} << shift;
    return value;
  }

  Field ReadField(std::uint64_t end) {
    using Type = protozero::pbf_wire_type;
    const std::uint64_t key = ReadVarint();
    Field field{static_cast<std::uint32_t>(key >> 3), static_cast<Type>(key & 7)};
    if (field.number == 0) Fail("a field has the number 0");
    if (field.type == Type::varint || field.HasLength()) {
      field.value = ReadVarint();
    } else if (field.type == Type::fixed32 || field.type == Type::fixed64) {
      field.value = ReadFixed(field.type == Type::fixed32 ? 32 : 64);
    } else {
      Fail("a field is of no known type");
    }
    const std::uint64_t length = field.HasLength() ? field.value : 0;
    const std::uint64_t last = std::min(end, kEndOfFile - 1);
    if (offset_ > last || length > last - offset_) Fail("a field is longer than what holds it");
    field.end = offset_ + length;
    return field;
  }

  const NextChunk& next_;
  std::string_view chunk_;
  std::uint64_t offset_ = 0;
};

}  // namespace inferlap::graph
