// Finds the parts of a report's tree that matter, and tells which reports are of one network.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "inferlap/decoder/armnn/report.hpp"

namespace inferlap::report {

inline constexpr std::string_view kSynchronisationEvent = "Synchronize buffers";

// Each returns null if there is none.
const ReportEvent* FindSection(const Report& report, std::string_view name);
const ReportMeasurement* FindMeasurement(const ReportEvent& event, std::string_view name);

// Points into a report.
struct Outline {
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

Outline OutlineOf(const Report& report);

// A report names no network. But all reports of one begin with the same first inference, to the
// nanosecond. These hash its time alone, and with the names and times of its parts.
std::uint64_t HashOfFirstTime(const Outline& outline);
std::uint64_t HashOfFirstInference(const Outline& outline);
// Whether they agree on the first inference, as far as both go.
bool BeginAlike(const Outline& a, const Outline& b);

// For reports that may be damaged: what part of the smaller one's first times the other has too.
double ShareOfFirstTimes(const Outline& a, const Outline& b);
// Whether they have the same parts, but for one name, and different numbers of inferences.
bool LookCumulative(const Outline& a, const Outline& b);

// How many times it holds.
std::uint64_t CountTimes(const Outline& outline);

}  // namespace inferlap::report
