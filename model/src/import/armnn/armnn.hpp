// Arm NN's rows in the table of input formats: timeline captures, and logs with profiler reports.
#pragma once

#include <memory>
#include <string_view>

#include "import/importer.hpp"

namespace inferlap::armnn {

extern const Runtime kRuntime;
extern const GraphRules kGraphRules;
inline constexpr std::string_view kCaptureFormat = "armnn-capture";
inline constexpr std::string_view kReportFormat = "armnn-report";

Recognition RecogniseCapture(const Input& input);
std::unique_ptr<Importer> BeginCapture(const Input& input, const LoadOptions& options);
std::unique_ptr<Importer> BeginReports(const Input& input, const LoadOptions& options);

// The capture knows the layers' names and connections; the report their operators, kernels and
// shapes.
Model Join(Model capture, const Model& report);

}  // namespace inferlap::armnn
