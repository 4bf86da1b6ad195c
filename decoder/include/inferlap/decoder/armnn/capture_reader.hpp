// Turns the bytes of a capture, in chunks of any size, into records.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "inferlap/decoder/armnn/records.hpp"
#include "inferlap/decoder/bytes.hpp"
#include "inferlap/decoder/limits.hpp"

namespace inferlap {

// Whether these first bytes of an input hold a packet.
bool BeginsLikeCapture(Bytes head);

// Damage is reported to the sink and skipped; the reader throws only what the sink throws.
// How the bytes are split into chunks makes no difference to the records.
class CaptureReader {
 public:
  explicit CaptureReader(RecordSink& sink, const Limits& limits = {});
  ~CaptureReader();

  void Feed(Bytes chunk);
  // Ends the input, and delivers what is whole of a packet that was cut off.
  void Finish();

  // Where the packet or message that the sink is receiving begins.
  [[nodiscard]] std::uint64_t RecordOffset() const;

 private:
  class Framer;
  std::unique_ptr<Framer> framer_;
};

}  // namespace inferlap
