// Profiles side by side for people. The terminal's table and Markdown say the same things.
#include "text/prose.hpp"

#include <algorithm>

#include "compare/writers.hpp"
#include "inferlap/exporters/summary_formats.hpp"

namespace inferlap::compare {
namespace {

void WriteProse(const SideBySide& table, const CompareStyle& style, Prose prose) {
  constexpr auto kLeft = TextTable::Align::kLeft;
  constexpr auto kRight = TextTable::Align::kRight;
  TextTable inputs({{""},
                    {"profile", kLeft, true},
                    {"runtime"},
                    {"layers", kRight},
                    {"inference", kRight},
                    {"ratio", kRight}});
  std::vector<TextTable::Column> columns{{std::string(NameOf(table.by)), kLeft, true},
                                         {"operator", kLeft, true}};
  for (std::size_t i = 0; i < table.inputs.size(); ++i) {
    const SideBySide::Input& input = table.inputs[i];
    inputs.AddRow({{LetterOf(i), Ink::kBold},
                   {input.name},
                   {input.runtime},
                   {std::to_string(input.layers)},
                   {input.inference.time ? TimeInWords(input.inference) : ""},
                   {i > 0 ? RatioInWords(input.inference) : ""}});
    columns.push_back({LetterOf(i), kRight});
    if (i > 0) columns.push_back({LetterOf(i) + "/A", kRight});
  }
  prose.Table(inputs);

  TextTable times(std::move(columns));
  std::vector<const SideBySide::Row*> rows = TopRows(table, style.top.value_or(kUsualRows));
  if (table.by == GroupBy::kLayer)
    std::ranges::stable_sort(rows, std::greater(), &SideBySide::Row::Longest);
  for (const SideBySide::Row* row : rows) {
    std::vector<TextTable::Cell> cells{{NameOfRow(table, *row)}, {row->op}};
    for (const SideBySide::Cell& cell : row->cells) {
      cells.push_back({TimeInWords(cell), cell.time ? Ink::kPlain : Ink::kDim});
      if (&cell != &row->cells.front()) cells.push_back({RatioInWords(cell), Ink::kBlue});
    }
    times.AddRow(std::move(cells));
  }
  prose.Table(times);
  prose.NoteHiddenRows(table.rows.size() - rows.size());
  for (const std::string& remark : Remarks(table)) prose.Footnote(remark);
}

}  // namespace

void WriteTable(const SideBySide& table, const CompareStyle& style, std::ostream& out) {
  WriteProse(table, style, Prose::ForTerminal(out, style.terminal));
}

void WriteMarkdown(const SideBySide& table, const CompareStyle& style, std::ostream& out) {
  WriteProse(table, style, Prose::ForMarkdown(out));
}

}  // namespace inferlap::compare
