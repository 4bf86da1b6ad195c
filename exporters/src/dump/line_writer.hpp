// Writes the records of a dump one to a line, as text or as JSON, from one description.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "inferlap/exporters/inspect.hpp"
#include "text/escape.hpp"
#include "text/json_writer.hpp"

namespace inferlap {

class LineWriter {
 public:
  LineWriter(DumpFormat format, std::ostream& out)
      : as_json_(format == DumpFormat::kJsonLines), buffer_(out) {}

  // `depth` indents the text form.
  LineWriter& Begin(std::optional<std::uint64_t> offset, std::size_t depth,
                    std::string_view record) {
    if (as_json_) {
      json_.BeginObject().Field("offset", offset).Field("record", record);
    } else {
      buffer_ << fmt::format("{:>10} {:{}}{}", offset ? std::to_string(*offset) : "-", "",
                             2 * depth + 1, record);
    }
    return *this;
  }

  template <typename Value>
  LineWriter& Field(std::string_view key, const Value& value) {
    if (as_json_) {
      json_.Field(key, value);
    } else if constexpr (std::is_arithmetic_v<Value>) {
      buffer_ << ' ' << key << '=' << fmt::to_string(value);
    } else {
      buffer_ << ' ' << key << '=' << JsonString(value);
    }
    return *this;
  }

  // A number too large for JSON's readers. Text shows `meaning` in its place, if there is one.
  LineWriter& Id(std::string_view key, std::uint64_t id, const std::string* meaning = nullptr) {
    if (as_json_) {
      json_.IdField(key, id);
      return *this;
    }
    return meaning != nullptr ? Field(key, *meaning) : Field(key, id);
  }

  template <typename Numbers>
  LineWriter& List(std::string_view key, const Numbers& numbers) {
    if (as_json_) {
      json_.Key(key).BeginArray();
      for (const auto number : numbers) json_.Value(number);
      json_.EndArray();
    } else {
      buffer_ << ' ' << key << '=' << fmt::format("{}", fmt::join(numbers, ","));
    }
    return *this;
  }

  // Shows each number that equals `unknown` as null.
  LineWriter& List(std::string_view key, std::span<const std::int64_t> numbers,
                   std::int64_t unknown) {
    Buffer& out = as_json_ ? json_.Key(key).Next() << '[' : buffer_ << ' ' << key << '=';
    std::string_view separator;
    for (const std::int64_t number : numbers) {
      out << std::exchange(separator, ",");
      number == unknown ? out << "null" : out << number;
    }
    if (as_json_) out << ']';
    return *this;
  }

  void End() {
    if (as_json_) json_.EndObject();
    buffer_ << '\n';
  }

  void AddProblem(const Diagnostic& diagnostic) {
    Begin(diagnostic.offset, 0, "problem")
        .Field("code", InfoOf(diagnostic.problem).code)
        .Field("message", Describe(diagnostic))
        .End();
  }

  void Flush() { buffer_.Flush(); }

 private:
  bool as_json_;
  Buffer buffer_;
  JsonWriter json_{buffer_, 0};
};

}  // namespace inferlap
