// Runs a benchmark's shell commands in turn, and hands over the file that each one leaves.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "process/held_signals.hpp"

namespace inferlap::cli {

// Owns a temporary folder. While it lives, a signal that would end the program becomes an Error
// from Run instead, so that the command and its children are stopped and the folder is removed.
class BenchRunner {
 public:
  BenchRunner();
  BenchRunner(const BenchRunner&) = delete;
  BenchRunner& operator=(const BenchRunner&) = delete;
  ~BenchRunner();

  // Returns the profile that the command wrote to `{}`, or without `{}` what it printed. The file
  // lasts until the next call. If the command fails, it throws an Error that begins with `title`
  // and ends with the last lines of the command's output.
  std::filesystem::path Run(const std::string& command, std::string_view title);

 private:
  HeldSignals signals_;
  std::filesystem::path folder_;
};

// Whether the command has a `{}`, which stands for the profile's path.
bool HasPlaceholder(std::string_view command);

}  // namespace inferlap::cli
