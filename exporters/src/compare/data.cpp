// Profiles side by side for programs: inferlap.compare/1, and CSV.
#include <fmt/format.h>

#include <array>

#include "compare/writers.hpp"
#include "inferlap/exporters/summary_formats.hpp"
#include "text/escape.hpp"
#include "text/json_writer.hpp"

namespace inferlap::compare {
namespace {

using Cell = SideBySide::Cell;

std::string_view StatusOf(const Cell& cell) {
  constexpr std::array kNames{"absent", "present", "fused", "probably-fused"};
  return kNames.at(static_cast<std::size_t>(cell.presence));
}

std::optional<std::string_view> UnlessEmpty(std::string_view text) {
  return text.empty() ? std::nullopt : std::optional(text);
}

void AddChanges(JsonWriter& json, const SideBySide& table) {
  json.Key("changes").BeginArray();
  for (std::size_t input = 1; input < table.inputs.size(); ++input) {
    const InputChanges changes = ChangesOf(table, input);
    json.BeginObject().Field("input", input).Field("matched", changes.matched);
    json.Field("matched_by_order", changes.matched_by_order);
    const auto name = [&](std::size_t row) { return std::string_view(table.rows[row].name); };
    json.List("fused", changes.fused, name);
    json.List("unfused", changes.unfused, name);
    json.List("added", changes.added, name);
    json.List("removed", changes.removed, name);
    json.EndObject();
  }
  json.EndArray();
}

}  // namespace

void WriteJson(const SideBySide& table, const CompareStyle& style, std::ostream& out) {
  using Input = SideBySide::Input;
  const bool by_layer = table.by == GroupBy::kLayer;
  WriteJsonDocument(out, "inferlap.compare/1", 2, [&](JsonWriter& json) {
    json.Field("by", NameOf(table.by));
    json.List("inputs", table.inputs, &Input::name);
    json.List("runtimes", table.inputs, &Input::runtime);
    json.List("inference_ns", table.inputs,
              [](const Input& input) { return input.inference.time; });
    json.Key("rows").BeginArray();
    for (const SideBySide::Row* row : TopRows(table, style.top.value_or(0))) {
      json.BeginObject().TextField("name", row->name);
      json.List("per_inference_ns", row->cells, &Cell::time);
      json.List("ratios", row->cells, &Cell::ratio);
      if (by_layer) {
        json.TextField("operator", row->op).TextField("network", row->network);
        json.List("statuses", row->cells, StatusOf);
        json.List("names", row->cells, [](const Cell& cell) { return UnlessEmpty(cell.name); });
        json.List("backends", row->cells,
                  [](const Cell& cell) { return UnlessEmpty(cell.backend); });
      }
      json.EndObject();
    }
    json.EndArray();
    if (by_layer) AddChanges(json, table);
  });
}

void WriteCsv(const SideBySide& table, const CompareStyle& style, std::ostream& out) {
  const auto number = [](std::optional<double> value) {
    return value ? fmt::to_string(*value) : "";
  };
  Buffer csv(out);
  csv << "name,operator,network";
  for (std::size_t i = 0; i < table.inputs.size(); ++i)
    csv << fmt::format(",{0}_ns,{0}_ratio,{0}_status", LetterOf(i));
  csv << '\n';
  for (const SideBySide::Row* row : TopRows(table, style.top.value_or(0))) {
    csv << fmt::format("{},{},{}", CsvField(row->name), CsvField(row->op), CsvField(row->network));
    for (const Cell& cell : row->cells)
      csv << fmt::format(",{},{},{}", number(cell.time), number(cell.ratio), StatusOf(cell));
    csv << '\n';
  }
  csv.Flush();
}

}  // namespace inferlap::compare
