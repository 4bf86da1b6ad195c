#include "io/block_writer.hpp"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <new>
#include <utility>

#include "io/descriptor_stream.hpp"

namespace inferlap::cli {

BlockWriter::BlockWriter(int fd, std::string name, Gzip gzip)
    : fd_(fd), name_(std::move(name)), compress_(gzip != Gzip::kNone) {
  if (!compress_) return;
  packed_.resize(std::size_t{256} << 10);
  // One gzip member, because Perfetto reads no second.
  constexpr int kGzipWindow = 16 + MAX_WBITS;
  const auto level = static_cast<int>(gzip);
  if (deflateInit2(&zlib_, level, Z_DEFLATED, kGzipWindow, 8, Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
}

BlockWriter::~BlockWriter() {
  if (compress_) deflateEnd(&zlib_);
}

void BlockWriter::Write(std::string_view block, Then then) {
  if (!compress_) return WriteAll(block);
  zlib_.next_in = reinterpret_cast<const Bytef*>(block.data());
  zlib_.avail_in = static_cast<uInt>(block.size());
  do {
    zlib_.next_out = reinterpret_cast<Bytef*>(packed_.data());
    zlib_.avail_out = static_cast<uInt>(packed_.size());
    deflate(&zlib_, static_cast<int>(then));
    WriteAll({packed_.data(), packed_.size() - zlib_.avail_out});
  } while (zlib_.avail_out == 0);
}

void BlockWriter::WriteAll(std::string_view bytes) const {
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

}  // namespace inferlap::cli
