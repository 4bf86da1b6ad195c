// Prints every report in a log, superseded ones too, with its values as Arm NN filed them.
#pragma once

#include <cstddef>

#include "inferlap/decoder/armnn/report_reader.hpp"
#include "inferlap/decoder/record_writer.hpp"

namespace inferlap {

class ReportPrinter final : public ReportSink {
 public:
  ReportPrinter(RecordWriter& lines, const Limits& limits)
      : lines_(lines), reader_(*this, limits) {}

  ReportReader& Reader() { return reader_; }

  void OnReport(Report report) override;
  void OnVersion(const LoggedVersion& version) override;
  void OnPhase(const LoggedPhase& phase) override;
  void OnInference(const LoggedInference& inference) override;
  void OnFallback(const LoggedFallback& fallback) override;
  void OnProblem(const Diagnostic& diagnostic) override { lines_.AddProblem(diagnostic); }

 private:
  void PrintDetails(const ReportDetails& details);
  void PrintEvent(const ReportEvent& event, std::size_t depth);

  RecordWriter& lines_;
  ReportReader reader_;
};

}  // namespace inferlap
