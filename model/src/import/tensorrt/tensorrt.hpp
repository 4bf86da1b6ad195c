// Turns the profiles of TensorRT into a model.
#pragma once

#include <string_view>

#include "import/tables/table_importer.hpp"
#include "inferlap/decoder/tensorrt/profile.hpp"

namespace inferlap::tensorrt {

extern const Runtime kRuntime;
extern const GraphRules kGraphRules;

void Print(const Profile& profile, RecordWriter& out);
void Fill(const Profile& profile, const LoadOptions& options, tables::TableBuilder& builder);

inline constexpr std::string_view kGpu = "GPU";
inline constexpr std::string_view kDla = "DLA";

// A profile names no operators, but the layers that TensorRT adds have telling names.
bool IsReformat(std::string_view name);
// A part of the model that is one row, such as "{ForeignNode[a...b]}".
bool IsRegion(std::string_view name);
// A row that hands data to a DLA, or waits for it.
bool IsOfDla(std::string_view name);

}  // namespace inferlap::tensorrt
