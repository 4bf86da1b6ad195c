#include "import/chrome/trace_importer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "import/name_parts.hpp"
#include "inferlap/decoder/error.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap::chrome {

static_assert(kAbsentTime == kNoTime);

TraceImporter::TraceImporter(const Runtime& runtime,
                             std::span<const std::string_view> argument_keys, const Input& input,
                             const LoadOptions& options)
    : builder_(runtime, input.GetLimits()),
      reader_(*this, argument_keys, input.GetLimits()),
      argument_keys_(argument_keys),
      records_(options.records) {}

void TraceImporter::OnEvent(const Event& event) {
  ++builder_.Unfinished().census.records;
  if (records_ != nullptr) {
    records_->Begin(event.offset, 0, "event").Field("phase", event.phase);
    records_->Field("category", event.category).Field("name", event.name);
    records_->Field("pid", event.pid).Field("tid", event.tid);
    if (event.start != kAbsentTime) records_->Field("start_ns", event.start);
    if (event.duration != kAbsentTime) records_->Field("duration_ns", event.duration);
    for (std::size_t i = 0; i < argument_keys_.size(); ++i) {
      if (event.arguments.at(i).empty()) continue;
      records_->Field(fmt::format("args.{}", argument_keys_[i]), event.arguments.at(i));
    }
    records_->End();
  }
  Take(event);
}

void TraceImporter::OnProblem(const Diagnostic& diagnostic) {
  if (records_ != nullptr) records_->AddProblem(diagnostic);
  builder_.Unfinished().Note(diagnostic);
}

ThreadId TraceImporter::ThreadOf(const Event& event) {
  if (last_thread_ && event.tid == last_tid_ && event.pid == last_pid_) return last_thread_;
  last_pid_ = event.pid;
  last_tid_ = event.tid;
  const TextId name = thread_names_.Intern(last_pid_ + ' ' + last_tid_);
  if (name.index == threads_.size()) {
    builder_.Charge(256 + last_pid_.size() + last_tid_.size());
    Model& model = builder_.Unfinished();
    if (threads_.empty()) model.processes.front().pid = WholeNumber<std::uint32_t>(event.pid);
    begun_.emplace_back();
    threads_.Add(model.threads.Add({ProcessId(0), WholeNumber<std::uint64_t>(event.tid)}));
  }
  return last_thread_ = threads_[name];
}

Slice TraceImporter::SliceOf(const Event& event, std::uint32_t what, std::uint32_t detail) {
  builder_.Charge(sizeof(Slice));
  const auto order = static_cast<std::uint32_t>(builder_.Unfinished().census.records);
  return {{event.start, event.duration}, ThreadOf(event), order, what, detail};
}

void TraceImporter::BeginSlice(const Event& event, std::uint32_t what, LargeVector<Slice>& slices) {
  if (event.start == kAbsentTime && !HasSpan(event)) return;
  slices.push_back(SliceOf(event, what));
  if (event.phase != "B") return;
  slices[slices.size() - 1].span.duration = kNoTime;
  begun_[slices.back().thread].push_back(slices.size() - 1);
}

void TraceImporter::EndSlice(const Event& event, LargeVector<Slice>& slices) {
  const ThreadId thread = ThreadOf(event);
  if (begun_[thread].empty()) {
    return OnProblem({Problem::kMissingStart, 1, event.offset, "an E event follows no B"});
  }
  Span& span = slices[begun_[thread].back()].span;
  begun_[thread].pop_back();
  if (event.start < span.start) return OnProblem({Problem::kEndBeforeStart, 1, event.offset});
  span.duration = event.start - span.start;
}

bool TraceImporter::HasSpan(const Event& event) {
  if (event.start != kAbsentTime && event.duration != kAbsentTime) return true;
  OnProblem({Problem::kDamagedProfile, 1, event.offset,
             fmt::format("the event \"{}\" has no start or no duration", event.name)});
  return false;
}

TextId TraceImporter::Intern(std::string_view text) {
  const std::size_t known = texts_.size();
  const TextId id = texts_.Intern(text);
  if (texts_.size() > known) builder_.Charge(128 + text.size());
  return id;
}

void TraceImporter::Refuse(std::string_view lack) {
  const std::vector<Diagnostic>& diagnostics = builder_.Unfinished().diagnostics;
  throw Error(diagnostics.empty() ? std::string(lack)
                                  : fmt::format("{}\n{}", lack, Describe(diagnostics.front())));
}

bool MatchesInferenceName(std::string_view name, std::string_view wanted) {
  if (wanted.empty() || !name.starts_with(wanted)) return false;
  name.remove_prefix(wanted.size());
  return name.empty() || (name.starts_with('#') && WholeNumber<std::uint64_t>(name.substr(1)));
}

std::string SuggestNames(std::span<const NameCount> names) {
  constexpr std::size_t kMostSuggested = 8;
  std::string words;
  for (const NameCount& one : names.first(std::min(names.size(), kMostSuggested))) {
    words += fmt::format("{} \"{}\" ({})", words.empty() ? " Likely names are" : ",",
                         one.name.substr(0, 200), FormatCount(one.count, "slice"));
  }
  return words.empty() ? words : words + '.';
}

}  // namespace inferlap::chrome
