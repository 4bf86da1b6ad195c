// ONNX Runtime's row in the table of input formats.
#pragma once

#include <memory>

#include "import/importer.hpp"

namespace inferlap::onnxruntime {

extern const Runtime kRuntime;
extern const GraphRules kGraphRules;

// The operator of every node that stands for a compiled part of the graph.
inline constexpr std::string_view kPartition = "Partition";

Recognition Recognise(const Input& input);
std::unique_ptr<Importer> BeginProfile(const Input& input, const LoadOptions& options);

}  // namespace inferlap::onnxruntime
