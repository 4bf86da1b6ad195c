#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "compare/writers.hpp"
#include "inferlap/model/units.hpp"
#include "text/rows.hpp"

namespace inferlap::compare {
namespace {

using Presence = SideBySide::Presence;

// The costliest few, with the time that all take in the input that has them.
std::string ListRows(const SideBySide& table, std::vector<std::size_t> rows, std::size_t input) {
  constexpr std::size_t kMostListed = 3;
  const auto time_of = [&](std::size_t row) {
    return table.rows[row].cells[input].time.value_or(0);
  };
  std::ranges::stable_sort(rows, std::greater(), time_of);
  double total = 0;
  std::vector<std::string> names;
  for (const std::size_t row : rows) {
    total += time_of(row);
    if (names.size() < kMostListed) names.push_back(table.rows[row].name);
  }
  return fmt::format(
      "({} in {}): {}{}.", FormatDuration(total), LetterOf(input), fmt::join(names, ", "),
      rows.size() > names.size() ? fmt::format(" and {} more", rows.size() - names.size()) : "");
}

void RemarkOnLayers(const SideBySide& table, std::size_t input, std::vector<std::string>& remarks) {
  const InputChanges changes = ChangesOf(table, input);
  const std::string letter = LetterOf(input);
  std::string matched = fmt::format("{} of the {} of {} match a layer of A", changes.matched,
                                    FormatCount(table.inputs[input].layers, "layer"), letter);
  if (changes.matched_by_order > 0) {
    matched += fmt::format(", {} by operator and order rather than by name",
                           changes.matched_by_order == changes.matched
                               ? "all"
                               : fmt::to_string(changes.matched_by_order));
  }
  matched += '.';
  if (2 * changes.matched < std::min(table.inputs[0].layers, table.inputs[input].layers)) {
    matched += " With so few matches, --by operator may be more useful.";
  } else if (changes.matched_by_order > 0 &&
             table.inputs[input].runtime != table.inputs[0].runtime) {
    matched +=
        " Runtimes may run branches in different orders. Give --model to match the layers by their "
        "nodes.";
  }
  remarks.push_back(std::move(matched));
  const auto remark = [&](const std::vector<std::size_t>& rows, std::size_t has,
                          std::string_view what) {
    if (rows.empty()) return;
    remarks.push_back(fmt::format("{} {} {}", what, FormatCount(rows.size(), "layer"),
                                  ListRows(table, rows, has)));
  };
  const auto fuses = [&](const std::vector<std::size_t>& rows, std::size_t in) {
    const bool is_sure = std::ranges::all_of(rows, [&](std::size_t row) {
      return table.rows[row].cells[in].presence == Presence::kFused;
    });
    return fmt::format("{} {}fused", LetterOf(in), is_sure ? "" : "probably ");
  };
  remark(changes.fused, 0, fuses(changes.fused, input));
  remark(changes.unfused, input, fuses(changes.unfused, 0));
  remark(changes.added, input, letter + " added");
  remark(changes.removed, 0, letter + " removed");
}

}  // namespace

std::vector<const SideBySide::Row*> TopRows(const SideBySide& table, std::size_t top) {
  std::vector<const SideBySide::Row*> rows;
  rows.reserve(table.rows.size());
  for (const SideBySide::Row& row : table.rows) rows.push_back(&row);
  std::ranges::stable_sort(rows, std::greater(), &SideBySide::Row::Longest);
  rows.resize(RowsShown(rows.size(), top));
  std::sort(rows.begin(), rows.end());
  return rows;
}

std::string LetterOf(std::size_t input) {
  constexpr std::size_t kLetters = 26;
  return (input < kLetters ? "" : LetterOf(input / kLetters - 1)) +
         static_cast<char>('A' + input % kLetters);
}

std::string NameOfRow(const SideBySide& table, const SideBySide::Row& row) {
  if (row.name.empty()) return table.by == GroupBy::kModule ? "(no module)" : "(unknown)";
  return row.network.empty() ? row.name : fmt::format("{}: {}", row.network, row.name);
}

std::string TimeInWords(const SideBySide::Cell& cell) {
  if (cell.time) return FormatDuration(*cell.time);
  if (cell.presence == Presence::kPresent) return "not timed";
  if (cell.presence == Presence::kAbsent) return "-";
  return cell.presence == Presence::kFused ? "fused" : "fused?";
}

std::string RatioInWords(const SideBySide::Cell& cell) {
  if (!cell.ratio) return {};
  const double ratio = *cell.ratio;
  // Two digits for the smallest, and three for the rest.
  const int zeros = ratio > 0 && ratio < 0.0995 ? -static_cast<int>(std::log10(ratio)) : 0;
  return fmt::format("{:.{}f}×", ratio, ratio >= 99.95 ? 0 : ratio >= 9.995 ? 1 : 2 + zeros);
}

std::vector<std::string> FactsOfInput(const SideBySide& table, std::size_t input) {
  const SideBySide::Input& source = table.inputs[input];
  std::vector<std::string> facts{source.runtime, FormatCount(source.layers, "layer")};
  if (source.inference.time) facts.push_back("inference " + FormatDuration(*source.inference.time));
  if (input > 0 && source.inference.ratio) facts.push_back(RatioInWords(source.inference) + " A");
  return facts;
}

std::vector<std::string> Remarks(const SideBySide& table) {
  std::vector<std::string> remarks;
  std::vector<std::string> of_means;
  for (std::size_t input = 0; input < table.inputs.size(); ++input) {
    if (input > 0 && table.by == GroupBy::kLayer) RemarkOnLayers(table, input, remarks);
    if (table.inputs[input].has_only_means) of_means.push_back(LetterOf(input));
    if (table.inputs[input].has_queue_times) {
      remarks.push_back(
          fmt::format("Some times of {} are the time to enqueue, not to run.", LetterOf(input)));
    }
  }
  std::string kind = of_means.size() == table.inputs.size() ? "means" : "medians";
  if (!of_means.empty() && of_means.size() < table.inputs.size())
    kind += fmt::format(" (means for {})", fmt::join(of_means, " and "));
  remarks.push_back(fmt::format("Times are {}the layers' {} in one inference.",
                                table.by == GroupBy::kLayer ? "" : "sums of ", kind));
  return remarks;
}

}  // namespace inferlap::compare
