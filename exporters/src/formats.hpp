// The writers behind the table in export.cpp, one file each.
#pragma once

#include "inferlap/exporters/export.hpp"

namespace inferlap {

void WriteTree(const Model& model, const ExportOptions& options, std::ostream& out);
void WriteChrome(const Model& model, const ExportOptions& options, std::ostream& out);
void WriteSpeedscope(const Model& model, const ExportOptions& options, std::ostream& out);
void WritePerfetto(const Model& model, const ExportOptions& options, std::ostream& out);
void WriteDot(const Model& model, const ExportOptions& options, std::ostream& out);
void WriteFolded(const Model& model, const ExportOptions& options, std::ostream& out);
void WriteExecutionsCsv(const Model& model, const ExportOptions& options, std::ostream& out);

}  // namespace inferlap
