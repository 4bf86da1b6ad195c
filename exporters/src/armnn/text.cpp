// The layout of Arm NN's JSONTimelineDecoder, for scripts that read it. It is not JSON, and its
// odd spaces and unclosed brace are part of it. Only the unit differs: the values are nanoseconds.
#include "armnn/text.hpp"

#include "inferlap/exporters/terminal.hpp"
#include "row_index.hpp"
#include "text/buffer.hpp"

namespace inferlap {

void WriteArmnnText(const Model& model, const ExportOptions& /*options*/, std::ostream& out) {
  const RowIndex workloads(model.layers, model.workloads, &Workload::layer);
  const RowIndex executions(model.workloads, model.executions, &Execution::workload);
  Buffer text(out);
  for (const Network& network : model.networks) {
    text << "{\n\tArmNN: {\n";
    std::uint64_t visited = 0;
    for (const LayerId layer : network.layers) {
      text << "\t\t" << Printable(model.layers[layer].name) << '_' << visited << ": {\n"
           << "\t\t\ttype: Measurement,\n";
      for (const std::uint32_t workload : workloads[layer]) {
        ++visited;
        text << "\t\t\tbackendId :" << Printable(model.text[model.workloads[workload].backend])
             << ",\n";
        for (const std::uint32_t execution : executions[WorkloadId(workload)]) {
          const Span& span = model.executions[execution].span;
          if (!span.Finished()) continue;
          ++visited;
          text << "\t\t\traw : [" << span.duration << "], \n\t\t\tunit : ns,\n\t\t\t}\n";
        }
      }
    }
    text << "}\n";
  }
  text.Flush();
}

}  // namespace inferlap
