// One row per execution, for pandas, DuckDB or sqlite3. What is unknown is an empty field.
#include <fmt/format.h>

#include "formats.hpp"
#include "inferlap/model/averages.hpp"
#include "text/buffer.hpp"
#include "text/escape.hpp"

namespace inferlap {

namespace {

void WriteExecutionRows(const Model& model, bool is_mean, std::ostream& out) {
  Table<std::string, Layer> layers;
  for (const Layer& layer : model.layers) {
    const Network& network = model.networks[layer.network];
    layers.Add(fmt::format("{},{},{},{},{},", network.process.index, network.id, layer.id,
                           CsvField(layer.name), CsvField(layer.op)));
  }
  Table<std::string, TextPool> backends(model.text.size());
  for (const Workload& workload : model.workloads) {
    if (!workload.backend || !backends[workload.backend].empty()) continue;
    backends[workload.backend] = CsvField(model.text[workload.backend]);
  }
  Table<std::string, Thread> threads;
  for (const Thread& thread : model.threads)
    threads.Add(thread.id ? std::to_string(*thread.id) : "");

  const Nanos origin = model.Origin();
  Buffer csv(out);
  csv << "stream,network,layer_id,layer,operator,backend,workload,inference,inference_id,thread,"
         "start_ns,duration_ns,cost_ns\n";
  for (const Execution& execution : model.executions) {
    csv << (execution.layer ? std::string_view(layers[execution.layer]) : ",,,,,");
    if (execution.workload) {
      const Workload& workload = model.workloads[execution.workload];
      if (workload.backend) csv << backends[workload.backend];
      csv << ',' << workload.id << ',';
    } else {
      csv << ",,";
    }
    if (execution.inference) {
      const Inference& inference = model.inferences[execution.inference];
      is_mean ? csv << "mean" : csv << inference.number;
      csv << ',' << inference.id << ',';
    } else {
      csv << ",,";
    }
    if (execution.thread) csv << threads[execution.thread];
    csv << ',';
    if (execution.span.Started()) csv << execution.span.start - origin;
    if (execution.span.Finished()) {
      csv << ',' << execution.span.duration << ',' << model.CostOf(execution) << '\n';
    } else {
      csv << ",,\n";
    }
  }
  csv.Flush();
}

}  // namespace

void WriteExecutionsCsv(const Model& model, const ExportOptions& /*options*/, std::ostream& out) {
  HasAverages(model) ? WriteExecutionRows(WithMeanInference(model), true, out)
                     : WriteExecutionRows(model, false, out);
}

}  // namespace inferlap
