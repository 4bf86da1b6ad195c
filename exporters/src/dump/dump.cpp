#include "dump/capture_printer.hpp"
#include "dump/report_printer.hpp"
#include "inferlap/exporters/inspect.hpp"
#include "inferlap/model/load.hpp"

namespace inferlap {
namespace {

// Loss shows only in a model, so one is loaded from the same bytes as they are printed.
template <typename Printer>
Model LoadWhilePrinting(Input& input, LineWriter& lines) {
  Printer printer(lines, input.GetLimits());
  input.OnChunk([&](Bytes chunk) {
    chunk.empty() ? printer.Reader().Finish() : printer.Reader().Feed(chunk);
    lines.Flush();
  });
  Model model = Load(input);
  input.OnChunk({});
  return model;
}

}  // namespace

Model Dump(Input& input, DumpFormat format, std::ostream& out) {
  LineWriter lines(format, out);
  return input.Kind() == InputKind::kCapture ? LoadWhilePrinting<CapturePrinter>(input, lines)
                                             : LoadWhilePrinting<ReportPrinter>(input, lines);
}

}  // namespace inferlap
