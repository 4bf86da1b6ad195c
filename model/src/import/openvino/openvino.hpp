// Turns the profiles of OpenVINO into a model.
#pragma once

#include <string_view>

#include "import/tables/table_importer.hpp"
#include "inferlap/decoder/openvino/profile.hpp"

namespace inferlap::openvino {

extern const Runtime kRuntime;

void Print(const Profile& profile, RecordWriter& out);
void Fill(const Profile& profile, const LoadOptions& options, tables::TableBuilder& builder);

// A layer's back end is its device, with this after it if its kernel is a reference one.
inline constexpr std::string_view kReferenceMark = "ref";
// The back end of a step that a GPU's model runs on the CPU.
inline constexpr std::string_view kHost = "host";

}  // namespace inferlap::openvino
