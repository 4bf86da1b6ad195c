#include "tables/json_objects.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <istream>
#include <streambuf>
#include <vector>

#include "inferlap/decoder/error.hpp"
#include "text/text.hpp"

namespace inferlap::tables {
namespace {

// A document that was pasted from Markdown.
std::string_view WithoutFence(std::string_view json) {
  if (!json.starts_with("```")) return json;
  text::TakeWhile(json, [](char c) { return c != '\n'; });
  return json.substr(0, json.rfind("\n```"));
}

// The parser's events carry no positions, so it reads from a stream that tells how far it is.
class CountingBuffer : public std::streambuf {
 public:
  // `json` is part of `text`.
  CountingBuffer(std::string_view text, std::string_view json) {
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): nothing writes to a get area.
    char* const start = const_cast<char*>(text.data());
    char* const next = start + (json.data() - text.data());
    setg(start, next, next + json.size());
    counted_ = start;
  }

  [[nodiscard]] std::uint64_t Offset() const { return gptr() - eback(); }
  [[nodiscard]] bool AtEnd() const { return gptr() == egptr(); }
  std::uint64_t Line() {
    for (; counted_ < gptr(); ++counted_) line_ += *counted_ == '\n' ? 1 : 0;
    return line_;
  }

 private:
  const char* counted_;
  std::uint64_t line_ = 1;
};

class ObjectCollector final : public nlohmann::json_sax<nlohmann::json> {
 public:
  ObjectCollector(CountingBuffer& input, const Limits& limits,
                  const std::function<void(const JsonObject&)>& take)
      : input_(input), limits_(limits), take_(take) {}

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool number_integer(number_integer_t value) override { return Keep(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return Keep(std::to_string(value)); }
  bool number_float(number_float_t value, const string_t& /*text*/) override {
    return Keep(fmt::to_string(value));
  }
  bool string(string_t& value) override {
    if (open_.empty() || !open_.back().is_array) return Keep(Limited(value));
    take_({input_.Offset(), input_.Line(), open_.back().key, {{"", Limited(value)}}});
    return true;
  }
  bool key(string_t& key) override {
    open_.back().key = Limited(key);
    return true;
  }
  bool start_object(std::size_t /*size*/) override { return Open(false); }
  bool start_array(std::size_t /*size*/) override { return Open(true); }
  bool end_object() override {
    take_(open_.back().object);
    return end_array();
  }
  bool end_array() override {
    open_.pop_back();
    return true;
  }
  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    return false;
  }

  [[nodiscard]] bool IsInside() const { return !open_.empty(); }

 private:
  struct Level {
    bool is_array;
    std::string key;  // The latest; an array keeps the one that it stands under.
    JsonObject object;
  };

  const std::string& Limited(const std::string& text) {
    if (text.size() <= limits_.label_bytes) return text;
    throw LimitError(fmt::format("line {} has a string longer than the limit of {} bytes",
                                 input_.Line(), limits_.label_bytes));
  }

  bool Open(bool is_array) {
    if (open_.size() >= limits_.nesting) {
      throw LimitError(fmt::format("line {} is nested deeper than the limit of {} levels",
                                   input_.Line(), limits_.nesting));
    }
    // Only short keys mean anything, and a long one would be copied for every element.
    constexpr std::size_t kLongestParent = 64;
    const std::string parent = open_.empty() ? "" : open_.back().key.substr(0, kLongestParent);
    open_.push_back({is_array, parent, {input_.Offset() - 1, input_.Line(), parent, {}}});
    return true;
  }

  bool Keep(const std::string& value) {
    constexpr std::size_t kMostMembers = 256;
    if (open_.empty() || open_.back().is_array) return true;
    auto& members = open_.back().object.members;
    if (members.size() < kMostMembers) members[open_.back().key] = value;
    return true;
  }

  CountingBuffer& input_;
  const Limits& limits_;
  const std::function<void(const JsonObject&)>& take_;
  std::vector<Level> open_;
};

}  // namespace

std::optional<Diagnostic> ReadJsonObjects(std::string_view json, const Limits& limits,
                                          const std::function<void(const JsonObject&)>& take) {
  CountingBuffer buffer(json, WithoutFence(json));
  std::istream stream(&buffer);
  ObjectCollector collector(buffer, limits, take);
  if (nlohmann::json::sax_parse(stream, &collector)) return std::nullopt;
  if (buffer.AtEnd() && collector.IsInside()) {
    return Diagnostic{Problem::kCutOff, 1, buffer.Offset(),
                      fmt::format("line {} ends in the middle of the JSON", buffer.Line())};
  }
  return Diagnostic{
      Problem::kDamagedProfile, 1, buffer.Offset(),
      fmt::format("line {} {}, and nothing from there on was read", buffer.Line(),
                  collector.IsInside() ? "is not valid JSON" : "follows the end of the JSON")};
}

std::string_view FirstJsonKey(std::string_view head, std::string_view opening) {
  head = WithoutFence(head);
  for (const char expected : std::string(opening) + '"') {
    text::TakeWhile(head, [](char c) { return text::IsBlank(c) || c == '\n' || c == '\r'; });
    if (!head.starts_with(expected)) return {};
    head.remove_prefix(1);
  }
  return head.substr(0, head.find('"'));
}

}  // namespace inferlap::tables
