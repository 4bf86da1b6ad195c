#include "inferlap/model/load.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inferlap/decoder/armnn/report_reader.hpp"
#include "inferlap/decoder/error.hpp"
#include "inferlap/model/builder.hpp"
#include "inferlap/model/report_builder.hpp"

namespace inferlap {
namespace {

// Damage is survivable unless it took all that gives the rest a meaning.
void RequireUsable(const Model& model) {
  const bool headless =
      std::any_of(model.diagnostics.begin(), model.diagnostics.end(),
                  [](const Diagnostic& d) { return d.problem == Problem::kMissingHead; });
  if (headless && model.layers.empty()) {
    throw Error(fmt::format(
        "{} is a capture whose beginning is missing, and with it the declaration of its network, "
        "so no time can be given to a layer. {}",
        model.name, InfoOf(Problem::kMissingHead).advice));
  }
  if (model.census.packets == 0) {
    throw Error(fmt::format(
        "{} begins like a capture, but is cut off or damaged within its first packet, at offset 0",
        model.name));
  }
}

Model LoadCapture(Input& input, const LoadOptions& options) {
  ModelBuilder builder({options.keep_records, input.GetLimits(), input.Size().value_or(0)});
  CaptureReader reader(builder, input.GetLimits());
  ReadCapture(input, reader, builder);
  Model model = builder.Finish();
  model.name = input.Name();
  RequireUsable(model);
  return model;
}

Model LoadReports(Input& input) {
  ReportModelBuilder builder(input.GetLimits());
  ReadReports(input, builder);
  Model model = builder.Finish();
  model.name = input.Name();
  if (!model.networks.empty()) return model;
  if (!model.IsWhole()) {
    throw Error(
        fmt::format("{} holds a profiler report, but no inference's time in it is whole. {}",
                    model.name, Describe(model.diagnostics.front())));
  }
  throw Error(fmt::format(
      "{} holds only empty profiler reports: no inference ran while profiling was on. Run "
      "ExecuteNetwork with -e (--event-based-profiling), or call EnableProfiling(true) on the "
      "network's profiler before the first inference.",
      model.name));
}

}  // namespace

Model Load(Input& input, const LoadOptions& options) {
  try {
    return input.Kind() == InputKind::kText ? LoadReports(input) : LoadCapture(input, options);
  } catch (const LimitError& error) {
    throw LimitError(fmt::format("{}: {}", input.Name(), error.what()));
  }
}

Model Load(const std::string& path, const LoadOptions& options) {
  Input input = Input::Open(path);
  return Load(input, options);
}

}  // namespace inferlap
