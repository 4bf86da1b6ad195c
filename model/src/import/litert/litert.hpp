// Turns the profiles of LiteRT and TensorFlow Lite into a model.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "import/tables/table_importer.hpp"
#include "inferlap/decoder/litert/profile.hpp"

namespace inferlap::litert {

extern const Runtime kRuntime;
extern const GraphRules kGraphRules;

void Print(const Profile& profile, RecordWriter& out);
void Fill(const Profile& profile, const LoadOptions& options, tables::TableBuilder& builder);

inline constexpr std::string_view kOwnKernels = "CPU";
inline constexpr std::string_view kKernelPrefix = "Delegate/";

// The delegate's short name, if a row of this type stands for a whole partition.
std::optional<std::string> DelegateOfType(std::string_view type);
// How many sub-graphs an operator of this type runs at most.
std::size_t SubgraphsOfType(std::string_view type);
// Whether the row is the interpreter's own work, such as AllocateTensors.
bool IsEventType(std::string_view type);

}  // namespace inferlap::litert
