#include "inferlap/exporters/export.hpp"

#include <array>

#include "armnn/text.hpp"
#include "format_table.hpp"
#include "formats.hpp"
#include "html/html.hpp"

namespace inferlap {
namespace {

constexpr auto kExportFormats = std::to_array<ExportFormat>({
    {"tree", "", "all executions as JSON, nested in their layers", WriteTree},
    {"chrome", ".json", "a trace for Perfetto, Chrome and speedscope", WriteChrome},
    {"perfetto", ".pftrace .perfetto-trace .perfetto .pb", "a compact trace for Perfetto",
     WritePerfetto},
    {"csv", ".csv", "a table with one row for each execution", WriteExecutionsCsv},
    {"html", ".html .htm", "the page that `inferlap view` writes", WriteHtml},
    {"dot", ".dot .gv", "the network for Graphviz, coloured by time", WriteDot},
    {"folded", ".folded", "stacks for flame-graph tools", WriteFolded},
    {"armnn-text", ".txt", "the text that Arm NN's JSONTimelineDecoder writes", WriteArmnnText},
    {"speedscope", "", "a trace in which speedscope can merge the inferences", WriteSpeedscope},
});

}  // namespace

std::span<const ExportFormat> ExportFormats() { return kExportFormats; }

const ExportFormat* FindExportFormat(std::string_view name) {
  return FormatNamed(ExportFormats(), name);
}

const ExportFormat* ExportFormatForPath(std::string_view path) {
  const std::string extension = ExtensionOf(path);
  if (extension.empty()) return nullptr;
  for (const ExportFormat& format : kExportFormats) {
    if ((std::string(format.extensions) + ' ').find(extension + ' ') != std::string::npos)
      return &format;
  }
  return nullptr;
}

}  // namespace inferlap
