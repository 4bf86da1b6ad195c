// Narrows a model to one network, or to a range of inferences.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "inferlap/model/model.hpp"

namespace inferlap {

struct Selection {
  // A network's id or name; "STREAM:ID" where several streams use that id. Empty for all.
  std::string network;
  // The inferences numbered from `first` up to but not including `end`, in each network.
  std::uint32_t first = 0;
  std::optional<std::uint32_t> end;
};

// Throws Error, listing what there is, if nothing matches.
Model Select(Model model, const Selection& selection);

}  // namespace inferlap
