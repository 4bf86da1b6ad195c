// Parses the small JSON files that people write by hand. The libraries share it; it is not
// installed.
#pragma once

#include <nlohmann/json.hpp>

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "inferlap/decoder/encoding.hpp"
#include "inferlap/decoder/error.hpp"

namespace inferlap::strict_json {

inline std::string Shortened(std::string_view text, std::size_t limit = 60) {
  return text.size() <= limit ? std::string(text) : std::string(text.substr(0, limit)) + "...";
}

// Refuses bad syntax, and two things that the parser would let through: a key given twice, and
// nesting deep enough to exhaust the stack when a value is printed. The parser's own callback
// could see both, but takes quadratic time on a list of objects.
class Checker final : public nlohmann::json::json_sax_t {
 public:
  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool string(string_t& value) override {
    if (!levels_.empty() && levels_.back().key == "name") levels_.back().layer = value;
    return true;
  }
  bool start_object(std::size_t /*size*/) override { return Enter(); }
  bool start_array(std::size_t /*size*/) override { return Enter(); }
  bool end_object() override { return Leave(); }
  bool end_array() override { return Leave(); }

  bool key(string_t& key) override {
    Level& level = levels_.back();
    level.key = key;
    if (level.keys.insert(key).second) return true;
    const std::string place = level.layer.empty() ? "" : "layer " + Quoted(level.layer) + ": ";
    throw Error(place + Quoted(key) + " appears twice");
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    const std::string_view what = error.what();  // It begins with the library's "[code] ".
    throw Error("not valid JSON: " + Shortened(what.substr(what.find("] ") + 2), 240));
  }

 private:
  struct Level {
    std::set<std::string> keys;
    std::string key;
    std::string layer;
  };

  static std::string Quoted(std::string_view text) { return '"' + Shortened(text) + '"'; }

  bool Enter() {
    if (levels_.size() == 16) throw Error("too deep: values are nested more than 16 deep");
    levels_.emplace_back();
    return true;
  }

  bool Leave() {
    levels_.pop_back();
    return true;
  }

  std::vector<Level> levels_;
};

// The text is UTF-8, or UTF-16 with a byte-order mark, and may hold comments. `kind` is what it
// should be, such as "a network file". Throws Error.
inline nlohmann::json Parse(std::string_view saved, const std::string& kind) {
  using Json = nlohmann::json;
  constexpr bool kStrict = true;
  constexpr bool kIgnoreComments = true;
  const std::string text = TextAsUtf8(saved, kind);
  Checker checker;
  Json::sax_parse(text, &checker, Json::input_format_t::json, kStrict, kIgnoreComments);
  return Json::parse(text, nullptr, kStrict, kIgnoreComments);
}

}  // namespace inferlap::strict_json
