// The table of a network's layers, for people.
#pragma once

#include <cstddef>

#include "inferlap/model/summary.hpp"
#include "summary/prose.hpp"

namespace inferlap {

inline constexpr std::size_t kShareBarWidth = 12;

// The `top` costliest layers, each under the one that it runs inside.
void WriteLayerTable(const Model& model, const NetworkSummary& network, std::size_t top,
                     Prose& prose);
void NoteHiddenRows(std::size_t count, Prose& prose);
// What stands before the name of a row that lies inside so many others.
std::string Indent(std::size_t depth);

}  // namespace inferlap
