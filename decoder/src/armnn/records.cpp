#include "inferlap/decoder/armnn/records.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>

namespace inferlap {
namespace {

struct AbiRelease {
  int major;
  int minor;
  std::string_view release;
};

constexpr auto kAbiReleases = std::to_array<AbiRelease>({
    {21, 0, "20.05"},
    {22, 0, "20.08"},
    {23, 0, "20.11"},
    {24, 0, "21.02"},
    {25, 0, "21.05"},
    {26, 0, "21.08"},
    {27, 0, "21.11"},
    {28, 0, "22.02"},
    {29, 0, "22.05"},
    {30, 0, "22.08"},
    {31, 0, "22.11"},
    {32, 0, "23.02"},
    {32, 1, "23.05"},
    {33, 0, "23.08"},
});

}  // namespace

std::string_view NameOf(wire::PacketType type) {
  using wire::PacketType;
  switch (type) {
    case PacketType::kMetadata:
      return "metadata";
    case PacketType::kAcknowledge:
      return "acknowledge";
    case PacketType::kCounterDirectory:
      return "counter-directory";
    case PacketType::kRequestDirectories:
      return "request-directories";
    case PacketType::kCounterSelection:
      return "counter-selection";
    case PacketType::kJobCounterSelection:
      return "job-counter-selection";
    case PacketType::kTimelineOn:
      return "timeline-on";
    case PacketType::kTimelineOff:
      return "timeline-off";
    case PacketType::kMessageDirectory:
      return "message-directory";
    case PacketType::kTimeline:
      return "timeline";
    case PacketType::kCounterSample:
      return "counter-sample";
    case PacketType::kSampleBeforeJob:
      return "sample-before-job";
    case PacketType::kSampleAfterJob:
      return "sample-after-job";
  }
  return "unknown";
}

std::string_view NameOf(LinkKind kind) {
  constexpr std::array<std::string_view, 4> kNames{"retention", "execution", "data", "label"};
  const auto index = static_cast<std::size_t>(kind);
  return index < kNames.size() ? kNames[index] : "unknown";
}

std::string ReleaseOf(std::string_view software) {
  if (!software.starts_with("Armnn ") && !software.starts_with("ArmNN v")) {
    return std::string(software);
  }
  const std::string_view version = software.substr(software.starts_with("Armnn ") ? 6 : 7);
  const char* const end = version.data() + version.size();
  int major = 0;
  int minor = 0;
  const char* const dot = std::from_chars(version.data(), end, major).ptr;
  if (dot != end) std::from_chars(dot + 1, end, minor);

  // Up to 20.02 the number was the release itself, in logs as a date: 20200200.
  if (major >= 20180000)
    return fmt::format("Arm NN {}.{:02}", major / 10000 % 100, major / 100 % 100);
  if (major <= 20) return fmt::format("Arm NN {}", version);
  for (const AbiRelease& known : kAbiReleases) {
    if (known.major == major && known.minor == minor)
      return fmt::format("Arm NN {}", known.release);
  }
  return fmt::format("Arm NN (ABI {})", version);
}

}  // namespace inferlap
