// Checks that a model file is the one that a profiled network was made from.
#pragma once

#include <string>

#include "graph/pairing.hpp"

namespace inferlap::graph {

struct ModelFileCheck {
  ModelMatch match;
  // Says how the profile differs from the file. It is empty if they belong together.
  std::string mismatch;
};

ModelFileCheck CheckModelFile(Pairing& pairing);

}  // namespace inferlap::graph
