// The rows in the table of input formats for a Chrome trace from any other program, and for
// inferlap's own.
#pragma once

#include <memory>

#include "import/importer.hpp"

namespace inferlap::chrome {

extern const Runtime kRuntime;

Recognition RecogniseAnyTrace(const Input& input);
std::unique_ptr<Importer> BeginAnyTrace(const Input& input, const LoadOptions& options);

Recognition RecogniseOwnTrace(const Input& input);
std::unique_ptr<Importer> BeginOwnTrace(const Input& input, const LoadOptions& options);

}  // namespace inferlap::chrome
