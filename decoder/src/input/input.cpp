#include "inferlap/decoder/input.hpp"

#include <fmt/format.h>

#include "input/read_ahead.hpp"
#include "input/recognise.hpp"
#include "input/source.hpp"

namespace inferlap {

struct Input::State {
  State(std::string name, const Limits& limits) : context{std::move(name), limits} {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() { context.abandoned = true; }

  // Peels off compression and newline translation until the content shows.
  void Unwrap(input::SourcePtr outer) {
    constexpr int kMaxWrappings = 4;
    for (int wrappings = 0; wrappings <= kMaxWrappings; ++wrappings) {
      auto peeked = std::make_unique<input::PeekedSource>(std::move(outer));
      if (peeked->Head().empty() && !context.diagnostics.empty()) {
        throw Error(fmt::format("{}: {}", context.name, Describe(context.diagnostics.front())));
      }
      const input::Content content = input::Recognise(peeked->Head(), context.name);
      if (content == input::Content::kGzip) {
        outer = input::Gunzip(std::move(peeked), context);
      } else if (content == input::Content::kZstd) {
        outer = input::Unzstd(std::move(peeked), context);
      } else if (content == input::Content::kTranslatedCapture) {
        context.diagnostics.push_back({Problem::kTranslatedNewlines});
        outer = input::UndoNewlineTranslation(std::move(peeked));
      } else {
        kind = content == input::Content::kText ? InputKind::kText : InputKind::kCapture;
        source = std::move(peeked);
        if (wrappings == 0) size = context.stored_total;
        chunks.emplace(*source);
        return;
      }
    }
    throw LimitError(fmt::format("{} is compressed or translated more than the limit of {} times",
                                 context.name, kMaxWrappings));
  }

  input::Context context;
  InputKind kind{};
  std::optional<std::uint64_t> size;
  ProgressCallback progress;
  std::function<void(Bytes)> watcher;
  input::SourcePtr source;
  std::optional<input::ReadAhead> chunks;
};

Input Input::Open(const std::string& path, const Limits& limits) {
  auto state = std::make_unique<State>(path == "-" ? "standard input" : path, limits);
  state->Unwrap(input::OpenFile(path, state->context));
  return Input(std::move(state));
}

Input Input::FromMemory(Bytes bytes, std::string name, const Limits& limits) {
  auto state = std::make_unique<State>(std::move(name), limits);
  state->Unwrap(input::OpenMemory(bytes, state->context));
  return Input(std::move(state));
}

Input::Input(std::unique_ptr<State> state) : state_(std::move(state)) {}
Input::Input(Input&&) noexcept = default;
Input& Input::operator=(Input&&) noexcept = default;
Input::~Input() = default;

const std::string& Input::Name() const { return state_->context.name; }
InputKind Input::Kind() const { return state_->kind; }
std::optional<std::uint64_t> Input::Size() const { return state_->size; }
const Limits& Input::GetLimits() const { return state_->context.limits; }
std::vector<Diagnostic> Input::Diagnostics() const { return state_->context.diagnostics; }

void Input::OnProgress(ProgressCallback callback) { state_->progress = std::move(callback); }

void Input::OnChunk(std::function<void(Bytes)> callback) { state_->watcher = std::move(callback); }

Bytes Input::Next() {
  if (state_->progress) state_->progress(state_->context.stored_read, state_->context.stored_total);
  const Bytes chunk = state_->chunks->Next();
  if (state_->watcher) state_->watcher(chunk);
  return chunk;
}

void ReadCapture(Input& input, CaptureReader& reader, RecordSink& sink) {
  for (Bytes chunk = input.Next(); !chunk.empty(); chunk = input.Next()) reader.Feed(chunk);
  reader.Finish();
  for (const Diagnostic& diagnostic : input.Diagnostics()) sink.OnProblem(diagnostic);
}

}  // namespace inferlap
