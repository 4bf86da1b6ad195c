// A history for a job's summary or a wiki: the changes first, with links to their builds.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>
#include <ostream>

#include "history/wording.hpp"
#include "history/writers.hpp"
#include "text/escape.hpp"

namespace inferlap::history {
namespace {

// With percent signs for all that could end the link, or a table's cell.
std::string LinkTarget(std::string_view link) {
  constexpr std::string_view kHarmless = "-._~:/?#@!$&+,;=%";
  std::string target;
  for (const char c : link) {
    const auto byte = static_cast<unsigned char>(c);
    const bool harmless = std::isalnum(byte) != 0 || kHarmless.find(c) != std::string_view::npos;
    target += harmless ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return target;
}

void Print(const Excerpt& excerpt, std::ostream& out) {
  const std::string table = excerpt.table.ForMarkdown();
  if (!table.empty()) out << '\n' << table;
  if (!excerpt.left_out.empty()) out << "\n… and " << excerpt.left_out << ".\n";
}

}  // namespace

void WriteMarkdown(const History& history, const HistoryStyle& style, std::ostream& out) {
  out << "### inferlap: history\n\n"
      << MarkdownText(DescribeSeries(history) + ". " + Conclusion(history)) << '\n';
  std::set<std::size_t> named;
  for (const Excerpt& excerpt : {ChangeTable(history, style), RemarkTable(history, style)}) {
    Print(excerpt, out);
    named.insert(excerpt.builds.begin(), excerpt.builds.end());
  }
  std::vector<std::string> links;
  for (const std::size_t position : named) {
    const Build& build = history.builds[position];
    if (!IsWebLink(build.link)) continue;
    links.push_back(fmt::format("[{}]({})", MarkdownText(build.id), LinkTarget(build.link)));
  }
  if (!links.empty()) out << fmt::format("\nBuilds: {}\n", fmt::join(links, ", "));

  for (std::size_t i = 0; i < history.networks.size(); ++i) {
    if (history.networks.size() > 1) {
      out << "\n#### " << MarkdownText(history.networks[i].name) << '\n';
    }
    Print(LayerTable(history, i, style), out);
    out << '\n' << MarkdownText(Explanation(history.networks[i])) << '\n';
  }
}

}  // namespace inferlap::history
