// How large an input may be. Every default is far above real use.
#pragma once

#include <cstddef>
#include <cstdint>

namespace inferlap {

struct Limits {
  // The most that a timeline packet's length field can express.
  std::size_t packet_bytes = std::size_t{16} << 20;
  // Of a label in a capture, and of a key or a string in a report.
  std::size_t label_bytes = std::size_t{64} << 10;
  // Of the events in a report.
  std::size_t nesting = 200;
  // Over all networks of one input.
  std::size_t layers = 1'000'000;
  // Compressed input may grow to this size, or to `expansion` times its own if that is more.
  std::uint64_t decompressed_bytes = std::uint64_t{1} << 30;
  std::uint64_t expansion = 500;
  // Of what is kept while one input is read.
  std::uint64_t memory_bytes = std::uint64_t{8} << 30;
};

}  // namespace inferlap
