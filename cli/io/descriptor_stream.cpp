#include "io/descriptor_stream.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <future>
#include <ostream>
#include <system_error>

#include "inferlap/decoder/error.hpp"
#include "inferlap/model/units.hpp"
#include "io/block_writer.hpp"
#include "io/console.hpp"

namespace inferlap::cli {
namespace {

// Fills one block while the other is written.
class DoubleBuffer final : public std::streambuf {
 public:
  DoubleBuffer(BlockWriter& writer, std::function<void(std::uint64_t)> progress)
      : writer_(writer), progress_(std::move(progress)) {}

  void Finish() {
    Wait();
    writer_.Write(filling_, BlockWriter::Then::kEnd);
  }

 private:
  static constexpr std::size_t kBlockBytes = std::size_t{2} << 20;

  std::streamsize xsputn(const char* data, std::streamsize count) override {
    filling_.append(data, count);
    if (filling_.size() < kBlockBytes) return count;
    Wait();
    filling_.swap(writing_);
    filling_.clear();
    written_ = std::async(std::launch::async,
                          [this] { writer_.Write(writing_, BlockWriter::Then::kMore); });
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
  BlockWriter writer(fd, name, compress ? BlockWriter::Gzip::kQuick : BlockWriter::Gzip::kNone);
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
