// The summary for people. The terminal's table and Markdown say the same things.
#include <algorithm>

#include "inferlap/model/units.hpp"
#include "summary/prose.hpp"
#include "summary/summary_writers.hpp"

namespace inferlap {
namespace {

constexpr std::size_t kDefaultTop = 20;
constexpr std::size_t kBarWidth = 12;
constexpr auto kRight = TextTable::Align::kRight;
constexpr auto kLeft = TextTable::Align::kLeft;

std::string MedianOrDash(const Stats& stats) {
  return stats.count > 0 ? FormatDuration(stats.median) : "-";
}

class SummaryProse {
 public:
  SummaryProse(const Model& model, const Summary& summary, const SummaryStyle& style, Prose prose)
      : model_(model), summary_(summary), top_(style.top.value_or(kDefaultTop)), prose_(prose) {}

  void Write() {
    WriteTitle();
    for (const NetworkSummary& network : summary_.networks) {
      if (summary_.networks.size() > 1) {
        prose_.Heading(DisplayName(model_, model_.networks[network.network]), SizeOf(network));
      }
      WriteFigures(network);
      if (summary_.by == GroupBy::kLayer) WriteLayers(network);
    }
    if (summary_.by != GroupBy::kLayer) WriteGroups();
    WriteCounters();
    for (const Finding& finding : summary_.findings) {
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
  static std::vector<std::string> SizeOf(const NetworkSummary& network) {
    return {FormatCount(network.layers.size(), "layer"),
            FormatCount(network.finished, "inference")};
  }

  void WriteTitle() {
    std::vector<std::string> facts =
        summary_.networks.size() == 1 ? SizeOf(summary_.networks.front())
                                      : std::vector{FormatCount(model_.networks.size(), "network")};
    if (model_.processes.size() > 1) {
      facts.insert(facts.begin(), FormatCount(model_.processes.size(), "stream"));
    } else if (!model_.processes.empty() && !model_.processes.front().runtime.empty()) {
      facts.insert(facts.begin(), model_.processes.front().runtime);
    }
    prose_.Heading(model_.name, facts);
    for (const Process& process : model_.processes) {
      std::vector<std::string> phases;
      for (const StartupPhase& phase : process.startup) {
        phases.push_back(phase.name + ' ' + FormatDuration(static_cast<double>(phase.duration)));
      }
      prose_.Figures("start-up", phases);
    }
  }

  void WriteFigures(const NetworkSummary& network) {
    std::vector<std::string> figures;
    if (network.inferences.count > 0) {
      figures = {"median " + FormatDuration(network.inferences.median),
                 "p90 " + FormatDuration(network.inferences.p90)};
    } else if (network.finished > 0) {
      figures = {"none after the warm-up"};
    }
    if (network.first && network.warmup > 0) {
      figures.push_back("first " + FormatDuration(static_cast<double>(*network.first)));
    }
    prose_.Figures("inference", figures);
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

  void WriteLayers(const NetworkSummary& network) {
    TextTable table({{"layer", kLeft, true},
                     {"operator"},
                     {"backend"},
                     {"median", kRight},
                     {"p90", kRight},
                     {"share", kRight},
                     {""}});
    const std::size_t shown = RowsShown(network.ranking.size(), top_);
    double largest = 0;
    bool timed_gpu = false;
    bool untimed_gpu = false;
    for (const LayerSummary& row : network.layers) {
      largest = std::max(largest, row.share);
      if (model_.layers[row.layer].backend != kGpuBackend) continue;
      (row.kernels.total > 0 ? timed_gpu : untimed_gpu) = true;
    }
    for (const std::size_t position : std::span(network.ranking).first(shown)) {
      const LayerSummary& row = network.layers[position];
      const Layer& layer = model_.layers[row.layer];
      table.AddRow({{DisplayName(layer)},
                    {layer.op},
                    {layer.backend},
                    {MedianOrDash(row.cost)},
                    {row.cost.count > 0 ? FormatDuration(row.cost.p90) : "-"},
                    {FormatPercent(row.share)},
                    {Bar(row.share / largest, kBarWidth), Ink::kBlue}});
    }
    prose_.Table(table);
    NoteHiddenRows(network.ranking.size() - shown);
    if (timed_gpu) {
      prose_.Footnote(
          "GpuAcc layers show their kernels' time. Waiting for them is not counted again.");
    } else if (untimed_gpu) {
      prose_.Footnote("GpuAcc times are the time to enqueue, not to run.");
    }
  }

  void WriteGroups() {
    const std::string title(NameOf(summary_.by));
    TextTable table({{title, kLeft, true},
                     {"layers", kRight},
                     {"per inference", kRight},
                     {"median call", kRight},
                     {"share", kRight},
                     {""}});
    const std::size_t shown = RowsShown(summary_.groups.size(), top_);
    for (const Group& group : std::span(summary_.groups).first(shown)) {
      table.AddRow({{group.name.empty() ? "(unknown)" : group.name},
                    {std::to_string(group.layers)},
                    {FormatDuration(group.per_inference)},
                    {MedianOrDash(group.cost)},
                    {FormatPercent(group.share)},
                    {Bar(group.share / summary_.groups.front().share, kBarWidth), Ink::kBlue}});
    }
    prose_.Table(table);
    NoteHiddenRows(summary_.groups.size() - shown);
    const bool untold = std::all_of(summary_.groups.begin(), summary_.groups.end(),
                                    [](const Group& group) { return group.name.empty(); });
    if (untold && summary_.by != GroupBy::kBackend) {
      prose_.Footnote(fmt::format("This input names no {}s. Profiler reports name them{}.", title,
                                  summary_.by == GroupBy::kKernel
                                      ? " only for layers that ran on CpuAcc or GpuAcc"
                                      : ", and --report joins one to a capture"));
    }
  }

  void NoteHiddenRows(std::size_t count) {
    if (count > 0) prose_.Footnote(fmt::format("… {} more (--top 0 shows all)", count));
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
  std::size_t top_;
  Prose prose_;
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
