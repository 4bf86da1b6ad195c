// The summary for people. The terminal's table and Markdown say the same things.
#include <algorithm>

#include "inferlap/model/averages.hpp"
#include "inferlap/model/units.hpp"
#include "summary/figures.hpp"
#include "summary/layer_details.hpp"
#include "summary/layer_table.hpp"
#include "summary/module_table.hpp"
#include "summary/summary_writers.hpp"
#include "text/prose.hpp"

namespace inferlap {
namespace {

constexpr auto kRight = TextTable::Align::kRight;
constexpr auto kLeft = TextTable::Align::kLeft;

std::string MedianOrDash(const Stats& stats) {
  return stats.count > 0 ? FormatDuration(stats.median) : "-";
}

void WriteWorkFigures(const Model& model, const NetworkSummary& network, Prose& prose) {
  if (const std::optional<ModelMatch>& match = model.networks[network.network].match) {
    prose.Figures("model", Describe(*match));
  }
  if (network.macs <= 0) return;
  std::vector<std::string> figures{FormatCount(WholeMacs(network), "multiply-accumulate")};
  if (network.layers_of_unknown_macs > 0) {
    figures.front() += fmt::format(", not counting {} of unknown size",
                                   FormatCount(network.layers_of_unknown_macs, "layer"));
  }
  prose.Figures("work", figures);
}

class SummaryProse {
 public:
  SummaryProse(const Model& model, const Summary& summary, const SummaryStyle& style, Prose prose)
      : model_(model),
        summary_(summary),
        chosen_layers_(style.layers),
        top_(style.top.value_or(kUsualRows)),
        prose_(prose) {}

  void Write() {
    WriteTitle();
    for (const NetworkSummary& network : summary_.networks) {
      if (summary_.networks.size() > 1) {
        prose_.Heading(DisplayName(model_, model_.networks[network.network]), SizeOf(network));
      }
      if (has_averages_) WriteBenchmark(model_.networks[network.network]);
      WriteFigures(network);
      if (network.layers.empty()) NoteNoLayers();
      WriteWorkFigures(model_, network, prose_);
      if (summary_.by == GroupBy::kLayer && !chosen_layers_)
        WriteLayerTable(model_, network, top_, prose_);
    }
    if (chosen_layers_) {
      WriteLayerDetails(model_, summary_, *chosen_layers_, top_, prose_);
    } else {
      WriteGroups();
      WriteCounters();
    }
    for (const Finding& finding : summary_.findings) {
      if (chosen_layers_ &&
          std::ranges::find_first_of(finding.layers, *chosen_layers_) == finding.layers.end())
        continue;
      const std::string place =
          summary_.networks.size() > 1 && finding.network
              ? fmt::format("In {}: ", DisplayName(model_, model_.networks[finding.network]))
              : "";
      prose_.Remark(finding.code, place + finding.message, finding.advice);
    }
    // On a terminal the program's warnings are beside the table. Markdown travels without them.
    if (!prose_.IsMarkdown()) return;
    for (const Diagnostic& diagnostic : model_.diagnostics) {
      prose_.Remark(InfoOf(diagnostic.problem).code, Describe(diagnostic), "");
    }
  }

 private:
  [[nodiscard]] std::vector<std::string> SizeOf(const NetworkSummary& network) const {
    const Network& source = model_.networks[network.network];
    std::vector<std::string> size = {FormatCount(network.layers.size(), "layer")};
    if (!source.average || !source.inferences.empty()) {
      size.push_back(FormatCount(network.finished > 0 ? network.finished : source.inferences.size(),
                                 "inference"));
    } else {
      const std::optional<std::uint64_t> runs = source.average->count;
      size.push_back(runs ? "averages of " + FormatCount(*runs, "inference") : "averages");
    }
    return size;
  }

  static std::vector<std::string> FiguresOf(const Average& average) {
    return KnownTimes({{"mean", average.mean},
                       {"median", average.median},
                       {"p90", average.p90},
                       {"min", average.min},
                       {"max", average.max},
                       {"deviation", average.stddev}});
  }

  void WriteTitle() {
    std::vector<std::string> facts =
        summary_.networks.size() == 1 ? SizeOf(summary_.networks.front())
                                      : std::vector{FormatCount(model_.networks.size(), "network")};
    if (model_.processes.size() > 1 && !has_averages_) {
      facts.insert(facts.begin(), FormatCount(model_.processes.size(), "stream"));
    } else if (!model_.processes.empty() && !model_.processes.front().runtime.empty()) {
      facts.insert(facts.begin(), model_.processes.front().runtime);
    }
    prose_.Heading(model_.runs > 1 ? fmt::format("{} and {}", model_.name,
                                                 FormatCount(model_.runs - 1, "more run"))
                                   : model_.name,
                   facts);
    if (has_averages_) return;
    for (const Process& process : model_.processes) WriteStartUp(process);
  }

  void WriteStartUp(const Process& process) {
    std::vector<std::string> phases;
    phases.reserve(process.startup.size());
    for (const StartupPhase& phase : process.startup) {
      phases.push_back(phase.name + ' ' + FormatDuration(static_cast<double>(phase.duration)));
    }
    prose_.Figures("start-up", phases);
  }

  // A benchmark program is started once for each network, with settings of its own.
  void WriteBenchmark(const Network& network) {
    std::vector<std::string> settings;
    if (summary_.networks.size() == 1 && !network.name.empty()) settings.push_back(network.name);
    for (const Property& property : network.properties)
      settings.push_back(PropertyWords(model_, property));
    prose_.Figures("benchmark", settings);
    WriteStartUp(model_.processes[network.process]);
  }

  void NoteNoLayers() {
    const std::string tip = model_.runtime->TipOn("no-layers");
    if (!tip.empty()) prose_.Footnote("This profile times no layers. " + tip);
  }

  void WriteFigures(const NetworkSummary& network) {
    const Network& source = model_.networks[network.network];
    if (!source.inferences_are.empty()) prose_.Figures("taken as", {source.inferences_are});
    std::vector<std::string> figures;
    if (network.inferences.count > 0) {
      figures = {"median " + FormatDuration(network.inferences.median),
                 "p90 " + FormatDuration(network.inferences.p90)};
    } else if (network.finished > 0) {
      figures = {"none finished after the warm-up"};
    } else if (!source.inferences.empty()) {
      figures = {"no time is known"};
    } else if (source.average) {
      figures = FiguresOf(*source.average);
      if (source.average_is_sum_of_layers) figures.emplace_back("(the sum of the layers)");
    }
    if (network.first && (network.warmup > 0 || source.first_inference)) {
      figures.push_back("first " + FormatDuration(static_cast<double>(*network.first)));
    }
    prose_.Figures("inference", figures);
    WriteLosses(source);
    WriteCoverage(network);
    if (network.kernels.total > 0) {
      prose_.Figures("kernels", {"median " + FormatDuration(network.kernels.median)});
    }
    figures.clear();
    for (const OverheadSummary& overhead : network.overheads) {
      if (!overhead.waits_for_gpu) continue;
      figures.push_back(
          fmt::format("{} waiting in {}", MedianOrDash(overhead.time), overhead.name));
    }
    prose_.Figures("GPU wait", figures);
  }

  void WriteLosses(const Network& network) {
    if (network.losses.empty()) return;
    std::uint64_t inferences = 0;
    double time = 0;
    for (const Loss& loss : network.losses) {
      inferences += loss.inferences;
      time += static_cast<double>(loss.span.duration);
    }
    prose_.Figures(
        "lost",
        {inferences > 0 ? "about " + FormatCount(inferences, "inference") : "parts of inferences",
         fmt::format("{} in {}", FormatDuration(time), FormatCount(network.losses.size(), "gap"))});
  }

  void WriteCoverage(const NetworkSummary& network) {
    if (!model_.networks[network.network].lacks_layers || !network.latency) return;
    const double time = network.layers_time;
    if (time >= *network.latency) return;
    prose_.Figures("layers", {fmt::format("those in the profile cover {} of {} ({})",
                                          FormatDuration(time), FormatDuration(*network.latency),
                                          FormatPercent(time / *network.latency)),
                              "shares are of the whole inference"});
  }

  void WriteGroups() {
    if (summary_.by == GroupBy::kLayer) return;
    if (summary_.by == GroupBy::kModule) return WriteModuleTable(model_, summary_, top_, prose_);
    const std::string title(NameOf(summary_.by));
    TextTable table({{title, kLeft, true},
                     {"layers", kRight},
                     {"mean per inference", kRight},
                     {"median call", kRight},
                     {"share", kRight},
                     {""}});
    const std::size_t shown = RowsShown(summary_.groups.size(), top_);
    for (const Group& group : std::span(summary_.groups).first(shown)) {
      const std::string& name = group.short_name.empty() ? group.name : group.short_name;
      table.AddRow(
          {{name.empty() ? "(unknown)" : name},
           {std::to_string(group.layers)},
           {FormatDuration(group.per_inference)},
           {group.is_of_averages ? "" : MedianOrDash(group.cost)},
           {FormatPercent(group.share)},
           {Bar(group.share / summary_.groups.front().share, kShareBarWidth), Ink::kBlue}});
    }
    prose_.Table(table);
    prose_.NoteHiddenRows(summary_.groups.size() - shown);
    const bool are_unnamed = std::all_of(summary_.groups.begin(), summary_.groups.end(),
                                         [](const Group& group) { return group.name.empty(); });
    // With nothing after the warm-up there are no groups, whatever the input names.
    const bool profile_lacks_them =
        summary_.by == GroupBy::kKernel ? model_.kernels.empty() : !summary_.groups.empty();
    if (are_unnamed && profile_lacks_them && summary_.by != GroupBy::kBackend) {
      const std::string tip = model_.runtime->TipOn(fmt::format("no-{}s", title));
      prose_.Footnote(
          fmt::format("This profile names no {}s.{}{}", title, tip.empty() ? "" : " ", tip));
    }
  }

  void WriteCounters() {
    TextTable table({{"counter", kLeft, true},
                     {"unit"},
                     {"samples", kRight},
                     {"min", kRight},
                     {"max", kRight},
                     {"last", kRight},
                     {"total", kRight}});
    const auto number = [](double value) { return fmt::format("{:.12g}", value); };
    for (const CounterSummary& row : summary_.counters) {
      const Counter& counter = model_.counters[row.counter];
      table.AddRow({{counter.name},
                    {counter.unit},
                    {std::to_string(counter.samples.size())},
                    {number(row.min)},
                    {number(row.max)},
                    {number(row.last)},
                    {row.total ? number(*row.total) : ""}});
    }
    prose_.Table(table);
  }

  const Model& model_;
  const Summary& summary_;
  std::optional<std::vector<LayerId>> chosen_layers_;
  std::size_t top_;
  Prose prose_;
  bool has_averages_ = HasAverages(model_);
};

}  // namespace

void WriteSummaryTable(const Model& model, const Summary& summary, const SummaryStyle& style,
                       std::ostream& out) {
  SummaryProse(model, summary, style, Prose::ForTerminal(out, style.terminal)).Write();
}

void WriteSummaryMarkdown(const Model& model, const Summary& summary, const SummaryStyle& style,
                          std::ostream& out) {
  SummaryProse(model, summary, style, Prose::ForMarkdown(out)).Write();
}

}  // namespace inferlap
