// The sentences, and the table of budgets, that the formats for people share. No text here is
// escaped yet.
#pragma once

#include <string>
#include <vector>

#include "inferlap/model/comparison.hpp"
#include "text/text_table.hpp"

namespace inferlap::diff {

// "5 base runs against 5 new runs, threshold 5.0%".
std::string DescribeInputs(const Comparison& comparison);
// The layer's name, or "whole inference".
std::string BudgetSubject(const Comparison& comparison, const BudgetCheck& check);

// How to read the changes, the suspects, what was ignored, and what these runs could have found.
std::vector<std::string> Explanations(const NetworkComparison& network);

TextTable BudgetTable(const Comparison& comparison);

Ink InkOf(GateVerdict verdict);

}  // namespace inferlap::diff
