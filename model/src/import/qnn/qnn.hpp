// Turns the CSV file of ONNX Runtime's QNN provider into a model.
#pragma once

#include "import/tables/table_importer.hpp"
#include "inferlap/decoder/qnn/events.hpp"

namespace inferlap::qnn {

extern const Runtime kRuntime;

void Print(const Profile& profile, RecordWriter& out);
void Fill(const Profile& profile, const LoadOptions& options, tables::TableBuilder& builder);

}  // namespace inferlap::qnn
