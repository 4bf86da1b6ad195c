// Builds a model from the profiler reports in a log.
#pragma once

#include <memory>

#include "inferlap/decoder/armnn/report.hpp"
#include "inferlap/decoder/limits.hpp"
#include "inferlap/model/model.hpp"

namespace inferlap {

// Give it to a ReportReader. A report repeats all earlier values of its network, so only the last
// of each is kept. Its functions throw only LimitError.
class ReportModelBuilder final : public ReportSink {
 public:
  explicit ReportModelBuilder(const Limits& limits = {});
  ~ReportModelBuilder() override;

  void OnReport(Report report) override;
  void OnVersion(const LoggedVersion& version) override;
  void OnPhase(const LoggedPhase& phase) override;
  void OnFallback(const LoggedFallback& fallback) override;
  void OnProblem(const Diagnostic& diagnostic) override;
  void OnInference(const LoggedInference& inference) override;

  // Whether the log timed inferences by itself. Those serve where no report does.
  [[nodiscard]] bool HasLoggedTimes() const;

  // The model has no network if nothing was timed or described. The builder is empty afterwards.
  Model Finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace inferlap
