#include "report/outline.hpp"

#include <algorithm>
#include <functional>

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

Outline OutlineOf(const Report& report) {
  Outline outline;
  const ReportEvent* const section = FindSection(report, kInferenceSection);
  if (section == nullptr) return outline;
  if (HasWallTime(*section)) outline.inferences = section;
  const auto add = [&](const ReportEvent& event, bool is_workload) {
    // An event that was cut off before its time is not kept.
    if (report.whole || HasWallTime(event)) outline.parts.push_back({&event, is_workload});
  };
  for (const ReportEvent& child : section->children) {
    if (child.name != kExecuteEvent) {
      add(child, child.name.ends_with("_Execute"));
      continue;
    }
    if (outline.inferences == nullptr && HasWallTime(child)) outline.inferences = &child;
    for (const ReportEvent& event : child.children) {
      add(event, event.name != "Working Memory Allocation");
    }
  }
  return outline;
}

std::uint64_t HashOfFirstTime(const Outline& outline) {
  return MixHash(0, FirstValue(*outline.inferences, kWallTime));
}

std::uint64_t HashOfFirstInference(const Outline& outline) {
  std::uint64_t hash =
      MixHash(HashOfFirstTime(outline), FirstValue(*outline.inferences, kWallStart));
  for (const Outline::Part& part : outline.parts) {
    hash = MixHash(hash, std::hash<std::string>()(part.event->name));
    hash = MixHash(hash, FirstValue(*part.event, kWallTime));
  }
  return hash;
}

bool BeginAlike(const Outline& a, const Outline& b) {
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

std::uint64_t CountTimes(const Outline& outline) {
  const auto count = [](const ReportEvent& event) {
    const ReportMeasurement* const times = FindMeasurement(event, kWallTime);
    return times != nullptr ? times->values.size() : 0;
  };
  std::uint64_t total = count(*outline.inferences);
  for (const Outline::Part& part : outline.parts) total += count(*part.event);
  return total;
}

}  // namespace inferlap::report
