// The formats in which a whole model can be written.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <span>
#include <string_view>

#include "inferlap/model/model.hpp"

namespace inferlap {

struct ExportOptions {
  bool flows = false;                   // Traces: draw arrows along connections.
  std::optional<std::uint32_t> warmup;  // Formats that show statistics: see SummaryOptions.
};

struct ExportFormat {
  std::string_view name;
  std::string_view extensions;  // Those that pick it, separated by spaces.
  std::string_view description;
  void (*write)(const Model& model, const ExportOptions& options, std::ostream& out);
};

std::span<const ExportFormat> ExportFormats();
// Each returns null if there is none.
const ExportFormat* FindExportFormat(std::string_view name);
const ExportFormat* ExportFormatForPath(std::string_view path);

}  // namespace inferlap
