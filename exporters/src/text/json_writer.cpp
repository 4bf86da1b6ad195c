#include "text/json_writer.hpp"

#include <fmt/format.h>

#include <cmath>

#include "text/escape.hpp"

namespace inferlap {

JsonWriter& JsonWriter::Key(std::string_view key) {
  Next() << JsonString(key) << (depth_ <= indented_ ? ": " : ":");
  after_key_ = true;
  return *this;
}

JsonWriter& JsonWriter::Value(std::string_view text) { return Raw(JsonString(text)); }

JsonWriter& JsonWriter::Value(double number) {
  return std::isfinite(number) ? Raw(fmt::to_string(number)) : Null();
}

Buffer& JsonWriter::Next() {
  if (!after_key_ && depth_ > 0) {
    if (!empty_) out_ << ',';
    if (depth_ <= indented_) Indent();
  }
  after_key_ = empty_ = false;
  return out_;
}

JsonWriter& JsonWriter::Begin(char bracket) {
  Next() << bracket;
  ++depth_;
  empty_ = true;
  return *this;
}

JsonWriter& JsonWriter::End(char bracket) {
  if (--depth_ < indented_ && !empty_) Indent();
  out_ << bracket;
  empty_ = false;
  return *this;
}

void JsonWriter::Indent() {
  constexpr std::string_view kIndent = "\n                                ";
  out_ << kIndent.substr(0, 1 + 2 * depth_);
}

void WriteJsonDocument(std::ostream& out, std::string_view schema, std::size_t indented_depth,
                       const std::function<void(JsonWriter&)>& add_fields) {
  Buffer buffer(out);
  JsonWriter json(buffer, indented_depth);
  add_fields(json.BeginObject().Field("schema", schema));
  json.EndObject();
  (buffer << '\n').Flush();
}

}  // namespace inferlap
