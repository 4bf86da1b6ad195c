// Prints the records of OpenVINO's profiles for `inferlap dump`.
#include "import/openvino/openvino.hpp"

namespace inferlap::openvino {

using namespace tables;

void Print(const Profile& profile, RecordWriter& out) {
  for (const Benchmark& benchmark : profile.benchmarks) {
    PrintBenchmark(out, benchmark.facts);
    for (const Counters& table : benchmark.tables) {
      out.Begin(table.offset, 1, "table").Field("whole", table.is_whole);
      PrintTime(out, "total_ns", table.total);
      out.End();
      for (const Row& row : table.rows) {
        out.Begin(row.offset, 2, "row").Field("name", row.name).Field("status", row.status);
        out.Field("type", row.type).Field("kernel", row.kernel).Field("real_ns", row.real_time);
        PrintTime(out, "cpu_ns", row.cpu_time);
        out.End();
      }
    }
  }
}

}  // namespace inferlap::openvino
