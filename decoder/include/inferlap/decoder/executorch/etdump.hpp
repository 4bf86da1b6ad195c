// ExecuTorch's ETDump: a FlatBuffer of blocks of events, whose times are ticks.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "inferlap/decoder/limits.hpp"
#include "inferlap/decoder/table_reader.hpp"

namespace inferlap::executorch {

// Only profile events are kept. Their text points into Dump::content.
struct ProfileEvent {
  std::uint64_t offset = 0;
  std::string_view name;  // Empty in a delegate's own events.
  std::int32_t chain = 0;
  std::int32_t instruction = -1;
  std::optional<std::int32_t> delegate_number;
  std::string_view delegate_name;
  std::uint64_t start = 0;
  std::uint64_t end = 0;

  [[nodiscard]] bool IsDelegates() const { return delegate_number || !delegate_name.empty(); }
};

// The events of loading the program, or of one call of a method.
struct Block {
  std::uint64_t offset = 0;
  std::string_view name;
  // In the order in which they ended, so inner events come first.
  std::vector<ProfileEvent> events;
};

struct Dump : tables::Records {
  std::string content;
  std::vector<Block> blocks;
};

std::unique_ptr<tables::Reader> NewDumpReader(Dump& dump, const Limits& limits);
bool BeginsLikeDump(Bytes head);

}  // namespace inferlap::executorch
