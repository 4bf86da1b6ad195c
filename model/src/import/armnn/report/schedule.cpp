#include "import/armnn/report/schedule.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <optional>
#include <utility>

#include "inferlap/model/stats.hpp"
#include "support/halves.hpp"
#include "support/sorting.hpp"

namespace inferlap::report {
namespace {

bool HasKernels(const ReportEvent& event) {
  return std::any_of(event.measurements.begin(), event.measurements.end(),
                     [](const ReportMeasurement& m) { return !m.name.starts_with(kWallTime); });
}

// A workload that is made of others may leave the timing of kernels to them.
void AdoptKernels(const ReportEvent& event, const TimingReader& reader, Timings& timings) {
  for (const ReportEvent& child : event.children) {
    if (!HasKernels(child)) {
      AdoptKernels(child, reader, timings);
      continue;
    }
    const Timings own = reader.Read(child);
    const auto first = static_cast<std::uint32_t>(timings.kernels.size());
    timings.kernels.insert(timings.kernels.end(), own.kernels.begin(), own.kernels.end());
    for (const KernelSample& sample : own.kernel_samples) {
      if (sample.kernel == own.kernels.size()) continue;
      timings.kernel_samples.push_back({sample.inference, first + sample.kernel, sample.duration});
    }
  }
}

// Tools that rewrite JSON may sort its keys, so the order is that of the first inference's starts.
std::vector<InferenceEvents::Part> InRunningOrder(const InferenceEvents& events,
                                                  const TimingReader& reader) {
  std::vector<std::pair<Nanos, InferenceEvents::Part>> timed;
  for (const InferenceEvents::Part& part : events.parts) {
    const ReportMeasurement* const starts = FindMeasurement(*part.event, kWallStart);
    const Nanos delay = starts != nullptr ? reader.DelayIn(0, starts->values[0]) : kNoTime;
    const bool may_wrap =
        reader.InferencesAreLong() || reader.Inferences()[0].duration >= kReportClockPeriod / 2;
    if (delay == kNoTime || may_wrap) return events.parts;
    timed.emplace_back(delay, part);
  }
  StableSort(timed, [](const auto& a, const auto& b) { return a.first < b.first; });
  std::vector<InferenceEvents::Part> parts;
  parts.reserve(timed.size());
  for (const auto& entry : timed) parts.push_back(entry.second);
  return parts;
}

void AddSteps(const InferenceEvents::Part& part, const TimingReader& reader,
              std::vector<Step>& steps) {
  Timings timings = reader.Read(*part.event);
  if (!part.is_workload)
    return steps.push_back({part.event, Step::Kind::kOverhead, std::move(timings)});
  if (timings.kernels.empty()) {
    AdoptKernels(*part.event, reader, timings);
    StableSort(timings.kernel_samples, [](const KernelSample& a, const KernelSample& b) {
      return a.inference < b.inference;
    });
  }
  steps.push_back({part.event, Step::Kind::kWorkload, std::move(timings)});
  for (const ReportEvent& child : part.event->children) {
    if (child.name == kSynchronisationEvent && !child.measurements.empty()) {
      return steps.push_back({&child, Step::Kind::kSynchronisation, reader.Read(child)});
    }
  }
}

// Moves a start to where the clock would be had it not wrapped. Returns whether it can be a start
// that came no earlier than `earliest`.
bool Unwrap(Nanos& start, Nanos earliest, bool clock_wraps) {
  if (start == kNoTime) return false;
  const Nanos lag = earliest - start - RoundingAt(start);
  if (lag > 0 && !clock_wraps) return false;
  if (lag > 0) start += (lag + kReportClockPeriod - 1) / kReportClockPeriod * kReportClockPeriod;
  start = std::max(start, earliest);
  return start < kMaxReportValue;
}

}  // namespace

Nanos AddTimes(Nanos a, Nanos b) { return std::min(a + b, kMaxReportValue); }

Schedule::Schedule(const InferenceEvents& events, Nanos free_from, Model& model) {
  const TimingReader reader(events, model);
  inferences_ = reader.Inferences();
  ReadSteps(events, reader, model);
  GroupByInference();
  const bool lost_turns = reader.ClockTurns() && RestoreTurns();
  if (lost_turns) model.Note({Problem::kWrappedClock, 1, events.inferences->offset});
  placed_ = !KeepStarts(lost_turns || reader.InferencesAreLong());
  if (placed_) PlaceStarts(free_from);
}

Nanos Schedule::TimeOfSteps(std::size_t inference) const {
  Nanos time = 0;
  for (const Entry& entry : EntriesOf(inference)) {
    if (steps_[entry.step].kind == Step::Kind::kSynchronisation) continue;
    time = AddTimes(time, SpanOf(entry).duration);
  }
  return time;
}

// Gives each inference the fewest turns with which it holds its steps. If they would not then fill
// it, something else is wrong. Returns whether any needed one.
bool Schedule::RestoreTurns() {
  bool restored = false;
  for (std::size_t i = 0; i < inferences_.size(); ++i) {
    Span& inference = inferences_[i];
    const Nanos needed = TimeOfSteps(i);
    if (!inference.Finished() || needed <= inference.duration) continue;
    const Nanos turns = (needed - needed / 1000 - inference.duration) / kReportClockPeriod + 1;
    const Nanos duration = AddTimes(inference.duration, turns * kReportClockPeriod);
    if (duration - needed > std::min(duration / 4, kReportClockPeriod / 2)) continue;
    inference.duration = duration;
    restored = true;
  }
  return restored;
}

// A few inferences that have a duration, spread evenly over the report.
std::vector<std::size_t> Schedule::FewInferences() const {
  constexpr std::size_t kMostSampled = 15;
  std::vector<std::size_t> few;
  for (std::size_t i = 0; i < inferences_.size(); i += 1 + inferences_.size() / kMostSampled) {
    if (inferences_[i].duration > 0) few.push_back(i);
  }
  return few;
}

double Schedule::ShareOutsideSteps() const {
  std::vector<double> shares;
  for (const std::size_t i : FewInferences()) {
    shares.push_back(1 - static_cast<double>(TimeOfSteps(i)) /
                             static_cast<double>(inferences_[i].duration));
  }
  return shares.empty() ? 0 : Quantile(shares, 0.5);
}

double Schedule::ShareInStandingGaps(Nanos least_gap) const {
  std::vector<Nanos> gaps(steps_.size(), kMaxTime);  // The shortest before each step.
  std::vector<double> durations;
  for (const std::size_t i : FewInferences()) {
    durations.push_back(static_cast<double>(inferences_[i].duration));
    std::optional<Nanos> reached;
    for (const Entry& entry : EntriesOf(i)) {
      if (steps_[entry.step].kind == Step::Kind::kSynchronisation) continue;
      const Span span = SpanOf(entry);
      if (reached) gaps[entry.step] = std::min(gaps[entry.step], span.start - *reached);
      reached = span.End();
    }
  }
  double time = 0;
  for (const Nanos gap : gaps)
    time += gap >= least_gap && gap < kMaxTime ? static_cast<double>(gap) : 0;
  return durations.empty() ? 0 : time / Quantile(durations, 0.5);
}

void Schedule::ReadSteps(const InferenceEvents& events, const TimingReader& reader, Model& model) {
  const std::vector<InferenceEvents::Part> parts = InRunningOrder(events, reader);
  std::vector<Step> later;
  Model later_notes;
  InHalves(parts.size() * inferences_.size(), [&](std::size_t half) {
    const TimingReader own(reader, half == 0 ? model : later_notes);
    std::vector<Step>& steps = half == 0 ? steps_ : later;
    steps.reserve(half == 0 ? parts.size() : parts.size() / 2 + 1);
    for (const InferenceEvents::Part& part : HalfOf(std::span(parts), half))
      AddSteps(part, own, steps);
  });
  std::move(later.begin(), later.end(), std::back_inserter(steps_));
  for (const Diagnostic& diagnostic : later_notes.diagnostics) model.Note(diagnostic);
}

void Schedule::GroupByInference() {
  firsts_.assign(inferences_.size() + 1, 0);
  for (const Step& step : steps_) {
    for (const Sample& sample : step.timings.samples) ++firsts_[sample.inference + 1];
  }
  std::partial_sum(firsts_.begin(), firsts_.end(), firsts_.begin());
  entries_.resize(firsts_.back());
  std::vector<std::size_t> next = firsts_;
  for (std::uint32_t step = 0; step < steps_.size(); ++step) {
    const std::vector<Sample>& samples = steps_[step].timings.samples;
    for (std::uint32_t i = 0; i < samples.size(); ++i) {
      entries_[next[samples[i].inference]++] = {step, i};
    }
  }
}

// Succeeds if every step lies inside its inference, and after the step before it.
bool Schedule::KeepStarts(bool wraps) {
  const auto is_negative = [](const Span& span) { return span.Started() && span.start < 0; };
  end_ = -kMaxReportValue;
  for (std::size_t i = 0; i < inferences_.size(); ++i) {
    Span& inference = inferences_[i];
    wraps = wraps || is_negative(inference);
    if (!Unwrap(inference.start, end_, wraps)) return false;
    end_ = AddTimes(inference.start, inference.duration);
    Nanos last_start = inference.start;
    Nanos last_end = inference.start;
    for (const Entry& entry : EntriesOf(i)) {
      Span& span = MutableSpanOf(entry);
      const bool inside = steps_[entry.step].kind == Step::Kind::kSynchronisation;
      wraps = wraps || is_negative(span);
      if (!Unwrap(span.start, inside ? last_start : last_end, wraps)) return false;
      if (span.End() > end_ + 2 * RoundingAt(end_)) return false;
      last_start = span.start;
      last_end = std::max(last_end, AddTimes(span.start, span.duration));
    }
  }
  return true;
}

void Schedule::PlaceStarts(Nanos from) {
  end_ = from;
  for (std::size_t i = 0; i < inferences_.size(); ++i) {
    Span& inference = inferences_[i];
    inference.start = end_;
    Nanos last_start = end_;
    for (const Entry& entry : EntriesOf(i)) {
      Span& span = MutableSpanOf(entry);
      span.start = steps_[entry.step].kind == Step::Kind::kSynchronisation ? last_start : end_;
      last_start = span.start;
      end_ = std::max(end_, AddTimes(span.start, span.duration));
    }
    if (inference.Finished()) end_ = std::max(end_, AddTimes(inference.start, inference.duration));
  }
}

}  // namespace inferlap::report
