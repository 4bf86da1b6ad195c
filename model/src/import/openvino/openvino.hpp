// OpenVINO, for the table of input formats.
#pragma once

#include <memory>
#include <string_view>

#include "import/tables/table_importer.hpp"
#include "inferlap/decoder/openvino/profile.hpp"

namespace inferlap::openvino {

extern const Runtime kRuntime;

std::unique_ptr<Importer> BeginLog(const Input& input, const LoadOptions& options);
Recognition RecogniseCsv(const Input& input);
std::unique_ptr<Importer> BeginCsv(const Input& input, const LoadOptions& options);
Recognition RecogniseJson(const Input& input);
std::unique_ptr<Importer> BeginJson(const Input& input, const LoadOptions& options);

void Print(const Profile& profile, RecordWriter& out);
void Fill(const Profile& profile, const LoadOptions& options, tables::TableBuilder& builder);

// A layer's back end is its device, with this after it if its kernel is a reference one.
inline constexpr std::string_view kReferenceMark = "ref";
// The back end of a step that a GPU's model runs on the CPU.
inline constexpr std::string_view kHost = "host";

}  // namespace inferlap::openvino
