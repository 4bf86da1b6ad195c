#include "import/tables/table_importer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inferlap/decoder/error.hpp"

namespace inferlap::tables {

void PrintTime(RecordWriter& out, std::string_view key, std::optional<double> time) {
  if (time) out.Field(key, *time);
}

void PrintStatistics(RecordWriter& out, const Statistics& series) {
  if (series.count) out.Field("count", *series.count);
  PrintTime(out, "mean_ns", series.mean);
  PrintTime(out, "min_ns", series.min);
  PrintTime(out, "median_ns", series.median);
  PrintTime(out, "p90_ns", series.p90);
  PrintTime(out, "p99_ns", series.p99);
  PrintTime(out, "max_ns", series.max);
  PrintTime(out, "stddev_ns", series.stddev);
}

void PrintBenchmark(RecordWriter& out, const RunFacts& facts) {
  out.Begin(facts.offset, 0, "benchmark");
  if (!facts.model.empty()) out.Field("model", facts.model);
  if (!facts.release.empty()) out.Field("release", facts.release);
  PrintTime(out, "first_inference_ns", facts.first_inference);
  PrintStatistics(out, facts.latency);
  out.End();
  for (const auto& [key, value] : facts.settings) {
    out.Begin({}, 1, "setting").Field("name", key).Field("value", value).End();
  }
  for (const Phase& phase : facts.start_up) {
    out.Begin({}, 1, "phase").Field("name", phase.name).Field("duration_ns", phase.duration).End();
  }
}

Model FinishTables(TableBuilder builder, const Records& records, RecordWriter* out) {
  for (const Diagnostic& problem : records.problems) {
    builder.Unfinished().Note(problem);
    if (out != nullptr) out->AddProblem(problem);
  }
  Model model = std::move(builder).Finish();
  if (model.layers.empty() && !records.problems.empty() &&
      (model.networks.empty() || !model.why_not_alone.empty())) {
    const Diagnostic& cause = records.problems.front();
    throw Error(fmt::format("is from {}, but no layer's time in it could be read. {}: {}.",
                            model.runtime->name, InfoOf(cause.problem).meaning, cause.detail));
  }
  if (model.networks.empty()) {
    throw Error(fmt::format("is from {}, but holds no timed inference. inferlap reads {}.",
                            model.runtime->name, model.runtime->how_to_profile));
  }
  const auto is_cut = [](const Diagnostic& known) { return known.problem == Problem::kCutOff; };
  Network& last = model.networks.back();
  last.lacks_layers = last.inferences.empty() && !last.average_is_sum_of_layers &&
                      std::any_of(records.problems.begin(), records.problems.end(), is_cut);
  return model;
}

}  // namespace inferlap::tables
