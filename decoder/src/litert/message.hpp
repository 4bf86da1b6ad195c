// Builds the records of a BenchmarkProfilingData message, from its binary form or from its text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "inferlap/decoder/litert/profile.hpp"

namespace inferlap::litert {

// The fields of a row's times that are read, by their numbers in the message.
enum class TimeField : std::uint8_t { kStddev = 4, kMin = 6, kMax = 7, kSum = 8, kCount = 9 };

void SetTimeField(Row& row, TimeField field, double value);
// Works out the mean. A row without its sum or its count is of no use.
bool CompleteRow(Row& row);

// The message as the log shows it when no file is named, one field to a line.
class MessageText {
 public:
  enum class Outcome : std::uint8_t { kNothing, kRow, kBadRow };

  static bool Begins(std::string_view line);
  [[nodiscard]] bool IsOpen() const { return !path_.empty(); }
  Outcome Read(std::string_view line, std::uint64_t offset, Benchmark& benchmark);

 private:
  void ReadField(std::string_view key, std::string_view value);

  std::vector<std::string> path_;
  Block block_;
  Row row_;
};

}  // namespace inferlap::litert
