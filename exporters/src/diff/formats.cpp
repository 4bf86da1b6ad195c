#include <array>

#include "diff/writers.hpp"
#include "format_table.hpp"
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

const DiffFormat* FindDiffFormat(std::string_view name) { return FormatNamed(DiffFormats(), name); }

const DiffFormat* DiffFormatForPath(std::string_view path) {
  return FormatForPath(DiffFormats(), path);
}

}  // namespace inferlap
