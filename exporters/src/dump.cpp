// Writes an input's records one to a line, as text or as JSON.
#include <fmt/format.h>

#include <type_traits>
#include <utility>

#include "inferlap/decoder/error.hpp"
#include "inferlap/decoder/record_writer.hpp"
#include "inferlap/exporters/inspect.hpp"
#include "inferlap/model/load.hpp"
#include "text/escape.hpp"
#include "text/json_writer.hpp"

namespace inferlap {
namespace {

class LineWriter final : public RecordWriter {
 public:
  LineWriter(DumpFormat format, std::ostream& out)
      : as_json_(format == DumpFormat::kJsonLines), buffer_(out) {}

  RecordWriter& Begin(std::optional<std::uint64_t> offset, std::size_t depth,
                      std::string_view record) override {
    if (as_json_) {
      json_.BeginObject().Field("offset", offset).Field("record", record);
    } else {
      buffer_ << fmt::format("{:>10} {:{}}{}", offset ? std::to_string(*offset) : "-", "",
                             2 * depth + 1, record);
    }
    return *this;
  }

  RecordWriter& Field(std::string_view key, const Value& value) override {
    std::visit(
        [&](auto held) {
          if (as_json_) {
            json_.Field(key, held);
          } else if constexpr (std::is_arithmetic_v<decltype(held)>) {
            buffer_ << ' ' << key << '=' << fmt::to_string(held);
          } else {
            buffer_ << ' ' << key << '=' << JsonString(held);
          }
        },
        value);
    return *this;
  }

  RecordWriter& Id(std::string_view key, std::uint64_t id, const std::string* meaning) override {
    if (!as_json_) return meaning != nullptr ? Field(key, *meaning) : Field(key, id);
    json_.IdField(key, id);
    return *this;
  }

  RecordWriter& List(std::string_view key, std::span<const std::int64_t> numbers,
                     std::optional<std::int64_t> unknown) override {
    Buffer& out = as_json_ ? json_.Key(key).Next() << '[' : buffer_ << ' ' << key << '=';
    std::string_view separator;
    for (const std::int64_t number : numbers) {
      out << std::exchange(separator, ",");
      number == unknown ? out << "null" : out << number;
    }
    if (as_json_) out << ']';
    return *this;
  }

  void End() override {
    if (as_json_) json_.EndObject();
    buffer_ << '\n';
  }

  void Flush() { buffer_.Flush(); }

 private:
  bool as_json_;
  Buffer buffer_;
  JsonWriter json_{buffer_, 0};
};

}  // namespace

Model Dump(Input& input, DumpFormat format, std::ostream& out) {
  return Dump(input, format, out, {});
}

Model Dump(Input& input, DumpFormat format, std::ostream& out, LoadOptions options) {
  LineWriter lines(format, out);
  options.records = &lines;
  // Someone may be watching a pipe, and the records of an input that is refused matter most.
  input.OnChunk([&](Bytes /*chunk*/) { lines.Flush(); });
  const auto finish = [&] {
    input.OnChunk({});
    lines.Flush();
  };
  try {
    Model model = Load(input, options);
    finish();
    return model;
  } catch (const Error&) {
    finish();
    throw;
  }
}

}  // namespace inferlap
