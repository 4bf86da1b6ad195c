// Takes an input's records one by one, as they stand in the file, for `inferlap dump`.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "inferlap/decoder/problems.hpp"

namespace inferlap {

class RecordWriter {
 public:
  using Value = std::variant<bool, std::int64_t, std::uint64_t, double, std::string_view>;

  virtual ~RecordWriter() = default;

  // `depth` says how deep the record lies inside others.
  virtual RecordWriter& Begin(std::optional<std::uint64_t> offset, std::size_t depth,
                              std::string_view record) = 0;
  virtual RecordWriter& Field(std::string_view key, const Value& value) = 0;
  template <std::unsigned_integral Number>
  requires(!std::same_as<Number, bool>) RecordWriter& Field(std::string_view key, Number number) {
    return Field(key, Value(std::uint64_t{number}));
  }
  // A number too large for JSON's readers. Text shows `meaning` in its place, if there is one.
  virtual RecordWriter& Id(std::string_view key, std::uint64_t id,
                           const std::string* meaning = nullptr) = 0;
  // A number that equals `unknown` is shown as null.
  virtual RecordWriter& List(std::string_view key, std::span<const std::int64_t> numbers,
                             std::optional<std::int64_t> unknown = {}) = 0;
  virtual void End() = 0;

  void AddProblem(const Diagnostic& diagnostic) {
    Begin(diagnostic.offset, 0, "problem")
        .Field("code", InfoOf(diagnostic.problem).code)
        .Field("message", Describe(diagnostic))
        .End();
  }
};

}  // namespace inferlap
