// A file as memory, of which only the parts that are looked at are ever read.
#pragma once

#include <memory>
#include <string>

#include "graph/readers.hpp"

namespace inferlap::graph {

class MappedFile {
 public:
  // Both throw Error.
  static MappedFile Open(const std::string& path);
  // Copies a stream into a temporary file, which has no name and vanishes with this object.
  static MappedFile Spool(const NextChunk& next);

  [[nodiscard]] Bytes Content() const { return {start_.get(), size_}; }

 private:
  MappedFile(int descriptor, const std::string& name);

  std::shared_ptr<std::byte> start_;
  std::size_t size_ = 0;
};

}  // namespace inferlap::graph
