#include "armnn/report/log_unwrapper.hpp"

#include <simdjson.h>

namespace inferlap::report {

std::optional<std::string> TextOfDockerRecord(std::string_view line) {
  simdjson::dom::parser parser;
  std::string_view text;
  if (parser.parse(line.data(), line.size())["log"].get(text) != simdjson::SUCCESS) return {};
  return std::string(text);
}

}  // namespace inferlap::report
