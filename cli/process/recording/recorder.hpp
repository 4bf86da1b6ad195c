// Runs a recording from its start to its end: the collector, the command and the live line.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "inferlap/decoder/armnn/collector.hpp"
#include "process/child_process.hpp"
#include "process/recording/capture_files.hpp"

namespace inferlap::cli {

struct RecordingPlan {
  CollectorOptions collector;
  std::vector<std::string> command;  // Empty to wait for applications that others start.
  ChildOptions child;
  std::optional<std::chrono::microseconds> duration;
};

struct RecordingOutcome {
  CollectorStatus status;
  bool interrupted = false;
  std::optional<ChildEnd> command;  // Only if it ended of its own accord.
};

// Returns once every file is closed and the command has ended.
RecordingOutcome Record(const RecordingPlan& plan, CaptureFiles& files);

}  // namespace inferlap::cli
