#include "inferlap/decoder/problems.hpp"

#include <fmt/format.h>

#include <array>

namespace inferlap {
namespace {

constexpr bool kLoses = true;
constexpr bool kKeeps = false;

constexpr auto kProblems = std::to_array<ProblemInfo>({
    {Problem::kCutOff, "cut-off", Severity::kWarning, kLoses, "The input is cut off",
     "All that is whole was read. Check that the application ended normally and that the copy "
     "finished."},
    {Problem::kBadCompression, "bad-compression", Severity::kWarning, kLoses,
     "The compressed data is damaged",
     "What came before may be wrong too. Copy the file again, in binary mode."},
    {Problem::kUnknownPacket, "unknown-packet", Severity::kInfo, kKeeps,
     "Packets of an unknown type were skipped", "`inferlap dump` lists them."},
    {Problem::kUnknownMessage, "unknown-message", Severity::kInfo, kKeeps,
     "Messages of an unknown type were skipped", "`inferlap dump` lists them."},
    {Problem::kPadding, "padding", Severity::kInfo, kKeeps,
     "Zeros at the end of a timeline packet were skipped", "Nothing needs doing."},
    {Problem::kDamagedBytes, "damaged-bytes", Severity::kWarning, kLoses, "The capture is damaged",
     "Whatever was recorded there is missing. Check the storage and the copy."},
    {Problem::kMissingHead, "missing-head", Severity::kWarning, kLoses,
     "The beginning of the capture is missing",
     "Record from the start of the application, and keep the whole file."},
    {Problem::kTranslatedNewlines, "translated-newlines", Severity::kWarning, kKeeps,
     "The capture went through a terminal's newline translation, which was undone",
     "Copy it with `adb pull` or `adb exec-out cat`, not `adb shell cat`."},
    {Problem::kNoTimeline, "no-timeline", Severity::kWarning, kKeeps,
     "The capture holds no timeline",
     "Add --timeline-profiling to ExecuteNetwork, or set m_ProfilingOptions.m_TimelineEnabled."},
    {Problem::kLostPackets, "lost-packets", Severity::kWarning, kLoses, "Packets were lost",
     "The runtime drops packets when its reader lags. Use `inferlap record`, or pause between "
     "inferences."},
    {Problem::kUnfinished, "unfinished", Severity::kWarning, kLoses,
     "Some work started but never finished",
     "It is left out of the statistics. The application may have aborted or been killed."},
    {Problem::kMissingStart, "missing-start", Severity::kWarning, kLoses,
     "The start of some work is missing", "It is left out of the statistics."},
    {Problem::kUndeclared, "undeclared", Severity::kWarning, kLoses,
     "Records refer to something that was never declared",
     "Part of the capture is missing, so names or times may be too."},
    {Problem::kUnknownAttribution, "unknown-attribution", Severity::kWarning, kLoses,
     "Attribution is unknown: some executions belong to no known layer",
     "They count for no layer."},
    {Problem::kConflictingLabel, "conflicting-label", Severity::kWarning, kKeeps,
     "A label or property was declared with two different texts",
     "One of them is used. The capture may be damaged."},
    {Problem::kConflictingTimes, "conflicting-times", Severity::kWarning, kLoses,
     "Some work has a doubled start or end", "It is left out of the statistics."},
    {Problem::kConflictingOwners, "conflicting-owners", Severity::kWarning, kLoses,
     "An entity has conflicting owners", "It counts for neither."},
    {Problem::kEndBeforeStart, "end-before-start", Severity::kWarning, kLoses,
     "Some work ends before it starts", "It is left out of the statistics."},
    {Problem::kImplausibleTimes, "implausible-times", Severity::kWarning, kLoses,
     "Some times cannot be right",
     "Work whose duration is impossible is left out of the statistics."},
    {Problem::kCycle, "cycle", Severity::kWarning, kKeeps, "Links form a cycle",
     "The link that closes it is ignored."},
    {Problem::kCutOffReport, "cut-off-report", Severity::kWarning, kLoses, "A report is cut off",
     "All that is whole was read. Check that the program ended normally and that the log was "
     "saved in full."},
    {Problem::kDamagedReport, "damaged-report", Severity::kWarning, kLoses, "A report is damaged",
     "What could not be read is missing from the figures. Have the report written to a file of its "
     "own, where no line is lost."},
    {Problem::kRealignedValues, "realigned-values", Severity::kInfo, kKeeps,
     "Times that the runtime filed under the wrong names were put back",
     "It does that where a kernel runs only in the first inference. Nothing needs doing."},
    {Problem::kUnknownKernels, "unknown-kernels", Severity::kWarning, kKeeps,
     "The report does not tell which kernels ran after the first inference",
     "They count as (unidentified). Their layers' times are exact."},
    {Problem::kMissingValues, "missing-values", Severity::kWarning, kLoses,
     "Some events are missing from some inferences",
     "The runtime files times by position, so those of the events just before may be another's."},
    {Problem::kDroppedValues, "dropped-values", Severity::kWarning, kLoses,
     "Some of a report's times cannot be right, or fit no inference",
     "They are left out of the statistics. `inferlap dump` shows them as they were filed."},
    {Problem::kUnusableStarts, "unusable-starts", Severity::kInfo, kKeeps,
     "Starts and stops in the report disagree with its durations",
     "The durations are used, and traces place the events end to end."},
    {Problem::kPartialJoin, "partial-join", Severity::kInfo, kKeeps,
     "The report and the capture match only in part",
     "The rest is shown as it is. If inferences are missing, profile with both from the start."},
    {Problem::kDamagedProfile, "damaged-profile", Severity::kWarning, kLoses,
     "The profile is damaged",
     "What stood there is missing from the figures. Copy the file again, as the runtime wrote it."},
    {Problem::kRecordingStopped, "recording-stopped", Severity::kWarning, kLoses,
     "The runtime's profiler ran out of room, and left out later events",
     "Profile fewer inferences, or give the profiler more room."},
    {Problem::kUnknownInference, "unknown-inference", Severity::kInfo, kKeeps,
     "The profile does not say which inference some executions belong to",
     "They count for their layers, warm-up or not. To tell them apart, profile one caller at a "
     "time."},
    {Problem::kUnmatchedDeviceWork, "unmatched-device-work", Severity::kInfo, kKeeps,
     "Some of the device's work belongs to no layer",
     "It is in the inference's time, but in no layer's."},
    {Problem::kProfileLimitation, "profile-limitation", Severity::kInfo, kKeeps,
     "This form of profile cannot tell everything", ""},
    {Problem::kLayersExceedInference, "layers-exceed-inference", Severity::kWarning, kLoses,
     "Layers take longer than the inference that they are in",
     "One or the other is wrong. A clock may have wrapped, or the file was changed."},
    {Problem::kUntimedInferences, "untimed-inferences", Severity::kInfo, kKeeps,
     "The runtime did not time these inferences, so there is no latency",
     "Profile a run that makes one inference at a time."},
    {Problem::kWrappedClock, "wrapped-clock", Severity::kInfo, kKeeps,
     "Inferences outlasted a 32-bit clock, and the turns that they lost were put back",
     "A single layer of over 4.29 s would still be short by whole turns, which nothing shows."},
    {Problem::kIncompleteInference, "incomplete-inference", Severity::kWarning, kLoses,
     "Only a part of some inferences is in the profile",
     "They are left out of the latency and of the layers' times. Profile fewer inferences, and "
     "keep the whole file."},
});

constexpr bool ProblemsAreInOrder() {
  for (std::size_t i = 0; i < kProblems.size(); ++i) {
    if (static_cast<std::size_t>(kProblems[i].problem) != i) return false;
  }
  return true;
}
static_assert(ProblemsAreInOrder());

}  // namespace

std::span<const ProblemInfo> AllProblems() { return kProblems; }

const ProblemInfo& InfoOf(Problem problem) {
  return kProblems.at(static_cast<std::size_t>(problem));
}

std::string_view NameOf(Severity severity) {
  return severity == Severity::kInfo ? "info" : "warning";
}

std::string Describe(const Diagnostic& diagnostic) {
  const ProblemInfo& info = InfoOf(diagnostic.problem);
  std::string text(info.meaning);
  if (diagnostic.count > 1 && diagnostic.offset) {
    text += fmt::format(" ({} times, first at offset {})", diagnostic.count, *diagnostic.offset);
  } else if (diagnostic.count > 1) {
    text += fmt::format(" ({} times)", diagnostic.count);
  } else if (diagnostic.offset) {
    text += fmt::format(" (at offset {})", *diagnostic.offset);
  }
  if (!diagnostic.detail.empty()) text += ": " + diagnostic.detail;
  return fmt::format("{}.{}{}", text, info.advice.empty() ? "" : " ", info.advice);
}

}  // namespace inferlap
