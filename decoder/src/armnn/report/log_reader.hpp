// Reads the lines around reports: the runtime's version, its start-up times and its fallbacks.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "armnn/report/syntax.hpp"
#include "inferlap/decoder/armnn/report.hpp"

namespace inferlap::report {

class LogReader {
 public:
  explicit LogReader(ReportSink& sink) : sink_(sink) {}

  void Read(std::string_view text, Place place);
  // Delivers a warning whose end has not come.
  void Flush();

  // For a text without a report: what it seems to be instead, and how to get one.
  [[nodiscard]] std::string ExplainAbsence() const;
  [[nodiscard]] bool SawRuntime() const { return saw_runtime_ || saw_fragment_; }

 private:
  void ReadVersion(std::string_view text, Place place);
  void ReadTime(std::string_view text, Place place);
  void ReadRefusal(std::string_view text, Place place);
  void ReadFallbacks(std::string_view text, Place place);
  void ReadReason(std::string_view& text, LoggedFallback& fallback);

  ReportSink& sink_;
  std::optional<LoggedFallback> fallback_;  // Its reason may go on for several lines.
  int reason_lines_ = 0;
  bool saw_runtime_ = false;
  bool saw_name_ = false;  // Surer than `saw_runtime_`, which another program's words may set.
  bool saw_fragment_ = false;
  bool saw_escaped_report_ = false;
  bool saw_stray_measurement_ = false;
};

}  // namespace inferlap::report
