// Puts OpenVINO's readers behind the importers' interface, and prints their records.
#include "import/openvino/openvino.hpp"

namespace inferlap::openvino {

using namespace tables;

void Print(const Profile& profile, RecordWriter& out) {
  for (const Benchmark& benchmark : profile.benchmarks) {
    PrintRun(out, benchmark.facts);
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

std::unique_ptr<Importer> BeginLog(const Input& input, const LoadOptions& options) {
  return std::make_unique<TableImporter<Profile>>(kRuntime, NewLogReader, input, options);
}

Recognition RecogniseCsv(const Input& input) { return YesIf(BeginsLikeCsv(input.Head())); }

std::unique_ptr<Importer> BeginCsv(const Input& input, const LoadOptions& options) {
  return std::make_unique<TableImporter<Profile>>(kRuntime, NewCsvReader, input, options);
}

Recognition RecogniseJson(const Input& input) { return YesIf(BeginsLikeJson(input.Head())); }

std::unique_ptr<Importer> BeginJson(const Input& input, const LoadOptions& options) {
  return std::make_unique<TableImporter<Profile>>(kRuntime, NewJsonReader, input, options);
}

}  // namespace inferlap::openvino
