// The payloads of every packet but the timeline's. Each parser gives nothing for damaged bytes.
#pragma once

#include <optional>

#include "armnn/capture/cursor.hpp"
#include "inferlap/decoder/armnn/records.hpp"

namespace inferlap::capture {

std::optional<Metadata> ParseMetadata(Cursor payload);
std::optional<MessageDirectory> ParseMessageDirectory(Cursor payload);
std::optional<CounterDirectory> ParseCounterDirectory(Cursor payload);
std::optional<CounterSelection> ParseCounterSelection(Cursor payload, wire::PacketType type);
std::optional<CounterValues> ParseCounterValues(Cursor payload, wire::PacketType type);

}  // namespace inferlap::capture
