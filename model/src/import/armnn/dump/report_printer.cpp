#include "import/armnn/dump/report_printer.hpp"

namespace inferlap {

void ReportPrinter::OnReport(Report report) {
  lines_.Begin(report.offset, 0, "report")
      .Field("form", report.form == ReportForm::kJson ? "json" : "table")
      .Field("line", report.line)
      .Field("whole", report.whole)
      .End();
  for (const ReportDetails& details : report.details) PrintDetails(details);
  for (const ReportEvent& section : report.sections) PrintEvent(section, 1);
}

void ReportPrinter::PrintDetails(const ReportDetails& details) {
  lines_.Begin(details.offset, 1, "details").Field("name", details.name);
  if (details.guid) lines_.Id("guid", *details.guid);
  lines_.End();
  for (const ReportDetails::Tensor& tensor : details.tensors) {
    lines_.Begin(details.offset, 2, "tensor")
        .Field("role", tensor.role)
        .Field("shape", tensor.shape)
        .Field("data_type", tensor.data_type)
        .End();
  }
  for (const auto& [key, value] : details.parameters) {
    lines_.Begin(details.offset, 2, "parameter").Field("name", key).Field("value", value).End();
  }
}

void ReportPrinter::PrintEvent(const ReportEvent& event, std::size_t depth) {
  lines_.Begin(event.offset, depth, "event").Field("name", event.name).Field("depth", depth);
  if (event.guid) lines_.Id("guid", *event.guid);
  if (!event.device.empty()) lines_.Field("device", event.device);
  lines_.End();
  for (const ReportMeasurement& measurement : event.measurements) {
    lines_.Begin(measurement.offset, depth + 1, "measurement")
        .Field("name", measurement.name)
        .List("values_ns", measurement.values, kUnreadableValue)
        .End();
  }
  for (const ReportEvent& child : event.children) PrintEvent(child, depth + 1);
}

void ReportPrinter::OnVersion(const LoggedVersion& version) {
  lines_.Begin(version.offset, 0, "version").Field("version", version.version).End();
}

void ReportPrinter::OnPhase(const LoggedPhase& phase) {
  lines_.Begin(phase.offset, 0, "phase")
      .Field("name", phase.name)
      .Field("duration_ns", phase.duration)
      .End();
}

void ReportPrinter::OnInference(const LoggedInference& inference) {
  lines_.Begin(inference.offset, 0, "inference")
      .Field("of", inference.of_one_network ? "network" : "model")
      .Field("duration_ns", inference.duration)
      .End();
}

void ReportPrinter::OnFallback(const LoggedFallback& fallback) {
  lines_.Begin(fallback.offset, 0, "fallback")
      .Field("operator", fallback.op)
      .Field("backend", fallback.by_delegate ? std::string("delegate") : fallback.backend)
      .Field("reason", fallback.reason)
      .End();
}

}  // namespace inferlap
