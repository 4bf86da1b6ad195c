#include <array>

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
  if (path.ends_with(".gz")) path.remove_suffix(3);
  for (const DiffFormat& format : kDiffFormats) {
    if (path.ends_with(format.extension)) return &format;
  }
  return nullptr;
}

}  // namespace inferlap
