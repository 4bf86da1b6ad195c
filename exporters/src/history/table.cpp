// A history for a terminal or a CI log. The changes come last, where the eye ends up.
#include <ostream>

#include "history/wording.hpp"
#include "history/writers.hpp"
#include "text/rows.hpp"

namespace inferlap::history {

void WriteTable(const History& history, const HistoryStyle& style, std::ostream& out) {
  const Terminal& terminal = style.terminal;
  const auto print = [&](std::string_view lead, const Excerpt& excerpt) {
    const std::string table = excerpt.table.ForTerminal(terminal);
    if (!table.empty()) out << lead << table;
    if (excerpt.left_out.empty()) return;
    out << Paint("  " + HiddenRowsNote(excerpt.left_out), Ink::kDim, terminal) << '\n';
  };
  out << Wrap("", DescribeSeries(history), terminal);
  for (std::size_t i = 0; i < history.networks.size(); ++i) {
    out << '\n';
    if (history.networks.size() > 1) {
      out << Paint(Printable(history.networks[i].name), Ink::kBold, terminal) << '\n';
    }
    print("", LayerTable(history, i, style));
    out << Wrap("  ", Explanation(history.networks[i]), terminal);
  }
  print("\n", RemarkTable(history, style));
  print("\n", ChangeTable(history, style));
  out << '\n' << Wrap("", Conclusion(history), terminal);
}

}  // namespace inferlap::history
