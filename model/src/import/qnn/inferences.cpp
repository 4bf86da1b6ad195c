// Turns QNN's events into inferences. The layers are in cycles of an unstated clock, so each gets
// its share of the time that the accelerator reports for all of them.
#include "import/tables/inferences.hpp"

#include <algorithm>
#include <utility>

#include "import/qnn/qnn.hpp"

namespace inferlap::qnn {

using namespace tables;

namespace {

Nanos NanosOfRow(const Row& row) {
  constexpr std::uint64_t kLongest = 1'000'000'000'000;
  return static_cast<Nanos>(std::min(row.value.value_or(0), kLongest) * 1000);
}

// The rows of one inference, up to the one that ends it.
struct PendingInference {
  std::vector<ListedExecution> executions;
  bool in_cycles = false;
  std::uint64_t cycles = 0;
  std::optional<std::uint64_t> stated_cycles;
  std::optional<Nanos> on_accelerator;

  void Add(const Row& row) {
    const bool is_cycles = row.unit == "CYCLES";
    if (row.message == "NODE") {
      executions.push_back({0, row.identifier, {0, NanosOfRow(row)}});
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

void AddInference(PendingInference pending, const Row& end, Nanos start, InferenceGrouper& grouper,
                  TableBuilder& builder) {
  Model& model = builder.Unfinished();
  const bool is_whole = pending.executions.empty() ||
                        (pending.AddsUp() && (!pending.in_cycles || pending.on_accelerator));
  if (!is_whole) {
    model.Note(
        {Problem::kDamagedProfile, 1, end.offset,
         "an inference lacks some of its rows, so its layers' cycles cannot be turned into times"});
    pending.executions.clear();
  }
  const Span span{start, NanosOfRow(end)};
  const double busy = pending.in_cycles ? static_cast<double>(pending.on_accelerator.value_or(0))
                                        : TotalDuration(pending.executions);
  LayOut(pending.executions, busy, span);
  const InferenceId id = grouper.Add(span, pending.executions, is_whole,
                                     [](std::size_t) { return Layer{.backend = "QNN"}; });
  Network& network = model.networks[model.inferences[id].network];
  network.starts_are_placed = true;
  if (!pending.in_cycles) return;
  network.inferences_are = "each QNN execution; the layers' times are estimates from their cycles";
  builder.NoteLimitation(
      "it measures layers in cycles, so each layer's time is estimated as its share of the "
      "accelerator's time");
}

}  // namespace

void Fill(const Profile& profile, const LoadOptions& /*options*/, TableBuilder& builder) {
  Model& model = builder.Unfinished();
  model.census.records = profile.rows.size();
  InferenceGrouper grouper(builder);
  PendingInference pending;
  Nanos now = 0;
  for (const Row& row : profile.rows) {
    if (row.message == "FINALIZE" && row.unit == "US") {
      std::vector<StartupPhase>& phases = model.processes.front().startup;
      if (phases.empty()) phases.push_back({"compiling"});
      phases.front().duration = std::min(phases.front().duration + NanosOfRow(row), kMaxTime / 2);
    } else if (row.message == "EXECUTE" && row.unit == "US") {
      AddInference(std::exchange(pending, {}), row, now, grouper, builder);
      now = std::min(now + NanosOfRow(row), kMaxTime / 2);
    } else {
      pending.Add(row);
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

}  // namespace inferlap::qnn
