#include "input/recognise.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "inferlap/decoder/input.hpp"

namespace inferlap::input {
namespace {

using namespace std::string_view_literals;

struct FileSignature {
  std::size_t offset;
  std::string_view magic;
  std::string_view kind;
};

constexpr auto kOtherKinds = std::to_array<FileSignature>({
    {0, "\177ELF", "a program or library"},
    {0, "PK\3\4", "a zip archive; unpack it first"},
    {257, "ustar", "a tar archive; unpack it first"},
    {0, "\3757zXZ", "compressed with xz; pipe it through `xz -dc`"},
    {4, "1AY&SY", "compressed with bzip2; pipe it through `bzip2 -dc`"},
    {0, "\4\"M\30", "compressed with lz4; pipe it through `lz4 -dc`"},
    {4, "TFL3", "a TensorFlow Lite model"},
    {4, "ARMN", "a serialised Arm NN network"},
    {0, "\211PNG", "a PNG image"},
    {0, "\377\330\377", "a JPEG image"},
    {0, "%PDF-", "a PDF document"},
    {0, "SQLite format 3", "an SQLite database"},
    {0, "\377\376\0\0\0\0\0\0\0\0"sv,
     "a capture that PowerShell's > re-encoded as UTF-16, which cannot be undone; copy it again "
     "with `adb pull` or `scp`"},
});

class PacketCounter final : public RecordSink {
 public:
  void OnPacket(const Packet& /*packet*/) override { ++packets; }
  void OnProblem(const Diagnostic& diagnostic) override {
    damaged = damaged || diagnostic.problem == Problem::kDamagedBytes;
  }
  std::size_t packets = 0;
  bool damaged = false;
};

PacketCounter CountPackets(Bytes head) {
  PacketCounter counter;
  CaptureReader reader(counter);
  reader.Feed(head);
  reader.Finish();
  return counter;
}

// Every capture has line feeds among its first bytes, if only as the length of "backendId".
bool EveryLineFeedFollowsReturn(std::string_view head) {
  std::size_t at = head.find('\n');
  if (at == std::string_view::npos) return false;
  for (; at != std::string_view::npos; at = head.find('\n', at + 1)) {
    if (at == 0 || head[at - 1] != '\r') return false;
  }
  return true;
}

// NULs are left aside, because UTF-16 is full of them and crashed boards leave them in logs.
bool IsText(std::string_view head) {
  if (head.starts_with("\377\376") || head.starts_with("\376\377")) return true;
  const std::size_t nuls = std::count(head.begin(), head.end(), '\0');
  const std::size_t controls = std::count_if(head.begin(), head.end(), [](unsigned char c) {
    return c != 0 && c < ' ' && "\b\t\n\f\r\33"sv.find(static_cast<char>(c)) == std::string::npos;
  });
  return controls * 30 < head.size() - nuls;
}

}  // namespace

Error Refusal(std::string_view name, std::string_view predicate) {
  return Error{fmt::format("{} {}.\n{}", name, predicate, kHowToGetInput)};
}

Content Recognise(Bytes head, std::string_view name) {
  const std::string_view text(reinterpret_cast<const char*>(head.data()), head.size());
  const auto has = [&](std::size_t offset, std::string_view magic) {
    return offset < text.size() && text.substr(offset).starts_with(magic);
  };
  if (text.empty()) throw Refusal(name, "is empty");
  if (has(0, "\37\213")) return Content::kGzip;
  // A frame, or the skippable frame with which pzstd begins.
  if (has(0, "(\265/\375") || has(1, "*M\30")) return Content::kZstd;
  for (const FileSignature& other : kOtherKinds) {
    if (has(other.offset, other.magic)) {
      throw Refusal(name, fmt::format("seems to be {}", other.kind));
    }
  }

  const PacketCounter counter = CountPackets(head);
  const bool has_magic = has(0, "\0\0\0\0"sv) && (has(8, "4TIE") || has(8, "EIT4"));
  if (has_magic || counter.packets > 0) {
    const bool translated = counter.damaged && EveryLineFeedFollowsReturn(text);
    return translated ? Content::kTranslatedCapture : Content::kCapture;
  }
  if (has(0, "\0\0\0\0"sv) && text.size() < 12) {
    throw Refusal(name,
                  fmt::format("is cut off at offset {}, inside its first packet", text.size()));
  }
  if (has(0, "\0\0\0\0"sv) && text.substr(0, 16).find("4TIE") != std::string::npos) {
    throw Refusal(name,
                  "seems to be a capture that was re-encoded as text; copy it in binary mode");
  }
  if (IsText(text)) return Content::kText;
  if (text.find_first_not_of('\0') == std::string::npos) {
    throw Refusal(name, fmt::format("holds only zeros in its first {} bytes", text.size()));
  }
  throw Refusal(name,
                "seems to be binary data of another kind, with no Arm NN packet at its start");
}

}  // namespace inferlap::input
