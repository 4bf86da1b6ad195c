// PyTorch's row in the table of input formats.
#pragma once

#include <memory>

#include "import/importer.hpp"

namespace inferlap::pytorch {

extern const Runtime kRuntime;
extern const GraphRules kGraphRules;

// The layers' back end in a trace that has work on a device, and in one that has none.
inline constexpr std::string_view kDevice = "GPU";
inline constexpr std::string_view kHost = "CPU";

Recognition Recognise(const Input& input);
std::unique_ptr<Importer> BeginTrace(const Input& input, const LoadOptions& options);

}  // namespace inferlap::pytorch
