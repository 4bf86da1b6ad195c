// Prints the records of TensorRT's profiles for `inferlap dump`.
#include "import/tensorrt/tensorrt.hpp"

namespace inferlap::tensorrt {

using namespace tables;

namespace {

void PrintRow(const Row& row, std::string_view record, RecordWriter& out) {
  out.Begin(row.offset, 1, record).Field("name", row.name).Field("total_ns", row.total);
  PrintStatistics(out, {.mean = row.mean, .median = row.median});
  out.End();
}

}  // namespace

void Print(const Profile& profile, RecordWriter& out) {
  for (const Benchmark& benchmark : profile.benchmarks) {
    PrintBenchmark(out, benchmark.facts);
    if (benchmark.iterations)
      out.Begin({}, 1, "iterations").Field("count", *benchmark.iterations).End();
    for (const Row& row : benchmark.rows) PrintRow(row, "row", out);
    if (benchmark.total) PrintRow(*benchmark.total, "total", out);
    for (const Timing& timing : benchmark.timings) {
      out.Begin(timing.offset, 1, "inference").Field("start_ns", timing.start);
      PrintTime(out, "compute_ns", timing.compute);
      PrintTime(out, "latency_ns", timing.latency);
      out.End();
    }
    for (const Description& layer : benchmark.descriptions) {
      out.Begin(layer.offset, 1, "layer").Field("name", layer.name).Field("type", layer.type).End();
    }
  }
}

}  // namespace inferlap::tensorrt
