#include "network_file/fields.hpp"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include <strings.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "inferlap/decoder/internal/strict_json.hpp"

namespace inferlap::runtime {
namespace {

using Json = nlohmann::json;
using strict_json::Shortened;

[[noreturn]] void RefuseValue(std::string_view key, std::string_view expected, const Json& value) {
  Refuse("expected {} for \"{}\", but got {}", expected, key, Shortened(value.dump()));
}

std::string AsText(const Json& value, std::string_view key) {
  if (!value.is_string()) RefuseValue(key, "text", value);
  return value.get<std::string>();
}

float AsNumber(const Json& value, std::string_view key) {
  if (!value.is_number() || std::abs(value.get<double>()) > std::numeric_limits<float>::max()) {
    RefuseValue(key, "a number within float32's range", value);
  }
  return value.get<float>();
}

// As in JSON Schema, 3.0 is an integer.
std::int64_t AsInteger(const Json& value, std::string_view key, Fields::Range range) {
  const double number = value.is_number() ? value.get<double>() : std::nan("");
  if (number != std::floor(number) || number < static_cast<double>(range.lowest) ||
      number > static_cast<double>(range.highest)) {
    RefuseValue(key, fmt::format("a whole number from {} to {}", range.lowest, range.highest),
                value);
  }
  return static_cast<std::int64_t>(number);
}

template <typename Convert>
auto OneOf(const Json* value, const Convert& convert) {
  return value == nullptr ? std::nullopt : std::optional(convert(*value));
}

template <typename Convert>
auto ListOf(const Json* value, const Convert& convert) {
  return OneOf(value, [&](const Json& list) {
    std::vector<decltype(convert(list))> items;
    if (list.is_array()) {
      for (const Json& item : list) items.push_back(convert(item));
    } else {
      items.push_back(convert(list));
    }
    return items;
  });
}

}  // namespace

std::size_t FindChoice(std::string_view name, std::span<const std::string_view> choices,
                       std::string_view what) {
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (name.size() == choices[i].size() &&
        strncasecmp(name.data(), choices[i].data(), name.size()) == 0) {
      return i;
    }
  }
  Refuse("unknown {} \"{}\"; choose from {}", what, Shortened(name),
         fmt::format("{}", fmt::join(choices, ", ")));
}

Fields Fields::Parse(std::string_view saved) {
  auto document = std::make_shared<Json>(strict_json::Parse(saved, "a network file"));
  if (!document->is_object()) Refuse("expected an object with \"layers\"");
  return Fields(std::move(document));
}

const Json* Fields::Find(std::string_view key) {
  if (std::find(asked_.begin(), asked_.end(), key) == asked_.end()) asked_.push_back(key);
  const auto found = object_->find(std::string(key));
  return found == object_->end() ? nullptr : &*found;
}

Fields Fields::Child(const Json& value, std::string_view key) const {
  if (!value.is_object()) RefuseValue(key, "an object", value);
  return Fields(Value(object_, &value));
}

std::optional<bool> Fields::Flag(std::string_view key) {
  return OneOf(Find(key), [&](const Json& value) {
    if (!value.is_boolean()) RefuseValue(key, "true or false", value);
    return value.get<bool>();
  });
}

std::optional<std::string> Fields::Text(std::string_view key) {
  return OneOf(Find(key), [&](const Json& value) { return AsText(value, key); });
}

std::optional<float> Fields::Number(std::string_view key) {
  return OneOf(Find(key), [&](const Json& value) { return AsNumber(value, key); });
}

std::optional<std::int64_t> Fields::Integer(std::string_view key, Range range) {
  return OneOf(Find(key), [&](const Json& value) { return AsInteger(value, key, range); });
}

std::optional<std::size_t> Fields::Choice(std::string_view key,
                                          std::span<const std::string_view> choices) {
  return OneOf(Find(key),
               [&](const Json& value) { return FindChoice(AsText(value, key), choices, key); });
}

std::optional<Fields> Fields::Object(std::string_view key) {
  return OneOf(Find(key), [&](const Json& value) { return Child(value, key); });
}

std::optional<std::vector<std::string>> Fields::Texts(std::string_view key) {
  return ListOf(Find(key), [&](const Json& value) { return AsText(value, key); });
}

std::optional<std::vector<float>> Fields::Numbers(std::string_view key) {
  return ListOf(Find(key), [&](const Json& value) { return AsNumber(value, key); });
}

std::optional<std::vector<std::int64_t>> Fields::Integers(std::string_view key, Range range) {
  return ListOf(Find(key), [&](const Json& value) { return AsInteger(value, key, range); });
}

std::optional<std::vector<Fields>> Fields::Objects(std::string_view key) {
  return ListOf(Find(key), [&](const Json& value) { return Child(value, key); });
}

bool Fields::IsText(std::string_view key) const {
  const auto found = object_->find(std::string(key));
  return found != object_->end() && found->is_string();
}

void Fields::RefuseOtherKeys() const {
  for (auto member = object_->begin(); member != object_->end(); ++member) {
    if (std::find(asked_.begin(), asked_.end(), member.key()) != asked_.end()) continue;
    Refuse("unknown key \"{}\"; choose from {}", Shortened(member.key()),
           fmt::format("{}", fmt::join(asked_, ", ")));
  }
}

}  // namespace inferlap::runtime
