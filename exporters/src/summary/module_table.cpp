#include "summary/module_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "inferlap/model/units.hpp"
#include "summary/summary_writers.hpp"

namespace inferlap {

void WriteModuleTable(const Model& model, const Summary& summary, std::size_t top, Prose& prose) {
  std::set<std::string_view> shown;
  for (const Group& group :
       std::span(summary.groups).first(RowsShown(summary.groups.size(), top))) {
    const std::string_view path = group.name;
    shown.insert(path);
    for (std::size_t slash = 0; (slash = path.find('/', slash + 1)) != std::string_view::npos;) {
      shown.insert(path.substr(0, slash));
    }
  }
  constexpr auto kRight = TextTable::Align::kRight;
  TextTable table({{"module", TextTable::Align::kLeft, true},
                   {"layers", kRight},
                   {"mean per inference", kRight},
                   {"share", kRight},
                   {""}});
  double largest = 0;
  for (const Module& module : summary.modules) largest = std::max(largest, module.share);
  for (const Module& module : summary.modules) {
    if (!shown.contains(module.path)) continue;
    table.AddRow({{Indent(module.depth) + (module.path.empty() ? "(no module)" : module.name)},
                  {std::to_string(module.layers)},
                  {FormatDuration(module.per_inference)},
                  {FormatPercent(module.share)},
                  {Bar(module.share / largest, kShareBarWidth), Ink::kBlue}});
  }
  prose.Table(table);
  prose.NoteHiddenRows(summary.modules.size() - shown.size());
  if (summary.modules.empty()) return;
  const bool is_joined =
      std::any_of(model.networks.begin(), model.networks.end(),
                  [](const Network& network) { return network.match.has_value(); });
  if (summary.modules.size() > 1 || !summary.modules.front().path.empty()) {
    prose.Footnote(
        fmt::format("A module's time includes the modules inside it. The table goes down to depth "
                    "{}, which --depth changes.",
                    summary.depth));
  }
  if (summary.modules.back().path.empty() && summary.modules.back().share > 0.1 && !is_joined) {
    prose.Footnote(model.runtime->TipOn(
        "no-modules",
        "The names of some layers do not tell their module. The model file may, so add --model."));
  }
}

}  // namespace inferlap
