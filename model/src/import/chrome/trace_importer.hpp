// What the importers of Chrome traces share: the reader, the builder, threads and `dump`.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "import/chrome/slices.hpp"
#include "import/importer.hpp"
#include "import/profile_builder.hpp"
#include "inferlap/decoder/chrome/events.hpp"

namespace inferlap::chrome {

class TraceImporter : public Importer, private EventSink {
 public:
  void Feed(Bytes chunk) override { reader_.Feed(chunk); }
  void EndInput() override { reader_.Finish(true); }

 protected:
  TraceImporter(const Runtime& runtime, std::span<const std::string_view> argument_keys,
                const Input& input, const LoadOptions& options);

  virtual void Take(const Event& event) = 0;

  // Its duration is kNoTime if it never ended. The event must have a start.
  Slice SliceOf(const Event& event, std::uint32_t what, std::uint32_t detail = 0);
  ThreadId ThreadOf(const Event& event);
  // For a trace that has "B" and "E" events beside "X". An "E" ends its thread's innermost "B".
  void BeginSlice(const Event& event, std::uint32_t what, LargeVector<Slice>& slices);
  void EndSlice(const Event& event, LargeVector<Slice>& slices);
  // Whether it has both a start and a duration. If not, that is noted as damage.
  bool HasSpan(const Event& event);
  // Stores a text that the importer needs, but the model does not.
  TextId Intern(std::string_view text);
  // Throws an Error that says what the trace lacks, and adds the first diagnostic as the likely
  // cause.
  [[noreturn]] void Refuse(std::string_view lack);

  ProfileBuilder builder_;
  EventReader reader_;
  TextPool texts_;

 private:
  void OnEvent(const Event& event) final;
  void OnProblem(const Diagnostic& diagnostic) final;

  std::span<const std::string_view> argument_keys_;
  RecordWriter* records_;
  Table<ThreadId, TextPool> threads_;  // By the text of "pid tid" in `thread_names_`.
  TextPool thread_names_;
  std::string last_pid_;
  std::string last_tid_;
  ThreadId last_thread_;
  Table<std::vector<std::size_t>, Thread> begun_;  // Positions of the slices that have not ended.
};

// Whether a slice of that name is what --inference asks for. "step" also finds "step#7".
bool MatchesInferenceName(std::string_view name, std::string_view wanted);

struct NameCount {
  std::string name;
  std::size_t count;
};

// A sentence that lists the first few as choices for --inference, or nothing if there are none.
std::string SuggestNames(std::span<const NameCount> names);

}  // namespace inferlap::chrome
