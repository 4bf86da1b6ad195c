// Finds and reads the files under fixtures/.
#pragma once

#include <fstream>
#include <span>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace inferlap::test {

// `name` is relative to fixtures/, such as "captures/simple.bin".
inline std::string FixturePath(std::string_view name) {
  return std::string(INFERLAP_SOURCE_DIR "/fixtures/").append(name);
}

inline std::string ReadFixture(std::string_view name) {
  std::ifstream file(FixturePath(name), std::ios::binary);
  if (!file) throw std::runtime_error("no such fixture: " + FixturePath(name));
  std::ostringstream content;
  content << file.rdbuf();
  return std::move(content).str();
}

inline std::span<const std::byte> BytesOf(std::string_view text) {
  return std::as_bytes(std::span(text));
}

}  // namespace inferlap::test
