// One writer per format of a comparison, each in its own file and one row of DiffFormats().
#pragma once

#include "inferlap/exporters/diff_formats.hpp"

namespace inferlap::diff {

void WriteTable(const Comparison& comparison, const DiffStyle& style, std::ostream& out);
void WriteJson(const Comparison& comparison, const DiffStyle& style, std::ostream& out);
void WriteMarkdown(const Comparison& comparison, const DiffStyle& style, std::ostream& out);
void WriteJunit(const Comparison& comparison, const DiffStyle& style, std::ostream& out);

}  // namespace inferlap::diff
