// What recording one execution costs the thread that runs it. writer.py runs this.
#include <benchmark/benchmark.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <string>

#include "inferlap/writer/timeline_writer.hpp"

namespace inferlap::writer {
namespace {

constexpr std::size_t kLayers = 100;

// Empty executions back to back, with their share of the inference around them.
void RecordExecutions(benchmark::State& state, const Sink& sink) {
  TimelineWriter timeline(sink);
  const Network network =
      timeline.DeclareNetwork({.layers = std::vector<LayerDescription>(kLayers)});
  while (state.KeepRunningBatch(kLayers)) {
    const Inference inference(network);
    for (std::size_t layer = 0; layer < kLayers; ++layer)
      const Execution execution(inference, layer);
  }
  timeline.Flush();
}

void Discarded(benchmark::State& state) {
  RecordExecutions(state, [](std::span<const std::byte> /*bytes*/) {});
}

// With no work between executions, this waits for the file system.
void ToFile(benchmark::State& state) {
  const auto path =
      std::filesystem::temp_directory_path() / ("inferlap-bench-" + std::to_string(getpid()));
  const Sink sink = FileSink(path);
  std::filesystem::remove(path);
  RecordExecutions(state, sink);
}

// What no writer can do without.
void TwoClockReads(benchmark::State& state) {
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(std::chrono::steady_clock::now());
    benchmark::DoNotOptimize(std::chrono::steady_clock::now());
  }
}

BENCHMARK(Discarded)->Iterations(500'000);
BENCHMARK(ToFile)->Iterations(500'000);
BENCHMARK(TwoClockReads)->Iterations(500'000);

}  // namespace
}  // namespace inferlap::writer
