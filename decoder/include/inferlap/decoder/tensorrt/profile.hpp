// What TensorRT's trtexec prints and exports. Times are in nanoseconds.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "inferlap/decoder/limits.hpp"
#include "inferlap/decoder/table_reader.hpp"

namespace inferlap::tensorrt {

// A layer of the engine, from --exportProfile or --dumpProfile.
struct Row {
  std::uint64_t offset = 0;
  std::string name;
  double total = 0;  // Over all iterations.
  std::optional<double> mean;
  std::optional<double> median;
  // How far the printed figures may be from the true ones.
  double total_rounding = 0;
  double mean_rounding = 0;
};

// An inference, from --exportTimes.
struct Timing {
  std::uint64_t offset = 0;
  double start = 0;  // When the computing began, counted from the start of the benchmark.
  double compute = 0;
  std::optional<double> latency;  // With the copies to and from the GPU.
};

// A layer of the engine, from --exportLayerInfo.
struct Description {
  std::uint64_t offset = 0;
  std::string name;
  std::string type;
};

struct Benchmark {
  tables::RunFacts facts;  // The latency is the GPU's compute time, from a run without profiling.
  bool from_log = false;
  bool uses_dla = false;
  bool has_auxiliary_streams = false;
  // The number of inferences that were profiled, including the warm-up.
  std::optional<std::uint64_t> iterations;
  std::vector<Row> rows;
  std::optional<Row> total;
  std::vector<Timing> timings;
  std::vector<Description> descriptions;
};

struct Profile : tables::Records {
  std::vector<Benchmark> benchmarks;
};

std::unique_ptr<tables::Reader> NewLogReader(Profile& profile, const Limits& limits);
// For any of the three JSON files.
std::unique_ptr<tables::Reader> NewJsonReader(Profile& profile, const Limits& limits);
bool BeginsLikeJson(Bytes head);

}  // namespace inferlap::tensorrt
