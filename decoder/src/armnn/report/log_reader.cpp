#include "armnn/report/log_reader.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "armnn/report/event_table.hpp"
#include "armnn/report/syntax.hpp"
#include "inferlap/decoder/input.hpp"

namespace inferlap::report {
namespace {

constexpr std::size_t kLongestWord = 64;
constexpr std::size_t kLongestReason = 1024;
constexpr int kMostReasonLines = 12;
constexpr std::string_view kFallbackStart = "Layer of type ";

// As ExecuteNetwork and the TfLite delegate word them, before " time: ".
constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kLoggedPhases = {{
    {"Initialization", kInitialisationPhase},
    {"Network parsing", kParsingPhase},
    {"Parse nodes to ArmNN", kParsingPhase},
    {"Optimization", kOptimisationPhase},
    {"Optimize ArmnnSubgraph", kOptimisationPhase},
    {"Network loading", kLoadingPhase},
    {"Load ArmnnSubgraph", kLoadingPhase},
}};

// Removes all up to and including `mark`, if it is there.
bool SkipPast(std::string_view& text, std::string_view mark) {
  const std::size_t at = text.find(mark);
  if (at != kNowhere) text.remove_prefix(at + mark.size());
  return at != kNowhere;
}

std::string TakeIdentifier(std::string_view& text) {
  const auto belongs = [](char c) { return IsLetter(c) || IsDigit(c) || c == '_'; };
  return std::string(TakeWhile(text, belongs).substr(0, kLongestWord));
}

}  // namespace

void LogReader::Read(std::string_view text, Place place) {
  saw_fragment_ = saw_fragment_ || Contains(text, kWallTime) || Contains(text, "KernelTimer/") ||
                  Contains(text, kTableEnd);
  saw_escaped_report_ = saw_escaped_report_ || (saw_fragment_ && Contains(text, R"(\"Wall clock)"));
  if (Contains(text, "\"Wall clock time") && !std::exchange(saw_stray_measurement_, true)) {
    sink_.OnProblem(
        DamageAt(place, "a measurement is outside any report, whose beginning may be missing"));
  }
  ReadVersion(text, place);
  ReadTime(text, place);
  ReadRefusal(text, place);
  ReadFallbacks(text, place);
}

void LogReader::ReadVersion(std::string_view text, Place place) {
  saw_name_ = saw_name_ || Contains(text, "ArmNN") || Contains(text, "Armnn");
  saw_runtime_ = saw_runtime_ || saw_name_ || Contains(text, "Inference time: ");
  if (!SkipPast(text, "ArmNN v")) return;
  const std::string_view version = TakeWhile(text, [](char c) { return IsDigit(c) || c == '.'; });
  if (version.empty() || version.size() > kLongestWord) return;
  sink_.OnVersion({place.offset, std::string(version)});
}

void LogReader::ReadTime(std::string_view text, Place place) {
  constexpr std::string_view kMark = " time: ";
  const std::size_t at = text.find(kMark);
  if (at == kNowhere) return;
  std::string_view rest = TrimLeft(text.substr(at + kMark.size()));
  const std::optional<Decimal> number = TakeDecimal(rest);
  rest = TrimLeft(rest);
  const std::optional<TimeUnit> unit = TimeUnit::Named(TakeWhile(rest, IsLetter));
  const std::int64_t duration = number && unit ? unit->ToNanos(*number) : kUnreadableValue;
  if (duration < 0) return;

  const std::string_view label = text.substr(0, at);
  for (const auto& [words, phase] : kLoggedPhases) {
    if (label.ends_with(words)) return sink_.OnPhase({place.offset, phase, duration});
  }
  // Many programs print such a line. Arm NN's has its severity before it, or nothing.
  for (const std::string_view words : {"Info: Inference", "Info: Execution"}) {
    const std::string_view bare = words.substr(words.find(' ') + 1);
    if (!label.ends_with(words) &&
        !(saw_name_ && (label == bare || label.ends_with(words.substr(4)))))
      continue;
    saw_runtime_ = true;
    sink_.OnInference({place.offset, duration, bare == "Execution"});
  }
}

// The delegate has one wording for an operator that it cannot take as it is, and one for an
// operator that it does not know.
void LogReader::ReadRefusal(std::string_view text, Place place) {
  constexpr std::string_view kMark = " not supported by armnn";
  const std::size_t at = text.find(kMark);
  if (at == kNowhere) return;
  std::string_view before = text.substr(0, at);
  LoggedFallback refusal{.offset = place.offset, .by_delegate = true};
  if (before.ends_with(':')) {
    before.remove_prefix(before.rfind(' ') + 1);
    std::string_view reason = text.substr(at + kMark.size());
    Skip(reason, ": ");
    // The Compute Library begins with where it was: "in validate src/Pad.cpp:10: ".
    const std::size_t colon = reason.find(": ");
    if (colon != kNowhere && Contains(reason.substr(0, colon), "in ") &&
        IsDigit(reason[colon - 1])) {
      reason.remove_prefix(colon + 2);
    }
    refusal.reason = Trim(reason).substr(0, kLongestReason);
  } else if (!SkipPast(before, "Operator ")) {
    return;
  }
  refusal.op = TakeIdentifier(before);
  if (refusal.op.empty()) return;
  saw_runtime_ = true;
  Flush();
  sink_.OnFallback(refusal);
}

// An exception's text holds several warnings on one line.
void LogReader::ReadFallbacks(std::string_view text, Place place) {
  if (fallback_) ReadReason(text, *fallback_);
  while (SkipPast(text, kFallbackStart)) {
    LoggedFallback fallback{.offset = place.offset, .op = TakeIdentifier(text)};
    if (!Skip(text, " is not supported on requested backend ")) continue;
    fallback.backend = TakeIdentifier(text);
    Flush();
    reason_lines_ = 0;
    std::string_view warning = text.substr(0, text.find(kFallbackStart));
    const bool has_reason = SkipPast(warning, "(reason: ");
    LoggedFallback& kept = fallback_.emplace(std::move(fallback));
    has_reason ? ReadReason(warning, kept) : Flush();
  }
}

void LogReader::ReadReason(std::string_view& text, LoggedFallback& fallback) {
  const std::size_t end = std::min(text.find("), falling back"), text.find(kFallbackStart));
  const std::string_view part = Trim(text.substr(0, end)).substr(0, kLongestReason);
  if (!part.empty() && fallback.reason.size() < kLongestReason) {
    fallback.reason.append(fallback.reason.empty() ? "" : " ").append(part);
  }
  text.remove_prefix(std::min(end, text.size()));
  if (end != kNowhere || ++reason_lines_ == kMostReasonLines) Flush();
}

void LogReader::Flush() {
  if (fallback_) sink_.OnFallback(*fallback_);
  fallback_.reset();
}

std::string LogReader::ExplainAbsence() const {
  if (saw_escaped_report_) {
    return "holds a profiler report inside the strings of a JSON log. Take the messages out first, "
           "as `jq -r .MESSAGE` does for the systemd journal.";
  }
  if (saw_fragment_) {
    return "holds part of a profiler report, but not its beginning. Save the output as it was "
           "printed, from the line with \"ArmNN\" or \"Event Sequence\" on.";
  }
  if (saw_runtime_) {
    return "is an Arm NN log with no profiler report in it. To get one, run ExecuteNetwork with -e "
           "(--event-based-profiling), or give the TfLite delegate the option "
           "enable-internal-profiling, and save all that it prints.";
  }
  return "is text with no profiler report in it.\n" + std::string(kHowToGetInput);
}

}  // namespace inferlap::report
