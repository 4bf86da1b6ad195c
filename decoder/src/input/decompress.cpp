// gzip and zstd, with any number of members. What precedes a cut or damage is kept.
#include <fmt/format.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <bit>

#include "inferlap/decoder/error.hpp"
#include "input/source.hpp"

namespace inferlap::input {
namespace {

class Decompressor : public Source {
 public:
  Decompressor(SourcePtr source, Context& context, std::string_view format)
      : source_(std::move(source)), context_(context), format_(format) {}
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;

  std::size_t Read(std::span<std::byte> space) final {
    while (!ended_) {
      if (unread_.empty()) unread_ = Bytes(block_).first(source_->Read(block_));
      const bool starved = unread_.empty();
      if (between_members_) {
        // Tapes and some archivers pad with zeros.
        while (!unread_.empty() && unread_.front() == std::byte{0}) unread_ = unread_.subspan(1);
        ended_ = starved;
        if (unread_.empty()) continue;
      }
      const Progress progress = Expand(unread_, space);
      unread_ = unread_.subspan(progress.read);
      produced_ += progress.written;
      between_members_ = progress.member_ended;
      CheckExpansion();
      if (!progress.error.empty()) {
        End(Problem::kBadCompression, fmt::format("{} says \"{}\"", format_, progress.error));
      } else if (starved && progress.written == 0 && !progress.member_ended) {
        End(Problem::kCutOff, fmt::format("the {} stream ends early", format_));
      }
      if (progress.written > 0) return progress.written;
    }
    return 0;
  }

 protected:
  struct Progress {
    std::size_t read = 0;
    std::size_t written = 0;
    bool member_ended = false;
    std::string error;
  };
  virtual Progress Expand(Bytes in, std::span<std::byte> out) = 0;

 private:
  void End(Problem problem, std::string detail) {
    ended_ = true;
    context_.diagnostics.push_back({problem, 1, produced_, std::move(detail)});
  }

  void CheckExpansion() const {
    const Limits& limits = context_.limits;
    if (produced_ <= limits.decompressed_bytes) return;
    if (produced_ / std::max<std::uint64_t>(context_.stored_read, 1) < limits.expansion) return;
    throw LimitError(fmt::format(
        "it grows past the decompressed size limit of {} bytes or {} times its own size. "
        "Raise --max-decompressed to read it",
        limits.decompressed_bytes, limits.expansion));
  }

  SourcePtr source_;
  Context& context_;
  std::string_view format_;
  std::vector<std::byte> block_ = std::vector<std::byte>(std::size_t{128} << 10);
  Bytes unread_;
  std::uint64_t produced_ = 0;
  bool between_members_ = false;
  bool ended_ = false;
};

class Gzip final : public Decompressor {
 public:
  Gzip(SourcePtr source, Context& context) : Decompressor(std::move(source), context, "gzip") {
    constexpr int kGzipWindow = 16 + MAX_WBITS;
    if (inflateInit2(&stream_, kGzipWindow) != Z_OK) throw std::bad_alloc();
  }
  ~Gzip() override { inflateEnd(&stream_); }

 private:
  Progress Expand(Bytes in, std::span<std::byte> out) override {
    stream_.next_in = reinterpret_cast<const Bytef*>(in.data());
    stream_.avail_in = static_cast<uInt>(in.size());
    stream_.next_out = reinterpret_cast<Bytef*>(out.data());
    stream_.avail_out = static_cast<uInt>(out.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    Progress progress{in.size() - stream_.avail_in, out.size() - stream_.avail_out,
                      status == Z_STREAM_END};
    if (progress.member_ended) {
      inflateReset(&stream_);
    } else if (status != Z_OK && status != Z_BUF_ERROR) {
      progress.error = stream_.msg != nullptr ? stream_.msg : zError(status);
    }
    return progress;
  }

  z_stream stream_{};
};

class Zstd final : public Decompressor {
 public:
  Zstd(SourcePtr source, Context& context) : Decompressor(std::move(source), context, "zstd") {
    if (stream_ == nullptr) throw std::bad_alloc();
    // `zstd --long` needs a larger window than the library allows unasked.
    constexpr int kDefaultWindowLog = 27;
    const int fitting = static_cast<int>(std::bit_width(context.limits.memory_bytes)) - 1;
    const int largest = ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound;
    ZSTD_DCtx_setParameter(stream_, ZSTD_d_windowLogMax,
                           std::clamp(fitting, kDefaultWindowLog, largest));
  }
  ~Zstd() override { ZSTD_freeDStream(stream_); }

 private:
  Progress Expand(Bytes in, std::span<std::byte> out) override {
    ZSTD_inBuffer from{in.data(), in.size(), 0};
    ZSTD_outBuffer to{out.data(), out.size(), 0};
    const std::size_t status = ZSTD_decompressStream(stream_, &to, &from);
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation) throw std::bad_alloc();
    if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge) {
      throw LimitError(
          "its zstd window is larger than the memory limit. Raise --max-memory to read it");
    }
    return {from.pos, to.pos, status == 0,
            ZSTD_isError(status) != 0 ? ZSTD_getErrorName(status) : ""};
  }

  ZSTD_DStream* stream_ = ZSTD_createDStream();
};

}  // namespace

SourcePtr Gunzip(SourcePtr source, Context& context) {
  return std::make_unique<Gzip>(std::move(source), context);
}

SourcePtr Unzstd(SourcePtr source, Context& context) {
  return std::make_unique<Zstd>(std::move(source), context);
}

}  // namespace inferlap::input
