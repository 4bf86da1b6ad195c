#include "text/text_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "text/escape.hpp"
#include "text/short_names.hpp"
#include "text/utf8.hpp"

namespace inferlap {
namespace {

constexpr std::size_t kColumnGap = 2;
constexpr std::size_t kNarrowestShrunkColumn = 16;

}  // namespace

std::string Paint(std::string_view text, Ink ink, const Terminal& terminal) {
  constexpr std::array kCodes{0, 1, 2, 31, 32, 33, 34};
  if (!terminal.colour || ink == Ink::kPlain || text.empty()) return std::string(text);
  return fmt::format("\033[{}m{}\033[0m", kCodes.at(static_cast<std::size_t>(ink)), text);
}

std::string Wrap(std::string_view lead, std::string_view text, const Terminal& terminal) {
  const std::string shown = Printable(text);
  const std::size_t indent = WidthOf(lead);
  std::string lines(lead);
  std::size_t column = indent;
  for (std::size_t at = 0; at < shown.size();) {
    const std::string_view word = std::string_view(shown).substr(at, shown.find(' ', at) - at);
    const std::size_t width = WidthOf(word);
    if (at > 0 && column + 1 + width > terminal.columns) {
      lines.append("\n").append(indent, ' ');
      column = indent;
    } else if (at > 0) {
      lines += ' ';
      ++column;
    }
    lines += word;
    column += width;
    at += word.size() + 1;
  }
  return lines += '\n';
}

std::string Bar(double fraction, std::size_t width) {
  constexpr std::array kEighths{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  if (!(fraction > 0)) return {};
  const auto eighths = static_cast<std::size_t>(
      std::lround(std::min(fraction, 1.0) * static_cast<double>(width) * 8));
  std::string bar;
  for (std::size_t i = 0; i < eighths / 8; ++i) bar += "█";
  return bar + kEighths.at(eighths % 8);
}

std::vector<std::size_t> TextTable::UsedColumns() const {
  std::vector<std::size_t> used;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const auto filled = [&](const std::vector<Cell>& row) { return !row.at(i).text.empty(); };
    if (std::any_of(rows_.begin(), rows_.end(), filled)) used.push_back(i);
  }
  return used;
}

std::string TextTable::ForTerminal(const Terminal& terminal) const {
  if (rows_.empty()) return {};
  const std::vector<std::size_t> used = UsedColumns();
  std::vector<std::size_t> widths(columns_.size());
  for (const std::size_t i : used) {
    widths[i] = WidthOf(Printable(columns_[i].title));
    for (const auto& row : rows_) widths[i] = std::max(widths[i], WidthOf(Printable(row[i].text)));
  }
  std::size_t total = 0;
  for (const std::size_t i : used) total += columns_[i].overflows ? 0 : kColumnGap + widths[i];
  // The first column names the rows, so it keeps twice the room of any other that shrinks.
  const auto claim = [&](std::size_t i) {
    const bool can_shrink = columns_[i].shrinks && widths[i] > kNarrowestShrunkColumn;
    return can_shrink ? widths[i] * (i == 0 ? 1 : 2) : 0;
  };
  for (; total > terminal.columns; --total) {
    const std::size_t widest =
        *std::max_element(used.begin(), used.end(),
                          [&](std::size_t a, std::size_t b) { return claim(a) < claim(b); });
    if (claim(widest) == 0) break;
    --widths[widest];
  }
  std::vector<std::vector<std::string>> texts(columns_.size());
  for (const std::size_t i : used) {
    for (const auto& row : rows_) texts[i].push_back(Printable(row[i].text));
    if (columns_[i].shrinks) texts[i] = ShortNames(texts[i], widths[i]);
  }

  std::string lines;
  const auto add_line = [&](auto cell_of) {
    for (const std::size_t i : used) {
      const Cell cell = cell_of(i);
      const std::size_t padding = widths[i] - std::min(widths[i], WidthOf(cell.text));
      const bool right = columns_[i].align == Align::kRight;
      lines.append(kColumnGap + (right ? padding : 0), ' ');
      lines.append(Paint(cell.text, cell.ink, terminal)).append(right ? 0 : padding, ' ');
    }
    lines.erase(lines.find_last_not_of(' ') + 1) += '\n';
  };
  add_line([&](std::size_t i) { return Cell{Printable(columns_[i].title), Ink::kDim}; });
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    add_line([&](std::size_t i) { return Cell{texts[i][row], rows_[row][i].ink}; });
  }
  return lines;
}

std::string TextTable::ForMarkdown() const {
  if (rows_.empty()) return {};
  const std::vector<std::size_t> used = UsedColumns();
  std::string lines;
  const auto add_line = [&](auto text_of) {
    for (const std::size_t i : used) lines += fmt::format("| {} ", text_of(i));
    lines += "|\n";
  };
  add_line([&](std::size_t i) { return MarkdownText(columns_[i].title); });
  add_line([&](std::size_t i) { return columns_[i].align == Align::kRight ? "--:" : ":--"; });
  for (const auto& row : rows_) add_line([&](std::size_t i) { return MarkdownText(row[i].text); });
  return lines;
}

}  // namespace inferlap
