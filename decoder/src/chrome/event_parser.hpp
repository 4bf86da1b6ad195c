// Turns the JSON of whole events into records. This is the one use of simdjson for traces.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "inferlap/decoder/chrome/events.hpp"

namespace inferlap::chrome {

class EventParser {
 public:
  explicit EventParser(std::span<const std::string_view> argument_keys);
  ~EventParser();

  // `json` is an array of events, which may gain capacity. Offsets count from its start. Returns
  // false if any part of it is malformed. With `args_follow_name`, an event also counts as
  // malformed if its "name" is followed by a key other than "args".
  bool Parse(std::string& json, bool args_follow_name);
  // Valid until the next Parse, and while its `json` is unchanged.
  [[nodiscard]] std::span<Event> Events() { return events_; }

 private:
  struct Json;
  std::span<const std::string_view> argument_keys_;
  std::unique_ptr<Json> json_;
  std::vector<Event> events_;
};

bool IsUtf8(std::string_view text);

}  // namespace inferlap::chrome
