// The CSV file of ONNX Runtime's QNN provider, for the table of input formats.
#pragma once

#include <memory>

#include "import/tables/table_importer.hpp"
#include "inferlap/decoder/qnn/events.hpp"

namespace inferlap::qnn {

extern const Runtime kRuntime;

Recognition RecogniseCsv(const Input& input);
std::unique_ptr<Importer> BeginCsv(const Input& input, const LoadOptions& options);

void Print(const Profile& profile, RecordWriter& out);
void Fill(const Profile& profile, const LoadOptions& options, tables::TableBuilder& builder);

}  // namespace inferlap::qnn
