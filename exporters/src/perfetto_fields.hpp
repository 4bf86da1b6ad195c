// The field numbers and constants of Perfetto's trace format, one namespace per message.
#pragma once

#include <cstdint>

namespace inferlap::perfetto {

inline constexpr std::uint32_t kTracePacket = 1;

namespace packet {  // TracePacket
enum : std::uint32_t {
  kClockSnapshot = 6,
  kTimestamp = 8,
  kSequenceId = 10,
  kTrackEvent = 11,
  kInternedData = 12,
  kSequenceFlags = 13,
  kClockId = 58,
  kDefaults = 59,
  kTrackDescriptor = 60,
};
enum SequenceFlag : std::uint32_t { kStateCleared = 1, kNeedsState = 2 };
}  // namespace packet

namespace defaults {  // TracePacketDefaults and TrackEventDefaults
enum : std::uint32_t { kTrackEvent = 11, kClockId = 58, kTrackUuid = 11 };
}

namespace clock {  // ClockSnapshot and its Clock
enum : std::uint32_t { kSnapshotClocks = 1, kId = 1, kTime = 2, kIncremental = 3 };
enum Id : std::uint32_t { kBootTime = 6, kOfSequence = 64 };
}  // namespace clock

namespace track {  // TrackDescriptor and CounterDescriptor
enum : std::uint32_t {
  kUuid = 1,
  kName = 2,
  kProcess = 3,
  kThread = 4,
  kParentUuid = 5,
  kCounter = 8,
  kUnitName = 6,
};
}

namespace owner {  // ProcessDescriptor and ThreadDescriptor
enum : std::uint32_t { kPid = 1, kTid = 2, kThreadName = 5, kProcessName = 6 };
}

namespace event {  // TrackEvent
enum : std::uint32_t {
  kCategoryIds = 3,
  kAnnotations = 4,
  kType = 9,
  kNameId = 10,
  kCounterValue = 44,
  kFlowsOut = 47,
  kFlowsIn = 48,
};
enum Type : std::int32_t { kBegin = 1, kEnd = 2, kInstant = 3, kCounter = 4 };
}  // namespace event

namespace annotation {  // DebugAnnotation
enum : std::uint32_t { kNameId = 1, kUnsigned = 3, kName = 10, kTextId = 17 };
}

namespace interned {  // InternedData and its entries
enum : std::uint32_t {
  kCategories = 1,
  kEventNames = 2,
  kAnnotationNames = 3,
  kAnnotationTexts = 29,
  kId = 1,
  kText = 2,
};
}

}  // namespace inferlap::perfetto
