#include <array>

#include "compare/writers.hpp"
#include "format_table.hpp"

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
  const CompareFormat* format =
      name.empty() ? FormatForPath(CompareFormats(), path) : FormatNamed(CompareFormats(), name);
  return format != nullptr ? *format : kCompareFormats.front();
}

}  // namespace inferlap
