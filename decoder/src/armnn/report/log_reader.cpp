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
  if (Contains(text, "\"Wall clock time") && !std::exchange(saw_stray_measurement_, true)) {
    sink_.OnProblem(DamageAt(place, "a measurement is outside any report"));
  }
  ReadVersion(text, place);
  ReadPhase(text, place);
  ReadFallbacks(text, place);
}

void LogReader::ReadVersion(std::string_view text, Place place) {
  saw_runtime_ = saw_runtime_ || Contains(text, "ArmNN") || Contains(text, "Inference time: ");
  if (!SkipPast(text, "ArmNN v")) return;
  const std::string_view version = TakeWhile(text, [](char c) { return IsDigit(c) || c == '.'; });
  if (version.empty() || version.size() > kLongestWord) return;
  sink_.OnVersion({place.offset, std::string(version)});
}

void LogReader::ReadPhase(std::string_view text, Place place) {
  constexpr std::string_view kMark = " time: ";
  const std::size_t at = text.find(kMark);
  if (at == kNowhere) return;
  const auto* const phase =
      std::find_if(kLoggedPhases.begin(), kLoggedPhases.end(),
                   [&](const auto& entry) { return text.substr(0, at).ends_with(entry.first); });
  if (phase == kLoggedPhases.end()) return;
  std::string_view rest = TrimLeft(text.substr(at + kMark.size()));
  const std::optional<Decimal> number = TakeDecimal(rest);
  rest = TrimLeft(rest);
  const std::optional<TimeUnit> unit = TimeUnit::Named(TakeWhile(rest, IsLetter));
  if (!number || !unit) return;
  const std::int64_t duration = unit->ToNanos(*number);
  if (duration >= 0) sink_.OnPhase({place.offset, phase->second, duration});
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
