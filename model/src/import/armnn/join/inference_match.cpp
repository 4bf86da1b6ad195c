#include "import/armnn/join/inference_match.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string_view>
#include <unordered_map>

#include "inferlap/decoder/armnn/report.hpp"

namespace inferlap::join {
namespace {

// The clocks may differ in rate by this much, and a reading by this many nanoseconds.
constexpr double kClockRateError = 0.002;
constexpr double kClockReadingError = 2000;
// The search ends after it has compared this many times as many inferences as there are.
constexpr std::size_t kComparisonsPerInference = 8;

bool FitsInside(const Span& inner, const Span& outer) {
  return !inner.Finished() || !outer.Finished() ||
         static_cast<double>(inner.duration) <=
             static_cast<double>(outer.duration) * (1 + kClockRateError) + kClockReadingError;
}

// Before 22.05, Arm NN reads one clock for its timeline and its profiler.
bool HaveOneClock(const NetworkInModel& capture, const NetworkInModel& report) {
  const std::string_view runtime = capture.model.processes[capture.network.process].runtime;
  // Releases are named by year and month, so they sort as text.
  return runtime >= "Arm NN 18" && runtime < "Arm NN 22.05" && !report.network.starts_are_placed;
}

class InferenceMatcher {
 public:
  InferenceMatcher(const NetworkInModel& capture, const NetworkInModel& report,
                   const LayerMatch& layers)
      : capture_(capture),
        report_(report),
        layers_(layers),
        one_clock_(HaveOneClock(capture, report)) {
    for (const InferenceId id : capture.network.inferences) {
      if (capture.model.inferences[id].span.Finished()) captured_.push_back(id);
    }
    comparisons_left_ = kComparisonsPerInference * (captured_.size() + Reported().size());
  }

  std::vector<InferencePair> Search() {
    if (captured_.empty()) return {};
    const std::size_t captured = captured_.size();
    const std::size_t reported = Reported().size();
    // With one clock, the starts tell. Otherwise one side began first, and by how much is tried.
    std::vector<InferencePair> by_start = WalkByTime(0, 0, 0);
    if (by_start.size() == std::min(captured, reported)) return by_start;
    std::vector<InferencePair> pairs;
    for (std::size_t shift = 0; pairs.empty() && shift < std::max(captured, reported); ++shift) {
      if (shift < captured) pairs = WalkFrom(shift, 0);
      if (pairs.empty() && shift > 0 && shift < reported) pairs = WalkFrom(0, shift);
    }
    if (pairs.size() <= by_start.size()) return by_start;
    return pairs;
  }

 private:
  [[nodiscard]] const std::vector<InferenceId>& Reported() const {
    return report_.network.inferences;
  }
  [[nodiscard]] const Span& CapturedSpan(std::size_t i) const {
    return capture_.model.inferences[captured_[i]].span;
  }
  [[nodiscard]] const Span& ReportedSpan(std::size_t j) const {
    return report_.model.inferences[Reported()[j]].span;
  }
  [[nodiscard]] double Lag(std::size_t i, std::size_t j) const {
    return static_cast<double>(CapturedSpan(i).start - ReportedSpan(j).start);
  }

  [[nodiscard]] double ExtraTimeOf(std::size_t i, std::size_t j) const {
    return static_cast<double>(ReportedSpan(j).duration) -
           static_cast<double>(CapturedSpan(i).duration);
  }

  // On one clock, the capture's inference starts inside the report's. A 32-bit clock tells the
  // time only up to a whole number of its periods.
  [[nodiscard]] bool StartsAgree(std::size_t i, std::size_t j) const {
    if (!one_clock_ || !ReportedSpan(j).Finished()) return true;
    double delay = Lag(i, j) + kClockReadingError;
    if (std::abs(ReportedSpan(0).start) <= kReportClockPeriod) {
      constexpr auto kPeriod = static_cast<double>(kReportClockPeriod);
      delay -= std::floor(delay / kPeriod) * kPeriod;
    }
    return delay >= 0 &&
           delay <= static_cast<double>(ReportedSpan(j).duration) + 2 * kClockReadingError;
  }

  // The report times an inference from further out than the capture does, and a workload from
  // further in. Times of different runs hardly ever nest like that.
  bool Add(std::size_t i, std::size_t j, std::vector<InferencePair>& pairs) {
    if (comparisons_left_ == 0 || !StartsAgree(i, j) ||
        !FitsInside(CapturedSpan(i), ReportedSpan(j))) {
      return false;
    }
    --comparisons_left_;
    pairs.push_back({captured_[i], Reported()[j]});
    const auto executions = MatchExecutions(capture_.model, report_.model, layers_, pairs.back());
    return std::all_of(executions.begin(), executions.end(), [&](const ExecutionPair& pair) {
      return FitsInside(report_.model.executions[pair.reported].span,
                        capture_.model.executions[pair.captured].span);
    });
  }

  std::vector<InferencePair> WalkFrom(std::size_t i, std::size_t j) {
    if (comparisons_left_ == 0 || !FitsInside(CapturedSpan(i), ReportedSpan(j))) return {};
    std::vector<InferencePair> pairs = WalkByOrder(i, j);
    if (pairs.empty()) pairs = WalkByTime(i, j, Lag(i, j));
    // A few at the very end of one side may nest by chance.
    if (2 * pairs.size() < std::min(captured_.size(), Reported().size())) pairs.clear();
    return pairs;
  }

  std::vector<InferencePair> WalkByOrder(std::size_t i, std::size_t j) {
    std::vector<InferencePair> pairs;
    for (; i < captured_.size() && j < Reported().size(); ++i, ++j) {
      if (!Add(i, j, pairs)) return {};
    }
    return pairs;
  }

  // Passes over inferences that the capture lost. `lag` is that of the capture's clock.
  std::vector<InferencePair> WalkByTime(std::size_t i, std::size_t j, double lag) {
    std::vector<InferencePair> pairs;
    if (report_.network.starts_are_placed) return pairs;
    // The capture's inference begins anywhere within the time that the report has more. So `lag`,
    // where it is taken from a pair, may be too large by as much as that pair had to spare.
    double doubt = lag == 0 ? 0 : ExtraTimeOf(i, j);
    while (i < captured_.size() && j < Reported().size()) {
      const double error = Lag(i, j) - lag;
      const double reach =
          std::max(ExtraTimeOf(i, j), static_cast<double>(CapturedSpan(i).duration) / 4);
      if (-std::max(doubt, reach) <= error && error <= reach) {
        if (!Add(i, j, pairs)) return {};
        doubt = ExtraTimeOf(i, j);
        lag = Lag(i++, j++);
        continue;
      }
      if (comparisons_left_ == 0) return {};
      --comparisons_left_;
      ++(error < 0 ? i : j);
    }
    return pairs;
  }

  const NetworkInModel& capture_;
  const NetworkInModel& report_;
  const LayerMatch& layers_;
  bool one_clock_;
  std::vector<InferenceId> captured_;  // Those that finished.
  std::size_t comparisons_left_ = 0;
};

}  // namespace

std::vector<InferencePair> MatchInferences(const NetworkInModel& capture,
                                           const NetworkInModel& report, const LayerMatch& layers) {
  return InferenceMatcher(capture, report, layers).Search();
}

std::vector<ExecutionPair> MatchExecutions(const Model& capture, const Model& report,
                                           const LayerMatch& layers, const InferencePair& pair) {
  std::unordered_map<std::uint32_t, ExecutionId> by_layer;
  for (const Execution& execution : capture.ExecutionsOf(capture.inferences[pair.captured])) {
    if (!execution.layer || !execution.span.Finished()) continue;
    by_layer.emplace(execution.layer.index, capture.executions.IdOf(execution));
  }
  std::vector<ExecutionPair> pairs;
  for (const Execution& execution : report.ExecutionsOf(report.inferences[pair.reported])) {
    const auto layer = layers.layers.find(execution.layer.index);
    if (layer == layers.layers.end()) continue;
    if (const auto found = by_layer.find(layer->second.index); found != by_layer.end()) {
      pairs.push_back({found->second, report.executions.IdOf(execution)});
    }
  }
  return pairs;
}

}  // namespace inferlap::join
