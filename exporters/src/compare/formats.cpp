#include <array>

#include "compare/writers.hpp"
#include "text/extension.hpp"

namespace inferlap {
namespace {

constexpr auto kCompareFormats = std::to_array<CompareFormat>({
    {"table", ".txt", compare::WriteTable},
    {"json", ".json", compare::WriteJson},
    {"csv", ".csv", compare::WriteCsv},
    {"markdown", ".md", compare::WriteMarkdown},
    {"html", ".html", compare::WriteHtml},
});

}  // namespace

std::span<const CompareFormat> CompareFormats() { return kCompareFormats; }

const CompareFormat& ChooseCompareFormat(std::string_view name, std::string_view path) {
  for (const CompareFormat& format : kCompareFormats) {
    if (name.empty() ? ExtensionOf(path) == format.extension : format.name == name) return format;
  }
  return kCompareFormats.front();
}

}  // namespace inferlap
