// The layers inside one call of a delegate. Each delegate times its events in its own way.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "import/executorch/clock.hpp"
#include "import/tables/inferences.hpp"

namespace inferlap::executorch {

struct DelegateLayers {
  std::vector<tables::ListedExecution>
      executions;  // In order, and within the call. Empty if none can be used.
  std::string_view limitation;
};

DelegateLayers LayersOfCall(std::span<const ProfileEvent* const> events, const ProfileEvent& call,
                            Span call_span, const Clock& clock);

}  // namespace inferlap::executorch
