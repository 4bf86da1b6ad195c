#include "io/descriptor_stream.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <cerrno>
#include <future>
#include <ostream>
#include <system_error>
#include <vector>

#include "inferlap/decoder/error.hpp"
#include "inferlap/model/units.hpp"
#include "io/console.hpp"

namespace inferlap::cli {
namespace {

class BlockWriter {
 public:
  BlockWriter(int fd, std::string name, bool compress)
      : fd_(fd), name_(std::move(name)), compress_(compress) {
    // One gzip member, because Perfetto reads no second.
    constexpr int kGzipWindow = 16 + MAX_WBITS;
    constexpr int kQuickLevel = 3;
    if (compress_ &&
        deflateInit2(&zlib_, kQuickLevel, Z_DEFLATED, kGzipWindow, 8, Z_DEFAULT_STRATEGY) != Z_OK) {
      throw std::bad_alloc();
    }
  }
  BlockWriter(const BlockWriter&) = delete;
  BlockWriter& operator=(const BlockWriter&) = delete;
  ~BlockWriter() {
    if (compress_) deflateEnd(&zlib_);
  }

  void Write(std::string_view block, bool last) {
    if (!compress_) return WriteAll(block);
    zlib_.next_in = reinterpret_cast<const Bytef*>(block.data());
    zlib_.avail_in = static_cast<uInt>(block.size());
    std::vector<char> packed(std::size_t{256} << 10);
    do {
      zlib_.next_out = reinterpret_cast<Bytef*>(packed.data());
      zlib_.avail_out = static_cast<uInt>(packed.size());
      deflate(&zlib_, last ? Z_FINISH : Z_NO_FLUSH);
      WriteAll({packed.data(), packed.size() - zlib_.avail_out});
    } while (zlib_.avail_out == 0);
  }

 private:
  void WriteAll(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t count = ::write(fd_, bytes.data(), bytes.size());
      if (count >= 0) {
        bytes.remove_prefix(count);
      } else if (errno == EAGAIN) {
        pollfd waiting{fd_, POLLOUT, 0};
        ::poll(&waiting, 1, -1);
      } else if (errno != EINTR) {
        FailToWrite(name_);
      }
    }
  }

  int fd_;
  std::string name_;
  bool compress_;
  z_stream zlib_{};
};

// Fills one block while the other is written.
class DoubleBuffer final : public std::streambuf {
 public:
  DoubleBuffer(BlockWriter& writer, std::function<void(std::uint64_t)> progress)
      : writer_(writer), progress_(std::move(progress)) {}

  void Finish() {
    Wait();
    writer_.Write(filling_, true);
  }

 private:
  static constexpr std::size_t kBlockBytes = std::size_t{2} << 20;

  std::streamsize xsputn(const char* data, std::streamsize count) override {
    filling_.append(data, count);
    if (filling_.size() < kBlockBytes) return count;
    Wait();
    filling_.swap(writing_);
    filling_.clear();
    written_ = std::async(std::launch::async, [this] { writer_.Write(writing_, false); });
    progress_(total_ += writing_.size());
    return count;
  }

  int_type overflow(int_type character) override {
    const char byte = traits_type::to_char_type(character);
    if (character != traits_type::eof()) xsputn(&byte, 1);
    return traits_type::not_eof(character);
  }

  void Wait() {
    if (written_.valid()) written_.get();
  }

  BlockWriter& writer_;
  std::function<void(std::uint64_t)> progress_;
  std::uint64_t total_ = 0;
  std::string filling_;
  std::string writing_;
  std::future<void> written_;  // Last, so that its destructor waits while the blocks still exist.
};

}  // namespace

void WriteToDescriptor(int fd, const std::string& name, bool compress,
                       const std::function<void(std::ostream&)>& write) {
  BlockWriter writer(fd, name, compress);
  StatusLine status;
  DoubleBuffer buffer(writer, [&](std::uint64_t bytes) {
    if (fd != STDOUT_FILENO) status.Show(fmt::format("writing {}: {}", name, FormatBytes(bytes)));
  });
  std::ostream stream(&buffer);
  stream.exceptions(std::ios::badbit);
  write(stream);
  buffer.Finish();
}

void FailToWrite(const std::string& name) {
  const std::string cause = std::generic_category().message(errno);
  throw Error(fmt::format("cannot write {}: {}", name, cause));
}

}  // namespace inferlap::cli
