#include "import/refusal.hpp"

#include <fmt/format.h>

#include <array>
#include <map>

#include "inferlap/model/load.hpp"

namespace inferlap {
namespace {

struct OtherKind {
  std::size_t offset;
  std::string_view magic;
  std::string_view words;
};

// Files that are given by mistake, or that hold a profile in a wrapping that is not opened.
constexpr auto kOtherKinds = std::to_array<OtherKind>({
    {0, "\177ELF", "a program or library"},
    {0, "PK\3\4", "a zip archive. Unpack it first"},
    {257, "ustar", "a tar archive. Unpack it first"},
    {0, "\3757zXZ", "compressed with xz. Pipe it through `xz -dc`"},
    {4, "1AY&SY", "compressed with bzip2. Pipe it through `bzip2 -dc`"},
    {0, "\4\"M\30", "compressed with lz4. Pipe it through `lz4 -dc`"},
    {4, "TFL3",
     "a TensorFlow Lite model, which holds no times. Give a profile as the input, and add this "
     "file with --model"},
    {4, "ARMN", "a serialised network, which holds no times"},
    {0, "\211PNG", "a PNG image"},
    {0, "\377\330\377", "a JPEG image"},
    {0, "%PDF-", "a PDF document"},
    {0, "SQLite format 3", "an SQLite database"},
});

std::string DescribeUnknown(const Input& input) {
  const std::string_view head = AsText(input.Head());
  if (head.empty()) return "is empty. A runtime that is killed may never write its profile";
  if (head.find_first_not_of('\0') == std::string::npos) {
    return fmt::format("holds only zeros in its first {} bytes", head.size());
  }
  if (input.Kind() != InputKind::kText)
    return "seems to be binary data that is not a profile. If it is a model file, give a profile "
           "as the input and add this file with --model";
  return fmt::format(
      "is {} with no profile in it{}",
      head.starts_with('{') || head.starts_with("[\n") || head.starts_with("[{") ? "JSON" : "text",
      head.find('\0') != std::string::npos
          ? ". It contains NUL bytes. If it is UTF-16 with no byte-order mark, save it as UTF-8"
          : "");
}

}  // namespace

bool IsOwnOutput(std::string_view head) {
  head = head.substr(0, 2048);
  const auto has = [&](std::string_view part) { return head.find(part) != std::string::npos; };
  return has("\"inferlap.") || (head.starts_with("<") && has("inferlap")) ||
         head.starts_with("digraph inferlap") || has("start_ns,duration_ns") ||
         has("min_ns,median_ns") || has(R"("otherData":{"origin_ns")");
}

std::string RecogniseOtherKind(const Input& input) {
  const std::string_view head = AsText(input.Head());
  for (const OtherKind& other : kOtherKinds) {
    if (other.offset < head.size() && head.substr(other.offset).starts_with(other.magic)) {
      return fmt::format("seems to be {}", other.words);
    }
  }
  return {};
}

std::string Refusal(const Input& input, std::string what) {
  if (IsOwnOutput(AsText(input.Head()))) {
    return "seems to be output of inferlap itself. Give the input that it was made from.";
  }
  if (what.empty()) what = DescribeUnknown(input);
  if (what.ends_with('.')) what.pop_back();
  what += ".\ninferlap reads these profiles:";
  std::map<std::string_view, std::string_view> ways;
  for (const InputFormat& format : InputFormats()) {
    ways.emplace(format.runtime->name, format.runtime->how_to_profile);
  }
  for (const auto& [runtime, way] : ways) what += fmt::format("\n  {:14}{}", runtime, way);
  return what;
}

}  // namespace inferlap
