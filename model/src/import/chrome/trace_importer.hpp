// What the importers of Chrome traces share: the reader, the builder, threads and `dump`.
#pragma once

#include <span>
#include <string>
#include <string_view>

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
  // Whether it has both a start and a duration. If not, that is noted as damage.
  bool HasSpan(const Event& event);
  // For texts that only the importer needs.
  TextId Keep(std::string_view text);
  // Throws `lack`, with the first diagnostic as its likely cause.
  [[noreturn]] void Refuse(std::string_view lack);

  ProfileBuilder builder_;
  EventReader reader_;
  TextPool kept_;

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
};

// Whether a slice of that name is what --inference asks for. "step" also finds "step#7".
bool IsCalled(std::string_view name, std::string_view wanted);

}  // namespace inferlap::chrome
