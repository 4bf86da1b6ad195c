// Profiles side by side as one page with bars. It has no script, and makes no request.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compare/writers.hpp"
#include "inferlap/exporters/summary_formats.hpp"
#include "text/buffer.hpp"
#include "text/escape.hpp"

namespace inferlap::compare {
namespace {

// The six colours are from Paul Tol's "light" scheme, as on the other pages.
constexpr std::size_t kColours = 6;
constexpr std::string_view kPageHead = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>inferlap compare</title>
<style>
body { font: 14px/1.45 system-ui, sans-serif; max-width: 80rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.25rem }
ul { list-style: none; padding: 0 }
li, th { overflow-wrap: anywhere }
small, .none, .remarks { opacity: 0.75 }
table { border-collapse: collapse; width: 100% }
th, td { padding: 0.3rem 0.6rem; border-bottom: 1px solid #8883; text-align: right }
td { white-space: nowrap; font-variant-numeric: tabular-nums }
th:first-child { text-align: left }
tbody th { font-weight: normal }
thead th { position: sticky; top: 0; background: Canvas; white-space: nowrap }
td:last-child { width: 28%; min-width: 5rem }
.bar { height: 6px; margin: 1px 0 }
b { display: inline-block; min-width: 1.5em; border-radius: 3px; color: #11161f; text-align: center }
.c0 { background: #77aadd } .c1 { background: #ee8866 } .c2 { background: #44bb99 }
.c3 { background: #eedd88 } .c4 { background: #ffaabb } .c5 { background: #99ddff }
</style>
)";

std::string Badge(std::size_t input) {
  return fmt::format(R"(<b class="c{}">{}</b>)", input % kColours, LetterOf(input));
}

void WriteHtmlRow(const SideBySide& table, const SideBySide::Row& row, double longest,
                  Buffer& html) {
  html << R"(<tr><th scope="row">)" << XmlText(NameOfRow(table, row)) << " <small>"
       << XmlText(row.op) << "</small>";
  std::string bars;
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    const SideBySide::Cell& cell = row.cells[i];
    html << fmt::format(
        R"(<td{} title="{}">{})", cell.time ? "" : R"( class="none")",
        XmlText(cell.backend.empty() ? cell.name : cell.name + " on " + cell.backend),
        TimeInWords(cell));
    if (i > 0) html << "<td>" << RatioInWords(cell);
    bars += fmt::format(R"(<div class="bar c{}" style="width:{:.1f}%"></div>)", i % kColours,
                        longest > 0 ? 100 * cell.time.value_or(0) / longest : 0);
  }
  html << "<td>" << bars << '\n';
}

}  // namespace

void WriteHtml(const SideBySide& table, const CompareStyle& style, std::ostream& out) {
  Buffer html(out);
  html << kPageHead << "<h1>Side by side, by " << NameOf(table.by) << "</h1>\n<ul>\n";
  for (std::size_t i = 0; i < table.inputs.size(); ++i) {
    // A page gets passed on, so it names no folders.
    const std::string& path = table.inputs[i].name;
    html << fmt::format("<li>{} {} <small>{}</small>\n", Badge(i),
                        XmlText(path.substr(path.rfind('/') + 1)),
                        XmlText(fmt::format("{}", fmt::join(FactsOfInput(table, i), " · "))));
  }
  html << "</ul>\n<ul class=\"remarks\">\n";
  for (const std::string& remark : Remarks(table)) html << "<li>" << XmlText(remark) << '\n';
  html << "</ul>\n<table>\n<thead><tr><th>" << NameOf(table.by);
  for (std::size_t i = 0; i < table.inputs.size(); ++i) {
    html << "<th>" << Badge(i) << (i > 0 ? "<th>" + LetterOf(i) + "/A" : "");
  }
  html << "<td>\n<tbody>\n";
  const std::vector<const SideBySide::Row*> rows = TopRows(table, style.top.value_or(0));
  double longest = 0;
  for (const SideBySide::Row* row : rows) longest = std::max(longest, row->Longest());
  for (const SideBySide::Row* row : rows) WriteHtmlRow(table, *row, longest, html);
  html << "</table>\n</html>\n";
  html.Flush();
}

}  // namespace inferlap::compare
