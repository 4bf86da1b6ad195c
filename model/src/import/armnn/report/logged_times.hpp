// The inference times that a log prints by itself. They serve where it holds no report.
#pragma once

#include <cstddef>
#include <vector>

#include "inferlap/model/model.hpp"

namespace inferlap::report {

// The times from one run of a program.
struct LoggedTimes {
  std::vector<Nanos> of_model;     // ExecuteNetwork's, each around all that one inference does.
  std::vector<Nanos> of_networks;  // The runtime's, each of one network, which it does not name.
  std::size_t networks_loaded = 0;

  [[nodiscard]] bool Empty() const { return of_model.empty() && of_networks.empty(); }
};

// Adds networks that have inferences and no layers.
void AddLoggedTimes(const LoggedTimes& times, ProcessId process, Model& model);

}  // namespace inferlap::report
