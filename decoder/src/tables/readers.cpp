#include "tables/readers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "inferlap/decoder/error.hpp"
#include "text/text.hpp"

namespace inferlap::tables {
namespace {

constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
constexpr std::size_t kPartSize = sizeof(std::uint32_t);

std::size_t HashOfPart(const char* characters) {
  std::uint32_t part = 0;
  std::memcpy(&part, characters, kPartSize);
  return (part * 0x9E3779B1U) >> 16;
}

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
  throw LimitError(
      fmt::format("it needs more than the limit of {} bytes of memory. --max-memory raises it",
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

WordFilter::WordFilter(std::initializer_list<std::string_view> words) {
  // Wherever a word stands, one of its first four parts begins at a position that is looked at.
  for (const std::string_view word : words) {
    for (std::size_t at = 0; at < kPartSize; ++at) parts_.set(HashOfPart(&word.at(at + 3) - 3));
  }
}

bool WordFilter::MayHoldOne(std::string_view line) const {
  for (std::size_t at = 0; at + kPartSize <= line.size(); at += kPartSize) {
    if (parts_[HashOfPart(line.data() + at)]) return true;
  }
  return false;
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
          : NoteLine(Problem::kDamagedProfile, "is a row with a missing or impossible cell");
}

WholeReader::WholeReader(Records& records, const Limits& limits) : LimitedReader(records, limits) {
  records.found = true;
}

void WholeReader::Feed(Bytes chunk) {
  Charge(2 * chunk.size());
  content_ += AsText(chunk);
}

}  // namespace inferlap::tables
