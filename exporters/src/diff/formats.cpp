#include <array>
#include <string>

#include "diff/writers.hpp"
#include "html/html.hpp"
#include "text/extension.hpp"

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
  const std::string extension = ExtensionOf(path);
  if (extension == ".htm") return FindDiffFormat("html");
  if (extension == ".markdown") return FindDiffFormat("markdown");
  for (const DiffFormat& format : kDiffFormats) {
    if (extension == format.extension) return &format;
  }
  return nullptr;
}

}  // namespace inferlap
