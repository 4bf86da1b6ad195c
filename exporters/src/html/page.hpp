// Puts data into the page's template. exporters/page/data.d.ts describes that data.
#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "text/json_writer.hpp"

namespace inferlap::html {

// The page with its styles and script inside. cmake/EmbedPage.cmake generates this function.
std::string_view Template();

// `write_fields` writes the members of the one JSON object that the page shows.
void WritePage(const std::function<void(JsonWriter&)>& write_fields, std::ostream& out);

// Integers that come by the million: zigzag varints of printable digits, for common/packed.js.
class PackedNumbers {
 public:
  void Add(std::int64_t number);
  [[nodiscard]] const std::string& Text() const { return text_; }

 private:
  std::string text_;
};

// The shorter forms of a network's names, for where the page has little room.
class ShortForms {
 public:
  explicit ShortForms(std::span<const std::string> names);
  // Writes "short" for the name at that position: its forms from the longest to the shortest.
  void Write(JsonWriter& json, std::size_t position) const;

 private:
  std::vector<std::vector<std::string>> forms_;
};

}  // namespace inferlap::html
