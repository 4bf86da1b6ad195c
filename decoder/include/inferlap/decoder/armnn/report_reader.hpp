// Finds the profiler reports in a text, given in chunks of any size, as people save and paste it.
#pragma once

#include <memory>
#include <string>

#include "inferlap/decoder/armnn/report.hpp"
#include "inferlap/decoder/input.hpp"
#include "inferlap/decoder/limits.hpp"

namespace inferlap {

// Damage is reported to the sink and skipped. Only a limit throws, with LimitError.
// It holds one report at a time. How the bytes are split into chunks makes no difference.
class ReportReader {
 public:
  explicit ReportReader(ReportSink& sink, const Limits& limits = {});
  ~ReportReader();

  void Feed(Bytes chunk);
  // Ends the input, and delivers what is whole of a report that was cut off.
  void Finish();

  [[nodiscard]] bool FoundReport() const;
  // Whether the text has a line of Arm NN's log, or a piece of a report.
  [[nodiscard]] bool SawRuntime() const;
  // For a text without a report: what it seems to be instead, and how to get one. The words
  // follow the name of the input.
  [[nodiscard]] std::string ExplainAbsence() const;

 private:
  class Router;
  std::unique_ptr<Router> router_;
};

// Feeds all of a text to the sink, the input's own diagnostics included. Throws Error, naming the
// input, if it holds no report.
void ReadReports(Input& input, ReportSink& sink);

}  // namespace inferlap
