// Puts Arm NN's two readers and their model builders behind the importers' interface.
#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "import/armnn/armnn.hpp"
#include "import/armnn/dump/capture_printer.hpp"
#include "import/armnn/dump/report_printer.hpp"
#include "import/refusal.hpp"
#include "inferlap/decoder/error.hpp"
#include "inferlap/model/builder.hpp"
#include "inferlap/model/report_builder.hpp"

namespace inferlap::armnn {
namespace {

// For a dump, a second reader prints the same bytes. The builder's own takes short cuts.
template <typename Builder, typename Reader, typename Printer>
class ReadingImporter : public Importer {
 public:
  template <typename Settings>
  ReadingImporter(const Input& input, const LoadOptions& options, const Settings& settings)
      : input_(input), builder_(settings), reader_(builder_, input.GetLimits()) {
    if (options.records != nullptr) printer_.emplace(*options.records, input.GetLimits());
  }

  void Feed(Bytes chunk) override {
    if (printer_) printer_->Reader().Feed(chunk);
    reader_.Feed(chunk);
  }

  void EndInput() override {
    if (printer_) printer_->Reader().Finish();
    reader_.Finish();
    // The builder distrusts the last record before a cut.
    for (const Diagnostic& diagnostic : input_.Diagnostics()) builder_.OnProblem(diagnostic);
  }

 protected:
  const Input& input_;
  Builder builder_;
  Reader reader_;
  std::optional<Printer> printer_;
};

class CaptureImporter final : public ReadingImporter<ModelBuilder, CaptureReader, CapturePrinter> {
 public:
  CaptureImporter(const Input& input, const LoadOptions& options)
      : ReadingImporter(
            input, options,
            BuildOptions{options.keep_records, input.GetLimits(), input.Size().value_or(0)}) {}

  // Damage is survivable unless it took all that gives the rest a meaning.
  Model Finish() override {
    Model model = builder_.Finish();
    const bool headless =
        std::any_of(model.diagnostics.begin(), model.diagnostics.end(),
                    [](const Diagnostic& d) { return d.problem == Problem::kMissingHead; });
    if (headless && model.layers.empty()) {
      throw Error(fmt::format(
          "is a capture whose beginning is missing, and with it the declaration of its network, "
          "so no time can be given to a layer. {}",
          InfoOf(Problem::kMissingHead).advice));
    }
    if (model.census.packets == 0) {
      throw Error(
          "begins like a capture, but is cut off or damaged within its first packet, at offset 0");
    }
    return model;
  }
};

class ReportImporter final
    : public ReadingImporter<ReportModelBuilder, ReportReader, ReportPrinter> {
 public:
  ReportImporter(const Input& input, const LoadOptions& options)
      : ReadingImporter(input, options, input.GetLimits()) {}

  [[nodiscard]] bool Found() const override { return reader_.FoundReport(); }
  [[nodiscard]] bool FoundScraps() const override { return builder_.HasLoggedTimes(); }
  [[nodiscard]] std::string ExplainAbsence() const override {
    return reader_.SawRuntime() ? reader_.ExplainAbsence() : std::string();
  }

  Model Finish() override {
    Model model = builder_.Finish();
    if (model.inferences.empty()) {
      model.why_not_alone =
          "describes workloads but times none. Join it to a capture with --report, or run "
          "ExecuteNetwork with -e (--event-based-profiling) and --output-network-details.";
    }
    if (!model.networks.empty()) return model;
    if (!model.IsWhole()) {
      throw Error(fmt::format("holds a profiler report, but no inference's time in it is whole. {}",
                              Describe(model.diagnostics.front())));
    }
    throw Error(
        "holds only empty profiler reports. Either profiling was off while the inferences ran, or "
        "they ran asynchronously (ExecuteNetwork -P), which Arm NN does not time. Run "
        "ExecuteNetwork with -e (--event-based-profiling) and without -P, or call "
        "EnableProfiling(true) on the network's profiler before the first inference.");
  }
};

}  // namespace

Recognition RecogniseCapture(const Input& input) {
  if (input.Kind() == InputKind::kCapture) return Recognition::kYes;
  const std::string_view head = AsText(input.Head());
  if (!head.starts_with(std::string_view("\0\0\0\0", 4))) return Recognition::kNo;
  if (head.size() < 12) {
    throw Error(fmt::format("is cut off at offset {}, inside its first packet", head.size()));
  }
  if (head.substr(0, 24).find("4TIE") != std::string::npos) {
    throw Error(Refusal(input,
                        "seems to be a capture that was re-encoded as text, as PowerShell's > "
                        "does, which cannot be undone; copy it again with `adb pull` or `scp`"));
  }
  return Recognition::kNo;
}

std::unique_ptr<Importer> BeginCapture(const Input& input, const LoadOptions& options) {
  return std::make_unique<CaptureImporter>(input, options);
}

std::unique_ptr<Importer> BeginReports(const Input& input, const LoadOptions& options) {
  return std::make_unique<ReportImporter>(input, options);
}

}  // namespace inferlap::armnn
