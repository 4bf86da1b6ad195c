// Reads the events of a Chrome trace, an array or an object with "traceEvents", in chunks of any
// size.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "inferlap/decoder/bytes.hpp"
#include "inferlap/decoder/limits.hpp"
#include "inferlap/decoder/problems.hpp"

namespace inferlap::chrome {

inline constexpr std::int64_t kAbsentTime = std::numeric_limits<std::int64_t>::min();
inline constexpr std::size_t kMostArguments = 10;

// Its texts are valid only during the call that delivers it. A field that the event lacks is empty.
struct Event {
  std::uint64_t offset = 0;
  std::string_view phase;
  std::string_view category;
  std::string_view name;
  std::string_view pid;  // Numbers in most traces, but any text in some.
  std::string_view tid;
  // In nanoseconds. The duration is not negative, and the end is within 2^62 of zero.
  std::int64_t start = kAbsentTime;
  std::int64_t duration = kAbsentTime;
  // One for each key that was asked for: a string's text, or any other value's JSON.
  std::array<std::string_view, kMostArguments> arguments;
};

class EventSink {
 public:
  virtual ~EventSink() = default;
  virtual void OnEvent(const Event& event) = 0;
  virtual void OnProblem(const Diagnostic& diagnostic) = 0;
};

// Events arrive in the file's order, on the caller's thread. Damage is reported to the sink and
// skipped. Only a limit throws, with LimitError.
class EventReader {
 public:
  // `argument_keys` are those of "args" that the sink wants. They must outlive the reader.
  EventReader(EventSink& sink, std::span<const std::string_view> argument_keys,
              const Limits& limits = {});
  ~EventReader();

  void Feed(Bytes chunk);
  // The format lets an array end without its bracket. With `needs_end`, that is reported as a
  // cut-off input.
  void Finish(bool needs_end);

 private:
  class Framer;
  std::unique_ptr<Framer> framer_;
};

// Whether these first bytes are those of a Chrome trace.
bool BeginsLikeTrace(std::string_view head);
// Whether the text has that key with a string that begins with `value`, however it is spaced.
bool HasField(std::string_view json, std::string_view key, std::string_view value);
// The elements of a JSON array, each as its JSON. Empty for anything else.
std::vector<std::string_view> ElementsOf(std::string_view json);

}  // namespace inferlap::chrome
