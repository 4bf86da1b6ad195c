#include "inferlap/decoder/problems.hpp"

#include <fmt/format.h>

#include <array>

namespace inferlap {
namespace {

constexpr bool kLosesData = true;
constexpr bool kKeepsData = false;

constexpr auto kProblems = std::to_array<ProblemInfo>({
    {Problem::kCutOff, "cut-off", Severity::kWarning, kLosesData, "The input is cut off",
     "Everything before the cut was read. Check that the application ended normally and that the "
     "copy finished."},
    {Problem::kBadCompression, "bad-compression", Severity::kWarning, kLosesData,
     "The compressed data is damaged",
     "The data before the damage may be wrong too. Copy the file again, in binary mode."},
    {Problem::kUnknownPacket, "unknown-packet", Severity::kInfo, kKeepsData,
     "Packets of an unknown type were skipped", "`inferlap dump` lists them."},
    {Problem::kUnknownMessage, "unknown-message", Severity::kInfo, kKeepsData,
     "Messages of an unknown type were skipped", "`inferlap dump` lists them."},
    {Problem::kPadding, "padding", Severity::kInfo, kKeepsData,
     "Zeros at the end of a timeline packet were skipped", "You do not need to do anything."},
    {Problem::kDamagedBytes, "damaged-bytes", Severity::kWarning, kLosesData,
     "The capture is damaged",
     "Whatever was recorded in the damaged part is missing. Check the disk, and copy the file "
     "again."},
    {Problem::kMissingHead, "missing-head", Severity::kWarning, kLosesData,
     "The beginning of the capture is missing",
     "Record from the start of the application, and keep the whole file."},
    {Problem::kTranslatedNewlines, "translated-newlines", Severity::kWarning, kKeepsData,
     "The capture went through a terminal's newline translation, which was undone",
     "Copy it with `adb pull` or `adb exec-out cat`, not `adb shell cat`."},
    {Problem::kNoTimeline, "no-timeline", Severity::kWarning, kKeepsData,
     "The capture holds no timeline",
     "Add --timeline-profiling to ExecuteNetwork, or set m_ProfilingOptions.m_TimelineEnabled."},
    {Problem::kLostPackets, "lost-packets", Severity::kWarning, kLosesData, "Packets were lost",
     "The runtime drops packets when they are not read fast enough. Use `inferlap record`, or "
     "pause between inferences."},
    {Problem::kUnfinished, "unfinished", Severity::kWarning, kLosesData,
     "Some work started but never finished",
     "That work is left out of the statistics. The application may have aborted or been killed."},
    {Problem::kMissingStart, "missing-start", Severity::kWarning, kLosesData,
     "The start of some work is missing", "That work is left out of the statistics."},
    {Problem::kUndeclared, "undeclared", Severity::kWarning, kLosesData,
     "Records refer to something that was never declared",
     "Part of the capture is missing, so some names or times may be missing too."},
    {Problem::kUnknownAttribution, "unknown-attribution", Severity::kWarning, kLosesData,
     "Attribution is unknown: some executions belong to no known layer",
     "Their time is not counted in any layer's time."},
    {Problem::kConflictingLabel, "conflicting-label", Severity::kWarning, kKeepsData,
     "A label or property was declared with two different texts",
     "Only one of the texts is used. The capture may be damaged."},
    {Problem::kConflictingTimes, "conflicting-times", Severity::kWarning, kLosesData,
     "Some work has two starts or two ends", "That work is left out of the statistics."},
    {Problem::kConflictingOwners, "conflicting-owners", Severity::kWarning, kLosesData,
     "Something in the capture is linked to two different owners",
     "It is not counted for either of them. The capture may be damaged."},
    {Problem::kEndBeforeStart, "end-before-start", Severity::kWarning, kLosesData,
     "Some work ends before it starts", "That work is left out of the statistics."},
    {Problem::kImplausibleTimes, "implausible-times", Severity::kWarning, kLosesData,
     "Some times cannot be right",
     "Work whose duration is impossible is left out of the statistics."},
    {Problem::kCycle, "cycle", Severity::kWarning, kKeepsData, "Links form a cycle",
     "The link that closes the cycle is ignored."},
    {Problem::kCutOffReport, "cut-off-report", Severity::kWarning, kLosesData,
     "A report is cut off",
     "Everything before the cut was read. Check that the program ended normally and that the log "
     "was saved in full."},
    {Problem::kDamagedReport, "damaged-report", Severity::kWarning, kLosesData,
     "A report is damaged",
     "What could not be read is missing from the figures. Write the report to a file of its own, "
     "because a shared log can lose lines."},
    {Problem::kRealignedValues, "realigned-values", Severity::kInfo, kKeepsData,
     "The runtime listed some times under the wrong names, and they were moved to the right ones",
     "The runtime does that when a kernel runs only in the first inference. You do not need to do "
     "anything."},
    {Problem::kUnknownKernels, "unknown-kernels", Severity::kWarning, kKeepsData,
     "The report does not tell which kernels ran after the first inference",
     "Those kernels are shown as (unidentified). The times of their layers are still exact."},
    {Problem::kMissingValues, "missing-values", Severity::kWarning, kLosesData,
     "Some events are missing from some inferences",
     "The runtime matches times to events by their position, so the events just before the missing "
     "ones may show the time of another event."},
    {Problem::kDroppedValues, "dropped-values", Severity::kWarning, kLosesData,
     "Some of a report's times cannot be right, or fit no inference",
     "They are left out of the statistics. `inferlap dump` shows them as the runtime wrote them."},
    {Problem::kUnusableStarts, "unusable-starts", Severity::kInfo, kKeepsData,
     "Starts and stops in the report disagree with its durations",
     "The durations are used, and traces place the events end to end."},
    {Problem::kPartialJoin, "partial-join", Severity::kInfo, kKeepsData,
     "The report and the capture match only in part",
     "The parts that do not match are shown unchanged. If inferences are missing, turn on both the "
     "report and the capture before the first inference."},
    {Problem::kDamagedProfile, "damaged-profile", Severity::kWarning, kLosesData,
     "The profile is damaged",
     "The damaged part is missing from the figures. Use the file exactly as the runtime wrote it."},
    {Problem::kRecordingStopped, "recording-stopped", Severity::kWarning, kLosesData,
     "The runtime's profiler ran out of room, and left out later events",
     "Profile fewer inferences, or give the profiler more room."},
    {Problem::kUnknownInference, "unknown-inference", Severity::kInfo, kKeepsData,
     "The profile does not say which inference some executions belong to",
     "They are counted for their layers, even if they were part of the warm-up. To tell the "
     "inferences apart, run them from one thread at a time."},
    {Problem::kUnmatchedDeviceWork, "unmatched-device-work", Severity::kInfo, kKeepsData,
     "Some of the device's work belongs to no layer",
     "That work is counted in the time of the inference, but not in the time of any layer."},
    {Problem::kProfileLimitation, "profile-limitation", Severity::kInfo, kKeepsData,
     "This kind of profile has limitations", ""},
    {Problem::kLayersExceedInference, "layers-exceed-inference", Severity::kWarning, kLosesData,
     "Layers take longer than the inference that they are in",
     "Either the layers' times or the inference's time must be wrong. A clock may have wrapped "
     "around, or the file may have been edited."},
    {Problem::kUntimedInferences, "untimed-inferences", Severity::kInfo, kKeepsData,
     "The runtime did not time these inferences, so there is no latency",
     "To get a latency, run one inference at a time."},
    {Problem::kWrappedClock, "wrapped-clock", Severity::kInfo, kKeepsData,
     "A 32-bit clock wrapped around during some inferences, and their times were corrected",
     "If a single layer took more than 4.29 s, its time is still too short by a multiple of that, "
     "and the profile cannot show it."},
    {Problem::kIncompleteInference, "incomplete-inference", Severity::kWarning, kLosesData,
     "Only a part of some inferences is in the profile",
     "Those inferences are left out of the latency and of the layers' times. Profile fewer "
     "inferences, and keep the whole file."},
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
