#include "import/armnn/report/inference_events.hpp"

#include <algorithm>
#include <functional>
#include <iterator>

namespace inferlap::report {
namespace {

std::int64_t FirstValue(const ReportEvent& event, std::string_view name) {
  const ReportMeasurement* const measurement = FindMeasurement(event, name);
  return measurement != nullptr ? measurement->values.front() : kUnreadableValue;
}

std::uint64_t MixHash(std::uint64_t hash, std::uint64_t value) {
  return (hash ^ value ^ (hash >> 29)) * 0x9E3779B97F4A7C15;
}

bool HasWallTime(const ReportEvent& event) { return FindMeasurement(event, kWallTime) != nullptr; }

bool IsNamedAsWorkload(const ReportEvent& event) { return event.name.ends_with("_Execute"); }

// Its children tell it even if its own name is damaged.
bool HoldsTheWorkloads(const ReportEvent& event) {
  return event.name == kExecuteEvent ||
         (!IsNamedAsWorkload(event) &&
          std::any_of(event.children.begin(), event.children.end(), IsNamedAsWorkload));
}

}  // namespace

const ReportEvent* FindSection(const Report& report, std::string_view name) {
  const auto found = std::find_if(report.sections.rbegin(), report.sections.rend(),
                                  [&](const ReportEvent& event) { return event.name == name; });
  return found == report.sections.rend() ? nullptr : &*found;
}

const ReportMeasurement* FindMeasurement(const ReportEvent& event, std::string_view name) {
  for (const ReportMeasurement& measurement : event.measurements) {
    if (measurement.name == name && !measurement.values.empty()) return &measurement;
  }
  return nullptr;
}

InferenceEvents FindInferenceEvents(const Report& report) {
  InferenceEvents events;
  const ReportEvent* const section = FindSection(report, kInferenceSection);
  if (section == nullptr) return events;
  if (HasWallTime(*section)) events.inferences = section;
  const auto add = [&](const ReportEvent& event, bool is_workload) {
    // An event that was cut off before its time is not kept.
    if (report.whole || HasWallTime(event)) events.parts.push_back({&event, is_workload});
  };
  for (const ReportEvent& child : section->children) {
    if (!HoldsTheWorkloads(child)) {
      add(child, IsNamedAsWorkload(child));
      continue;
    }
    if (events.inferences == nullptr && HasWallTime(child)) {
      events.inferences = &child;
      events.inferences_are_lost = report.damaged || !section->measurements.empty();
    }
    for (const ReportEvent& event : child.children) {
      add(event, event.name != kAllocationEvent && event.name != kSynchronisationEvent);
    }
  }
  if (report.is_piece) {
    std::erase_if(events.parts, [](const InferenceEvents::Part& part) {
      return !IsNamedAsWorkload(*part.event) || !HasWallTime(*part.event);
    });
    events.inferences = nullptr;
    events.is_piece = !events.parts.empty();
  }
  return events;
}

std::uint64_t HashOfFirstTime(const InferenceEvents& events) {
  return MixHash(0, FirstValue(*events.inferences, kWallTime));
}

std::uint64_t HashOfFirstInference(const InferenceEvents& events) {
  std::uint64_t hash = MixHash(HashOfFirstTime(events), FirstValue(*events.inferences, kWallStart));
  for (const InferenceEvents::Part& part : events.parts) {
    hash = MixHash(hash, std::hash<std::string>()(part.event->name));
    hash = MixHash(hash, FirstValue(*part.event, kWallTime));
  }
  return hash;
}

bool BeginAlike(const InferenceEvents& a, const InferenceEvents& b) {
  const auto alike = [](const ReportEvent& x, const ReportEvent& y) {
    const std::int64_t x_start = FirstValue(x, kWallStart);
    const std::int64_t y_start = FirstValue(y, kWallStart);
    return x.name == y.name && FirstValue(x, kWallTime) == FirstValue(y, kWallTime) &&
           (x_start == y_start || x_start == kUnreadableValue || y_start == kUnreadableValue);
  };
  for (std::size_t i = 0; i < std::min(a.parts.size(), b.parts.size()); ++i) {
    if (!alike(*a.parts[i].event, *b.parts[i].event)) return false;
  }
  return alike(*a.inferences, *b.inferences);
}

double ShareOfFirstTimes(const InferenceEvents& a, const InferenceEvents& b) {
  const auto times_of = [](const InferenceEvents& events) {
    std::vector<std::int64_t> times;
    const auto add = [&](const ReportEvent& event) {
      for (const std::string_view name : {kWallTime, kWallStart, kWallStop}) {
        const std::int64_t time = FirstValue(event, name);
        if (time != kUnreadableValue) times.push_back(time);
      }
    };
    add(*events.inferences);
    // So many tell enough, and keep the cost the same however large a report is.
    constexpr std::size_t kMostParts = 256;
    for (std::size_t i = 0; i < std::min(events.parts.size(), kMostParts); ++i) {
      add(*events.parts[i].event);
    }
    std::sort(times.begin(), times.end());
    return times;
  };
  const std::vector<std::int64_t> of_a = times_of(a);
  const std::vector<std::int64_t> of_b = times_of(b);
  std::vector<std::int64_t> shared;
  std::set_intersection(of_a.begin(), of_a.end(), of_b.begin(), of_b.end(),
                        std::back_inserter(shared));
  return static_cast<double>(shared.size()) /
         static_cast<double>(std::max<std::size_t>(1, std::min(of_a.size(), of_b.size())));
}

bool LookCumulative(const InferenceEvents& a, const InferenceEvents& b) {
  const auto count = [](const InferenceEvents& events) {
    return FindMeasurement(*events.inferences, kWallTime)->values.size();
  };
  if (count(a) == count(b) || a.parts.size() != b.parts.size()) return false;
  std::size_t renamed = 0;
  for (std::size_t i = 0; i < a.parts.size(); ++i) {
    renamed += a.parts[i].event->name != b.parts[i].event->name ? 1 : 0;
  }
  return renamed <= 1;
}

std::uint64_t CountTimes(const InferenceEvents& events) {
  const auto count = [](const ReportEvent& event) {
    const ReportMeasurement* const times = FindMeasurement(event, kWallTime);
    return times != nullptr ? times->values.size() : 0;
  };
  std::uint64_t total = count(*events.inferences);
  for (const InferenceEvents::Part& part : events.parts) total += count(*part.event);
  return total;
}

}  // namespace inferlap::report
