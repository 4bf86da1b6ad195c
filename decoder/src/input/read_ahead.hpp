// Reads and decompresses on a second thread while the caller works on the chunk before.
#pragma once

#include <array>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "input/source.hpp"

namespace inferlap::input {

class ReadAhead {
 public:
  explicit ReadAhead(Source& source) : source_(source) {}
  ReadAhead(const ReadAhead&) = delete;
  ReadAhead& operator=(const ReadAhead&) = delete;
  ~ReadAhead();

  // Valid until the next call, and empty at the end. Throws what the source threw.
  Bytes Next();

 private:
  static constexpr std::size_t kChunkBytes = std::size_t{128} << 10;

  // Some processors copy from the kernel several times slower to a place just past a page's start.
  struct alignas(4096) Chunk {
    std::array<std::byte, kChunkBytes> space;
    Bytes filled;
  };

  // Fills the chunk of that number, and says whether more may follow.
  bool Fill(std::size_t number);
  void Run();

  Source& source_;
  std::array<std::unique_ptr<Chunk>, 16> chunks_;
  std::thread thread_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::size_t filled_ = 0;
  std::size_t taken_ = 0;
  bool ended_ = false;
  std::exception_ptr failure_;
};

}  // namespace inferlap::input
