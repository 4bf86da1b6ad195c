// A comparison for a terminal or a CI log. The verdict comes last, where the eye ends up.
#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "diff/rows.hpp"
#include "diff/wording.hpp"
#include "diff/writers.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap::diff {
namespace {

void PrintNetwork(const Comparison& comparison, const NetworkComparison& network,
                  const DiffStyle& style, std::ostream& out) {
  const Terminal& terminal = style.terminal;
  const std::vector<std::size_t> shown = LayersToShow(network, style.top);
  out << '\n';
  if (comparison.networks.size() > 1) {
    out << Paint(Printable(network.name), Ink::kBold, terminal) << '\n';
  }
  out << LayerTable(comparison, network, shown).ForTerminal(terminal);
  if (const std::size_t hidden = network.layers.size() - shown.size(); hidden != 0) {
    out << Paint("  " + HiddenRowsNote(FormatCount(hidden, "more layer")), Ink::kDim, terminal)
        << '\n';
  }
  const std::vector<std::string> explanations = Explanations(network);
  if (!explanations.empty()) out << '\n';
  for (const std::string& sentence : explanations) out << Wrap("  ", sentence, terminal);
}

void PrintMessages(std::string_view lead, const std::vector<GateMessage>& messages,
                   const DiffStyle& style, std::ostream& out) {
  constexpr std::size_t kUsuallyShown = 10;
  const std::size_t shown =
      style.top == 0U ? messages.size() : std::min(messages.size(), kUsuallyShown);
  for (std::size_t i = 0; i < shown; ++i) out << Wrap(lead, messages[i].message, style.terminal);
  if (shown < messages.size()) out << fmt::format("  … {} more\n", messages.size() - shown);
}

}  // namespace

void WriteTable(const Comparison& comparison, const DiffStyle& style, std::ostream& out) {
  out << DescribeInputs(comparison) << '\n';
  for (const NetworkComparison& network : comparison.networks) {
    PrintNetwork(comparison, network, style, out);
  }
  if (!comparison.budgets.empty()) {
    out << '\n' << BudgetTable(comparison).ForTerminal(style.terminal);
  }
  out << '\n';
  PrintMessages("! ", comparison.notes, style, out);
  PrintMessages("? ", comparison.obstacles, style, out);
  PrintMessages("✗ ", comparison.failures, style, out);
  out << "Verdict: " << Paint(NameOf(comparison.verdict), InkOf(comparison.verdict), style.terminal)
      << '\n';
}

}  // namespace inferlap::diff
