// The CSV file that ONNX Runtime's QNN provider writes: one row for each of Qualcomm's events.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "inferlap/decoder/limits.hpp"
#include "inferlap/decoder/table_reader.hpp"

namespace inferlap::qnn {

struct Row {
  std::uint64_t offset = 0;
  std::string message;  // Such as NODE, BACKEND or EXECUTE.
  std::optional<std::uint64_t> value;
  std::string unit;  // Such as US or CYCLES.
  std::string identifier;
};

struct Profile : tables::Records {
  std::vector<Row> rows;
};

std::unique_ptr<tables::Reader> NewCsvReader(Profile& profile, const Limits& limits);
bool BeginsLikeCsv(Bytes head);

}  // namespace inferlap::qnn
