#include "inferlap/decoder/input.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "armnn/capture/recognise.hpp"
#include "inferlap/decoder/encoding.hpp"
#include "input/read_ahead.hpp"
#include "input/source.hpp"

namespace inferlap {

namespace {

// NULs are left aside, because crashed boards leave them in logs.
bool IsText(std::string_view head) {
  const std::size_t nuls = std::count(head.begin(), head.end(), '\0');
  const std::size_t controls = std::count_if(head.begin(), head.end(), [](char c) {
    return c > 0 && c < ' ' && std::string_view("\b\t\n\f\r\33").find(c) == std::string::npos;
  });
  return controls * 30 < head.size() - nuls;
}

InputKind KindOfContent(Bytes head) {
  if (BeginsLikeCapture(head)) return InputKind::kCapture;
  return IsText(AsText(head)) ? InputKind::kText : InputKind::kOtherBinary;
}

// A frame, or the skippable frame with which pzstd begins.
bool IsZstd(std::string_view head) {
  return head.starts_with("(\265/\375") || (!head.empty() && head.substr(1).starts_with("*M\30"));
}

}  // namespace

struct Input::State {
  State(std::string name, const Limits& limits) : context{std::move(name), limits} {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() { context.abandoned = true; }

  // Peels off compression, encoding and newline translation until the content shows.
  void Unwrap(input::SourcePtr outer, Accept accept) {
    constexpr int kMaxWrappings = 4;
    for (int wrappings = 0; wrappings <= kMaxWrappings; ++wrappings) {
      auto peeked = std::make_unique<input::PeekedSource>(std::move(outer));
      if (peeked->Head().empty() && !context.diagnostics.empty()) {
        throw Error(fmt::format("{}: {}", context.name, Describe(context.diagnostics.front())));
      }
      const std::string_view text = AsText(peeked->Head());
      if (text.starts_with("\37\213")) {
        outer = input::Gunzip(std::move(peeked), context);
      } else if (IsZstd(text)) {
        outer = input::Unzstd(std::move(peeked), context);
      } else if (IsTranslatedCapture(peeked->Head())) {
        context.diagnostics.push_back({Problem::kTranslatedNewlines});
        outer = input::UndoNewlineTranslation(std::move(peeked));
      } else if (HasUtf16Mark(text) && !BeginsLikeCapture(peeked->Head())) {
        outer = input::DecodeUtf16(std::move(peeked));
      } else {
        if (text.starts_with(kUtf8Mark)) peeked->Drop(kUtf8Mark.size());
        head = peeked->Head();
        kind = KindOfContent(head);
        if (kind == InputKind::kOtherBinary && accept != Accept::kAnything) {
          throw Error(fmt::format("{} is {}.\n{}", context.name,
                                  head.empty() ? "empty" : "neither a capture nor text",
                                  kHowToGetInput));
        }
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
  Bytes head;
  std::optional<std::uint64_t> size;
  ProgressCallback progress;
  std::function<void(Bytes)> watcher;
  input::SourcePtr source;
  std::optional<input::ReadAhead> chunks;
};

Input Input::Open(const std::string& path, const Limits& limits, Accept accept) {
  auto state = std::make_unique<State>(path == "-" ? "standard input" : path, limits);
  state->Unwrap(input::OpenFile(path, state->context), accept);
  return Input(std::move(state));
}

Input Input::FromMemory(Bytes bytes, std::string name, const Limits& limits, Accept accept) {
  auto state = std::make_unique<State>(std::move(name), limits);
  state->Unwrap(input::OpenMemory(bytes, state->context), accept);
  return Input(std::move(state));
}

Input::Input(std::unique_ptr<State> state) : state_(std::move(state)) {}
Input::Input(Input&&) noexcept = default;
Input& Input::operator=(Input&&) noexcept = default;
Input::~Input() = default;

const std::string& Input::Name() const { return state_->context.name; }
InputKind Input::Kind() const { return state_->kind; }
Bytes Input::Head() const { return state_->head; }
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

}  // namespace inferlap
