// Output about an input itself: every record in it, and whether it is whole.
#pragma once

#include <cstdint>
#include <iosfwd>

#include "inferlap/decoder/input.hpp"
#include "inferlap/exporters/terminal.hpp"
#include "inferlap/model/load.hpp"
#include "inferlap/model/model.hpp"

namespace inferlap {

enum class DumpFormat : std::uint8_t { kText, kJsonLines };

// Writes each record as it is read, with its offset. The model that comes back has the diagnostics.
Model Dump(Input& input, DumpFormat format, std::ostream& out);
Model Dump(Input& input, DumpFormat format, std::ostream& out, LoadOptions options);

void WriteCheckText(const Model& model, const Terminal& terminal, std::ostream& out);
void WriteCheckJson(const Model& model, std::ostream& out);

}  // namespace inferlap
