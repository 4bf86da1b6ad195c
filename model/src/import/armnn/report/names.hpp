// A report tells a workload's operator and back end, and a kernel's device, only through names.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "inferlap/model/model.hpp"

namespace inferlap::report {

// All views point into the name or at constants, and are empty where the name does not tell.
struct WorkloadName {
  std::string_view layer;
  std::string_view op;
  std::string_view backend;
  bool has_vendor_prefix = false;  // It is a class of no back end that is known here.
};

// Of "conv/1_NeonConvolution2dWorkload_Execute", or of a "..._Construct" in the details.
WorkloadName ParseWorkloadName(std::string_view name);

// Gives a back end to the names whose vendor's prefix shows only from the other names of a report.
void ShareVendorPrefixes(std::span<WorkloadName> names);

// Whether the workload maps tensors, and so has to wait for the GPU work queued before it.
bool MapsTensors(std::string_view op);

struct KernelName {
  std::uint32_t slot = 0;
  std::string_view name;
  std::string_view launch;
  bool on_gpu = false;
};

// Of "OpenClKernelTimer/1: gemm GWS[8,4096,1]".
KernelName ParseKernelName(std::string_view name);

// Whether the Compute Library runs that kernel only in the first inference of such a layer.
bool PreparesWeights(std::string_view kernel, std::string_view op);

// What a layer is called where a report names none, such as "Convolution2d_3" for the third.
std::string NumberedName(std::string_view op, std::size_t ordinal);

}  // namespace inferlap::report
