// The stages through which an input's bytes pass: storage, decompression, decoding, newline
// repair.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "inferlap/decoder/bytes.hpp"
#include "inferlap/decoder/limits.hpp"
#include "inferlap/decoder/problems.hpp"

namespace inferlap::input {

// What the stages of one input share.
struct Context {
  std::string name;
  Limits limits;
  std::optional<std::uint64_t> stored_total;
  std::atomic<std::uint64_t> stored_read = 0;
  std::atomic<bool> abandoned = false;  // Ends a wait on a pipe.
  std::vector<Diagnostic> diagnostics;
};

class Source {
 public:
  virtual ~Source() = default;
  // Fills some of `space`, which is not empty, and says how much. 0 is the end.
  virtual std::size_t Read(std::span<std::byte> space) = 0;
};
using SourcePtr = std::unique_ptr<Source>;

// Fills all of `space`, unless the source ends first.
std::size_t ReadFully(Source& source, std::span<std::byte> space);

// Lets the head of a source be seen before it is read.
class PeekedSource final : public Source {
 public:
  explicit PeekedSource(SourcePtr source);
  // Both only before the first Read.
  [[nodiscard]] Bytes Head() const { return unread_; }
  void Drop(std::size_t count) { unread_ = unread_.subspan(count); }

  std::size_t Read(std::span<std::byte> space) override;

 private:
  SourcePtr source_;
  std::vector<std::byte> head_;
  Bytes unread_;
};

SourcePtr OpenFile(const std::string& path, Context& context);
SourcePtr OpenMemory(Bytes bytes, Context& context);
SourcePtr Gunzip(SourcePtr source, Context& context);
SourcePtr Unzstd(SourcePtr source, Context& context);
SourcePtr DecodeUtf16(SourcePtr source);
// Takes one carriage return from before each line feed.
SourcePtr UndoNewlineTranslation(SourcePtr source);

}  // namespace inferlap::input
