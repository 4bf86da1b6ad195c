#include "chrome/event_parser.hpp"

#include <simdjson.h>

#include <charconv>
#include <cstring>
#include <utility>

#include "text/decimal.hpp"
#include "text/text.hpp"

namespace inferlap::chrome {
namespace {

namespace json = simdjson::ondemand;

constexpr std::int64_t kLatestTime = (std::int64_t{1} << 62) - 1;

// `key` points just past a key's opening quote, in padded text.
[[gnu::always_inline]] inline bool IsKey(const char* key, std::string_view name) {
  return key[0] == name[0] && key[name.size()] == '"' &&
         std::memcmp(key, name.data(), name.size()) == 0;
}

std::string_view WithoutTrailingSpace(std::string_view token) {
  while (!token.empty() && static_cast<unsigned char>(token.back()) <= ' ') token.remove_suffix(1);
  return token;
}

// A string's text, or any other value's JSON.
bool ReadText(json::value& value, std::string_view& text) {
  const std::string_view token = value.raw_json_token();
  if (token.starts_with('[') || token.starts_with('{')) {
    if (simdjson::to_json_string(value).get(text) != simdjson::SUCCESS) return false;
    // Some releases of simdjson include the separator that follows.
    text = text.substr(0, text.find_last_of("]}", text.size() - 1) + 1);
    return true;
  }
  text = WithoutTrailingSpace(token);
  if (!text.starts_with('"')) return !text.empty();
  if (text.size() < 2 || text.find('\\') != std::string_view::npos) {
    return value.get_string().get(text) == simdjson::SUCCESS;
  }
  text = text.substr(1, text.size() - 2);
  return value.get_raw_json_string().error() == simdjson::SUCCESS;
}

// From the digits, since a double cannot hold a clock's reading to the nanosecond.
bool ReadMicroseconds(json::value& value, std::int64_t& nanoseconds) {
  std::string_view digits;
  if (!ReadText(value, digits)) return false;
  constexpr std::size_t kSafeDigits = 15;
  const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), nanoseconds);
  if (failure == std::errc() && end == digits.end() && digits.size() <= kSafeDigits) {
    nanoseconds *= 1000;
    return true;
  }
  if (digits == "null") return true;
  const std::optional<text::Decimal> number = text::ParseDecimal(digits);
  if (!number) return false;
  nanoseconds = text::TimeUnit::Microseconds().ToNanos(*number);
  return nanoseconds >= -kLatestTime && nanoseconds <= kLatestTime;
}

// Calls `read(key, value)` for each field, as long as that gives true.
template <typename Read>
bool ReadFields(json::value& value, Read read) {
  json::object object;
  if (value.get_object().get(object) != simdjson::SUCCESS) return false;
  for (auto entry : object) {
    json::field field;
    if (std::move(entry).get(field) != simdjson::SUCCESS) return false;
    if (!read(field.key().raw(), field.value())) return false;
  }
  return true;
}

bool ReadArguments(json::value& arguments, std::span<const std::string_view> keys, Event& event) {
  if (!arguments.raw_json_token().starts_with('{')) return true;
  return ReadFields(arguments, [&](const char* key, json::value& value) {
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (IsKey(key, keys[i])) return ReadText(value, event.arguments[i]);
    }
    return true;
  });
}

bool ReadEvent(json::value& object, std::span<const std::string_view> keys, bool args_follow_name,
               Event& event) {
  bool expects_args = false;
  const bool is_sound = ReadFields(object, [&](const char* key, json::value& value) {
    const bool is_args = IsKey(key, "args");
    if (std::exchange(expects_args, false) && !is_args) return false;
    if (is_args) return ReadArguments(value, keys, event);
    if (IsKey(key, "name")) {
      expects_args = args_follow_name;
      return ReadText(value, event.name);
    }
    if (IsKey(key, "cat")) return ReadText(value, event.category);
    if (IsKey(key, "ph")) return ReadText(value, event.phase);
    if (IsKey(key, "pid")) return ReadText(value, event.pid);
    if (IsKey(key, "tid")) return ReadText(value, event.tid);
    if (IsKey(key, "ts")) return ReadMicroseconds(value, event.start);
    if (IsKey(key, "dur")) return ReadMicroseconds(value, event.duration);
    return true;
  });
  // Some producers write -1 for a slice that never ended.
  if (event.duration < 0) event.duration = kAbsentTime;
  const bool has_span = event.start != kAbsentTime && event.duration != kAbsentTime;
  return is_sound && (!has_span || event.start + event.duration <= kLatestTime);
}

}  // namespace

struct EventParser::Json {
  json::parser parser;
};

EventParser::EventParser(std::span<const std::string_view> argument_keys)
    : argument_keys_(argument_keys), json_(std::make_unique<Json>()) {}

EventParser::~EventParser() = default;

bool EventParser::Parse(std::string& text, bool args_follow_name) {
  events_.clear();
  const std::size_t size = text.size();
  text.append(simdjson::SIMDJSON_PADDING, ' ');
  text.resize(size);
  json::document document;
  json::array array;
  if (json_->parser.iterate(text.data(), size, text.capacity()).get(document) !=
          simdjson::SUCCESS ||
      document.get_array().get(array) != simdjson::SUCCESS) {
    return false;
  }
  for (auto element : array) {
    json::value value;
    if (element.get(value) != simdjson::SUCCESS) return false;
    Event& event = events_.emplace_back();
    event.offset = value.raw_json_token().data() - text.data();
    if (!ReadEvent(value, argument_keys_, args_follow_name, event)) return false;
  }
  // There is a location only if something follows the array.
  return document.current_location().error() != simdjson::SUCCESS;
}

bool IsUtf8(std::string_view text) { return simdjson::validate_utf8(text); }

}  // namespace inferlap::chrome
