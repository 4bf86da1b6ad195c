// An input as users have it: a file, standard input or memory, perhaps compressed. Text comes as
// UTF-8, without a byte-order mark.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "inferlap/decoder/armnn/capture_reader.hpp"
#include "inferlap/decoder/bytes.hpp"
#include "inferlap/decoder/limits.hpp"
#include "inferlap/decoder/problems.hpp"

namespace inferlap {

enum class InputKind : std::uint8_t {
  kCapture,
  kText,
  kOtherBinary,  // Or empty.
};

// Ends the errors of ReadReports. Load lists every runtime instead.
inline constexpr std::string_view kHowToGetInput =
    "inferlap reads Arm NN's timeline captures and profiler reports. To get a capture, run "
    "ExecuteNetwork with --enable-external-profiling --timeline-profiling "
    "--file-only-external-profiling --outgoing-capture-file FILE, or try "
    "`inferlap run mobilenet -o FILE`. To get a report, run it with -e "
    "(--event-based-profiling), or give the TfLite delegate the option enable-internal-profiling, "
    "and save the output.";

class Input {
 public:
  enum class Accept : std::uint8_t { kCaptureOrText, kAnything };

  // "-" is standard input. Throws Error if it cannot be read, or is of a kind that is not accepted.
  static Input Open(const std::string& path, const Limits& limits = {},
                    Accept accept = Accept::kCaptureOrText);
  // The bytes must outlive the input.
  static Input FromMemory(Bytes bytes, std::string name, const Limits& limits = {},
                          Accept accept = Accept::kCaptureOrText);

  Input(Input&&) noexcept;
  Input& operator=(Input&&) noexcept;
  ~Input();

  [[nodiscard]] const std::string& Name() const;
  [[nodiscard]] InputKind Kind() const;
  // The first 64 KiB of what Next() gives.
  [[nodiscard]] Bytes Head() const;
  // Of the content, where that is known before reading it.
  [[nodiscard]] std::optional<std::uint64_t> Size() const;
  [[nodiscard]] const Limits& GetLimits() const;

  // Is told the bytes read so far and the total where known, both as stored, before each chunk.
  using ProgressCallback = std::function<void(std::uint64_t, std::optional<std::uint64_t>)>;
  void OnProgress(ProgressCallback callback);

  // Is shown each chunk that Next() returns, the empty one too, for a second reader of one pass.
  void OnChunk(std::function<void(Bytes)> callback);

  // The next decompressed bytes, valid until the next call. Empty at the end.
  Bytes Next();

  // What went wrong below the content, such as a cut gzip stream. Complete once Next() has ended.
  [[nodiscard]] std::vector<Diagnostic> Diagnostics() const;

 private:
  struct State;
  explicit Input(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

// Feeds all of a capture to the reader's sink, the input's own diagnostics included.
void ReadCapture(Input& input, CaptureReader& reader, RecordSink& sink);

}  // namespace inferlap
