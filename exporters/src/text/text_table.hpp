// Lays out rows of text as a table, for a terminal or for Markdown.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "inferlap/exporters/terminal.hpp"

namespace inferlap {

enum class Ink : std::uint8_t { kPlain, kBold, kDim, kRed, kGreen, kYellow, kBlue };

// `text` must already be printable.
std::string Paint(std::string_view text, Ink ink, const Terminal& terminal);

// A bar of up to `width` block characters, for a fraction in [0, 1].
std::string Bar(double fraction, std::size_t width);

class TextTable {
 public:
  enum class Align : std::uint8_t { kLeft, kRight };
  struct Column {
    std::string title;
    Align align = Align::kLeft;
    // Where the terminal is too narrow, long cells keep only what tells them apart.
    bool shrinks = false;
    // It may run past the terminal's edge, so that no other column shrinks for its sake.
    bool overflows = false;
  };
  struct Cell {
    std::string text;  // As it came: the table escapes it.
    Ink ink = Ink::kPlain;
  };

  explicit TextTable(std::vector<Column> columns) : columns_(std::move(columns)) {}

  // One cell per column. A column in which every cell is empty is left out.
  void AddRow(std::vector<Cell> cells) { rows_.push_back(std::move(cells)); }

  [[nodiscard]] std::string ForTerminal(const Terminal& terminal) const;
  [[nodiscard]] std::string ForMarkdown() const;

 private:
  [[nodiscard]] std::vector<std::size_t> UsedColumns() const;

  std::vector<Column> columns_;
  std::vector<std::vector<Cell>> rows_;
};

}  // namespace inferlap
