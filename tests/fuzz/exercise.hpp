// Carries whatever a fuzzer's input turned into on through the model and every exporter.
#pragma once

#include <nlohmann/json.hpp>

#include <cstdint>
#include <cstdlib>
#include <sstream>
#include <stdexcept>
#include <string_view>

#include "inferlap/decoder/error.hpp"
#include "inferlap/exporters/diff_formats.hpp"
#include "inferlap/exporters/export.hpp"
#include "inferlap/exporters/inspect.hpp"
#include "inferlap/exporters/summary_formats.hpp"
#include "inferlap/model/gate.hpp"
#include "inferlap/model/join.hpp"
#include "inferlap/model/load.hpp"
#include "inferlap/model/selection.hpp"
#include "inferlap/model/validity.hpp"
#include "support/fixtures.hpp"

namespace inferlap::test {

// Requires that JSON parses, and that no text holds a terminal's escape character.
template <typename Write>
void CheckFormat(std::string_view format, Write write) {
  std::ostringstream out;
  write(out);
  const std::string text = std::move(out).str();
  const bool is_json = format == "json" || format == "tree" || format == "chrome";
  if (is_json && !nlohmann::json::accept(text)) std::abort();
  if (format != "perfetto" && text.find('\033') != std::string::npos) std::abort();
}

inline void ExerciseComparison(const Comparison& comparison, std::size_t pick) {
  const DiffFormat& format = DiffFormats()[pick % DiffFormats().size()];
  CheckFormat(format.name, [&](std::ostream& out) { format.write(comparison, {}, out); });
}

// Each input is written in only one format of each kind, which `pick` chooses, to keep it quick.
inline void ExerciseModel(const Model& model, std::size_t pick) {
  if (const std::optional<std::string> fault = FindFault(model)) throw std::logic_error(*fault);
  const Summary summary = Summarize(model, {.by = static_cast<GroupBy>(pick / 4 % 4)});
  const SummaryFormat& shown = SummaryFormats()[pick % SummaryFormats().size()];
  CheckFormat(shown.name, [&](std::ostream& out) { shown.write(model, summary, {}, out); });
  const ExportFormat& format = ExportFormats()[pick % ExportFormats().size()];
  CheckFormat(format.name, [&](std::ostream& out) { format.write(model, {.flows = true}, out); });
  if (pick % 3 != 0) return;
  const std::vector<RunSample> runs(1 + pick % 2, SampleRun(model));
  ExerciseComparison(Compare(runs, runs), pick);
}

// A zstd header may ask for a window as large as the memory limit, so that limit is set well below
// the 2 GB at which libFuzzer stops.
inline Input InputOf(const std::uint8_t* data, std::size_t size) {
  return Input::FromMemory(
      std::as_bytes(std::span(data, size)), "input",
      {.decompressed_bytes = 1 << 20, .expansion = 1, .memory_bytes = 256 << 20},
      Input::Accept::kAnything);
}

// A refusal is a right answer. Any other exception escapes, and is a finding.
template <typename Work>
void AllowingRefusal(Work work) {
  try {
    work();
  } catch (const Error&) {
  }
}

// `join` gives the input's model joined with a sound input of the other kind.
template <typename Join>
void ExerciseInput(const std::uint8_t* data, std::size_t size, Join join) {
  AllowingRefusal([&] {
    Input input = InputOf(data, size);
    Model model;
    CheckFormat("text", [&](std::ostream& out) {
      model = size % 7 == 0 ? Dump(input, DumpFormat::kText, out) : Load(input);
      WriteCheckText(model, {}, out);
    });
    ExerciseModel(model, size);
    if (size % 5 == 0) ExerciseModel(Select(model, {.first = 1}), size);
    if (size % 5 == 1) ExerciseModel(join(model), size);
  });
}

}  // namespace inferlap::test
