// The files of a recording: one per application, each written in place as its bytes arrive.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "inferlap/decoder/armnn/collector.hpp"

namespace inferlap::cli {

class CaptureFiles {
 public:
  // Touches nothing, so that an older file survives if no application comes. Throws Error if
  // `path` cannot be written, or exists and `force` is not given.
  CaptureFiles(std::string path, bool force);

  // The first application gets the path itself, and each later one a new file beside it that has
  // its pid in the name. A pipe or a device takes only the first. Throws Error.
  std::unique_ptr<CaptureOutput> Open(const Application& application);

  // Whether the output is a pipe or a device, which cannot be read back.
  [[nodiscard]] bool IsStream() const { return is_stream_; }
  // Of those opened so far.
  [[nodiscard]] const std::vector<std::string>& Paths() const { return paths_; }

 private:
  std::string path_;
  bool force_;
  bool is_stream_ = false;
  std::vector<std::string> paths_;
};

}  // namespace inferlap::cli
