#include "litert/message.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "tables/cells.hpp"

namespace inferlap::litert {

using namespace tables;

namespace {

// How deep each part lies in the message.
constexpr std::size_t kBlockDepth = 2;
constexpr std::size_t kRowDepth = 3;
constexpr std::size_t kTimesDepth = 4;

constexpr auto kTimeFields = std::to_array<std::pair<std::string_view, TimeField>>({
    {"stddev:", TimeField::kStddev},
    {"min:", TimeField::kMin},
    {"max:", TimeField::kMax},
    {"sum:", TimeField::kSum},
    {"count:", TimeField::kCount},
});

}  // namespace

void SetTimeField(Row& row, TimeField field, double value) {
  const std::optional<double> time = TimeFrom(value, kMicroseconds);
  if (!time) return;
  switch (field) {
    case TimeField::kStddev:
      row.call.stddev = time;
      break;
    case TimeField::kMin:
      row.call.min = time;
      break;
    case TimeField::kMax:
      row.call.max = time;
      break;
    case TimeField::kSum:
      row.total = time;
      break;
    case TimeField::kCount:
      row.call.count = static_cast<std::uint64_t>(value);
      break;
  }
}

bool CompleteRow(Row& row) {
  if (!row.total || !row.call.count || *row.call.count == 0) return false;
  row.call.mean = *row.total / static_cast<double>(*row.call.count);
  return true;
}

bool MessageText::Begins(std::string_view line) {
  return line.ends_with("init_profile {") || line.ends_with("runtime_profile {");
}

MessageText::Outcome MessageText::Read(std::string_view line, std::uint64_t offset,
                                       Benchmark& benchmark) {
  if (line.ends_with(" {")) {
    line.remove_suffix(1);
    if (path_.size() > kTimesDepth) return Outcome::kNothing;
    const std::string& key = path_.emplace_back(TakeLastWord(line));
    if (path_.size() == kRowDepth) row_ = {.offset = offset};
    if (path_.size() == kBlockDepth) {
      block_ = {offset, key == "delegate_profiles" ? BlockKind::kDelegateInternal
                                                   : BlockKind::kPrimaryGraph};
    }
    return Outcome::kNothing;
  }
  if (!line.ends_with('}')) {
    // A string may hold spaces; whatever stands before the key is the log's prefix.
    const std::size_t quote = line.find('"');
    std::string_view before = line.substr(0, quote);
    const std::string_view value =
        quote == kNowhere ? TakeLastWord(before) : line.substr(quote + 1, line.size() - quote - 2);
    ReadField(TakeLastWord(before), value);
    return Outcome::kNothing;
  }
  const std::size_t depth = path_.size();
  if (depth == kBlockDepth && !block_.rows.empty()) {
    (path_.front() == "init_profile" ? benchmark.initialisation : benchmark.runs)
        .push_back(std::exchange(block_, {}));
  }
  path_.pop_back();
  if (depth != kRowDepth) return Outcome::kNothing;
  if (!CompleteRow(row_)) return Outcome::kBadRow;
  block_.rows.push_back(std::exchange(row_, {}));
  return Outcome::kRow;
}

void MessageText::ReadField(std::string_view key, std::string_view value) {
  std::string storage;
  if (key == "subgraph_name:") block_.name = text::Unescape(value, storage);
  if (key == "subgraph_index:") block_.index = ParseCount(value).value_or(0);
  if (key == "subgraph_index:" && block_.index > 0) block_.kind = BlockKind::kSubgraph;
  if (key == "node_type:") row_.type = text::Unescape(value, storage);
  if (key == "name:") row_.name = text::Unescape(value, storage);
  if (key == "times_called:") row_.times_called = ParseCount(value).value_or(0);
  if (key == "run_order:") row_.run_order = ParseCount(value);
  if (path_.back() != "inference_microseconds") return;
  for (const auto& [name, field] : kTimeFields) {
    if (key == name) SetTimeField(row_, field, ParseNumber(value).value_or(-1));
  }
}

}  // namespace inferlap::litert
