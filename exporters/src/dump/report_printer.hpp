// Prints every report in a log, superseded ones too, with its values as Arm NN filed them.
#pragma once

#include <cstddef>

#include "dump/line_writer.hpp"
#include "inferlap/decoder/armnn/report_reader.hpp"

namespace inferlap {

class ReportPrinter final : public ReportSink {
 public:
  ReportPrinter(LineWriter& lines, const Limits& limits) : lines_(lines), reader_(*this, limits) {}

  ReportReader& Reader() { return reader_; }

  void OnReport(Report report) override;
  void OnVersion(const LoggedVersion& version) override;
  void OnPhase(const LoggedPhase& phase) override;
  void OnFallback(const LoggedFallback& fallback) override;
  void OnProblem(const Diagnostic& diagnostic) override { lines_.AddProblem(diagnostic); }

 private:
  void PrintDetails(const ReportDetails& details);
  void PrintEvent(const ReportEvent& event, std::size_t depth);

  LineWriter& lines_;
  ReportReader reader_;
};

}  // namespace inferlap
