#include "inferlap/exporters/export.hpp"

#include <algorithm>
#include <array>

#include "armnn/text.hpp"
#include "formats.hpp"
#include "html/html.hpp"
#include "text/extension.hpp"

namespace inferlap {
namespace {

constexpr auto kExportFormats = std::to_array<ExportFormat>({
    {"tree", "", "JSON: network > layer > workload > execution", WriteTree},
    {"chrome", ".json", "a trace for Perfetto, Chrome and speedscope", WriteChrome},
    {"perfetto", ".pftrace .perfetto-trace .perfetto .pb", "a compact trace for Perfetto",
     WritePerfetto},
    {"csv", ".csv", "one row per execution", WriteExecutionsCsv},
    {"html", ".html .htm", "one offline page, as `view` writes", WriteHtml},
    {"dot", ".dot .gv", "the network for Graphviz, coloured by time", WriteDot},
    {"folded", ".folded", "stacks for flame-graph tools", WriteFolded},
    {"armnn-text", ".txt", "the layout of Arm NN's JSONTimelineDecoder", WriteArmnnText},
    {"speedscope", "", "`chrome` without the inferences' numbers, so that they merge",
     WriteSpeedscope},
});

template <typename Test>
const ExportFormat* FirstExportFormat(Test test) {
  const auto found = std::find_if(kExportFormats.begin(), kExportFormats.end(), test);
  return found == kExportFormats.end() ? nullptr : &*found;
}

}  // namespace

std::span<const ExportFormat> ExportFormats() { return kExportFormats; }

const ExportFormat* FindExportFormat(std::string_view name) {
  return FirstExportFormat([&](const ExportFormat& format) { return format.name == name; });
}

const ExportFormat* ExportFormatForPath(std::string_view path) {
  const std::string extension = ExtensionOf(path);
  if (extension.empty()) return nullptr;
  return FirstExportFormat([&](const ExportFormat& format) {
    return (std::string(format.extensions) + ' ').find(extension + ' ') != std::string::npos;
  });
}

}  // namespace inferlap
