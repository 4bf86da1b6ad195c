// The two ways in which a small profile is read: line by line, or as a whole.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "inferlap/decoder/limits.hpp"
#include "inferlap/decoder/table_reader.hpp"
#include "text/lines.hpp"
#include "text/word_filter.hpp"

namespace inferlap::tables {

// Keeps a reader within the limits, and collects the problems that it meets.
class LimitedReader : public Reader {
 protected:
  LimitedReader(Records& records, const Limits& limits) : records_(records), limits_(limits) {}

  [[nodiscard]] const Limits& GetLimits() const { return limits_; }
  void Charge(std::uint64_t bytes);
  // Like Charge, but it also counts a row against the limit on layers.
  void ChargeRow(std::uint64_t bytes);
  void Note(Problem problem, std::uint64_t offset, std::string detail);

 private:
  Records& records_;
  Limits limits_;
  std::uint64_t bytes_ = 0;
  std::uint64_t rows_ = 0;
};

// Every unknown text is searched by all such readers, so a line of another program's must cost very
// little.
class LineReader : public LimitedReader, private text::LineSink {
 public:
  void Feed(Bytes chunk) final;
  void Finish() final;

 protected:
  // Outside a table, the reader may be shown only the lines with one of `words`.
  LineReader(Records& records, const Limits& limits, std::initializer_list<std::string_view> words);

  [[nodiscard]] virtual bool InTable() const = 0;
  // The line is not blank, and has no blanks at its end.
  virtual void Read(std::string_view line) = 0;
  virtual void End() = 0;

  [[nodiscard]] std::uint64_t Offset() const { return place_.offset; }
  // The input ends in this line, so its last number or name may be incomplete.
  [[nodiscard]] bool LineMayBeCut() const { return ending_; }
  // `what` follows "line 7 ".
  void NoteLine(Problem problem, std::string_view what);
  // For a line that should be a row of the table, and is not.
  void NoteBadRow();

 private:
  std::size_t OnLine(const text::Line& line) final;

  text::WordFilter filter_;
  text::LineSplitter lines_;
  text::Place place_;
  std::string plain_;
  int unfiltered_chunks_ = 0;
  bool ending_ = false;
};

class WholeReader : public LimitedReader {
 public:
  void Feed(Bytes chunk) final;
  void Finish() final { Read(std::move(content_)); }

 protected:
  WholeReader(Records& records, const Limits& limits);
  virtual void Read(std::string content) = 0;

 private:
  std::string content_;
};

}  // namespace inferlap::tables
