#include "input/source.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "inferlap/decoder/encoding.hpp"
#include "inferlap/decoder/error.hpp"

namespace inferlap::input {
namespace {

constexpr std::size_t kHeadBytes = std::size_t{64} << 10;

// Moves what fits from the front of `bytes` to `space`.
std::size_t MoveFront(Bytes& bytes, std::span<std::byte> space) {
  const std::size_t count = std::min(bytes.size(), space.size());
  std::copy_n(bytes.begin(), count, space.begin());
  bytes = bytes.subspan(count);
  return count;
}

class FileSource final : public Source {
 public:
  FileSource(const std::string& path, Context& context)
      : context_(context),
        fd_(path == "-" ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                        : ::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (fd_ < 0) Fail("cannot be opened");
  }
  FileSource(const FileSource&) = delete;
  FileSource& operator=(const FileSource&) = delete;
  ~FileSource() override { ::close(fd_); }

  void Inspect() {
    struct stat status {};
    if (::fstat(fd_, &status) != 0) Fail("cannot be read");
    if (S_ISDIR(status.st_mode)) throw Error(context_.name + " is a folder, not a file");
    if (::isatty(fd_) != 0) throw Error(context_.name + " is a terminal, with nothing piped in");
    if (S_ISREG(status.st_mode)) context_.stored_total = status.st_size;
#ifdef F_SETPIPE_SZ
    if (S_ISFIFO(status.st_mode)) ::fcntl(fd_, F_SETPIPE_SZ, 1 << 20);  // Fewer wake-ups.
#endif
  }

  std::size_t Read(std::span<std::byte> space) override {
    while (!context_.abandoned) {
      pollfd waiting{fd_, POLLIN, 0};
      if (!context_.stored_total && ::poll(&waiting, 1, 100) <= 0) continue;
      const ssize_t count = ::read(fd_, space.data(), space.size());
      if (count >= 0) {
        context_.stored_read += count;
        return count;
      }
      if (errno != EINTR && errno != EAGAIN) {
        Fail(fmt::format("cannot be read at offset {}", context_.stored_read.load()));
      }
    }
    return 0;
  }

 private:
  [[noreturn]] void Fail(std::string_view what) const {
    const std::string cause = std::generic_category().message(errno);
    throw Error(fmt::format("{} {}: {}", context_.name, what, cause));
  }

  Context& context_;
  int fd_;
};

class MemorySource final : public Source {
 public:
  MemorySource(Bytes bytes, Context& context) : bytes_(bytes), context_(context) {
    context.stored_total = bytes.size();
  }

  std::size_t Read(std::span<std::byte> space) override {
    const std::size_t count = MoveFront(bytes_, space);
    context_.stored_read += count;
    return count;
  }

 private:
  Bytes bytes_;
  Context& context_;
};

class Utf16Source final : public Source {
 public:
  explicit Utf16Source(SourcePtr source) : source_(std::move(source)) {}

  std::size_t Read(std::span<std::byte> space) override {
    while (unread_.empty()) {
      const std::size_t count = source_->Read(space);
      if (count == 0) return 0;
      text_ = decoder_.Decode(AsText(space.first(count)));
      unread_ = std::as_bytes(std::span(text_));
    }
    return MoveFront(unread_, space);
  }

 private:
  SourcePtr source_;
  Utf16Decoder decoder_;
  std::string text_;
  Bytes unread_;
};

class NewlineRepair final : public Source {
 public:
  explicit NewlineRepair(SourcePtr source) : source_(std::move(source)) {}

  std::size_t Read(std::span<std::byte> space) override {
    if (unread_.empty()) Refill();
    return MoveFront(unread_, space);
  }

 private:
  static constexpr std::byte kReturn{'\r'};

  void Refill() {
    // A return at the end of one block waits for the first byte of the next.
    block_.assign(kHeadBytes, kReturn);
    const std::size_t kept = holds_return_ ? 1 : 0;
    const std::size_t size = kept + ReadFully(*source_, std::span(block_).subspan(kept));
    holds_return_ = size == block_.size() && block_.back() == kReturn;
    std::size_t out = 0;
    for (std::size_t i = 0; i < size - (holds_return_ ? 1 : 0); ++i) {
      const bool added = block_[i] == kReturn && i + 1 < size && block_[i + 1] == std::byte{'\n'};
      if (!added) block_[out++] = block_[i];
    }
    unread_ = Bytes(block_).first(out);
  }

  SourcePtr source_;
  std::vector<std::byte> block_;
  Bytes unread_;
  bool holds_return_ = false;
};

}  // namespace

std::size_t ReadFully(Source& source, std::span<std::byte> space) {
  std::size_t filled = 0;
  while (filled < space.size()) {
    const std::size_t count = source.Read(space.subspan(filled));
    if (count == 0) break;
    filled += count;
  }
  return filled;
}

PeekedSource::PeekedSource(SourcePtr source) : source_(std::move(source)), head_(kHeadBytes) {
  head_.resize(ReadFully(*source_, head_));
  unread_ = head_;
}

std::size_t PeekedSource::Read(std::span<std::byte> space) {
  if (!unread_.empty()) return MoveFront(unread_, space);
  return head_.size() < kHeadBytes ? 0 : source_->Read(space);
}

SourcePtr OpenFile(const std::string& path, Context& context) {
  auto file = std::make_unique<FileSource>(path, context);
  file->Inspect();
  return file;
}

SourcePtr OpenMemory(Bytes bytes, Context& context) {
  return std::make_unique<MemorySource>(bytes, context);
}

SourcePtr DecodeUtf16(SourcePtr source) { return std::make_unique<Utf16Source>(std::move(source)); }

SourcePtr UndoNewlineTranslation(SourcePtr source) {
  return std::make_unique<NewlineRepair>(std::move(source));
}

}  // namespace inferlap::input
