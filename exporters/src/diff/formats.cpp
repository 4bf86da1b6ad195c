#include <array>
#include <cctype>
#include <string>

#include "diff/writers.hpp"
#include "html/html.hpp"

namespace inferlap {
namespace {

constexpr std::array kDiffFormats = {
    DiffFormat{"table", ".txt", diff::WriteTable},
    DiffFormat{"json", ".json", diff::WriteJson},
    DiffFormat{"markdown", ".md", diff::WriteMarkdown},
    DiffFormat{"junit", ".xml", diff::WriteJunit},
    DiffFormat{"html", ".html", WriteDiffHtml},
};

}  // namespace

std::span<const DiffFormat> DiffFormats() { return kDiffFormats; }

const DiffFormat* FindDiffFormat(std::string_view name) {
  for (const DiffFormat& format : kDiffFormats) {
    if (format.name == name) return &format;
  }
  return nullptr;
}

const DiffFormat* DiffFormatForPath(std::string_view path) {
  std::string name(path);
  for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  if (name.ends_with(".gz")) name.resize(name.size() - 3);
  if (name.ends_with(".htm")) return FindDiffFormat("html");
  if (name.ends_with(".markdown")) return FindDiffFormat("markdown");
  for (const DiffFormat& format : kDiffFormats) {
    if (name.ends_with(format.extension)) return &format;
  }
  return nullptr;
}

}  // namespace inferlap
