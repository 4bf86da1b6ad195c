// The checks behind the findings. Each looks at one network, or at one process.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "findings/checked_network.hpp"

namespace inferlap::findings {

// Where the time goes.
std::optional<Finding> CheckAllOnReference(const CheckedNetwork& checked);
std::optional<Finding> CheckReferenceBackend(const CheckedNetwork& checked);
std::optional<Finding> CheckSlowForSize(const CheckedNetwork& checked);
std::optional<Finding> CheckDataMovement(const CheckedNetwork& checked);
std::optional<Finding> CheckTimeBetweenLayers(const CheckedNetwork& checked);
std::optional<Finding> CheckProviderFallback(const CheckedNetwork& checked);
// The log's fallbacks that CheckReferenceBackend quotes, if it raises its finding.
std::vector<const Fallback*> QuotedFallbacks(const CheckedNetwork& checked);
// Reports the fallbacks that are not among `quoted`. A log does not say to which network they
// belong.
std::optional<Finding> CheckOtherFallbacks(const Process& process,
                                           const std::set<const Fallback*>& quoted);
std::optional<Finding> CheckLeftTheRuntime(const CheckedProcess& checked);
// What is done only once.
std::optional<Finding> CheckStartUp(const CheckedProcess& checked);
std::optional<Finding> CheckOnlyFirstInference(const CheckedNetwork& checked);
// How to read a GPU's times.
std::optional<Finding> CheckGpuWait(const CheckedNetwork& checked);
std::optional<Finding> CheckGpuTimes(const CheckedNetwork& checked);
std::optional<Finding> CheckDeviceIdle(const CheckedNetwork& checked);
// What the profile hides.
std::optional<Finding> CheckOpaqueLayers(const CheckedNetwork& checked);
std::optional<Finding> CheckSumOfLayers(const CheckedNetwork& checked);
// How the time changes from one inference to the next.
std::optional<Finding> CheckInputSizes(const CheckedNetwork& checked);
std::optional<Finding> CheckFirstInference(const CheckedNetwork& checked);
std::optional<Finding> CheckUnlistedFirstInference(const CheckedNetwork& checked);
std::optional<Finding> CheckOutliers(const CheckedNetwork& checked);
std::optional<Finding> CheckDrift(const CheckedNetwork& checked);

}  // namespace inferlap::findings
