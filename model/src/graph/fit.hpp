// Whether a model file is the one that a network was made from.
#pragma once

#include <string>

#include "graph/pairing.hpp"

namespace inferlap::graph {

struct Fit {
  ModelMatch match;
  std::string objection;  // Why it is another model, in words about the profile. Empty if it fits.
};

Fit JudgeFit(Pairing& pairing);

}  // namespace inferlap::graph
