// Turns the profiles of ExecuTorch into a model.
#pragma once

#include <string_view>

#include "import/tables/table_importer.hpp"
#include "inferlap/decoder/executorch/etdump.hpp"

namespace inferlap::executorch {

extern const Runtime kRuntime;

void Print(const Dump& dump, RecordWriter& out);
void Fill(const Dump& dump, const LoadOptions& options, tables::TableBuilder& builder);

// A dump names neither the library of kernels nor the delegate.
inline constexpr std::string_view kOwnKernels = "CPU";
inline constexpr std::string_view kDelegate = "delegate";

inline constexpr std::string_view kDelegateCall = "DELEGATE_CALL";
inline constexpr std::string_view kOperatorCall = "OPERATOR_CALL";

}  // namespace inferlap::executorch
