// One self-contained page, for a model or for a comparison. Its sources are in exporters/page/.
#pragma once

#include <iosfwd>

#include "inferlap/exporters/diff_formats.hpp"
#include "inferlap/exporters/export.hpp"

namespace inferlap {

void WriteHtml(const Model& model, const ExportOptions& options, std::ostream& out);
void WriteDiffHtml(const Comparison& comparison, const DiffStyle& style, std::ostream& out);

}  // namespace inferlap
