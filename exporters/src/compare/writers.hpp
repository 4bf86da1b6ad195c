// The writers of profiles side by side, and the words that they share.
#pragma once

#include <string>
#include <vector>

#include "inferlap/exporters/compare_formats.hpp"

namespace inferlap::compare {

using Writer = void(const SideBySide& table, const CompareStyle& style, std::ostream& out);
Writer WriteTable;
Writer WriteMarkdown;
Writer WriteJson;
Writer WriteCsv;
Writer WriteHtml;

// The `top` costliest, or all with 0, in the order of the table.
std::vector<const SideBySide::Row*> TopRows(const SideBySide& table, std::size_t top);
// "A", "B" and so on.
std::string LetterOf(std::size_t input);
std::string NameOfRow(const SideBySide& table, const SideBySide::Row& row);
// A time, or why there is none.
std::string TimeInWords(const SideBySide::Cell& cell);
// "0.52×". Empty if there is none.
std::string RatioInWords(const SideBySide::Cell& cell);
// What is known of an input, for the line after its name.
std::vector<std::string> FactsOfInput(const SideBySide& table, std::size_t input);
// What was matched, fused, added and removed, and how the times are to be read.
std::vector<std::string> Remarks(const SideBySide& table);

}  // namespace inferlap::compare
