// Streams a JSON document, taking care of commas, indentation and escapes.
#pragma once

#include <concepts>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "text/buffer.hpp"

namespace inferlap {

class JsonWriter {
 public:
  // Containers nested deeper than `indented_depth` go on one line. With 0, all of it does.
  JsonWriter(Buffer& out, std::size_t indented_depth) : out_(out), indented_(indented_depth) {}

  JsonWriter& BeginObject() { return Begin('{'); }
  JsonWriter& EndObject() { return End('}'); }
  JsonWriter& BeginArray() { return Begin('['); }
  JsonWriter& EndArray() { return End(']'); }
  JsonWriter& Key(std::string_view key);

  JsonWriter& Null() { return Raw("null"); }
  JsonWriter& Value(std::string_view text);
  JsonWriter& Value(const char* text) { return Value(std::string_view(text)); }
  JsonWriter& Value(bool value) { return Raw(value ? "true" : "false"); }
  JsonWriter& Value(double number);  // Null unless finite.
  template <std::integral Number>
  JsonWriter& Value(Number number) {
    Next() << number;
    return *this;
  }
  template <typename T>
  JsonWriter& Value(const std::optional<T>& value) {
    return value ? Value(*value) : Null();
  }

  template <typename T>
  JsonWriter& Field(std::string_view key, const T& value) {
    return Key(key).Value(value);
  }
  // Empty text is unknown, and so null.
  JsonWriter& TextField(std::string_view key, std::string_view text) {
    return text.empty() ? Key(key).Null() : Field(key, text);
  }
  // GUIDs and thread ids are decimal strings, because JSON readers round large numbers.
  JsonWriter& IdField(std::string_view key, std::optional<std::uint64_t> id) {
    return id ? Field(key, std::to_string(*id)) : Key(key).Null();
  }

  // An array of the items, or of what `get` gives for each.
  template <typename Items, typename Get = std::identity>
  JsonWriter& List(std::string_view key, const Items& items, Get get = {}) {
    Key(key).BeginArray();
    for (const auto& item : items) Value(std::invoke(get, item));
    return EndArray();
  }
  // An array with one object for each item, whose keys `add_fields` adds.
  template <typename Items, typename AddFields>
  JsonWriter& Objects(std::string_view key, const Items& items, AddFields add_fields) {
    Key(key).BeginArray();
    for (const auto& item : items) {
      BeginObject();
      add_fields(item);
      EndObject();
    }
    return EndArray();
  }

  // Makes room for one value, which the caller writes. For rows that come by the million.
  Buffer& Next();

 private:
  JsonWriter& Raw(std::string_view json) {
    Next() << json;
    return *this;
  }
  JsonWriter& Begin(char bracket);
  JsonWriter& End(char bracket);
  void Indent();

  Buffer& out_;
  std::size_t indented_;
  std::size_t depth_ = 0;
  bool empty_ = true;
  bool after_key_ = false;
};

// Writes one object, which names its schema and has the keys that `add_fields` adds, and a newline.
void WriteJsonDocument(std::ostream& out, std::string_view schema, std::size_t indented_depth,
                       const std::function<void(JsonWriter&)>& add_fields);

}  // namespace inferlap
