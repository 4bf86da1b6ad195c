// The summary as one rectangular table: a row for each layer or group.
#include <fmt/format.h>

#include <map>
#include <utility>

#include "summary/summary_writers.hpp"
#include "text/buffer.hpp"
#include "text/escape.hpp"

namespace inferlap {
namespace {

constexpr std::string_view kStatsColumns =
    "count,total_ns,min_ns,median_ns,mean_ns,p90_ns,p99_ns,max_ns,stddev_ns";

std::string StatsFields(const Stats& s) {
  if (s.count == 0) return "0,0,,,,,,,";
  return fmt::format("{},{},{},{},{},{},{},{},{}", s.count, s.total, s.min, s.median, s.mean, s.p90,
                     s.p99, s.max, s.count > 1 ? fmt::to_string(s.stddev) : "");
}

std::string Optional(std::optional<double> number) { return number ? fmt::to_string(*number) : ""; }

std::string StatsFields(const Average& a, std::optional<double> total = {}) {
  if (!total) total = a.Total();
  return fmt::format("{},{},{},{},{},{},{},{},{}", a.count ? fmt::to_string(*a.count) : "",
                     total ? fmt::format("{:.0f}", *total) : "", Optional(a.min),
                     Optional(a.median), Optional(a.mean), Optional(a.p90), Optional(a.p99),
                     Optional(a.max), Optional(a.stddev));
}

void AppendFinding(std::string& cell, const Finding& finding) {
  cell += fmt::format("{}[{}] {} {}", cell.empty() ? "" : " ", finding.code, finding.message,
                      finding.advice);
}

void WriteGroupRows(const Summary& summary, std::size_t top, Buffer& csv) {
  std::string findings;
  for (const Finding& finding : summary.findings) AppendFinding(findings, finding);
  csv << "name," << kStatsColumns << ",layers,per_inference_ns,share,findings\n";
  for (const Group& group :
       std::span(summary.groups).first(RowsShown(summary.groups.size(), top))) {
    csv << fmt::format(
        "{},{},{},{},{},{}\n", CsvField(group.name),
        group.is_of_averages ? StatsFields({}, group.total_of_averages) : StatsFields(group.cost),
        group.layers, group.per_inference, group.share, CsvField(std::exchange(findings, {})));
  }
}

void WriteLayerRows(const Model& model, const Summary& summary, const SummaryStyle& style,
                    Buffer& csv) {
  std::vector<const LayerSummary*> rows;
  std::map<LayerId, std::string> findings;
  for (const NetworkSummary& network : summary.networks) {
    for (const LayerSummary* layer : TopLayersInRunOrder(network, style)) {
      rows.push_back(layer);
      findings[layer->layer];
    }
  }
  // A finding stands on the row of the layer most to blame, or else on the first.
  for (const Finding& finding : summary.findings) {
    const bool blames = !finding.layers.empty() && findings.contains(finding.layers.front());
    if (!rows.empty())
      AppendFinding(findings[blames ? finding.layers[0] : rows[0]->layer], finding);
  }

  csv << "stream,network,id,name,backend,operator," << kStatsColumns
      << ",cost_median_ns,share,findings,per_inference_ns,self_ns,parent,macs,bytes\n";
  for (const LayerSummary* row : rows) {
    const Layer& layer = model.layers[row->layer];
    const Network& network = model.networks[layer.network];
    csv << fmt::format(
        "{},{},{},{},{},{},{},{},{},{},{},{},{},{},{}\n", network.process.index, network.id,
        layer.id, CsvField(layer.name), CsvField(layer.backend), CsvField(layer.op),
        layer.average ? StatsFields(*layer.average) : StatsFields(row->wall),
        row->cost.count > 0 ? fmt::to_string(row->cost.median) : "", row->share,
        CsvField(findings[row->layer]), Optional(row->per_inference),
        row->self ? fmt::to_string(*row->self) : "",
        layer.parent ? fmt::to_string(model.layers[layer.parent].id) : "",
        row->macs ? fmt::to_string(*row->macs) : "", row->bytes ? fmt::to_string(*row->bytes) : "");
  }
}

}  // namespace

void WriteSummaryCsv(const Model& model, const Summary& summary, const SummaryStyle& style,
                     std::ostream& out) {
  Buffer csv(out);
  if (summary.by == GroupBy::kLayer) {
    WriteLayerRows(model, summary, style, csv);
  } else {
    WriteGroupRows(summary, style.top.value_or(0), csv);
  }
  csv.Flush();
}

}  // namespace inferlap
