// The builds in a store, as `history list` shows them.
#include <fmt/format.h>

#include <ostream>

#include "history/writers.hpp"
#include "inferlap/model/units.hpp"
#include "text/text_table.hpp"

namespace inferlap {

void WriteBuildTable(std::span<const SeriesBuilds> series, const Terminal& terminal,
                     std::ostream& out) {
  if (series.empty()) out << "The store has no builds.\n";
  for (const SeriesBuilds& each : series) {
    TextTable table(
        {{"build"}, {"runs", TextTable::Align::kRight}, {"time"}, {"labels"}, {"link"}});
    for (const Build& build : each.builds) {
      std::string labels;
      for (const auto& [key, value] : build.labels) {
        labels += fmt::format("{}{}={}", labels.empty() ? "" : " ", key, value);
      }
      table.AddRow(
          {{build.id}, {fmt::to_string(build.runs)}, {build.time}, {labels}, {build.link}});
    }
    out << fmt::format("{}Series {}: {}\n", &each == series.data() ? "" : "\n",
                       Printable(each.name), FormatCount(each.builds.size(), "build"))
        << table.ForTerminal(terminal);
  }
}

void WriteBuildJson(std::span<const SeriesBuilds> series, std::ostream& out) {
  WriteJsonDocument(out, "inferlap.builds/1", 4, [&](JsonWriter& json) {
    json.Objects("series", series, [&](const SeriesBuilds& each) {
      history::AddBuilds(json.Field("name", each.name), each.builds);
    });
  });
}

}  // namespace inferlap
