#include "history/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "history/sparkline.hpp"
#include "inferlap/model/units.hpp"
#include "text/rows.hpp"

namespace inferlap::history {
namespace {

using Align = TextTable::Align;

constexpr std::size_t kUsualLayers = 10;

// A commit's hash is cut as git cuts it.
std::string ShortId(const Build& build) {
  constexpr std::size_t kHashDigits = 40;
  constexpr std::size_t kShownDigits = 10;
  const bool is_hash = build.id.size() >= kHashDigits &&
                       build.id.find_first_not_of("0123456789abcdef") == std::string::npos;
  return is_hash ? build.id.substr(0, kShownDigits) : build.id;
}

Ink InkOf(double change) { return change > 0 ? Ink::kRed : Ink::kGreen; }

std::string DescribeMachine(const History& history, const MachineChange& change) {
  std::string sentence =
      fmt::format("The machine changed, or most layers changed by the same amount: {}",
                  FormatChange(change.change));
  if (change.kind == HistoryChangeKind::kCreep) {
    sentence += ", little by little until " + ShortId(history.builds[change.last_build]);
  }
  if (change.layers_behind == 0) return sentence + '.';
  return fmt::format("{}. {} did not follow.", sentence,
                     FormatCount(change.layers_behind, "layer"));
}

std::string DescribeEvent(const History& history, const HistoryEvent& event) {
  const NetworkHistory& network = history.networks[event.network];
  const std::string name = event.layer ? DisplayName(network.layers[*event.layer]) : network.name;
  if (event.kind == HistoryEventKind::kRenamed) {
    return fmt::format("{} was renamed to {}.", event.from, event.to);
  }
  if (event.kind == HistoryEventKind::kMoved) {
    return fmt::format("{} moved from {} to {}.", name, event.from, event.to);
  }
  return fmt::format("{} was {}{}.", name, NameOf(event.kind),
                     event.time ? fmt::format(" ({})", FormatDuration(*event.time)) : "");
}

std::string NetworkCell(const History& history, std::size_t network) {
  return history.networks.size() > 1 ? history.networks[network].name : "";
}

std::string LeftOut(std::size_t count, std::string_view noun) {
  return count == 0 ? "" : FormatCount(count, noun);
}

}  // namespace

std::string DescribeSeries(const History& history) {
  const std::vector<Build>& builds = history.builds;
  std::string text =
      fmt::format("Series {}: {} of {}", history.series, FormatCount(history.runs.size(), "run"),
                  FormatCount(builds.size(), "build"));
  if (builds.size() < 2) return text;
  return fmt::format("{}, from {} to {}", text, ShortId(builds.front()), ShortId(builds.back()));
}

std::string Conclusion(const History& history) {
  if (history.builds.size() < 2) return "There is only one build so far.";
  if (history.changes.empty()) {
    return fmt::format("No change of more than {} stands out from the noise{}.",
                       FormatPercent(history.threshold),
                       history.machine_changes.empty() ? "" : ", other than the machine's");
  }
  return fmt::format("{} found. The newest starts at {}.",
                     FormatCount(history.changes.size(), "change") +
                         (history.changes.size() == 1 ? " was" : " were"),
                     ShortId(history.builds[history.changes.back().build]));
}

std::string Explanation(const NetworkHistory& network) {
  std::string text =
      network.machine.builds.empty()
          ? "There are too few layers to measure the machine's speed, so a change of machine "
            "shows as a change of the build."
          : "Interruptions and changes in the machine's own speed are taken out of the trends and "
            "changes.";
  text +=
      " \"Median now\" is the median of the newest build's runs, and earlier times are scaled to "
      "match it.";
  const auto queued = std::count_if(network.layers.begin(), network.layers.end(),
                                    [](const LayerHistory& layer) { return layer.queue_time; });
  if (queued == 0) return text;
  return fmt::format(
      "{} No change is looked for in {}, because the profile shows only the time to queue their "
      "work for a device.",
      text, FormatCount(queued, "layer"));
}

std::string DescribeDifferences(const HistoryChange& change) {
  std::string words;
  for (const LayerChange& difference : change.differences) {
    words += (words.empty() ? ", new " : " and ") + difference.what;
  }
  return words;
}

std::vector<Remark> RemarksOf(const History& history) {
  std::vector<Remark> remarks;
  remarks.reserve(history.machine_changes.size() + history.events.size());
  for (const MachineChange& change : history.machine_changes) {
    remarks.push_back({change.build, change.network, {}, DescribeMachine(history, change), true});
  }
  for (const HistoryEvent& event : history.events) {
    remarks.push_back({event.build, event.network, event.layer, DescribeEvent(history, event)});
  }
  std::stable_sort(remarks.begin(), remarks.end(),
                   [](const Remark& a, const Remark& b) { return a.build < b.build; });
  return remarks;
}

Excerpt ChangeTable(const History& history, const HistoryStyle& style) {
  const std::size_t shown = RowsShown(history.changes.size(), style.top.value_or(kUsualRows));
  Excerpt excerpt{TextTable({{"build", Align::kLeft},
                             {"network", Align::kLeft},
                             {"layer", Align::kLeft, true},
                             {"change", Align::kRight},
                             {"before", Align::kRight},
                             {"after", Align::kRight},
                             {"share", Align::kRight},
                             {"how", Align::kLeft}}),
                  LeftOut(history.changes.size() - shown, "earlier change")};
  for (const HistoryChange& change : std::span(history.changes).last(shown)) {
    const NetworkHistory& network = history.networks[change.network];
    const bool creeps = change.kind == HistoryChangeKind::kCreep;
    excerpt.builds.insert({change.build, change.last_build});
    excerpt.table.AddRow(
        {{ShortId(history.builds[change.build])},
         {NetworkCell(history, change.network)},
         {change.layer ? DisplayName(network.layers[*change.layer]) : std::string(kWholeInference),
          change.layer ? Ink::kPlain : Ink::kBold},
         {FormatChange(change.Change()), InkOf(change.Change())},
         {FormatDuration(change.before)},
         {FormatDuration(change.after)},
         {change.share ? FormatPercent(*change.share) : ""},
         {(creeps ? "creep until " + ShortId(history.builds[change.last_build]) : "step") +
          DescribeDifferences(change)}});
  }
  return excerpt;
}

Excerpt RemarkTable(const History& history, const HistoryStyle& style) {
  const std::vector<Remark> remarks = RemarksOf(history);
  const std::size_t shown = RowsShown(remarks.size(), style.top.value_or(kUsualRows));
  Excerpt excerpt{TextTable({{"build"}, {"network"}, {"what else happened"}}),
                  LeftOut(remarks.size() - shown, "earlier event")};
  for (const Remark& remark : std::span(remarks).last(shown)) {
    excerpt.builds.insert(remark.build);
    excerpt.table.AddRow({{ShortId(history.builds[remark.build])},
                          {NetworkCell(history, remark.network)},
                          {remark.sentence, remark.is_of_machine ? Ink::kYellow : Ink::kPlain}});
  }
  return excerpt;
}

Excerpt LayerTable(const History& history, std::size_t index, const HistoryStyle& style) {
  const NetworkHistory& network = history.networks[index];
  const ChangeTotals totals = ChangeTotalsOf(history, index);
  const auto changed = static_cast<std::size_t>(
      std::count_if(totals.layers.begin(), totals.layers.end(),
                    [](const ChangeTotal& total) { return total.changes != 0; }));
  const std::size_t shown = RowsShown(
      network.layers.size(), style.top.value_or(std::clamp(changed, kUsualLayers, kUsualRows)));
  Excerpt excerpt{TextTable({{"layer", Align::kLeft, true},
                             {"median now", Align::kRight},
                             {"trend"},
                             {"changed", Align::kRight}}),
                  LeftOut(network.layers.size() - shown, "more layer")};
  const auto trend = [&](const TimeCourse& course) {
    const std::size_t width = std::clamp<std::size_t>(style.terminal.columns * 2 / 5, 10, 60);
    return Sparkline(course, history.builds.size(), width);
  };
  const auto add_row = [&](TextTable::Cell name, const TimeCourse& course, const ChangeTotal& total,
                           bool removed) {
    const std::string now =
        course.builds.empty() ? "" : FormatDuration(course.builds.back().measured);
    const double change = total.factor - 1;
    const bool lasts = std::abs(change) > history.threshold || total.changes == 1;
    const Ink ink = total.changes != 0 && lasts ? InkOf(change) : Ink::kPlain;
    const std::string outcome = lasts ? FormatChange(change) : "changed back";
    excerpt.table.AddRow({std::move(name),
                          {removed ? "removed" : now},
                          {trend(course), ink},
                          {total.changes == 0 ? "" : outcome, ink}});
  };
  add_row({std::string(kWholeInference), Ink::kBold}, network.inference, totals.inference, false);
  for (const std::size_t i : std::span(totals.ranking).first(shown)) {
    const LayerHistory& layer = network.layers[i];
    add_row({DisplayName(layer)}, layer.time, totals.layers[i], layer.removed);
  }
  if (!network.machine.builds.empty()) {
    excerpt.table.AddRow(
        {{"machine's slowness", Ink::kDim}, {}, {trend(network.machine), Ink::kDim}, {}});
  }
  return excerpt;
}

}  // namespace inferlap::history
