#include "tables/readers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inferlap/decoder/error.hpp"
#include "text/text.hpp"

namespace inferlap::tables {
namespace {

constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

// A web page gives no-break spaces for the padding, and a crashed board leaves NULs.
std::string_view WithPlainBlanks(std::string_view line, std::string& storage) {
  if (!text::Contains(line, kNoBreakSpace) && line.find('\0') == text::kNowhere) return line;
  storage.clear();
  while (!line.empty()) {
    if (text::Skip(line, kNoBreakSpace)) {
      storage += ' ';
      continue;
    }
    if (line.front() != '\0') storage += line.front();
    line.remove_prefix(1);
  }
  return storage;
}

}  // namespace

void LimitedReader::Charge(std::uint64_t bytes) {
  bytes_ += bytes;
  if (bytes_ <= limits_.memory_bytes) return;
  throw LimitError(fmt::format(
      "it needs more than the limit of {} bytes of memory. Use --max-memory to raise the limit",
      limits_.memory_bytes));
}

void LimitedReader::ChargeRow(std::uint64_t bytes) {
  Charge(bytes);
  if (++rows_ <= limits_.layers) return;
  throw LimitError(fmt::format("its tables have more than the limit of {} rows", limits_.layers));
}

void LimitedReader::Note(Problem problem, std::uint64_t offset, std::string detail) {
  for (Diagnostic& known : records_.problems) {
    if (known.problem != problem) continue;
    // An input ends once, however many of its parts that leaves open.
    if (problem != Problem::kCutOff) ++known.count;
    return;
  }
  records_.problems.push_back({problem, 1, offset, std::move(detail)});
}

LineReader::LineReader(Records& records, const Limits& limits,
                       std::initializer_list<std::string_view> words)
    : LimitedReader(records, limits), filter_(words), lines_(*this, 2 * limits.label_bytes) {}

void LineReader::Feed(Bytes chunk) {
  // The filter would miss a word with a no-break space, in a line that may end in the next chunk.
  unfiltered_chunks_ =
      text::Contains(AsText(chunk), kNoBreakSpace) ? 2 : std::max(unfiltered_chunks_ - 1, 0);
  lines_.Feed(AsText(chunk));
}

void LineReader::Finish() {
  ending_ = true;
  lines_.Finish();
  End();
}

std::size_t LineReader::OnLine(const text::Line& line) {
  if (unfiltered_chunks_ == 0 && !InTable() && !filter_.MayHoldOne(line.text))
    return line.text.size();
  place_ = line.place;
  const std::string_view plain = text::TrimRight(WithPlainBlanks(line.text, plain_));
  if (plain.empty()) return line.text.size();
  if (line.ends && (line.begins || line.text.front() == '\0')) {
    Read(plain);
  } else if (line.begins && InTable()) {
    NoteLine(Problem::kDamagedProfile,
             fmt::format("is longer than the limit of {} bytes", 2 * GetLimits().label_bytes));
  }
  return line.text.size();
}

void LineReader::NoteLine(Problem problem, std::string_view what) {
  Note(problem, place_.offset, fmt::format("line {} {}", place_.line, what));
}

void LineReader::NoteBadRow() {
  ending_ ? NoteLine(Problem::kCutOff, "ends in the middle of a row")
          : NoteLine(Problem::kDamagedProfile,
                     "is a row in which a cell is missing or has an impossible value");
}

WholeReader::WholeReader(Records& records, const Limits& limits) : LimitedReader(records, limits) {
  records.found = true;
}

void WholeReader::Feed(Bytes chunk) {
  Charge(2 * chunk.size());
  content_ += AsText(chunk);
}

}  // namespace inferlap::tables
