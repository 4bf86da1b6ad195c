#include "import/armnn/report/timings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <span>
#include <utility>

#include "import/armnn/report/kernel_identity.hpp"
#include "support/sorting.hpp"

namespace inferlap::report {
namespace {

using Values = std::span<const Nanos>;
static_assert(kUnreadableValue == kNoTime);

Values ValuesOf(const ReportEvent& event, std::string_view name) {
  const ReportMeasurement* const measurement = FindMeasurement(event, name);
  return measurement != nullptr ? Values(measurement->values) : Values();
}

// The duration, if the start and the stop bear it out. A 32-bit clock may wrap between them.
std::optional<Nanos> Confirmed(Nanos duration, Nanos start, Nanos stop) {
  if (duration == kNoTime || start == kNoTime || stop == kNoTime) return std::nullopt;
  const bool may_wrap = std::max(std::abs(start), std::abs(stop)) <= kReportClockPeriod;
  Nanos error = std::abs(stop - start - duration);
  if (may_wrap && error > 0) {
    error = std::min(error % kReportClockPeriod, kReportClockPeriod - error % kReportClockPeriod);
  }
  if (duration < 0 && may_wrap && stop < start) duration += kReportClockPeriod;
  // A tool that rewrote the report may have rounded all three.
  const auto is_rounding = [&](Nanos unit) {
    return error <= unit && duration % unit == 0 && start % unit == 0 && stop % unit == 0;
  };
  const bool fits = error <= RoundingAt(stop) || is_rounding(100) || is_rounding(1000);
  return duration >= 0 && fits ? std::optional(duration) : std::nullopt;
}

// Whether its first start and stop bear out its first duration; nothing if it lacks one of them.
// The first inference made the slots, so its values are where they belong.
std::optional<bool> FirstIsConfirmed(Values durations, Values starts, Values stops) {
  if (durations.empty() || starts.empty() || stops.empty()) return std::nullopt;
  return Confirmed(durations[0], starts[0], stops[0]).has_value();
}

bool ClockWorks(const InferenceEvents& events) {
  constexpr std::size_t kEnoughParts = 32;
  std::ptrdiff_t votes = 0;
  const auto vote = [&](const ReportEvent& event) {
    const std::optional<bool> confirmed = FirstIsConfirmed(
        ValuesOf(event, kWallTime), ValuesOf(event, kWallStart), ValuesOf(event, kWallStop));
    votes += confirmed.value_or(false) ? 1 : -1;
  };
  if (events.inferences != nullptr) vote(*events.inferences);
  for (std::size_t i = 0; i < std::min(events.parts.size(), kEnoughParts); ++i) {
    vote(*events.parts[i].event);
  }
  return votes > 0;
}

// The time of the first inference's parts together. A part takes less than a turn of the clock as a
// rule, so this holds where the inference's own time does not.
Nanos TimeOfFirstParts(const InferenceEvents& events) {
  Nanos sum = 0;
  for (const InferenceEvents::Part& part : events.parts) {
    const Values durations = ValuesOf(*part.event, kWallTime);
    const Values starts = ValuesOf(*part.event, kWallStart);
    const Values stops = ValuesOf(*part.event, kWallStop);
    if (durations.empty() || starts.empty() || stops.empty()) continue;
    sum = std::min(sum + Confirmed(durations[0], starts[0], stops[0]).value_or(0), kMaxReportValue);
  }
  return sum;
}

// A piece does not say how many inferences it is of, but an event's first list has a value for
// each.
std::size_t LongestListIn(const InferenceEvents& events) {
  std::size_t longest = 0;
  for (const InferenceEvents::Part& part : events.parts) {
    for (const ReportMeasurement& measurement : part.event->measurements) {
      longest = std::max(longest, measurement.values.size());
    }
  }
  return longest;
}

}  // namespace

Nanos RoundingAt(Nanos time) { return 10 + (std::abs(time) >> 50); }

// An event's measurements in the order in which Arm NN fills them.
struct TimingReader::Slots {
  explicit Slots(const ReportEvent& of)
      : event(of),
        durations(ValuesOf(of, kWallTime)),
        starts(ValuesOf(of, kWallStart)),
        stops(ValuesOf(of, kWallStop)) {
    for (const ReportMeasurement& measurement : of.measurements) {
      if (measurement.name.starts_with(kWallTime) || measurement.values.empty()) continue;
      kernels.emplace_back(ParseKernelName(measurement.name), measurement.values);
    }
    StableSort(kernels, [](const auto& a, const auto& b) { return a.first.slot < b.first.slot; });
  }

  [[nodiscard]] std::vector<Nanos> FirstKernels() const {
    std::vector<Nanos> first;
    first.reserve(kernels.size());
    for (const auto& kernel : kernels) first.push_back(kernel.second.front());
    return first;
  }

  // Makes up for a value that is lost from one of the three wall measurements, or is one too many.
  // Returns whether it did. Sliding leaves the stops the shortest, and only events with kernels
  // slide.
  bool Repair(std::size_t count) {
    if (durations.empty() || starts.empty() || stops.empty()) return false;
    if (starts.size() == count && stops.size() == count && durations.size() != count) {
      for (std::size_t i = 0; i < count; ++i) {
        const bool known = starts[i] != kNoTime && stops[i] != kNoTime;
        derived.push_back(known ? std::min(stops[i] - starts[i], kMaxReportValue) : kNoTime);
      }
      durations = derived;
      return true;
    }
    const bool lost_start = starts.size() != count && stops.size() == count;
    const bool lost_stop = starts.size() == count && stops.size() != count && kernels.empty();
    if (durations.size() != count || (!lost_start && !lost_stop)) return false;
    (lost_start ? starts : stops) = {};
    return true;
  }

  const ReportEvent& event;
  std::vector<Nanos> derived;
  std::vector<std::pair<KernelName, Values>> kernels;
  Values durations;
  Values starts;
  Values stops;
};

TimingReader::TimingReader(const InferenceEvents& events, Model& model)
    : model_(&model), clock_works_(ClockWorks(events)) {
  if (events.inferences == nullptr) {
    count_ = LongestListIn(events);
    inferences_.resize(count_);
    return;
  }
  ReadInferences(events);
  clock_turns_ = clock_works_ && std::all_of(inferences_.begin(), inferences_.end(), [](Span span) {
                   return !span.Started() || std::abs(span.start) <= kReportClockPeriod;
                 });
  inferences_are_long_ = clock_turns_ && TimeOfFirstParts(events) > kReportClockPeriod / 2;
}

void TimingReader::ReadInferences(const InferenceEvents& events) {
  Slots slots(*events.inferences);
  const bool ends_agree = !slots.starts.empty() && slots.starts.size() == slots.stops.size();
  count_ = ends_agree ? slots.starts.size() : slots.durations.size();
  Repair(slots);
  Timings timings;
  ReadAligned(slots, timings);
  // With no start and stop to check it, a duration may be a time of day that took its place.
  const Values clock = clock_works_ && !events.parts.empty()
                           ? ValuesOf(*events.parts.front().event, kWallStart)
                           : Values();
  const auto is_time_of_day = [&](const Sample& sample) {
    return !ends_agree && !clock.empty() && clock[0] > kReportClockPeriod &&
           sample.span.duration >= clock[0] - clock[0] / 8;
  };
  if (std::erase_if(timings.samples, is_time_of_day) > 0) {
    Note(Problem::kDroppedValues, slots, "has times of day among its durations");
  }
  inferences_.resize(count_);
  for (const Sample& sample : timings.samples) inferences_[sample.inference] = sample.span;
  starts_ascend_ = std::is_sorted(inferences_.begin(), inferences_.end(),
                                  [](const Span& a, const Span& b) { return a.start < b.start; });
}

void TimingReader::Note(Problem problem, const Slots& slots, std::string_view what) const {
  model_->Note({problem, 1, slots.event.offset, fmt::format("{} {}", slots.event.name, what)});
}

void TimingReader::Repair(Slots& slots) const {
  if (!slots.Repair(count_)) return;
  Note(Problem::kDamagedReport, slots,
       "has a list of times of the wrong length, so its other lists are used");
}

Nanos TimingReader::DelayIn(std::size_t inference, Nanos start) const {
  const Span& span = inferences_[inference];
  if (!span.Started() || start == kNoTime) return kNoTime;
  Nanos delay = start - span.start;
  if (delay < -RoundingAt(start) && (start < 0 || inferences_are_long_))
    delay += kReportClockPeriod;
  if (inferences_are_long_ && std::abs(start) <= kReportClockPeriod) return delay;
  return delay >= -RoundingAt(start) && delay <= span.duration ? delay : kNoTime;
}

Timings TimingReader::Read(const ReportEvent& event) const {
  Slots slots(event);
  Repair(slots);
  Timings timings = ReadAsFiled(slots);
  DropImpossible(slots, timings);
  return timings;
}

// A time of day, which is what slides into a duration, dwarfs the inference around it.
void TimingReader::DropImpossible(const Slots& slots, Timings& timings) const {
  const auto dwarfs = [&](std::uint32_t inference, Nanos duration) {
    constexpr Nanos kFactor = 1000;
    const Span& around = inferences_[inference];
    const Nanos lost = inferences_are_long_ ? kReportClockPeriod : 0;
    return around.Finished() && duration / kFactor > around.duration + lost;
  };
  const std::size_t dropped =
      std::erase_if(timings.samples,
                    [&](const Sample& s) { return dwarfs(s.inference, s.span.duration); }) +
      std::erase_if(timings.kernel_samples,
                    [&](const KernelSample& s) { return dwarfs(s.inference, s.duration); });
  if (dropped > 0)
    Note(Problem::kDroppedValues, slots, "has times that are far longer than their inference");
}

Timings TimingReader::ReadAsFiled(const Slots& slots) const {
  Timings timings;
  timings.kernels.reserve(slots.kernels.size());
  for (const auto& kernel : slots.kernels) timings.kernels.push_back(kernel.first);
  const auto is_full = [&](Values values) { return values.size() == count_; };
  const auto is_sound = [&](Values values) { return values.empty() || is_full(values); };
  if (is_full(slots.durations) && is_sound(slots.starts) && is_sound(slots.stops)) {
    ReadAligned(slots, timings);
    ReadKernels(slots, timings);
    return timings;
  }
  if (ReadSlid(slots, timings)) return timings;
  timings.samples.clear();
  timings.kernel_samples.clear();
  if (ReadByTime(slots, timings)) {
    Note(Problem::kMissingValues, slots,
         fmt::format("has times for {} of {} inferences", timings.samples.size(), count_));
  } else {
    // The first inference made the slots, so its values are where they belong.
    timings.samples.clear();
    const bool denied =
        clock_works_ &&
        !FirstIsConfirmed(slots.durations, slots.starts, slots.stops).value_or(true);
    if (!slots.durations.empty() && slots.durations[0] >= 0 && !denied) {
      timings.samples.push_back(
          {0, {slots.starts.empty() ? kNoTime : slots.starts[0], slots.durations[0]}});
    }
    Note(Problem::kDroppedValues, slots,
         fmt::format("has {} durations, {} starts and {} stops for {} inferences",
                     slots.durations.size(), slots.starts.size(), slots.stops.size(), count_));
  }
  AddLastKernels(0, slots.FirstKernels(), timings);
  return timings;
}

// There is one duration for each inference.
void TimingReader::ReadAligned(const Slots& slots, Timings& timings) const {
  const bool has_starts = slots.starts.size() == count_;
  const bool checkable = has_starts && slots.stops.size() == count_;
  const auto confirmed = [&](std::size_t i) {
    return Confirmed(slots.durations[i], slots.starts[i], slots.stops[i]);
  };
  // Where no start and stop ever fit, they are what is wrong. Otherwise it is the duration. One
  // inference alone cannot tell, so then the other events do.
  bool clock_works = checkable && count_ == 1 && clock_works_;
  for (std::size_t i = 0; checkable && i < count_ && !clock_works; ++i) {
    clock_works = confirmed(i).has_value();
  }
  if (checkable && !clock_works)
    Note(Problem::kUnusableStarts, slots, "has no start and stop that fit");

  timings.samples.reserve(count_);
  for (std::uint32_t i = 0; i < count_; ++i) {
    Span span{has_starts && !checkable ? slots.starts[i] : kNoTime, slots.durations[i]};
    if (clock_works) {
      if (const std::optional<Nanos> duration = confirmed(i)) {
        span = {slots.starts[i], *duration};
      } else if (slots.stops[i] >= slots.starts[i] && slots.starts[i] != kNoTime) {
        span.duration = kNoTime;  // Unless the clock wrapped, at a period that we do not know.
      }
    }
    if (span.duration >= 0) timings.samples.push_back({i, span});
  }
  if (timings.samples.size() < count_) {
    Note(Problem::kDroppedValues, slots,
         fmt::format("has {} of {} durations that are no number or do not fit their start and stop",
                     count_ - timings.samples.size(), count_));
  }
}

// The wall times are in their slots, so only kernels can be missing.
void TimingReader::ReadKernels(const Slots& slots, Timings& timings) const {
  if (slots.kernels.empty()) return;
  // From 22.11 the first slots are padded with zeros, but not always all of them. Before 19.08 the
  // kernels slide among themselves.
  const bool slid = slots.starts.empty() && slots.kernels.front().second.size() == count_ &&
                    slots.kernels.back().second.size() < count_;
  std::vector<std::uint32_t> full;
  bool certain = true;
  for (std::uint32_t k = 0; k < slots.kernels.size(); ++k) {
    const Values values = slots.kernels[k].second;
    if (values.size() == count_) full.push_back(k);
    certain = certain && (values.size() == count_ || values.size() == 1);
    for (std::size_t i = 0; certain && i < values.size(); ++i)
      certain = UnwrapKernel(i, values[i]) >= 0;
  }
  if (!certain)
    Note(Problem::kDroppedValues, slots, "has kernel times that are missing or no number");

  const std::vector<Nanos> first = slots.FirstKernels();
  timings.kernel_samples.reserve(first.size() + full.size() * (count_ - 1));
  AddLastKernels(0, first, timings);
  for (std::uint32_t i = 1; i < count_; ++i) {
    for (const std::uint32_t k : full) {
      const Nanos duration = slots.kernels[k].second[i];
      if (slid) {
        AddKernel(i, std::min(k + first.size() - full.size(), first.size() - 1), duration, timings);
      } else if (duration != 0 || first[k] == 0) {
        AddKernel(i, k, duration, timings);
      }
    }
  }
  SettleKernels(slots, slid, timings);
}

// A kernel during which a 32-bit clock wrapped has a negative time. One that is still negative
// afterwards is no time.
Nanos TimingReader::UnwrapKernel(std::size_t inference, Nanos duration) const {
  if (duration >= 0 || !clock_turns_) return duration;
  const Nanos unwrapped = duration + kReportClockPeriod;
  return inferences_are_long_ || unwrapped <= inferences_[inference].duration ? unwrapped
                                                                              : duration;
}

void TimingReader::AddKernel(std::uint32_t inference, std::size_t kernel, Nanos duration,
                             Timings& timings) const {
  duration = UnwrapKernel(inference, duration);
  if (duration < 0) return;
  timings.kernel_samples.push_back({inference, static_cast<std::uint32_t>(kernel), duration});
}

void TimingReader::AddLastKernels(std::uint32_t inference, Values durations,
                                  Timings& timings) const {
  const std::size_t skipped = timings.kernels.size() - durations.size();
  for (std::size_t i = 0; i < durations.size(); ++i) {
    AddKernel(inference, skipped + i, durations[i], timings);
  }
}

void TimingReader::SettleKernels(const Slots& slots, bool slid, Timings& timings) const {
  KernelIdentity identity = KernelIdentity::kAsFiled;
  if (timings.kernel_samples.size() < slots.kernels.size() * count_) {
    identity =
        IdentifyKernels(ParseWorkloadName(slots.event.name).op, slots.FirstKernels(), timings);
  }
  if (!slid && identity == KernelIdentity::kAsFiled) return;
  Note(identity == KernelIdentity::kUnknown ? Problem::kUnknownKernels : Problem::kRealignedValues,
       slots, "ran fewer kernels in later inferences");
}

// Each inference filled as many slots as it had values, from the first on, and its last three are a
// duration, a start and a stop. Those show themselves: they add up, and lie in that inference.
bool TimingReader::ReadSlid(const Slots& slots, Timings& timings) const {
  std::vector<Values> unread;
  unread.reserve(slots.kernels.size() + 3);
  for (const auto& kernel : slots.kernels) unread.push_back(kernel.second);
  unread.insert(unread.end(), {slots.durations, slots.starts, slots.stops});
  std::vector<Nanos> row;
  for (std::uint32_t i = 0; i < count_; ++i) {
    row.clear();
    std::optional<Nanos> duration;
    while (!duration) {
      if (row.size() == unread.size() || unread[row.size()].empty()) return false;
      Values& slot = unread[row.size()];
      row.push_back(slot.front());
      slot = slot.subspan(1);
      if (row.size() < (i == 0 ? unread.size() : 3)) continue;
      const Nanos start = row[row.size() - 2];
      if (inferences_[i].Started() && DelayIn(i, start) == kNoTime) continue;
      duration = Confirmed(row[row.size() - 3], start, row.back());
    }
    timings.samples.push_back({i, {row[row.size() - 2], *duration}});
    AddLastKernels(i, Values(row).first(row.size() - 3), timings);
  }
  if (!std::all_of(unread.begin(), unread.end(), [](Values slot) { return slot.empty(); })) {
    return false;
  }
  SettleKernels(slots, true, timings);
  return true;
}

// The event is missing from some inferences. Its starts tell which.
bool TimingReader::ReadByTime(const Slots& slots, Timings& timings) const {
  const std::size_t size = slots.durations.size();
  if (size == 0 || slots.starts.size() != size || slots.stops.size() != size) return false;
  std::size_t inference = 0;
  for (std::size_t i = 0; i < size; ++i, ++inference) {
    const Nanos start = slots.starts[i];
    const std::optional<Nanos> duration = Confirmed(slots.durations[i], start, slots.stops[i]);
    if (!duration || inference == count_) return false;
    if (DelayIn(inference, start) == kNoTime && starts_ascend_) {
      const auto after = std::partition_point(
          inferences_.begin() + static_cast<std::ptrdiff_t>(inference) + 1, inferences_.end(),
          [&](const Span& span) { return span.start <= start; });
      inference = after - inferences_.begin() - 1;
    }
    if (DelayIn(inference, start) == kNoTime) return false;
    timings.samples.push_back({static_cast<std::uint32_t>(inference), {start, *duration}});
  }
  return true;
}

}  // namespace inferlap::report
