// Prints the records of LiteRT's profiles for `inferlap dump`.
#include <array>

#include "import/litert/litert.hpp"

namespace inferlap::litert {

using namespace tables;

namespace {

void PrintRow(const Row& row, std::size_t depth, std::string_view record, RecordWriter& out) {
  out.Begin(row.offset, depth, record).Field("type", row.type).Field("name", row.name);
  out.Field("times_called", row.times_called);
  if (row.share) out.Field("share", *row.share);
  if (row.run_order) out.Field("run_order", *row.run_order);
  PrintTime(out, "total_ns", row.total);
  PrintStatistics(out, row.call);
  out.End();
}

void PrintBlock(const Block& block, std::string_view section, RecordWriter& out) {
  static constexpr auto kKinds =
      std::to_array<std::string_view>({"primary", "subgraph", "delegate-internal"});
  out.Begin(block.offset, 1, "graph").Field("section", section);
  out.Field("kind", kKinds.at(static_cast<std::size_t>(block.kind))).Field("index", block.index);
  if (!block.name.empty()) out.Field("name", block.name);
  PrintTime(out, "total_ns", block.total);
  PrintStatistics(out, block.timings);
  out.End();
  for (const Row& row : block.rows) PrintRow(row, 2, "row", out);
}

}  // namespace

void Print(const Profile& profile, RecordWriter& out) {
  for (const Benchmark& benchmark : profile.benchmarks) {
    PrintBenchmark(out, benchmark.facts);
    for (const Refused& refusal : benchmark.refusals) {
      out.Begin(refusal.offset, 1, "refusal").Field("delegate", refusal.delegate);
      out.Field("type", refusal.type).Field("reason", refusal.reason).End();
    }
    for (const Block& block : benchmark.initialisation) PrintBlock(block, "initialisation", out);
    for (const Block& block : benchmark.runs) PrintBlock(block, "runs", out);
    for (const Row& row : benchmark.delegate_statistics) PrintRow(row, 1, "kernel-type", out);
  }
}

}  // namespace inferlap::litert
