// Finds the parts of a report's tree that matter, and tells which reports are of one network.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "inferlap/decoder/armnn/report.hpp"

namespace inferlap::report {

// Each returns null if there is none.
const ReportEvent* FindSection(const Report& report, std::string_view name);
const ReportMeasurement* FindMeasurement(const ReportEvent& event, std::string_view name);

// The events of a report that time its inferences and their parts. They point into the report.
struct InferenceEvents {
  struct Part {
    const ReportEvent* event;
    bool is_workload;
  };
  const ReportEvent* inferences = nullptr;  // Null unless an inference was timed.
  bool inferences_are_lost = false;         // Then `inferences` is only the event inside them.
  std::vector<Part> parts;                  // What an inference consists of.
  bool is_piece = false;                    // It has parts with times, but no `inferences`.

  [[nodiscard]] bool HasTimes() const { return inferences != nullptr || is_piece; }
};

InferenceEvents FindInferenceEvents(const Report& report);

// A report names no network. But all reports of one begin with the same first inference, to the
// nanosecond. These hash its time alone, and with the names and times of its parts.
std::uint64_t HashOfFirstTime(const InferenceEvents& events);
std::uint64_t HashOfFirstInference(const InferenceEvents& events);
// Whether they agree on the first inference, as far as both go.
bool BeginAlike(const InferenceEvents& a, const InferenceEvents& b);

// For reports that may be damaged: what part of the smaller one's first times the other has too.
double ShareOfFirstTimes(const InferenceEvents& a, const InferenceEvents& b);
// Whether they have the same parts, but for one name, and different numbers of inferences.
bool LookCumulative(const InferenceEvents& a, const InferenceEvents& b);

// The number of durations in these events.
std::uint64_t CountTimes(const InferenceEvents& events);

}  // namespace inferlap::report
