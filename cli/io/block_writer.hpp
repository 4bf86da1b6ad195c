// Writes blocks of bytes to a file descriptor, plain or as one gzip member.
#pragma once

#include <zlib.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace inferlap::cli {

class BlockWriter {
 public:
  // The values are zlib's levels.
  enum class Gzip : std::uint8_t { kNone = 0, kFastest = 1, kQuick = 3 };
  enum class Then : std::uint8_t {
    kMore = Z_NO_FLUSH,
    kFlush = Z_SYNC_FLUSH,  // All that was written so far can be read, even after SIGKILL.
    kEnd = Z_FINISH,
  };

  // The descriptor stays the caller's. `name` is for messages.
  BlockWriter(int fd, std::string name, Gzip gzip);
  BlockWriter(const BlockWriter&) = delete;
  BlockWriter& operator=(const BlockWriter&) = delete;
  ~BlockWriter();

  // Throws Error.
  void Write(std::string_view block, Then then);

 private:
  void WriteAll(std::string_view bytes) const;

  int fd_;
  std::string name_;
  bool compress_;
  z_stream zlib_{};
  std::vector<char> packed_;
};

}  // namespace inferlap::cli
