// Puts packets on the wire by the format's description, sharing no code with the reader.
#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace inferlap::test {

inline constexpr std::uint32_t kTimelineWord = 0x04010000;

class Wire {
 public:
  explicit Wire(std::endian order = std::endian::little) : order_(order) {}

  Wire& Number(std::uint64_t value, int bytes) {
    for (int i = 0; i < bytes; ++i) {
      const int shift = 8 * (order_ == std::endian::little ? i : bytes - 1 - i);
      bytes_ += static_cast<char>(value >> shift);
    }
    return *this;
  }
  Wire& U8(std::uint8_t value) { return Number(value, 1); }
  Wire& U16(std::uint16_t value) { return Number(value, 2); }
  Wire& U32(std::uint64_t value) { return Number(value, 4); }
  Wire& U64(std::uint64_t value) { return Number(value, 8); }
  Wire& Words(std::initializer_list<std::uint64_t> words) {
    for (const std::uint64_t word : words) U32(word);
    return *this;
  }
  Wire& Raw(std::string_view bytes) {
    bytes_ += bytes;
    return *this;
  }
  Wire& String(std::string_view text) {
    return U32(text.size() + 1).Raw(text).Raw(std::string(4 - text.size() % 4, '\0'));
  }
  Wire& Packet(std::uint32_t word, const Wire& payload) {
    return U32(word).U32(payload.bytes_.size()).Raw(payload.bytes_);
  }

  Wire& Metadata(std::uint32_t pid = 7) {
    return Packet(0, Wire(order_)
                         .Words({0x45495434, 1 << 22, 4096, pid, 0, 0, 40, 0, 0, 0})
                         .Raw(std::string_view("Armnn 32.1\0", 11)));
  }

  // `extra_types` declares one more message, with id 9.
  Wire& Directory(bool current, std::uint8_t thread_bytes, std::string_view extra_types = "") {
    Wire payload(order_);
    payload.U8(4).U8(8).U8(thread_bytes).U32(extra_types.empty() ? 5 : 6);
    const auto declare = [&](std::uint32_t id, std::string_view name, std::string_view types) {
      payload.U32(id).String(name).String(name).String(types).String("arguments");
    };
    declare(0, "declareLabel", "ps");
    declare(1, "declareEntity", "p");
    declare(2, "declareEventClass", current ? "pp" : "p");
    declare(3, "declareRelationship", current ? "Ipppp" : "Ippp");
    declare(4, "declareEvent", "@tp");
    if (!extra_types.empty()) declare(9, "declareNovelty", extra_types);
    return Packet(0x04000000, payload);
  }

  [[nodiscard]] const std::string& Bytes() const { return bytes_; }

 private:
  std::endian order_;
  std::string bytes_;
};

inline std::uint32_t WordAt(std::string_view bytes, std::size_t offset) {
  std::uint32_t word = 0;
  for (std::size_t i = 4; i-- > 0;)
    word = word << 8 | static_cast<unsigned char>(bytes.at(offset + i));
  return word;
}

// Of a sound little-endian capture.
inline std::vector<std::string> SplitPackets(std::string_view capture) {
  std::vector<std::string> packets;
  for (; !capture.empty(); capture.remove_prefix(packets.back().size())) {
    packets.emplace_back(capture.substr(0, 8 + WordAt(capture, 4)));
  }
  return packets;
}

inline std::string Joined(const std::vector<std::string>& packets) {
  std::string capture;
  for (const std::string& packet : packets) capture += packet;
  return capture;
}

}  // namespace inferlap::test
