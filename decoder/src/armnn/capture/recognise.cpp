// Tells a capture from its first bytes.
#include "armnn/capture/recognise.hpp"

#include <string_view>

#include "inferlap/decoder/armnn/capture_reader.hpp"
#include "inferlap/decoder/input.hpp"

namespace inferlap {
namespace {

struct PacketCounter final : RecordSink {
  explicit PacketCounter(Bytes head) {
    CaptureReader reader(*this);
    reader.Feed(head);
    reader.Finish();
  }
  void OnPacket(const Packet& /*packet*/) override { ++packets; }
  void OnProblem(const Diagnostic& diagnostic) override {
    damaged = damaged || diagnostic.problem == Problem::kDamagedBytes;
  }
  std::size_t packets = 0;
  bool damaged = false;
};

// Every capture has line feeds among its first bytes, if only as the length of "backendId".
bool EveryLineFeedFollowsReturn(std::string_view head) {
  std::size_t at = head.find('\n');
  if (at == std::string_view::npos) return false;
  for (; at != std::string_view::npos; at = head.find('\n', at + 1)) {
    if (at == 0 || head[at - 1] != '\r') return false;
  }
  return true;
}

}  // namespace

bool BeginsLikeCapture(Bytes head) {
  const std::string_view text = AsText(head);
  const bool has_magic = text.size() >= 12 && text.starts_with(std::string_view("\0\0\0\0", 4)) &&
                         (text.substr(8, 4) == "4TIE" || text.substr(8, 4) == "EIT4");
  return has_magic || PacketCounter(head).packets > 0;
}

bool IsTranslatedCapture(Bytes head) {
  return EveryLineFeedFollowsReturn(AsText(head)) && BeginsLikeCapture(head) &&
         PacketCounter(head).damaged;
}

void ReadCapture(Input& input, CaptureReader& reader, RecordSink& sink) {
  for (Bytes chunk = input.Next(); !chunk.empty(); chunk = input.Next()) reader.Feed(chunk);
  reader.Finish();
  for (const Diagnostic& diagnostic : input.Diagnostics()) sink.OnProblem(diagnostic);
}

}  // namespace inferlap
