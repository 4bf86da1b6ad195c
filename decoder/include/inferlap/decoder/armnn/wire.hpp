// The constants of Arm NN's profiling stream, shared by the code that reads it and writes it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace inferlap::wire {

inline constexpr std::uint32_t kMagic = 0x45495434;
inline constexpr std::size_t kHeaderBytes = 8;
// Arm NN never writes a larger packet, header included.
inline constexpr std::size_t kArmnnPacketBytes = 4096;

constexpr std::uint32_t HeaderWord(std::uint32_t family, std::uint32_t id) {
  return family << 26 | id << 16;
}

constexpr std::uint32_t FamilyOf(std::uint32_t header_word) { return header_word >> 26; }
constexpr std::uint32_t IdOf(std::uint32_t header_word) { return header_word >> 16 & 0x3FF; }

// The first word of a packet, without its stream id.
enum class PacketType : std::uint32_t {
  kMetadata = HeaderWord(0, 0),
  kAcknowledge = HeaderWord(0, 1),
  kCounterDirectory = HeaderWord(0, 2),
  kRequestDirectories = HeaderWord(0, 3),
  kCounterSelection = HeaderWord(0, 4),
  kJobCounterSelection = HeaderWord(0, 5),
  kTimelineOn = HeaderWord(0, 6),
  kTimelineOff = HeaderWord(0, 7),
  kMessageDirectory = HeaderWord(1, 0),
  kTimeline = HeaderWord(1, 1),
  kCounterSample = HeaderWord(3, 0),
  kSampleBeforeJob = HeaderWord(3, 8),
  kSampleAfterJob = HeaderWord(3, 9),
};

enum class MessageId : std::uint32_t { kLabel, kEntity, kEventClass, kRelationship, kEvent };

enum class LinkKind : std::uint32_t { kRetention, kExecution, kData, kLabel };

// GUIDs from here up are hashes of a text; those below count up from 0 within a process.
inline constexpr std::uint64_t kFirstStaticGuid = std::uint64_t{1} << 63;

// The labels that give the timeline its meaning, in the order in which Arm NN declares them.
enum class Word : std::uint8_t {
  kName,
  kType,
  kIndex,
  kBackendId,
  kChild,
  kExecutionOf,
  kProcessId,
  kLayer,
  kWorkload,
  kNetwork,
  kConnection,
  kInference,
  kWorkloadExecution,
  kStartOfLife,
  kEndOfLife,
};

struct WellKnownLabel {
  std::string_view text;
  std::uint64_t guid;  // With 64-bit libstdc++. Other libraries hash differently.
};

// Indexed by Word.
inline constexpr std::array<WellKnownLabel, 15> kWellKnownLabels{{
    {"name", 10420554295983197538U},
    {"type", 14196220359693045352U},
    {"index", 13922236767355949814U},
    {"backendId", 10874037804557439415U},
    {"child", 18272465571891610131U},
    {"execution_of", 9336796706855316644U},
    {"processId", 16981818416326732620U},
    {"layer", 14761340794127440397U},
    {"workload", 15704252740552608110U},
    {"network", 16862199137063532871U},
    {"connection", 15733717748792475675U},
    {"inference", 15026600058430441282U},
    {"workload_execution", 10172155312650606003U},
    {"start_of_life", 15697198638752883309U},
    {"end_of_life", 12226002614993302408U},
}};
inline constexpr std::uint64_t kStartClassGuid = 17170418158534996719U;
inline constexpr std::uint64_t kEndClassGuid = 10812061579584851344U;

constexpr const WellKnownLabel& LabelOf(Word word) {
  return kWellKnownLabels.at(static_cast<std::size_t>(word));
}

}  // namespace inferlap::wire
