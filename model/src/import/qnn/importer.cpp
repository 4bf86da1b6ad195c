// Turns QNN's events into inferences. The layers are in cycles of an unstated clock, so each gets
// its share of the time that the accelerator reports for all of them.
#include <algorithm>
#include <utility>

#include "import/qnn/qnn.hpp"
#include "import/tables/inferences.hpp"

namespace inferlap::qnn {

using namespace tables;

namespace {

Nanos NanosOfRow(const Row& row) {
  constexpr std::uint64_t kLongest = 1'000'000'000'000;
  return static_cast<Nanos>(std::min(row.value.value_or(0), kLongest) * 1000);
}

// The rows of one inference, up to the one that ends it.
struct PendingRun {
  std::vector<Step> steps;
  bool in_cycles = false;
  std::uint64_t cycles = 0;
  std::optional<std::uint64_t> stated_cycles;
  std::optional<Nanos> on_accelerator;

  void Add(const Row& row) {
    const bool is_cycles = row.unit == "CYCLES";
    if (row.message == "NODE") {
      steps.push_back({0, row.identifier, {0, NanosOfRow(row)}});
      in_cycles = in_cycles || is_cycles;
      cycles += row.value.value_or(0);
    } else if (row.identifier == "Accelerator (execute) time (cycles)") {
      stated_cycles = row.value;
    } else if (row.identifier == "Accelerator (execute) time" && !is_cycles) {
      on_accelerator = NanosOfRow(row);
    }
  }

  [[nodiscard]] bool AddsUp() const { return stated_cycles.value_or(cycles) == cycles; }
};

void AddRun(PendingRun run, const Row& end, Nanos start, InferenceSorter& sorter,
            TableBuilder& builder) {
  Model& model = builder.Unfinished();
  const bool is_whole =
      run.steps.empty() || (run.AddsUp() && (!run.in_cycles || run.on_accelerator));
  if (!is_whole) {
    model.Note({Problem::kDamagedProfile, 1, end.offset,
                "an inference lacks some of its rows, so its layers' cycles give no times"});
    run.steps.clear();
  }
  const Span span{start, NanosOfRow(end)};
  double sum = 0;
  for (const Step& step : run.steps) sum += static_cast<double>(step.span.duration);
  const double busy = run.in_cycles ? static_cast<double>(run.on_accelerator.value_or(0)) : sum;
  ScaleInto({start, static_cast<Nanos>(std::min(busy, static_cast<double>(span.duration)))},
            run.steps);
  const InferenceId id =
      sorter.Add(span, run.steps, is_whole, [](std::size_t) { return Layer{.backend = "QNN"}; });
  Network& network = model.networks[model.inferences[id].network];
  network.starts_are_placed = true;
  if (!run.in_cycles) return;
  network.inferences_are = "each QNN execution; the layers' times are estimates from their cycles";
  builder.NoteLimitation(
      "it counts layers in cycles, so a layer's time is its share of them times the accelerator's "
      "time");
}

}  // namespace

void Fill(const Profile& profile, const LoadOptions& /*options*/, TableBuilder& builder) {
  Model& model = builder.Unfinished();
  model.census.records = profile.rows.size();
  InferenceSorter sorter(builder);
  PendingRun run;
  Nanos now = 0;
  for (const Row& row : profile.rows) {
    if (row.message == "FINALIZE" && row.unit == "US") {
      std::vector<StartupPhase>& phases = model.processes.front().startup;
      if (phases.empty()) phases.push_back({"compiling"});
      phases.front().duration = std::min(phases.front().duration + NanosOfRow(row), kMaxTime / 2);
    } else if (row.message == "EXECUTE" && row.unit == "US") {
      AddRun(std::exchange(run, {}), row, now, sorter, builder);
      now = std::min(now + NanosOfRow(row), kMaxTime / 2);
    } else {
      run.Add(row);
    }
  }
}

void Print(const Profile& profile, RecordWriter& out) {
  for (const Row& row : profile.rows) {
    out.Begin(row.offset, 0, "row").Field("message", row.message).Field("name", row.identifier);
    if (row.value) out.Field("value", *row.value);
    out.Field("unit", row.unit).End();
  }
}

Recognition RecogniseCsv(const Input& input) { return YesIf(BeginsLikeCsv(input.Head())); }

std::unique_ptr<Importer> BeginCsv(const Input& input, const LoadOptions& options) {
  return std::make_unique<TableImporter<Profile>>(kRuntime, NewCsvReader, input, options);
}

}  // namespace inferlap::qnn
