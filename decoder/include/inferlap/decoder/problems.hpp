// Everything that can be wrong with an input without ending the read, each declared once.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace inferlap {

enum class Problem : std::uint8_t {
  // Any input.
  kCutOff,
  kBadCompression,
  // The bytes of a capture.
  kUnknownPacket,
  kUnknownMessage,
  kPadding,
  kDamagedBytes,
  kMissingHead,
  kTranslatedNewlines,
  // The meaning of a capture.
  kNoTimeline,
  kLostPackets,
  kUnfinished,
  kMissingStart,
  kUndeclared,
  kUnknownAttribution,
  kConflictingLabel,
  kConflictingTimes,
  kConflictingOwners,
  kEndBeforeStart,
  kImplausibleTimes,
  kCycle,
  // Profiler reports.
  kCutOffReport,
  kDamagedReport,
  kRealignedValues,
  kUnknownKernels,
  kMissingValues,
  kDroppedValues,
  kUnusableStarts,
  kPartialJoin,
  // Any profile.
  kDamagedProfile,
  kRecordingStopped,
  kUnknownInference,
  kUnmatchedDeviceWork,
  kProfileLimitation,
  kLayersExceedInference,
  kUntimedInferences,
  kWrappedClock,
  kIncompleteInference,
};

enum class Severity : std::uint8_t {
  kInfo,     // The input is whole.
  kWarning,  // It is damaged or incomplete.
};

struct ProblemInfo {
  Problem problem;
  std::string_view code;  // Stable, for scripts.
  Severity severity;
  bool loses_data;  // Whether measurements may be missing from the results.
  std::string_view meaning;
  std::string_view advice;
};

std::span<const ProblemInfo> AllProblems();
const ProblemInfo& InfoOf(Problem problem);
std::string_view NameOf(Severity severity);

// One or more occurrences of a problem.
struct Diagnostic {
  Problem problem{};
  std::uint64_t count = 1;
  // Of the first occurrence, in bytes of the decompressed input.
  std::optional<std::uint64_t> offset;
  // The particulars of the first occurrence, such as "bytes 4096 to 4608 were skipped".
  std::string detail;
};

// The diagnostic in words: what it means, its particulars, and what to do.
std::string Describe(const Diagnostic& diagnostic);

}  // namespace inferlap
