// Reads the lines of a report's JSON, which is often not valid: commas are optional, keys may hold
// quotes and line breaks, and other output may come in between. No JSON library accepts that.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "armnn/report/syntax.hpp"
#include "armnn/report/tree_builder.hpp"

namespace inferlap::report {

struct JsonStart {
  std::size_t key = 0;   // Where the key's opening quote is.
  std::size_t body = 0;  // Where a JsonScanner takes over.
  Beginning beginning = Beginning::kRoot;
};

// Finds the key "ArmNN", or if `allow_headless` that of an inference section.
std::optional<JsonStart> FindJsonStart(std::string_view text, bool allow_headless);

// Finds the key of a workload.
std::optional<JsonStart> FindPieceStart(std::string_view text);

class JsonScanner {
 public:
  JsonScanner(ReportSink& sink, const Limits& limits, Place start, Beginning beginning)
      : tree_(sink, limits, start, beginning), awaits_root_(beginning == Beginning::kRoot) {}

  // Takes tokens from `text`, the part of `line` that is left, until only `reserve` bytes remain,
  // the report ends, or it comes to something that is no part of this report.
  void Scan(std::string_view& text, const Line& line, std::size_t reserve);

  // A shortcut for the few kinds of line that make up most of a report as Arm NN prints it. Returns
  // whether `text`, all of `line` but its prefix, was one. Scan would read it the same.
  bool TakeUsualLine(std::string_view text, const Line& line);

  // Text is missing or broken at that part of the line. Returns whether reading can go on.
  bool Interrupt(std::string_view at, const Line& line, std::string_view what);

  // Whether a line with that many tabs can come next.
  [[nodiscard]] bool FitsIndentation(std::string_view line) const;

  [[nodiscard]] bool IsPiece() const { return tree_.IsPiece(); }
  [[nodiscard]] bool Done() const { return tree_.Done(); }
  Report Finish() { return tree_.Finish(); }

 private:
  void MoveTo(std::string_view text, const Line& line) {
    tree_.MoveTo({line.place.offset + (text.data() - line.text.data()), line.place.line});
  }
  // Each returns whether it took a token.
  bool TakeToken(std::string_view& text, bool is_whole_line);
  bool TakeBrace(std::string_view& text);
  bool TakeValue(std::string_view& text, bool is_whole_line);
  bool TakeKey(std::string_view& text, bool is_whole_line);
  bool TakeRestOfKey(std::string_view& text);
  bool TakeString(std::string_view& text);
  bool TakeBareValue(std::string_view& text);

  TreeBuilder tree_;
  bool awaits_root_;
  enum class KeyState : std::uint8_t { kNone, kBroken, kRead } key_state_ = KeyState::kNone;
  std::string key_;
  std::string unescaped_;
};

}  // namespace inferlap::report
