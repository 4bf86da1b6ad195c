#include "dump/capture_printer.hpp"
#include "inferlap/exporters/inspect.hpp"
#include "inferlap/model/load.hpp"

namespace inferlap {

Model Dump(Input& input, DumpFormat format, std::ostream& out) {
  LineWriter lines(format, out);
  CapturePrinter printer(lines, input.GetLimits());
  // Loss shows only in a model, so one is loaded from the same bytes as they are printed.
  if (input.Kind() == InputKind::kCapture) {
    input.OnChunk([&](Bytes chunk) {
      chunk.empty() ? printer.Reader().Finish() : printer.Reader().Feed(chunk);
      lines.Flush();
    });
  }
  Model model = Load(input);
  input.OnChunk({});
  return model;
}

}  // namespace inferlap
