// Finds a row in a table of output formats, by its name or by an output's extension.
#pragma once

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace inferlap {

// ".json" of both "trace.json.gz" and "TRACE.JSON". Empty if it has none. Of two usual spellings it
// gives the one that the tables have.
inline std::string ExtensionOf(std::string_view path) {
  if (path.ends_with(".gz")) path.remove_suffix(3);
  std::string extension = std::filesystem::path(path).extension().string();
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  if (extension == ".htm") return ".html";
  return extension == ".markdown" ? ".md" : extension;
}

// Each returns null if there is none.

template <typename Format>
const Format* FormatNamed(std::span<const Format> formats, std::string_view name) {
  const auto found = std::ranges::find(formats, name, &Format::name);
  return found == formats.end() ? nullptr : &*found;
}

template <typename Format>
const Format* FormatForPath(std::span<const Format> formats, std::string_view path) {
  const auto found = std::ranges::find(formats, ExtensionOf(path), &Format::extension);
  return found == formats.end() ? nullptr : &*found;
}

}  // namespace inferlap
