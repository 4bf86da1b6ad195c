// Finds what differs between two samples of a layer, other than its time.
#pragma once

#include <span>
#include <vector>

#include "inferlap/model/gate.hpp"

namespace inferlap::gate {

// Two of the values of LayerChange::what.
inline constexpr const char* kNameDiffers = "name";
inline constexpr const char* kBackendDiffers = "back end";

// A fact that only one of the samples has does not count as a difference.
std::vector<LayerChange> DifferencesOf(const LayerSample& before, const LayerSample& after);

// Whether more than the name differs, so that the layer may well take a different time.
bool DoesOtherWork(std::span<const LayerChange> differences);

}  // namespace inferlap::gate
