// The part of an output's name that picks its format.
#pragma once

#include <cctype>
#include <filesystem>
#include <string>
#include <string_view>

namespace inferlap {

// ".json" of both "trace.json.gz" and "TRACE.JSON". Empty if it has none.
inline std::string ExtensionOf(std::string_view path) {
  if (path.ends_with(".gz")) path.remove_suffix(3);
  std::string extension = std::filesystem::path(path).extension().string();
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return extension;
}

}  // namespace inferlap
