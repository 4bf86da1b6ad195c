// The answer to "is this input whole?", for people and for scripts.
#include <fmt/format.h>

#include "inferlap/exporters/inspect.hpp"
#include "inferlap/model/averages.hpp"
#include "inferlap/model/units.hpp"
#include "json_parts.hpp"
#include "text/text_table.hpp"

namespace inferlap {

void WriteCheckText(const Model& model, const Terminal& terminal, std::ostream& out) {
  const std::string verdict = model.IsWhole() ? Paint("whole", Ink::kGreen, terminal)
                                              : Paint("not whole", Ink::kRed, terminal);
  std::string read;
  for (const auto& [count, noun] :
       {std::pair(model.census.packets, "packet"), std::pair(model.census.reports, "report"),
        std::pair(model.census.records, "record")}) {
    if (count > 0) read += FormatCount(count, noun) + ", ";
  }
  out << fmt::format("{}: {}\n  {}{}, {}, {}\n", Printable(model.name), verdict, read,
                     FormatCount(model.networks.size(), "network"),
                     FormatCount(model.layers.size(), "layer"),
                     HasAverages(model) ? "averages only"
                                        : FormatCount(model.inferences.size(), "inference") + ", " +
                                              FormatCount(model.executions.size(), "execution"));
  for (const Diagnostic& diagnostic : model.diagnostics) {
    const ProblemInfo& info = InfoOf(diagnostic.problem);
    const Ink ink = info.severity == Severity::kInfo ? Ink::kBlue : Ink::kYellow;
    out << fmt::format("\n{} [{}]\n", Paint(NameOf(info.severity), ink, terminal), info.code)
        << Wrap("  ", Describe(diagnostic), terminal);
  }
}

void WriteCheckJson(const Model& model, std::ostream& out) {
  const Census& census = model.census;
  WriteJsonDocument(out, "inferlap.check/1", 3, [&](JsonWriter& json) {
    json.Field("input", model.name)
        .Field("whole", model.IsWhole())
        .Field("lost_data", model.LostData())
        .Field("streams", model.processes.size())
        .Field("reports", census.reports)
        .Field("packets", census.packets)
        .Field("records", census.records);
    json.Key("messages")
        .BeginObject()
        .Field("labels", census.labels)
        .Field("entities", census.entities)
        .Field("event_classes", census.event_classes)
        .Field("relationships", census.relationships)
        .Field("events", census.events)
        .EndObject();
    json.Field("networks", model.networks.size())
        .Field("layers", model.layers.size())
        .Field("inferences", model.inferences.size())
        .Field("executions", model.executions.size());
    AddDiagnostics(json, model);
  });
}

}  // namespace inferlap
