// Shortens a set of long names to the parts in which they differ.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace inferlap {

// Each name in at most `width` terminal cells, with "…" for what is left out. A name that fits is
// unchanged. The others lose what most names share, and keep what tells them from each other.
// Pass all the names of a network, not only those that are shown.
std::vector<std::string> ShortNames(std::span<const std::string> names, std::size_t width);

}  // namespace inferlap
