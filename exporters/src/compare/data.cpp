// Profiles side by side for programs: inferlap.compare/1, and CSV.
#include <fmt/format.h>

#include <array>
#include <functional>

#include "compare/writers.hpp"
#include "summary/summary_writers.hpp"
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

template <typename Items, typename Get>
void AddList(JsonWriter& json, std::string_view key, const Items& items, Get get) {
  json.Key(key).BeginArray();
  for (const auto& item : items) json.Value(std::invoke(get, item));
  json.EndArray();
}

void AddChanges(JsonWriter& json, const SideBySide& table) {
  json.Key("changes").BeginArray();
  for (std::size_t input = 1; input < table.inputs.size(); ++input) {
    const LayerChanges changes = ChangesOf(table, input);
    json.BeginObject().Field("input", input).Field("matched", changes.matched);
    json.Field("matched_by_order", changes.matched_by_order);
    const auto name = [&](std::size_t row) { return std::string_view(table.rows[row].name); };
    AddList(json, "fused", changes.fused, name);
    AddList(json, "unfused", changes.unfused, name);
    AddList(json, "added", changes.added, name);
    AddList(json, "removed", changes.removed, name);
    json.EndObject();
  }
  json.EndArray();
}

}  // namespace

void WriteJson(const SideBySide& table, const CompareStyle& style, std::ostream& out) {
  using Input = SideBySide::Input;
  const bool by_layer = table.by == GroupBy::kLayer;
  Buffer buffer(out);
  JsonWriter json(buffer, 2);
  json.BeginObject().Field("schema", "inferlap.compare/1").Field("by", NameOf(table.by));
  AddList(json, "inputs", table.inputs, &Input::name);
  AddList(json, "runtimes", table.inputs, &Input::runtime);
  AddList(json, "inference_ns", table.inputs,
          [](const Input& input) { return input.inference.time; });
  json.Key("rows").BeginArray();
  for (const SideBySide::Row* row : TopRows(table, style.top.value_or(0))) {
    json.BeginObject().TextField("name", row->name);
    AddList(json, "per_inference_ns", row->cells, &Cell::time);
    AddList(json, "ratios", row->cells, &Cell::ratio);
    if (by_layer) {
      json.TextField("operator", row->op).TextField("network", row->network);
      AddList(json, "statuses", row->cells, StatusOf);
      AddList(json, "names", row->cells, [](const Cell& cell) { return UnlessEmpty(cell.name); });
      AddList(json, "backends", row->cells,
              [](const Cell& cell) { return UnlessEmpty(cell.backend); });
    }
    json.EndObject();
  }
  json.EndArray();
  if (by_layer) AddChanges(json, table);
  json.EndObject();
  (buffer << '\n').Flush();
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
